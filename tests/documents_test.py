"""Whole documents and batches, as users call for them."""

import json
import os
import pty
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import jsonschema
from PIL import Image, ImageDraw, ImageOps

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "bench"))
import forms  # noqa: E402

PROGRAM = Path(os.environ["PROGRAMS"]) / "primavista"
SCHEMA = json.loads((ROOT / "docs/transcription.schema.json").read_text())
PAGE = forms.load(ROOT / "examples/minuet.png").crop((0, 100, 2543, 1000))  # Two systems.
BLANK = Image.new("L", PAGE.size, 255)


def read(*arguments, **options):
    return subprocess.run([PROGRAM, "read", "--no-text", *arguments], capture_output=True, check=False, **options)


def bars_of(result):
    return [bar for system in result["systems"] for bar in system["bars"]]


def notes_of(result, staff=None):
    staves = [each for bar in bars_of(result) for i, each in enumerate(bar["staves"]) if staff in (None, i)]
    return [note for each in staves for voice in each["voices"] for event in voice for note in event["notes"]]


def pitches_of(result, staff=None):
    return [note["midi"] for note in notes_of(result, staff)]


def transcribe(content, *arguments):
    return json.loads(read("-", "--format", "json", *arguments, input=content).stdout)


class Documents(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.png = forms.png(PAGE)
        cls.clean = transcribe(cls.png)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def file(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def test_json_follows_its_schema(self):
        jsonschema.validate(self.clean, SCHEMA)
        self.assertEqual(pitches_of(self.clean, 0)[:5], [74, 67, 69, 71, 72])

    def test_each_form_gives_the_same_notes(self):
        names = ("JPEG, turned by EXIF", "JPEG, CMYK", "PNG, 16 bits", "PNG, transparent", "PDF, JBIG2", "Negative")
        for name in (*names, "PDF, rotated", "TIFF, G4, after a blank page"):
            with self.subTest(name):
                self.assertEqual(pitches_of(transcribe(forms.FORMS[name](PAGE))), pitches_of(self.clean))

    def test_boxes_lie_on_the_note_heads_however_the_page_lies(self):
        views = {angle: PAGE.rotate(angle, Image.Resampling.BILINEAR, True, fillcolor=255) for angle in (90, 180, -20)}
        views |= {"large": forms.at_dpi(PAGE, 450), "spread": Image.open(self.file("spread", forms.spread(PAGE)))}
        for name, page in views.items():
            with self.subTest(name):
                result = transcribe(forms.png(page))
                self.assertEqual(pitches_of(result), pitches_of(self.clean) * (2 if name == "spread" else 1))
                boxes = [note["box"] for note in notes_of(result)]
                inked = [page.getpixel(((box[0] + box[2]) // 2, (box[1] + box[3]) // 2)) < 128 for box in boxes]
                self.assertGreater(sum(inked), 0.8 * len(boxes))  # The rest are hollow.

    def test_a_region_is_read_where_it_lies(self):
        result = transcribe(self.png, "--region", "50,440,2543,900")
        (system,) = result["systems"]
        for edge, expected in zip(system["box"], self.clean["systems"][1]["box"], strict=True):
            self.assertAlmostEqual(edge, expected, delta=25)

    def test_a_cover_is_a_notice_but_a_gap_in_the_music_is_a_loss(self):
        book = self.file("book.pdf", forms.pdf_of([forms.jbig2(page) for page in (BLANK, PAGE, BLANK, PAGE)]))
        for pages, status, systems in (("1-3", 0, 2), ("2-", 3, 4)):
            result = read(book, "--pages", pages, "--format", "json")
            self.assertEqual((result.returncode, len(json.loads(result.stdout)["systems"])), (status, systems))
            self.assertIn(b"No music found in page 3 of", result.stderr)
        self.assertIn(b"it has only 4.", read(book, "--pages", "9").stderr)

    def test_a_fax_that_is_cut_short_says_so(self):
        fax = forms.encoded(
            forms.bilevel(PAGE), "TIFF", save_all=True, append_images=[PAGE.copy()], compression="tiff_lzw"
        )
        result = read("-", input=fax[: len(fax) * 3 // 4])
        self.assertEqual(result.returncode, 3)
        self.assertEqual(result.stderr, b"Cannot read page 2 of standard input: it is damaged or cut short.\n")

    def test_too_many_pages_are_refused(self):
        result = read("-", input=forms.pdf_of([forms.jpeg(Image.new("L", (8, 8)))] * 2001))
        self.assertEqual((result.returncode, result.stderr.count(b"\n")), (1, 1))
        self.assertIn(b"2000 pages", result.stderr)

    def test_tablature_and_blank_staves_are_named(self):
        page = ImageOps.expand(PAGE, (0, 0, 0, 600), 255)
        for y in (*range(980, 1160, 30), *range(1300, 1400, 20)):
            ImageDraw.Draw(page).line((160, y, 2380, y), 0, 2)
        result = transcribe(forms.png(page))
        self.assertEqual(sorted(omission["kind"] for omission in result["omissions"]), ["empty", "tablature"])
        self.assertEqual((len(result["warnings"]), pitches_of(result)), (2, pitches_of(self.clean)))

    def test_a_margin_line_ties_no_systems_together(self):
        page = ImageOps.expand(PAGE, (0, 150), 255)
        ImageDraw.Draw(page).line((110, 0, 110, page.height), 0, 3)
        self.assertEqual(pitches_of(transcribe(forms.png(page))), pitches_of(self.clean))

    def test_a_correction_holds_over_the_next_lines(self):
        result = transcribe(self.png, "--clef", "2:treble@3", "--key", "C", "--meter", "6/8@2")
        bars = bars_of(result)
        changes = [(bar["number"], clef["sign"]) for bar in bars for clef in bar["staves"][1].get("clefs", [])]
        self.assertEqual(changes, [(1, "F"), (3, "G")])
        self.assertEqual([(bar["number"], bar["meter"]) for bar in bars if "meter" in bar], [(1, "3/4"), (2, "6/8")])
        self.assertEqual({note["alter"] for note in notes_of(result, 0)}, {0})
        self.assertGreater(pitches_of(result, 1)[-1], pitches_of(self.clean, 1)[-1] + 18)

    def test_parts_can_be_given(self):
        result = transcribe(self.png, "--parts", "Flute,Violin,Cello", "--staves", "1:1,3", "--staves", "2:2,3")
        shown = [[staff["box"] is not None for staff in system["staves"]] for system in result["systems"]]
        self.assertEqual(shown, [[True, False, True], [False, True, True]])
        self.assertEqual([part["name"] for part in result["parts"]], ["Flute", "Violin", "Cello"])

    def test_hints_that_cannot_be_followed_are_refused(self):
        cases = (("--key", "H", 2), ("--meter", "3/5", 2), ("--pages", "7-3", 2), ("--clef", "bass@999", 1))
        for option, value, status in (*cases, ("--parts", "Solo", 1)):
            result = read("-", option, value, input=self.png)
            self.assertEqual((result.returncode, result.stdout), (status, b""), option)

    def test_a_page_of_tunes_becomes_a_record_or_a_file_for_each(self):
        tunes = Image.new("L", (PAGE.width, 700), 255)
        for top in (0, 350):
            tunes.paste(PAGE.crop((0, 20, PAGE.width, 215)), (0, top))
            ImageDraw.Draw(tunes).rectangle((2372, top + 76, 2382, top + 157), 0)
            ImageDraw.Draw(tunes).line((2360, top + 76, 2360, top + 157), 0, 3)
        source = self.file("tunes.png", forms.png(tunes))
        self.assertEqual(read(source, "--format", "abc").stdout.count(b"X:"), 2)
        self.assertEqual(read(source, "--format", "abc", "--no-split").stdout.count(b"X:"), 1)
        read(source, "--split", "--out-dir", self.folder / "out")
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["tunes-1.krn", "tunes-2.krn"])

    def test_the_review_page_stands_alone_and_keeps_text_as_text(self):
        source = self.file("<script>.png", self.png)
        text = read(source, "--format", "html", "--meter", "2/4@5").stdout.decode()
        self.assertNotIn("<script", text)
        self.assertEqual((text.count("data:image/jpeg"), text.count("<article")), (1, len(bars_of(self.clean))))
        self.assertGreater(text.index('id="bar1"'), text.index('id="bar6"'))

    def test_a_folder_is_read_in_natural_order(self):
        for name in ("p10.png", "p2.png", ".hidden.png"):
            self.file(name, self.png)
        self.file("notes.txt", b"Dear Anna")
        pages = json.loads(read(self.folder, "--format", "json").stdout)["pages"]
        self.assertEqual([Path(page["name"]).name for page in pages], ["p2.png", "p10.png"])

    def test_a_batch_resumes_and_sums_up(self):
        for name in ("in/a.png", "in/a.jpg", "in/more/b.png"):
            self.file(name, self.png)
        self.file("in/empty.png", b"")
        out = self.folder / "out"
        result = read(self.folder / "in", "--out-dir", out, "--threads", "3")
        self.assertEqual(result.returncode, 3)
        self.assertIn(b"Of 4 files, 3 read in full, 0 in part and 1 not at all.", result.stderr)
        before = {path: path.read_bytes() for path in out.rglob("*.krn")}
        self.assertEqual(set(before), {out / "a.png.krn", out / "a.jpg.krn", out / "more/b.krn"})
        (out / "more/b.krn").rename(out / "more/b.krn.partial")
        result = read(self.folder / "in", "--out-dir", out, "--resume", "--threads", "1")
        self.assertIn(b"1 read in full, 0 in part and 1 not at all; 2 done before.", result.stderr)
        self.assertEqual({path: path.read_bytes() for path in out.rglob("*.*")}, before)

    def test_a_terminal_gets_a_progress_bar(self):
        ours, theirs = pty.openpty()
        subprocess.run([PROGRAM, "read", "-", "-o", self.folder / "out.krn"], input=self.png, stderr=theirs, check=True)
        self.assertIn(b"[#####", os.read(ours, 4096))
        for end in (ours, theirs):
            os.close(end)


if __name__ == "__main__":
    unittest.main()
