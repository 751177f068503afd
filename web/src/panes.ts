// The image and the engraving. In both, each bar lies under a rect.bar whose data-bar is its place in the engraving.
import { element, svg } from "./dom.ts";
import type { Work } from "./store.ts";
import type { Origin, Region } from "./types.ts";

const picture = element("picture");
const engraving = element("engraving");
let urls: string[] = [];

/** Around all of a bar's staves, with room for what stands above and below them. */
function barBox(staves: Omit<Region, "page">[], sideways = false): SVGElement {
  const [across, down] = sideways ? [staves[0].width / 2, 0] : [0, staves[0].height / 2];
  const x = Math.min(...staves.map((staff) => staff.x)) - across;
  const y = Math.min(...staves.map((staff) => staff.y)) - down;
  const width = Math.max(...staves.map((staff) => staff.x + staff.width)) + across - x;
  const height = Math.max(...staves.map((staff) => staff.y + staff.height)) + down - y;
  return svg("rect", { class: "bar", x, y, width, height });
}

export function showPictures({ pictures, reading }: Work): void {
  urls.forEach((url) => URL.revokeObjectURL(url));
  urls = [];
  picture.replaceChildren();
  const layers = reading.pages.map(({ width, height, turns }, page) => {
    const blob = pictures[page];
    if (!blob || width === 0) return null;
    urls.push(URL.createObjectURL(blob));
    const [across, down] = turns % 2 ? [height, width] : [width, height];
    const layer = svg("g", { transform: `rotate(${90 * turns}) translate(${-width / 2} ${-height / 2})` });
    layer.append(svg("image", { href: urls[urls.length - 1], width, height }));
    picture.appendChild(svg("svg", { viewBox: `${-across / 2} ${-down / 2} ${across} ${down}` })).append(layer);
    return layer;
  });
  reading.bars.forEach((bar, index) => {
    const regions = bar.staves.map((staff) => staff.region).filter((region) => region.page >= 0);
    if (regions.length === 0) return;
    const box = barBox(regions, reading.pages[regions[0].page].turns % 2 === 1);
    box.dataset.origin = String(index);
    layers[regions[0].page]?.append(box);
  });
}

export const isWide = (): boolean => engraving.offsetWidth >= 540;

export function showEngraving(pages: string[], numbers: string[], origins: Origin[], doubtful: boolean[]): void {
  const { scrollTop } = engraving;
  engraving.replaceChildren(
    ...pages.map((page) => new DOMParser().parseFromString(page, "image/svg+xml").documentElement),
  );
  // Everything is measured before anything is added, so that the page is laid out once.
  const measures = [...engraving.querySelectorAll<SVGGElement>("g.measure")].map((measure) => {
    const staves = [...measure.querySelectorAll(":scope > g.staff")].flatMap((staff) => {
      const lines = [...staff.querySelectorAll<SVGPathElement>(":scope > path")].map((line) => line.getBBox());
      return lines.slice(0, 1).map(({ x, y, width }) => ({ x, y, width, height: lines[lines.length - 1].y - y }));
    });
    return { measure, staves };
  });
  let bar = -1;
  for (const { measure, staves } of measures) {
    const found = numbers.indexOf(measure.dataset.n ?? "", bar + 1);
    if (found < 0 || staves.length === 0) continue;
    measure.appendChild(barBox(staves)).dataset.bar = String((bar = found));
  }
  engraving.scrollTop = scrollTop;

  const places = new Map(origins.map((origin, index) => [String(origin.bar), index]));
  for (const box of picture.querySelectorAll<SVGElement>(".bar"))
    box.dataset.bar = String(places.get(box.dataset.origin ?? "") ?? -1);
  for (const box of document.querySelectorAll<SVGElement>(".bar"))
    box.classList.toggle("doubtful", doubtful[Number(box.dataset.bar)] === true);
}

export function highlight(bar: number | null, reveal: boolean): void {
  for (const pane of [picture, engraving]) {
    pane.querySelectorAll(".chosen").forEach((box) => box.classList.remove("chosen"));
    const box = pane.querySelector(`.bar[data-bar="${bar}"]`);
    box?.classList.add("chosen");
    if (!box || !reveal) continue;
    const [inner, outer] = [box.getBoundingClientRect(), pane.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom)
      pane.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
    if (inner.left < outer.left || inner.right > outer.right)
      pane.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
  }
}

export function onChoice(choose: (bar: number | null) => void, step: (by: number) => void): void {
  for (const pane of [picture, engraving]) {
    pane.addEventListener("click", ({ target }) => {
      const bar = target instanceof SVGElement ? Number(target.dataset.bar) : NaN;
      choose(bar >= 0 ? bar : null);
    });
    pane.addEventListener("keydown", (event) => {
      if (event.key === "Escape") choose(null);
      if (event.altKey || (event.key !== "ArrowLeft" && event.key !== "ArrowRight")) return;
      event.preventDefault();
      step(event.key === "ArrowLeft" ? -1 : 1);
    });
  }
}
