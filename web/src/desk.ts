// A piece of work on show: its panes, its text, and what can be done with it.
import { showCorrections } from "./corrections.ts";
import { attempt, download, element, find, messageOf, onClick, paragraphs } from "./dom.ts";
import type { EngraverWorker } from "./engraver.worker.ts";
import { highlight, isWide, onChoice, showEngraving, showPictures } from "./panes.ts";
import { showShare } from "./share.ts";
import { type Edit, keep, type Work } from "./store.ts";
import type { Origin, Renditions, Source, TextFormat } from "./types.ts";
import { Helper } from "./workers.ts";

const EXTENSIONS = { musicxml: "musicxml", kern: "krn", abc: "abc", midi: "mid" };
const engraver = new Helper<EngraverWorker>("engraver.worker.js");
const editor = find("text", HTMLTextAreaElement);
const formatMenu = find("format", HTMLSelectElement);
const speed = find("speed", HTMLSelectElement);

export const desk: { work: Work | null; edit: Edit | null } = { work: null, edit: null };

// As last engraved. While the text has an error, this stays what it was.
let shown: { score: Renditions; origins: Origin[]; numbers: string[]; doubtful: boolean[]; wide: boolean } | undefined;
let chosen: number | null = null;
let refreshing = Promise.resolve();
let waiting = false;
let audio: AudioContext | undefined;
let player: typeof import("./player.ts") | undefined;

const format = (): TextFormat => formatMenu.value as TextFormat;
const textIn = (score: Renditions, wanted: Source["format"]): string =>
  desk.edit?.format === wanted ? desk.edit.text : score[wanted].text;
const sourceOf = (work: Work): Source => desk.edit ?? { format: "musicxml", text: work.score.musicxml.text };

export function choose(bar: number | null = chosen, reveal = true): void {
  if (!shown) return;
  chosen = bar !== null && bar < shown.origins.length ? bar : null;
  highlight(chosen, reveal);
  const origin = shown.origins[chosen ?? 0].bar;
  showCorrections(shown.numbers[chosen ?? 0], desk.work?.reading.bars[origin], origin);
  element("chosen").textContent =
    chosen === null ? "" : `Bar ${shown.numbers[chosen]}${shown.doubtful[chosen] ? ", doubtful" : ""}`;
}

function showText(score: Renditions): void {
  const text = textIn(score, format());
  if (editor.value !== text) editor.value = text;
  const { losses } = score[format()];
  element("losses").textContent = losses.length > 0 ? `This format leaves out ${losses.join(", ")}.` : "";
}

async function engrave(): Promise<void> {
  const { work, edit } = desk;
  if (!work) return;
  let { score } = work;
  let origins = work.reading.bars.map((_, bar) => ({ bar, changed: false }));
  let fault = "";
  try {
    if (edit)
      ({ score, origins } = await engraver.call((it) =>
        it.convert(edit, { format: edit.format, text: work.score[edit.format].text }),
      ));
  } catch (error) {
    fault = messageOf(error);
    ({ score, origins } = shown ?? { score, origins });
  }
  element("fault").textContent = fault;
  editor.ariaInvalid = String(fault !== "");
  formatMenu.disabled = fault !== "";
  const wide = isWide();
  const pages = await engraver.call((it) => it.engrave(score.musicxml.text, wide));
  if (desk.work !== work) return;

  const numbers = Array.from(score.musicxml.text.matchAll(/<measure number="([^"]*)"/g), (match) => match[1]);
  const doubtful = origins.map(({ bar, changed }) => !changed && work.reading.bars[bar]?.doubtful === true);
  shown = { score, origins, numbers, doubtful, wide };
  showEngraving(pages, numbers, origins, doubtful);
  showText(score);
  element("title").textContent = score.title || work.files[0].name;
  const count = doubtful.filter(Boolean).length;
  element("next").textContent =
    count === 0 ? "No doubtful bars" : `Check ${count} doubtful ${count === 1 ? "bar" : "bars"}`;
  find("next", HTMLButtonElement).disabled = count === 0;
  choose(chosen, false);
}

