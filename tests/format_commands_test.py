"""convert, normalize and validate as users run them, with music21 and the MusicXML schema as referees."""

import os
import subprocess
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

import music21

ROOT = Path(__file__).resolve().parent.parent
MINUET = ROOT / "examples/minuet.krn"
FORMATS = ROOT.parent / "shared/data/formats"
TUNE = """X:1
T:Test
M:4/4
L:1/8
K:Gm
"Gm"G>A B<c (3d^fg ~^f2-|f F [^CE]C .d>.e TA>B|
M:3/4
K:D
f2 =c>c C2|]
"""


def call(*arguments):
    program = Path(os.environ["PROGRAMS"]) / "primavista"
    return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False)


def notes(path):
    score = music21.converter.parse(path, forceSource=True).stripTies()
    sounding = (n for n in score.flatten().notes if not isinstance(n, music21.harmony.Harmony))
    return sorted((n.offset, p.midi, n.quarterLength) for n in sounding for p in n.pitches)


class FormatCommands(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def saved(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def test_music21_finds_the_same_notes_in_every_format(self):
        source = self.saved("TUNE.ABC", TUNE)
        found = []
        for name in ("a.musicxml", "a.mxl", "a.krn", "a.abc"):
            self.assertEqual(call("convert", source, "-o", self.folder / name).returncode, 0)
            found.append(notes(self.folder / name))
        self.assertEqual(len(found[0]), 20)
        self.assertEqual(found[1:], found[:1] * 3)
        call("convert", source, "-o", self.folder / "a.mid")
        self.assertEqual([n[1] for n in notes(self.folder / "a.mid")], [n[1] for n in found[0]])

    def test_convert_names_what_it_leaves_out(self):
        source = self.saved("in.krn", "**kern\t**fb\n*cue\t*\n4c\t6\n*-\t*-\n")
        result = call("convert", source, "--format", "abc")
        self.assertEqual(result.returncode, 0)
        self.assertEqual([line.split(": ")[1] for line in result.stderr.splitlines()], ["cue size.", "**fb."])

    def test_a_bad_tune_is_named_and_the_others_are_written(self):
        book = self.saved("book.abc", TUNE + "\nX:2\nK:C\n[CE|\n\nX:3\nT:Third\nK:C\nC|\n")
        result = call("normalize", book)
        self.assertEqual((result.returncode, result.stdout.count("X:")), (3, 2))
        self.assertIn("book.abc: line 13: A chord has no closing", result.stderr)
        self.assertIn("!!!OTL: Third", call("convert", book, "--tune", 3, "--format", "kern").stdout)

    def test_normalize_never_overwrites_its_input(self):
        source = self.saved("a.abc", TUNE)
        self.assertEqual(call("normalize", source, "--out-dir", self.folder).returncode, 2)
        self.assertEqual(source.read_text(), TUNE)

    def test_validate_is_status_1_for_an_invalid_file(self):
        self.assertEqual(call("validate", MINUET, self.saved("a.abc", TUNE)).returncode, 0)
        result = call("validate", self.saved("b.abc", TUNE.replace("f F", "f F2")))
        self.assertEqual(result.returncode, 1)
        self.assertIn("b.abc: line 6, bar 2: The bar is too long", result.stdout)

    def test_an_archive_that_expands_too_far_is_refused(self):
        with zipfile.ZipFile(self.folder / "big.mxl", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            container = '<container><rootfiles><rootfile full-path="é.xml"/></rootfiles></container>'
            archive.writestr("META-INF/container.xml", container)
            archive.writestr("é.xml", b" " * (129 << 20))
        result = call("convert", self.folder / "big.mxl", "--format", "kern")
        self.assertEqual(result.returncode, 1)
        self.assertIn("expands to more than 128 MB", result.stderr)

    @unittest.skipUnless(FORMATS.exists(), "needs ../shared/data/formats")
    def test_the_test_suites_become_valid_musicxml(self):
        for name in ("abc", "humdrum", "musicxml-test-suite", "musicxml-4.0-schema"):
            with tarfile.open(FORMATS / f"{name}.tar.xz") as archive:
                archive.extractall(self.folder, filter="data")
        patterns = ("abc/*/*.abc", "humdrum/*/valid/*.krn", "musicxml-test-suite/*/*ml")
        for i, pattern in enumerate(patterns):
            files = [path for path in self.folder.glob(pattern) if not path.name.startswith("32ad")]  # Not XML.
            result = call("convert", *files, "--format", "musicxml", "--out-dir", self.folder / f"out{i}")
            self.assertEqual(result.returncode, 0, result.stderr)
        schema = next(self.folder.rglob("musicxml.xsd"))
        command = ["xmllint", "--noout", "--nonet", "--schema", schema, *self.folder.glob("out*/*")]
        catalog = {**os.environ, "XML_CATALOG_FILES": str(schema.with_name("catalog.xml"))}
        result = subprocess.run(command, capture_output=True, text=True, env=catalog, check=False)
        self.assertEqual(result.returncode, 0, result.stderr.replace(" validates\n", ""))


if __name__ == "__main__":
    unittest.main()
