// What passes between the page and core/bindings.cpp.

export type TextFormat = "abc" | "kern";

export interface Source {
  format: TextFormat | "musicxml";
  text: string;
}

export type Renditions = Record<Source["format"], { text: string; losses: string[] }> & { title: string };

/** In pixels of its page, before any turn. The page is -1 for a staff that is not printed. */
export interface Region {
  page: number;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Bar {
  doubtful: boolean;
  meter: string;
  staves: { region: Region; clef: string; key: string }[];
}

export interface Reading {
  score: Renditions | null;
  bars: Bar[];
  pages: { width: number; height: number; turns: number }[];
  skipped: string[];
  warnings: string[];
}

/** It holds from its bar on. Staff -1 is every staff. A value is spelled as in Bar. */
export interface Correction {
  bar: number;
  staff: number;
  kind: "clef" | "key" | "meter";
  value: string;
}

/** The bar of the reading that an engraved bar stands for, or -1. */
export interface Origin {
  bar: number;
  changed: boolean;
}

export interface Scan {
  addPage(name: string, width: number, height: number, bound: boolean, fill: (grey: Uint8Array) => void): void;
  skipPage(name: string, reason: string): void;
  transcribe(corrections: Correction[]): Reading;
  delete(): void;
}

export interface Core {
  FS: { writeFile(name: string, bytes: Uint8Array): void };
  Scan: new (progress: (share: number) => void) => Scan;
  convert(edited: Source, original: Source): { score: Renditions; origins: Origin[] };
  midi(source: Source, fromBar: number): Uint8Array<ArrayBuffer>;
}