/** Engraves the desk as it now is. Changes that come while the engraver is busy are taken together. */
function refresh(): Promise<void> {
  if (waiting) return refreshing;
  waiting = true;
  element("engraving").ariaBusy = "true";
  refreshing = refreshing
    .catch(() => undefined)
    .then(async () => {
      waiting = false;
      await engrave().finally(() => (element("engraving").ariaBusy = String(waiting)));
    });
  return refreshing;
}

function setEdit(edit: Edit | null): void {
  const { work } = desk;
  if (!work) return;
  desk.edit = edit;
  element("revert").hidden = !edit;
  attempt(refresh);
  keep(work, edit).catch(() =>
    paragraphs("trouble", ["This browser will not save your work. Download it before you leave."]),
  );
}

/** `sameMusic` keeps the chosen bar and what the panes show. */
export function showWork(work: Work, edit: Edit | null, sameMusic = false): void {
  stopPlaying();
  desk.work = work;
  shown = undefined;
  if (!sameMusic) chosen = null;
  if (!sameMusic) element("engraving").replaceChildren();
  if (edit) formatMenu.value = edit.format;
  document.body.classList.add("working");
  element("title").textContent = work.score.title || work.files[0].name;
  paragraphs("notes", [...work.reading.skipped, ...work.reading.warnings]);
  showPictures(work);
  setEdit(edit);
  showText(work.score);
}

/** The work and its score, once the last keystroke has been taken in. */
async function settled(wanted?: string): Promise<{ work: Work; score: Renditions }> {
  await refreshing.catch(() => undefined);
  paragraphs("trouble", []);
  const fault = element("fault").textContent;
  if (!desk.work) throw new Error("Nothing has been read.");
  if (fault && wanted !== desk.edit?.format) throw new Error(`Mend the text first: ${fault}`);
  return { work: desk.work, score: shown?.score ?? desk.work.score };
}

function stopPlaying(): void {
  player?.stop();
  element("play").textContent = "Play";
}

onClick("play", async () => {
  if (element("play").textContent === "Stop") return stopPlaying();
  void (audio ??= new AudioContext()).resume(); // Some browsers allow sound only during the click itself.
  const { work } = await settled();
  player = await import("./player.ts");
  player.play(
    audio,
    await engraver.call((it) => it.midi(sourceOf(work), chosen ?? 0)),
    Number(speed.value),
    stopPlaying,
  );
  element("play").textContent = "Stop";
});
speed.addEventListener("change", () => player?.setSpeed(Number(speed.value)));

for (const wanted of ["musicxml", "kern", "abc", "midi"] as const) {
  onClick(`save-${wanted}`, async () => {
    const { work, score } = await settled(wanted);
    const bytes = wanted === "midi" ? await engraver.call((it) => it.midi(sourceOf(work), 0)) : textIn(score, wanted);
    download(`${work.files[0].name.replace(/\.[^.]*$/, "")}.${EXTENSIONS[wanted]}`, bytes);
  });
}
onClick("share", async () => showShare(textIn((await settled()).score, "abc")));

onClick("next", () => {
  const later = shown?.doubtful.indexOf(true, (chosen ?? -1) + 1) ?? -1;
  choose(later >= 0 ? later : shown?.doubtful.indexOf(true));
});
onChoice(choose, (by) =>
  choose(Math.min(Math.max(chosen === null ? 0 : chosen + by, 0), (shown?.origins.length ?? 1) - 1)),
);
onClick("zoom", () => {
  element("zoom").ariaPressed = String(element("picture").classList.toggle("zoomed"));
  choose();
});

editor.addEventListener("input", () => setEdit({ format: format(), text: editor.value }));
formatMenu.addEventListener("change", () => desk.work && showText(shown?.score ?? desk.work.score));
onClick("revert", () => {
  if (confirm("Drop your edits, and go back to what was read?")) setEdit(null);
});
new ResizeObserver(() => {
  if (shown && isWide() !== shown.wide) attempt(refresh);
}).observe(element("engraving"));
