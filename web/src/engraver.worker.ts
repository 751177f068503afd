import { expose } from "comlink";
import { VerovioToolkit } from "verovio/esm";
import loadVerovio from "verovio/wasm";
import loadCore from "./core.js";
import type { Core, Source } from "./types.ts";

const SCALE = 40; // Per cent.

const core = loadCore();
const verovio = loadVerovio().then((module) => new VerovioToolkit(module));

const engraver = {
  convert: async (edited: Source, original: Source): Promise<ReturnType<Core["convert"]>> =>
    (await core).convert(edited, original),

  midi: async (source: Source, fromBar: number): Promise<Uint8Array<ArrayBuffer>> => (await core).midi(source, fromBar),

  /** SVG pages, to be shown one under another at this width in CSS pixels. */
  async engrave(musicxml: string, width: number): Promise<string[]> {
    const toolkit = await verovio;
    toolkit.setOptions({
      scale: SCALE,
      pageWidth: Math.round((Math.max(width, 420) * 100) / SCALE),
      pageHeight: 6000,
      adjustPageHeight: true,
      breaks: "auto",
      header: "none",
      footer: "none",
      svgViewBox: true,
      svgAdditionalAttribute: ["measure@n"],
    });
    if (!toolkit.loadData(musicxml)) throw new Error("This music cannot be engraved.");
    return Array.from({ length: toolkit.getPageCount() }, (_, page) => toolkit.renderToSVG(page + 1));
  },
};

export type EngraverWorker = typeof engraver;
expose(engraver);
