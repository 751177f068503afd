import { getDocument, GlobalWorkerOptions } from "pdfjs-dist/legacy/build/pdf.mjs";

const DPI = 300;
const MOST_PIXELS = 16e6; // Of a canvas on a phone.

GlobalWorkerOptions.workerSrc = "pdf.worker.js";

export interface Pdf {
  pages: number;
  render(index: number): Promise<HTMLCanvasElement>;
  close(): Promise<void>;
}

export async function openPdf(file: Blob): Promise<Pdf> {
  const folder = new URL("pdf/", document.baseURI).href;
  const task = getDocument({ data: await file.arrayBuffer(), wasmUrl: folder, standardFontDataUrl: folder });
  const pdf = await task.promise.catch(async (error: unknown) => {
    await task.destroy();
    throw error;
  });
  return {
    pages: pdf.numPages,
    close: () => task.destroy(),
    async render(index) {
      const page = await pdf.getPage(index + 1);
      const points = page.getViewport({ scale: 1 });
      const scale = Math.min(DPI / 72, Math.sqrt(MOST_PIXELS / (points.width * points.height)));
      const viewport = page.getViewport({ scale });
      const canvas = Object.assign(document.createElement("canvas"), {
        width: viewport.width,
        height: viewport.height,
      });
      // As for print, since drawing for display stops while the tab is hidden.
      await page.render({ canvas, viewport, intent: "print" }).promise;
      page.cleanup();
      return canvas;
    },
  };
}
