// Makes build/web, a folder for any static host, from the sources here and the core in build/wasm.
import { build, type BuildOptions } from "esbuild";
import { createHash } from "node:crypto";
import { cpSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

process.chdir(import.meta.dirname);
const site = "../build/web";
const models = globSync("../models/*.model").sort();

rmSync(site, { recursive: true, force: true });
cpSync("public", site, { recursive: true });
// Some hosts do not know that .mjs is JavaScript.
const copy = (file: string, name = basename(file)): void => cpSync(file, join(site, name.replace(/\.mjs$/, ".js")));
for (const file of [
  ...models,
  "../examples/minuet.png",
  ...globSync([
    "../build/wasm/bin/core.{js,wasm}",
    "node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.{mjs,wasm}",
  ]),
])
  copy(file);
copy("node_modules/pdfjs-dist/legacy/build/pdf.worker.min.mjs", "pdf.worker.js");
for (const file of globSync(
  "node_modules/pdfjs-dist/{standard_fonts/*,wasm/{jbig2.wasm,openjpeg.wasm,qcms_bg.wasm,LICENSE*}}",
))
  copy(file, join("pdf", basename(file)));

const options: BuildOptions = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: true,
  outdir: site,
  target: "es2022",
  logLevel: "warning",
};
const { metafile } = await build({
  ...options,
  entryPoints: ["src/main.ts", "src/reader.worker.ts", "src/engraver.worker.ts"],
  format: "esm",
  splitting: true,
  metafile: true,
  external: ["./core.js", "./ort-wasm-simd-threaded.js", "node:*"],
  define: { MODELS: JSON.stringify(models.map((model) => basename(model))) },
});

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((input) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
);
const terms = [
  "../THIRD_PARTY.md",
  "../LICENSE",
  ...[...packages].sort().flatMap((folder) => globSync(`${folder}/{LICEN,COPYING}*`)),
];
writeFileSync(
  join(site, "licences.txt"),
  terms.map((file) => `==== ${file}\n\n${readFileSync(file, "utf8")}\n`).join(""),
);

const files = globSync("**/*.*", { cwd: site }).sort();
const release = files
  .reduce((hash, file) => hash.update(readFileSync(join(site, file))), createHash("sha256"))
  .digest("hex");
await build({
  ...options,
  entryPoints: ["src/service.worker.ts"],
  define: { FILES: JSON.stringify(["./", ...files]), RELEASE: JSON.stringify(release) },
});
