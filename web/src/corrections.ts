// The menus that correct a clef, a key or a meter from the chosen bar on.
import { element, find } from "./dom.ts";
import type { Bar, Correction } from "./types.ts";

const staffMenu = find("staff", HTMLSelectElement);
const KINDS = ["clef", "key", "meter"] as const;
let shown: { bar: Bar; index: number } | undefined;

function showValues(): void {
  if (!shown) return;
  const values = { ...shown.bar, ...shown.bar.staves[staffMenu.selectedIndex] };
  for (const kind of KINDS) {
    const menu = find(kind, HTMLSelectElement);
    if (![...menu.options].some((option) => option.value === values[kind])) menu.add(new Option(values[kind]));
    menu.value = values[kind];
  }
}

/** `index` is the bar's place in the reading. A bar that the user typed has none. */
export function showCorrections(number: string, bar: Bar | undefined, index: number): void {
  find("corrections", HTMLFieldSetElement).disabled = !bar;
  element("from").textContent = `From bar ${number}`;
  shown = bar && { bar, index };
  if (bar && staffMenu.length !== bar.staves.length)
    staffMenu.replaceChildren(...bar.staves.map((_, staff) => new Option(String(staff + 1))));
  element("staff-label").hidden = staffMenu.length < 2;
  showValues();
}

export function onCorrection(correct: (correction: Correction) => void): void {
  staffMenu.addEventListener("change", showValues);
  for (const kind of KINDS) {
    const menu = find(kind, HTMLSelectElement);
    menu.addEventListener("change", () => {
      if (!shown) return;
      // Staves that share a key keep sharing it; a transposing instrument has its own.
      const all =
        kind === "meter" || (kind === "key" && new Set(shown.bar.staves.map((staff) => staff.key)).size === 1);
      correct({ bar: shown.index, staff: all ? -1 : staffMenu.selectedIndex, kind, value: menu.value });
    });
  }
}
