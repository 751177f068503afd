// Files in, by any route.
import { onCorrection } from "./corrections.ts";
import { choose, desk, showWork } from "./desk.ts";
import { attempt, element, find, onClick, paragraphs } from "./dom.ts";
import { Reader } from "./reader.ts";
import { restore } from "./store.ts";
import type { Correction } from "./types.ts";

const busy = find("busy", HTMLDialogElement);
const reader = new Reader((text, share) => {
  if (text !== null) element("doing").textContent = text;
  if (share === undefined) element("progress").removeAttribute("value");
  else find("progress", HTMLProgressElement).value = share;
});

/** What is on the desk stays there unless this finds music. */
async function read(files: File[], corrections: Correction[], sameMusic: boolean): Promise<void> {
  if (files.length === 0 || busy.open) return;
  try {
    if (desk.edit && !confirm("This replaces the text that you edited. Go on?")) return choose();
    paragraphs("trouble", []);
    element("advice").hidden = true;
    busy.showModal();
    const { reading, pictures } = await reader.read(files, corrections);
    if (reading.score)
      return showWork(
        { id: Math.random(), files, corrections, reading, pictures, score: reading.score },
        null,
        sameMusic,
      );
    paragraphs("trouble", reading.skipped.length > 0 ? reading.skipped : ["No music found."]);
    element("advice").hidden = false;
    scrollTo(0, 0);
  } catch (error) {
    choose();
    throw error;
  } finally {
    busy.close();
  }
}

const open = (files: File[]): void => attempt(() => read(files, [], false));

function onFiles(button: string, input: string, take: (files: File[]) => void): void {
  const chooser = find(input, HTMLInputElement);
  document.querySelectorAll(button).forEach((each) => each.addEventListener("click", () => chooser.click()));
  chooser.addEventListener("change", () => {
    take([...(chooser.files ?? [])]);
    chooser.value = "";
  });
}

onFiles(".open", "files", open);
onFiles(".camera", "camera", open);
onFiles("#add", "more", (files) => {
  const { work } = desk;
  if (work && files.length > 0) attempt(() => read([...work.files, ...files], work.corrections, true));
});
onClick("example", async () =>
  open([new File([await (await fetch("minuet.png")).blob()], "minuet.png", { type: "image/png" })]),
);
function receive(event: Event, data: DataTransfer | null): void {
  if (!data?.types.includes("Files")) return;
  event.preventDefault();
  if (event.type !== "dragover") open([...data.files]);
}
window.addEventListener("dragover", (event) => receive(event, event.dataTransfer));
window.addEventListener("drop", (event) => receive(event, event.dataTransfer));
window.addEventListener("paste", (event) => receive(event, event.clipboardData));

onCorrection((correction) => {
  const { work } = desk;
  if (!work) return;
  const { bar, kind, staff } = correction;
  const others = work.corrections.filter((old) => old.bar !== bar || old.kind !== kind || old.staff !== staff);
  attempt(() => read(work.files, [...others, correction], true));
});
onClick("cancel", () => reader.cancel());
busy.addEventListener("cancel", () => reader.cancel());

attempt(async () => {
  const kept = await restore();
  if (kept && !desk.work) showWork(kept.work, kept.edit);
});
if ("serviceWorker" in navigator) void navigator.serviceWorker.register("service.worker.js");
