"""`eval` and `share` as users call them."""

import base64
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy
import zxingcpp
from PIL import Image

MINUET = Path(__file__).resolve().parent.parent / "examples/minuet.krn"
TUNE = "X:1\nT:Sí Beag & <Sí Mór>\n% as typed\nM:4/4\nL:1/8\nK:D\nDEFG ABcd|]\n"


def call(*arguments):
    program = Path(os.environ["PROGRAMS"]) / "primavista"
    return subprocess.run([program, *arguments], capture_output=True, text=True, check=False)


def abc_in(link):
    payload = re.fullmatch(r"https://trad\.pub/\?t=([\w-]+)#music", link)[1]
    return zlib.decompress(base64.urlsafe_b64decode(payload + "=="), wbits=-15).decode()


def scanned(dark):
    return zxingcpp.read_barcode(numpy.where(dark, 0, 255).astype("uint8").repeat(4, 0).repeat(4, 1)).text


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def file(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        return path


class Eval(InFolder):
    def melody(self, name, notes):
        return self.file(name, "\n".join(["**kern", "*clefG2", "*k[]", "*M2/4", *notes.split(), "*-"]))

    def test_two_files(self):
        arguments = "eval", self.melody("a.krn", "4c 4d ="), self.melody("b.krn", "4c 4e =")
        figures = json.loads(call(*arguments, "--json").stdout)
        self.assertEqual((figures["omr_ned"], figures["note"], figures["pitch_accuracy"]), (25, 50, 50))
        self.assertTrue(all(0 < figures[key] < 25 for key in ("cer", "ser", "ler", "tedn")))
        self.assertEqual(figures["omr_ned_by_kind"]["note"], {"edits": 4, "symbols": 8, "error": 50, "points": 25})
        self.assertRegex(call(*arguments, "--metrics", "note").stdout, r"^per cent +note\na.krn +50.00\n$")

    def test_folders_are_paired_by_stem_and_micro_averaged(self):
        for name in ("right", "missing", "broken"):
            self.melody(f"truth/{name}.KRN", "4c 4d =" if name != "right" else "4c 4d = 4e 4f = 4g 4a =")
        self.file("truth/right.png", "")
        self.file("out/broken.krn", "4c")
        call("convert", self.folder / "truth/right.KRN", "-o", self.folder / "out/right.musicxml")
        result = call("eval", self.folder / "truth", self.folder / "out", "--json")
        figures = json.loads(result.stdout)
        self.assertEqual((result.returncode, figures["items"], figures["note"]), (0, 3, 40))
        self.assertEqual([item["omr_ned"] for item in figures["per_item"].values()], [100, 100, 0])
        self.assertRegex(result.stderr, r"broken.krn: .*kern.*empty score.\n.*no prediction for .*missing")

    def test_a_broken_truth_is_named_and_left_out(self):
        broken = self.file("truth/broken.krn", "4c")
        shutil.copy(MINUET, broken.parent)
        result = call("eval", broken.parent, broken.parent, "--json")
        self.assertEqual((result.returncode, json.loads(result.stdout)["items"]), (3, 1))
        self.assertIn("broken.krn", result.stderr)
        self.assertEqual(call("eval", broken, MINUET).returncode, 1)
        self.assertEqual(call("eval", broken.parent, MINUET).returncode, 2)


class Share(InFolder):
    def test_the_link_holds_the_tune_as_typed(self):
        for text in (TUNE, "\ufeff" + TUNE.replace("\n", "\r\n")):
            self.assertEqual(abc_in(call("share", self.file("tune.abc", text)).stdout.removesuffix("\n")), TUNE)

    def test_another_format_becomes_abc(self):
        self.assertIn("\nK:G", abc_in(call("share", MINUET).stdout.strip()))

    def test_each_kind_of_qr_code_holds_the_link(self):
        tune, png, svg = self.file("tune.abc", TUNE), self.folder / "code.PNG", self.folder / "code.svg"
        link = call("share", tune, "--qr", png).stdout.strip()
        with Image.open(png) as image:
            self.assertEqual(zxingcpp.read_barcode(image).text, link)

        call("share", tune, "--qr", svg)
        root = ElementTree.parse(svg).getroot()
        dark = numpy.zeros([int(size) for size in root.get("viewBox").split()[2:]], bool)
        for x, y in re.findall(r"M(\d+),(\d+)", root[1].get("d")):
            dark[int(y), int(x)] = True
        self.assertEqual((scanned(dark), root[0].get("fill")), (link, "white"))

        lines = re.sub(r"\x1b.*?m", "", call("share", tune, "--qr", "-").stdout).splitlines()[1:]
        self.assertEqual(scanned([[block in half for block in line] for line in lines for half in ("▀█", "▄█")]), link)

    def test_what_cannot_be_shared_is_refused_with_its_cause(self):
        notes = random.Random(1).choices("CDEFGABcdefgab", k=8000)
        long = self.file("long.abc", TUNE + "".join(note + "|\n" * (i % 8 == 7) for i, note in enumerate(notes)))
        result = call("share", long, "--qr", self.folder / "code.png")
        self.assertEqual(result.returncode, 1)
        self.assertIn("a QR code holds 2953", result.stderr)
        self.assertEqual(abc_in(result.stdout.strip()), long.read_text())
        self.assertEqual(call("share", long, "--qr", "code.jpg").returncode, 2)
        result = call("share", self.file("empty.abc", ""))
        self.assertEqual((result.returncode, result.stdout), (1, ""))


if __name__ == "__main__":
    unittest.main()
