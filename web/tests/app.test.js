// The built app in headless Chromium, as users work it.
import jsQR from "jsqr";
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync, inflateRawSync } from "node:zlib";
import { serve } from "../serve.ts";
import { downloaded, launch, open, settle } from "./browser.js";

const MINUET = join(import.meta.dirname, "../../examples/minuet.png");
const minuetUrl = `data:image/png;base64,${readFileSync(MINUET, "base64")}`;
const TUNE = "X:1\nT:Test\nM:4/4\nL:1/8\nK:D\nDEFG ABcd|dcBA GFED|]\n";
const BARS = 32;

const browser = await launch();
const server = await serve(0);
after(() => Promise.all([browser.close(), server.stop()]));

/** Each test also checks that nothing is sent, nothing comes from elsewhere, and no script fails. */
async function visit(t, { url = server.url, ...options } = {}) {
  const context = await browser.newContext({ serviceWorkers: "block", ...options });
  context.setDefaultTimeout(90_000);
  const faults = [];
  context.on("request", (request) => {
    if (request.method() !== "GET" || !request.url().replace("blob:", "").startsWith(url)) faults.push(request.url());
  });
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

async function withMinuet(t, options) {
  const page = await visit(t, options);
  await open(page, MINUET);
  return page;
}

async function type(page, text) {
  await page.fill("#text", text);
  await settle(page);
}

const barsIn = (page, pane) => page.locator(`#${pane} rect.bar`);
const chosenIn = (page, pane) => page.getAttribute(`#${pane} .chosen`, "data-bar");
const text = async (page, format) => (await downloaded(page, format)).bytes.toString();
const pitches = (musicxml) =>
  [...musicxml.matchAll(/<pitch>(.*?)<\/pitch>/gs)].map((match) => match[1].replace(/<.*?>|\s/g, ""));

/** The minuet on its side, askew, on a table and under a shadow. */
async function photo() {
  const page = await browser.newPage({ viewport: { width: 1700, height: 2300 } });
  await page.setContent(`<body style="margin:0;height:100vh;display:flex;place-content:center;align-items:center;overflow:hidden;background:#654">
    <img src="${minuetUrl}" style="flex:none;width:2000px;transform:perspective(9000px) rotate(92deg) rotateY(6deg)">
    <div style="position:fixed;inset:0;background:linear-gradient(30deg,#0007,#fc82)"></div>`);
  const buffer = await page.screenshot({ type: "jpeg", quality: 70 });
  await page.close();
  return { name: "photo.jpg", mimeType: "image/jpeg", buffer };
}

async function pdf(pages) {
  const page = await browser.newPage();
  await page.setContent(`<img src="${minuetUrl}" style="display:block;width:100%;break-before:page">`.repeat(pages));
  const buffer = await page.pdf();
  await page.close();
  return { name: "Minuet.PDF", mimeType: "application/pdf", buffer };
}

test("a phone's photo becomes ABC, a link and a QR code", async (t) => {
  const page = await visit(t, {
    viewport: { width: 390, height: 844 },
    isMobile: true,
    hasTouch: true,
    deviceScaleFactor: 2,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await open(page, await photo(), "#camera");
  assert.equal(await barsIn(page, "picture").count(), BARS);
  const [first, second] = [
    await barsIn(page, "picture").nth(0).boundingBox(),
    await barsIn(page, "picture").nth(1).boundingBox(),
  ];
  assert.ok(second.x > first.x + first.width / 2, "the photo is shown upright");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  const abc = await page.inputValue("#text");
  assert.match(abc, /^M:3\/4$.*^K:G.*^d G\/A\/B\/c\/ /ms);

  await page.click("#share");
  await page.click("#copy");
  await page.getByText("Copied").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(
    inflateRawSync(Buffer.from(/^https:\/\/trad\.pub\/\?t=([\w-]+)#music$/.exec(link)[1], "base64url")).toString(),
    abc,
  );
  const pixels = await page.evaluate(
    async (bytes) => {
      const bitmap = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const context = new OffscreenCanvas(800, 800).getContext("2d");
      context.drawImage(bitmap, 0, 0);
      return context.getImageData(0, 0, 800, 800).data;
    },
    [...(await page.locator("#qr svg").screenshot())],
  );
  assert.equal(jsQR(pixels, 800, 800).data, link);
});

test("a PDF's pages become one MusicXML file, and one more page can be added", async (t) => {
  const page = await withMinuet(t);
  const once = pitches(await text(page, "musicxml"));
  assert.deepEqual(once.slice(0, 5), ["D5", "G4", "A4", "B4", "C5"]);
  await open(page, await pdf(2));
  const { name, bytes } = await downloaded(page, "musicxml");
  assert.equal(name, "Minuet.musicxml");
  assert.deepEqual(pitches(bytes.toString()), [...once, ...once]);
  await open(page, MINUET, "#more");
  assert.equal(await page.locator("#picture > svg").count(), 3);
  assert.equal(await barsIn(page, "engraving").count(), 3 * BARS);
  assert.match(await text(page, "kern"), /^\*\*kern\t\*\*kern/m);
  assert.equal((await downloaded(page, "midi")).bytes.toString("latin1", 0, 4), "MThd");
});

test("offline, the app reloads with its edits and reads a new PDF", async (t) => {
  const own = await serve(0);
  t.after(own.stop);
  const page = await withMinuet(t, { url: own.url, serviceWorkers: "allow" });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const { errors } = await (await page.context().newCDPSession(page)).send("Page.getAppManifest");
  assert.deepEqual(errors, []);
  await type(page, TUNE);
  await own.stop();
  await page.reload();
  await barsIn(page, "engraving").first().waitFor();
  assert.equal(await page.inputValue("#text"), TUNE);
  assert.equal(await page.evaluate(() => crossOriginIsolated), false);
  page.once("dialog", (dialog) => dialog.accept());
  await open(page, await pdf(1));
  assert.equal(await barsIn(page, "engraving").count(), BARS);
});

test("a bad file is named, with what to try, and costs nothing else", async (t) => {
  const page = await withMinuet(t);
  const before = await page.inputValue("#text");
  const file = (name, content) => ({ name, mimeType: "image/png", buffer: Buffer.from(content) });
  await open(page, [
    file("<b>notes.png", "text"),
    file("empty.jpg", ""),
    file("cut.pdf", "%PDF-1.7\n1 0 obj"),
    file("icon.png", readFileSync(join(import.meta.dirname, "../public/icon.png"))),
  ]);
  assert.match(
    await page.innerText("#trouble"),
    /Cannot read <b>notes.png.*empty.jpg.*cut.pdf: it is damaged.*No music found in icon.png/s,
  );
  assert.ok(await page.isVisible("#advice"));
  assert.equal(await page.inputValue("#text"), before);
  await open(page, [file("notes.png", "text"), file("minuet.png", readFileSync(MINUET))]);
  assert.match(await page.innerText("#notes"), /Cannot read notes.png/);
  assert.equal(await barsIn(page, "picture").count(), BARS);
});

test("edits are engraved, markup stays text, and a faulty text loses nothing", async (t) => {
  const page = await withMinuet(t);
  const markup = "<script>throw 1</script><img src=x onerror=alert(1)>";
  await type(page, TUNE.replace("Test", markup).replace("DEFG", `"^${markup}"DEFG`));
  assert.equal(await page.innerText("#title"), markup);
  assert.ok((await page.textContent("#engraving")).includes(markup));
  assert.equal(await page.locator("main script, main img").count(), 0);
  assert.match(await text(page, "musicxml"), /&lt;script&gt;/);
  assert.equal(await barsIn(page, "engraving").count(), 2);

  await page.selectOption("#format", "kern");
  const broken = (await page.inputValue("#text")).replace(/^8d/m, "8d\t8d");
  await type(page, broken);
  assert.match(await page.innerText("#fault"), /^line \d+/);
  assert.equal(await barsIn(page, "engraving").count(), 2);
  assert.equal(await text(page, "kern"), broken);
  await page.click("#save-musicxml");
  await page.getByText("Mend the text first").waitFor();

  page.once("dialog", (dialog) => dialog.dismiss());
  await open(page, MINUET);
  assert.equal(await page.inputValue("#text"), broken);
  page.once("dialog", (dialog) => dialog.accept());
  await page.click("#revert");
  await settle(page);
  assert.equal(await barsIn(page, "engraving").count(), BARS);
});

test("a bar chosen in one pane shows in the other, by keyboard too, and after a bar is deleted", async (t) => {
  const page = await withMinuet(t);
  await barsIn(page, "picture").nth(4).click();
  assert.equal(await chosenIn(page, "engraving"), "4");
  await page.press("#engraving", "ArrowRight");
  assert.equal(await chosenIn(page, "picture"), "5");
  await page.selectOption("#format", "kern");
  await type(page, (await page.inputValue("#text")).replace(/^=2\t.*?(?=^=3\t)/ms, ""));
  await barsIn(page, "engraving").nth(1).click();
  assert.equal(await page.getAttribute("#picture .chosen", "data-origin"), "2");
});

test("a corrected clef, key or meter holds for the bars that follow, also after a reload", async (t) => {
  const page = await withMinuet(t);
  const correct = async (kind, value) => {
    await page.selectOption(`#${kind}`, value);
    await settle(page);
  };
  await correct("key", "2");
  assert.deepEqual(pitches(await text(page, "musicxml")).slice(0, 5), ["D5", "G4", "A4", "B4", "C15"]);
  await page.reload();
  await barsIn(page, "engraving").nth(1).click();
  await correct("clef", "C 3 0");
  const musicxml = await text(page, "musicxml");
  assert.deepEqual(pitches(musicxml.split("<measure ")[1]).slice(0, 5), ["D5", "G4", "A4", "B4", "C15"]);
  assert.deepEqual(pitches(musicxml.split("<measure ")[BARS]).slice(0, 1), ["C13"]);
  await correct("meter", "4/4");
  assert.match(await text(page, "kern"), /\*M3\/4.*\*M4\/4/s);
  await page.click("#next");
  assert.equal(await page.locator(".chosen.doubtful").count(), 2);
});

test("it plays with no download of sounds", async (t) => {
  const page = await withMinuet(t);
  await page.evaluate(() => {
    const { connect } = AudioNode.prototype;
    AudioNode.prototype.connect = function (target, ...rest) {
      if (target instanceof AudioDestinationNode && this.context instanceof AudioContext)
        connect.call(this, (window.ear = new AnalyserNode(this.context, { fftSize: 4096 })));
      return connect.call(this, target, ...rest);
    };
  });
  await type(page, "X:1\nM:4/4\nL:1/4\nK:C\nA4|A4|]\n");
  await page.click("#play");
  const hertz = await page.waitForFunction(() => {
    const levels = new Uint8Array(2048);
    window.ear?.getByteFrequencyData(levels);
    return Math.max(...levels) > 200 && (levels.indexOf(Math.max(...levels)) * window.ear.context.sampleRate) / 4096;
  });
  assert.ok(Math.abs((await hertz.jsonValue()) - 440) < 30);
  await page.getByRole("button", { name: "Stop" }).waitFor();
  await page.getByRole("button", { name: "Play" }).waitFor();
});

test("reading can be cancelled, and a dropped or pasted image is read", async (t) => {
  const page = await visit(t);
  await page.setInputFiles("#files", Array(40).fill(MINUET));
  await page.waitForFunction(() => document.querySelector("#progress").value > 0);
  await page.click("#cancel");
  await settle(page);
  assert.ok(await page.isVisible("#start"));
  for (const name of ["drop", "paste"]) {
    await page.evaluate(async (name) => {
      const data = new DataTransfer();
      data.items.add(new File([await (await fetch("minuet.png")).blob()], `${name}.png`));
      dispatchEvent(
        name === "drop"
          ? new DragEvent(name, { dataTransfer: data })
          : new ClipboardEvent(name, { clipboardData: data }),
      );
    }, name);
    await settle(page);
    assert.equal((await downloaded(page, "abc")).name, `${name}.abc`);
  }
});

test("work saved in another format is left alone", async (t) => {
  const page = await visit(t);
  const stored = (replacement) =>
    page.evaluate(async (replacement) => {
      const result = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
      const store = (await result(indexedDB.open("primavista"))).transaction("kept", "readwrite").objectStore("kept");
      return result(replacement ? store.put(replacement, "work") : store.get("work"));
    }, replacement);
  await stored({ version: 2 });
  await page.reload();
  await page.getByText("Your saved work has format 2").waitFor();
  await open(page, MINUET);
  assert.deepEqual(await stored(), { version: 2 });
});

test("the whole app is under 25 MB, compressed", () => {
  const files = globSync(join(import.meta.dirname, "../../build/web/**/*.*"));
  const bytes = files.reduce((sum, file) => sum + gzipSync(readFileSync(file), { level: 1 }).length, 0);
  assert.ok(bytes > 5e6 && bytes < 25e6, `${bytes} bytes`);
});
