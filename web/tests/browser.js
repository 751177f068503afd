// What the tests and the benchmark share: Chromium, and a tab with the app in it.
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

export const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });

/** Waits until reading and engraving have both ended. */
export async function settle(page) {
  await page.waitForFunction(
    () => !document.querySelector("#busy").open && document.querySelector("#engraving").ariaBusy !== "true",
  );
}

export async function open(page, files, input = "#files") {
  await page.setInputFiles(input, files);
  await settle(page);
}

export async function downloaded(page, format) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(`#save-${format}`)]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}
