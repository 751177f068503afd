"""The programs as users call them, with music21 and Verovio as outside referees."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

import converter21
import music21
import verovio

ROOT = Path(__file__).resolve().parent.parent
PAGE, SOURCE = ROOT / "examples/minuet.png", ROOT / "examples/minuet.krn"
PROGRAMS = Path(os.environ["PROGRAMS"])

converter21.register()


def call(*arguments, program="primavista"):
    return subprocess.run([PROGRAMS / program, *arguments], capture_output=True, text=True, check=False)


def white_png(width, height, rows):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress((b"\0" + b"\xff" * width) * rows))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def notes_in(path):
    score = music21.converter.parse(path, forceSource=True)
    return [
        sorted((n.offset, n.quarterLength, p.nameWithOctave) for n in part.flatten().notes for p in n.pitches)
        for part in score.parts
    ]


class CommandLine(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def file(self, name, content):
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def test_kern_goes_to_standard_output(self):
        result = call("read", PAGE)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertTrue(result.stdout.startswith("**kern\t**kern\n"))

    def test_referees_find_the_source_in_each_format(self):
        expected = notes_in(SOURCE)
        for name in ("out.krn", "out.MusicXML"):
            for command, given in (("read", PAGE), ("convert", SOURCE)):
                with self.subTest(name=name, command=command):
                    self.assertEqual(call(command, given, "-o", self.folder / name).returncode, 0)
                    self.assertEqual(notes_in(self.folder / name), expected)
                    toolkit = verovio.toolkit()
                    self.assertTrue(toolkit.loadFile(str(self.folder / name)))
                    self.assertEqual(toolkit.getMEI().count("<note "), sum(map(len, expected)))

    def test_bad_input_gives_one_sentence_and_status_1(self):
        (self.folder / "none").mkdir()
        cases = {
            self.folder / "absent.png": "No such file or directory.",
            self.folder / "none": "it is a folder with no images or PDFs.",
            self.file("empty.png", b""): "it is empty.",
            self.file("letter.png", b"Dear Anna"): "it is not an image or a PDF.",
            self.file("cut.png", PAGE.read_bytes()[:40000]): "it is damaged or cut short.",
            self.file("vast.png", white_png(60000, 60000, 1)): "million pixels; scale it down.",
            self.file("blank.png", white_png(300, 400, 400)): f"No music found in {self.folder / 'blank.png'}.",
        }
        for path, ending in cases.items():
            with self.subTest(path.name):
                result = call("read", path, "-o", self.folder / "out.krn")
                self.assertEqual((result.returncode, result.stdout, result.stderr.count("\n")), (1, "", 1))
                self.assertTrue(result.stderr.endswith(ending + "\n"), result.stderr)
                self.assertFalse((self.folder / "out.krn").exists())

    def test_a_batch_with_a_bad_file_is_partly_read(self):
        result = call(
            "read", self.file("empty.png", b""), PAGE, "--out-dir", self.folder / "out", "--format", "musicxml"
        )
        self.assertEqual(result.returncode, 3)
        self.assertEqual([path.name for path in (self.folder / "out").iterdir()], ["minuet.musicxml"])

    def test_no_result_overwrites_an_input_or_another(self):
        twin = self.file("minuet.jpg", PAGE.read_bytes())
        self.assertEqual(call("read", PAGE, twin, "--out-dir", self.folder).returncode, 2)
        self.assertEqual(call("read", twin, "-o", twin, "--format", "kern").returncode, 2)
        self.assertEqual([path.read_bytes() for path in self.folder.iterdir()], [PAGE.read_bytes()])

    def test_wrong_usage_is_status_2(self):
        for arguments in ([], ["read"], ["read", PAGE, "--format", "wav"], ["read", PAGE, "-o", "out.wav"]):
            self.assertEqual(call(*arguments).returncode, 2, arguments)

    def test_a_model_goes_from_corpus_to_reader(self):
        stock, sheet, weights, model = (self.folder / name for name in ("stock", "sheet.png", "weights", "model"))
        weights.write_bytes((ROOT / "models/primavista.checkpoint").read_bytes())
        for step in (
            ["synth", stock, "--corpus", SOURCE, "--density", "4", "--fonts", os.environ["FONTS"], "--sheet", sheet],
            ["train", stock, weights, "--minutes", "0.01", "--strips", "4"],
            ["export", stock, weights, model],
        ):
            result = call(*step, program="primavista-train")
            self.assertEqual(result.returncode, 0, result.stderr)
        self.assertTrue(sheet.read_bytes().startswith(b"\x89PNG"))
        self.assertEqual(call("read", PAGE, "--model", model, "-o", self.folder / "out.krn").returncode, 0)
        self.assertEqual(notes_in(self.folder / "out.krn"), notes_in(SOURCE))

    def test_pairs_are_an_image_folder_that_fine_tuning_accepts(self):
        corpus, pairs, model = self.folder / "tunes.abc", self.folder / "pairs", self.folder / "my.model"
        tunes = ("DFAF GBdB|AFDF EDCE|DFAd cBAG|FAGE D4|", "dBGB AcEc|dfec dAFA|BGEG FDAF|EGFE D4|")
        corpus.write_text("".join(f"X:{i}\nT:Reel {i}\nM:4/4\nL:1/8\nK:D\n{t}]\n\n" for i, t in enumerate(tunes)))
        options = ["--pairs", pairs, "--count", "6", "--format", "abc", "--handwritten", "0", "--corpus", corpus]
        result = call("synth", self.folder / "s", "--fonts", os.environ["FONTS"], *options, program="primavista-train")
        self.assertEqual(result.returncode, 0, result.stderr)
        names = []
        for split in ("train", "test"):  # The second tune's title is one of those that are held out.
            rows = [json.loads(line) for line in (pairs / split / "metadata.jsonl").read_text().splitlines()]
            names += [row["file_name"] for row in rows]
            transcription = (pairs / split / rows[0]["file_name"]).with_suffix(".abc")
            self.assertEqual(rows[0]["text"], call("normalize", transcription).stdout)
        self.assertEqual(sorted(names), [f"00000{i}.png" for i in range(6)])

        result = call("finetune", pairs, "-o", model, "--minutes", "0.005", program="primavista-train")
        self.assertRegex(result.stdout, r"Before: note error .*\nAfter: note error ", result.stderr)
        self.assertEqual(call("read", PAGE, "--model", model, "-o", self.folder / "out.krn").returncode, 0)
        self.assertEqual(notes_in(self.folder / "out.krn"), notes_in(SOURCE))
        self.assertEqual(call("finetune", pairs, "-o", model, program="primavista-train").returncode, 2)


if __name__ == "__main__":
    unittest.main()
