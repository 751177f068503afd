// The one piece of work that survives a reload, in IndexedDB. docs/browser.md describes the format.
import { createStore, get, getMany, set, setMany } from "idb-keyval";
import type { Result } from "./reader.ts";
import type { Correction, Renditions, Source, TextFormat } from "./types.ts";

const VERSION = 1;

export interface Work extends Result {
  id: number;
  files: File[];
  corrections: Correction[];
  score: Renditions;
}

export interface Edit extends Source {
  format: TextFormat;
}

const store = createStore("primavista", "kept");
let foreign = false; // What another release wrote is never overwritten.

export async function restore(): Promise<{ work: Work; edit: Edit | null } | null> {
  const [work, edit] = (await getMany(["work", "edit"], store)) as [
    (Work & { version: number }) | undefined,
    { work: number; edit: Edit | null } | undefined,
  ];
  foreign = work !== undefined && work.version !== VERSION;
  if (work && foreign)
    throw new Error(
      `Your saved work has format ${work.version}, and this release reads ${VERSION}. It is left as it is, and new work is not saved. Close every tab of this app, then open it again.`,
    );
  return work ? { work, edit: edit?.work === work.id ? edit.edit : null } : null;
}

/** The pictures are large, so a keystroke stores only the text. */
export async function keep(work: Work, edit: Edit | null): Promise<void> {
  if (foreign) return;
  const record = { work: work.id, edit };
  if ((await get<typeof record>("edit", store))?.work === work.id) return set("edit", record, store);
  await setMany(
    [
      ["work", { ...work, version: VERSION }],
      ["edit", record],
    ],
    store,
  );
}
