"""Measures the reader on synthetic handwritten photos, and fine-tuning on a style that it has never seen."""

import argparse
import json
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from fontTools.ttLib import TTFont

TUNEBOOKS = ("open/nottingham", "restricted/oneills-1850", "restricted/airds-airs", "restricted/ryans-mammoth")
UNSEEN_WRITERS = ("W-12", "W-33")  # The shipped model's stock leaves them out.

# Heads with a letter inside, among Renaissance signs: each usual SMuFL code is drawn with another one's glyph.
UNSEEN_STYLE = {
    0xE0A4: 0xE16A,
    0xE0A3: 0xE184,
    0xE0A2: 0xE184,
    0xE050: 0xE901,
    0xE260: 0xE9E0,
    0xE261: 0xE9E2,
    0xE262: 0xE9E3,
}


class Bench:
    def __init__(self, programs: Path, shared: Path, work: Path) -> None:
        self.programs, self.shared, self.work = programs, shared, work
        self.tunes = [self.unpack(f"corpus/{book}") for book in TUNEBOOKS]
        masks = self.unpack("handwriting/muscima-pp")
        for page in masks.rglob("CVC*.xml"):
            if not any(writer in page.name for writer in UNSEEN_WRITERS):
                page.unlink()
        fonts = self.unpack("fonts/smufl-handwritten")
        self.train("synth", work / "stock", "--fonts", fonts, "--handwriting", masks)

    def unpack(self, archive: str) -> Path:
        with tarfile.open(self.shared / f"data/{archive}.tar.xz") as packed:
            packed.extractall(self.work / archive, filter="data")
        return self.work / archive

    def train(self, *arguments: str | Path) -> None:
        subprocess.run([self.programs / "primavista-train", *arguments], check=True, stdout=sys.stderr)

    def pairs(self, count: int) -> Path:
        options = ["--count", str(count), "--format", "musicxml", "--handwritten", "1", "--held-out"]
        self.train("synth", self.work / "stock", "--pairs", self.work / "pairs", *options, "--corpus", *self.tunes)
        return self.work / "pairs/test"

    def judge(self, folder: Path, *options: str | Path) -> str:
        with tempfile.TemporaryDirectory() as results:
            output = ["--out-dir", results, "--format", "musicxml", "--no-text"]
            subprocess.run(
                [self.programs / "primavista", "read", *folder.glob("*.png"), *output, *options], check=False
            )
            judge = [sys.executable, self.shared / "tools/judge.py", folder, results, "--json", "--notes-only"]
            figures = json.loads(subprocess.check_output(list(map(str, judge))))
        return f"{figures['items']} | {figures['note']} | {figures['pitch']}"

    def restyled(self, pairs: Path, font: Path) -> tuple[Path, Path]:
        """Twenty tunes to learn from and twenty others, engraved in the unseen style."""
        face = TTFont(font)
        for table in face["cmap"].tables:
            table.cmap.update({code: table.cmap[other] for code, other in UNSEEN_STYLE.items() if other in table.cmap})
        face.save(self.work / "unseen.otf")
        folders = self.work / "taught", self.work / "others"
        for index, text in enumerate(list(dict.fromkeys(p.read_text() for p in sorted(pairs.glob("*.musicxml"))))[:40]):
            score = folders[index % 2] / f"{index}.musicxml"
            score.parent.mkdir(exist_ok=True)
            score.write_text(text)
            self.train("engrave", score, "-o", score.with_suffix(".png"), "--fonts", self.work / "unseen.otf")
        return folders


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/handwriting", description=__doc__)
    parser.add_argument("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--font", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[2] / "shared")
    parser.add_argument("--minutes", default="10", help="of fine-tuning; 0 skips it")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(arguments.programs, arguments.shared, Path(work))
        pairs = bench.pairs(100)
        print("| | Items | note | pitch |\n|---|---|---|---|")
        print(f"| Handwritten photos of unseen tunes, in unseen writers' shapes | {bench.judge(pairs)} |", flush=True)
        if float(arguments.minutes) > 0:
            taught, others = bench.restyled(pairs, arguments.font)
            model = Path(work) / "tuned.model"
            print(f"| An unseen style, before fine-tuning | {bench.judge(others)} |", flush=True)
            bench.train("finetune", taught, "-o", model, "--minutes", arguments.minutes)
            print(f"| The same, after fine-tuning on 20 other tunes | {bench.judge(others, '--model', model)} |")


if __name__ == "__main__":
    main()
