// Compares the app with the command line, and prints the tables of docs/browser.md. usage: bench.js PROGRAM REAL_DATA
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, parse } from "node:path";
import { gzipSync } from "node:zlib";
import { serve } from "../serve.ts";
import { downloaded, launch, open, settle } from "./browser.js";

const [program, real] = process.argv.slice(2);
const TIMED = ["digital-folk/angeline-the-baker.png", "piano-scan/chopin-mazurka06-1-p1.png"];
const SETS = ["piano-scan", "song-scan", "melody-photo", "digital-folk", "handwritten"];
const browser = await launch();
const server = await serve(0);
const work = mkdtempSync(join(tmpdir(), "primavista-"));

const milliseconds = (wall, cpu) => `${Math.round(wall)} (${Math.round(cpu)})`;

function commandLine(file) {
  const script = 'TIMEFORMAT="%R %U %S"; time for _ in 1 2 3; do "$0" read "$1" &>/dev/null; done';
  const [wall, user, system] = spawnSync("bash", ["-c", script, program, file])
    .stderr.toString()
    .split(" ")
    .map(Number);
  return milliseconds(wall / 0.003, (user + system) / 0.003);
}

/** From choosing the file until its text, and then its engraving, are on show. */
async function timed(page, file) {
  const session = await browser.newBrowserCDPSession();
  const now = async () => {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return [performance.now(), 1000 * processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0)];
  };
  await page.evaluate(() => {
    const filled = (target) =>
      new Promise((done) =>
        new MutationObserver(() => target.firstChild && done()).observe(target, { childList: true }),
      );
    window.shown = [...document.querySelectorAll(".pane")].map(filled);
  });
  const start = await now();
  await page.setInputFiles("#files", file);
  const times = [];
  for (const pane of [0, 1]) {
    await page.evaluate((pane) => window.shown[pane], pane);
    times.push(milliseconds(...(await now()).map((time, index) => time - start[index])));
  }
  return times;
}

console.log(
  "| Milliseconds (CPU) | Command line | First read | Engraved | Second read | Engraved |\n|---|---|---|---|---|---|",
);
for (const name of TIMED) {
  const page = await browser.newPage();
  await page.goto(server.url);
  const file = join(real, name);
  const times = [commandLine(file)];
  while (times.length < 5) {
    await page.waitForTimeout(8000); // A user takes a while to choose a file.
    times.push(...(await timed(page, file)));
  }
  console.log(`| ${name} | ${times.join(" | ")} |`);
  await page.close();
}

if (!process.env.ONLY_TIMES) {
  const page = await browser.newPage();
  await page.goto(server.url);
  await settle(page);
  for (const folder of ["truth", "browser", "command"]) mkdirSync(join(work, folder));
  for (const set of SETS) {
    const images = globSync(join(real, set, "*.{png,jpg}")).sort();
    for (const image of [0, 1, 2, 3].map((quarter) => images[Math.floor((quarter * images.length) / 4)])) {
      const { dir, name } = parse(image);
      for (const truth of globSync(join(dir, `${name}.{krn,abc,musicxml}`)))
        copyFileSync(truth, join(work, "truth", basename(truth)));
      await open(page, image);
      writeFileSync(join(work, "browser", `${name}.musicxml`), (await downloaded(page, "musicxml")).bytes);
      spawnSync(program, ["read", image, "-o", join(work, "command", `${name}.musicxml`)]);
    }
  }
  for (const folder of ["browser", "command"]) {
    const { items, note } = JSON.parse(
      execFileSync(program, ["eval", join(work, "truth"), join(work, folder), "--json", "--metrics", "note"]),
    );
    console.log(`note error of ${items} images, ${folder}: ${note}`);
  }
}
const files = globSync(join(import.meta.dirname, "../../build/web/**/*.*"));
console.log(
  `The whole app, gzipped: ${(files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0) / 1e6).toFixed(1)} MB`,
);
rmSync(work, { recursive: true });
await Promise.all([browser.close(), server.stop()]);
