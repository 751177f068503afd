import { encode } from "uqr";
import { element, find, onClick, svg } from "./dom.ts";

const MOST_QR_BYTES = 2953;
const field = find("link", HTMLInputElement);

/** Raw DEFLATE, in base64url without padding. */
async function linkTo(abc: string): Promise<string> {
  const packed = await new Response(
    new Blob([abc]).stream().pipeThrough(new CompressionStream("deflate-raw")),
  ).arrayBuffer();
  const payload = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `https://trad.pub/?t=${payload.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}#music`;
}

function qrCode(link: string): SVGElement {
  const { size, data } = encode(link, { border: 4 });
  const code = svg("svg", { viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": "QR code of the link" });
  code.append(
    svg("path", { d: data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x},${y}h1v1h-1z` : ""))).join("") }),
  );
  return code;
}

export async function showShare(abc: string): Promise<void> {
  const link = (field.value = await linkTo(abc));
  element("qr").replaceChildren(link.length <= MOST_QR_BYTES ? qrCode(link) : "This music is too long for a QR code.");
  element("copy").textContent = "Copy link";
  find("sharing", HTMLDialogElement).showModal();
}

onClick("copy", async () => {
  field.select();
  await navigator.clipboard.writeText(field.value);
  element("copy").textContent = "Copied";
});
