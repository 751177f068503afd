import { expose } from "comlink";
import { VerovioToolkit } from "verovio/esm";
import loadVerovio from "verovio/wasm";
import loadCore from "./core.js";
import type { Core, Source } from "./types.ts";

const core = loadCore();
const verovio = loadVerovio().then((module) => new VerovioToolkit(module));

const engraver = {
  convert: async (edited: Source, original: Source): Promise<ReturnType<Core["convert"]>> =>
    (await core).convert(edited, original),

  midi: async (source: Source, fromBar: number): Promise<Uint8Array<ArrayBuffer>> => (await core).midi(source, fromBar),

  /** SVG pages, to be shown one under another. */
  async engrave(musicxml: string, wide: boolean): Promise<string[]> {
    const toolkit = await verovio;
    toolkit.setOptions({
      // A wide pane keeps the page's own lines. A phone's is filled afresh, to be legible.
      pageWidth: wide ? 2300 : 1100,
      breaks: wide && musicxml.includes("<print new-") ? "line" : "auto",
      pageHeight: 6000,
      adjustPageHeight: true,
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
