export function find<Type extends Element>(id: string, type: new () => Type): Type {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`The page has no ${id}.`);
  return element;
}

export const element = (id: string): HTMLElement => find(id, HTMLElement);

export function svg(tag: string, attributes: Record<string, string | number>): SVGElement {
  const created = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, String(value));
  return created;
}

export function paragraphs(id: string, texts: string[]): void {
  element(id).replaceChildren(
    ...texts.map((textContent) => Object.assign(document.createElement("p"), { textContent })),
  );
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Shows an action's failure, unless the user cancelled it. */
export function attempt(action: () => Promise<void>): void {
  action().catch((error: unknown) => {
    if (!(error instanceof DOMException && error.name === "AbortError")) paragraphs("trouble", [messageOf(error)]);
  });
}

export function onClick(id: string, action: () => void | Promise<void>): void {
  element(id).addEventListener("click", () => attempt(async () => action()));
}

export function download(name: string, bytes: BlobPart): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
