import { expose } from "comlink";
import loadCore from "./core.js";
import { graphOpener } from "./onnx.ts";
import type { Core, Correction, Reading, Scan } from "./types.ts";

const MOST_PIXELS = 250e6;

async function download(name: string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`Cannot load ${name}.`);
  return new Uint8Array(await response.arrayBuffer());
}

async function load(): Promise<Core> {
  const opener = graphOpener();
  const [openGraph, models] = await Promise.all([opener, Promise.all(MODELS.map(download))]);
  const core = await loadCore({ openGraph });
  MODELS.forEach((name, index) => core.FS.writeFile(name, models[index]));
  return core;
}

/** Green over white, as on the command line. It goes band by band, since phones limit a canvas's size. */
function copyGrey(bitmap: ImageBitmap, grey: Uint8Array): void {
  const { width, height } = bitmap;
  const band = Math.min(height, 512);
  const context = new OffscreenCanvas(width, band).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("This browser cannot draw the page.");
  context.fillStyle = "white";
  for (let top = 0; top < height; top += band) {
    context.fillRect(0, 0, width, band);
    context.drawImage(bitmap, 0, -top);
    const { data } = context.getImageData(0, 0, width, Math.min(band, height - top));
    for (let from = 1, to = top * width; from < data.length; from += 4) grey[to++] = data[from];
  }
}

const loading = load();
let scan: Scan | undefined;

/** Reads the top of the example while the user chooses a file, since browsers optimise code only once it has run. */
async function warmUp(): Promise<void> {
  const [core, example] = await Promise.all([loading, download("minuet.png")]);
  const bitmap = await createImageBitmap(new Blob([example]), 0, 0, 1400, 800);
  if (scan) return;
  scan = new core.Scan(() => undefined);
  scan.addPage("", bitmap.width, bitmap.height, false, (grey) => copyGrey(bitmap, grey));
  scan.transcribe([]);
}
warmUp().catch(() => undefined); // A fault that matters comes up again in begin().

const reader = {
  async begin(): Promise<void> {
    const core = await loading;
    scan?.delete();
    scan = new core.Scan((share) => postMessage({ share }));
  },

  async addPage(name: string, picture: Blob | ImageBitmap, bound: boolean): Promise<void> {
    const bitmap = picture instanceof Blob ? await createImageBitmap(picture).catch(() => null) : picture;
    if (!bitmap) return reader.skipPage(name, "it is damaged, or not an image or a PDF that this browser can open");
    try {
      if (bitmap.width * bitmap.height > MOST_PIXELS)
        return reader.skipPage(name, "it has too many pixels; scale it down");
      scan?.addPage(name, bitmap.width, bitmap.height, bound, (grey) => copyGrey(bitmap, grey));
    } finally {
      bitmap.close();
    }
  },

  skipPage(name: string, cause: string): void {
    scan?.skipPage(name, `Cannot read ${name}: ${cause}.`);
  },

  transcribe(corrections: Correction[]): Reading {
    if (!scan) throw new Error("Nothing has been read.");
    return scan.transcribe(corrections);
  },
};

export type ReaderWorker = typeof reader;
expose(reader);
