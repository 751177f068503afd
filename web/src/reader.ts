import { transfer } from "comlink";
import type { ReaderWorker } from "./reader.worker.ts";
import type { Correction, Reading } from "./types.ts";
import { Helper } from "./workers.ts";

export interface Result {
  reading: Reading;
  /** For each page of the reading, what to show. */
  pictures: (Blob | null)[];
}

const isPdf = async (file: File): Promise<boolean> => (await file.slice(0, 1024).text()).includes("%PDF-");

/** Feeds pages to a worker, which remembers them. So a correction, or one more page, reads nothing twice. */
export class Reader {
  private helper = this.start();
  private files: File[] = [];
  private pictures: Promise<Blob | null>[] = [];
  private readonly report: (text: string | null, share?: number) => void;

  constructor(report: (text: string | null, share?: number) => void) {
    this.report = report;
  }

  async read(files: File[], corrections: Correction[]): Promise<Result> {
    const { helper } = this;
    try {
      if (this.files.length === 0 || this.files.some((file, index) => file !== files[index])) {
        this.report("Getting ready…");
        await helper.call((worker) => worker.begin());
        [this.files, this.pictures] = [[], []];
      }
      for (const file of files.slice(this.files.length)) {
        await ((await isPdf(file)) ? this.addPdf(helper, file) : this.addPage(helper, file.name, file, false));
        this.files.push(file);
      }
      const reading = await helper.call((worker) => worker.transcribe(corrections));
      return { reading, pictures: await Promise.all(this.pictures) };
    } catch (error) {
      if (helper === this.helper) this.cancel();
      throw error;
    }
  }

  cancel(): void {
    this.helper.end();
    this.helper = this.start();
    this.files = [];
  }

  private start(): Helper<ReaderWorker> {
    const helper = new Helper<ReaderWorker>("reader.worker.js");
    helper.worker.addEventListener("message", ({ data }: MessageEvent<{ share?: number }>) => {
      if (data.share !== undefined) this.report(null, data.share);
    });
    return helper;
  }

  private async addPage(
    helper: Helper<ReaderWorker>,
    name: string,
    page: Blob | HTMLCanvasElement,
    bound: boolean,
  ): Promise<void> {
    const pixels = page instanceof Blob ? page : await createImageBitmap(page);
    await helper.call((worker) => {
      this.report(`Reading ${name}…`, 0);
      this.pictures.push(
        page instanceof Blob ? Promise.resolve(page) : new Promise((done) => page.toBlob(done, "image/jpeg", 0.6)),
      );
      return worker.addPage(name, pixels instanceof Blob ? pixels : transfer(pixels, [pixels]), bound);
    });
  }

  private async addPdf(helper: Helper<ReaderWorker>, file: File): Promise<void> {
    const skip = (name: string): Promise<void> =>
      helper.call((worker) => {
        this.pictures.push(Promise.resolve(null));
        return worker.skipPage(name, "it is damaged, cut short or locked");
      });
    const { openPdf } = await import("./pdf.ts");
    const pdf = await openPdf(file).catch(() => null);
    if (!pdf) return skip(file.name);
    try {
      for (let index = 0; index < pdf.pages; index++) {
        const name = pdf.pages > 1 ? `page ${index + 1} of ${file.name}` : file.name;
        const canvas = await pdf.render(index).catch(() => null);
        await (canvas ? this.addPage(helper, name, canvas, pdf.pages > 1) : skip(name));
      }
    } finally {
      await pdf.close();
    }
  }
}
