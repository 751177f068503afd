// Serves build/web on this machine alone, with no special headers. usage: node serve.ts [PORT]
import { context } from "esbuild";
import { join } from "node:path";

export async function serve(port: number): Promise<{ url: string; stop: () => Promise<void> }> {
  const server = await context({});
  const served = await server.serve({ servedir: join(import.meta.dirname, "../build/web"), host: "127.0.0.1", port });
  return { url: `http://localhost:${served.port}/`, stop: () => server.dispose() };
}

if (import.meta.main)
  console.log(`${(await serve(Number(process.argv[2] ?? 8000))).url} serves build/web. Ctrl+C stops it.`);
