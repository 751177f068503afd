"""Measures the reader on files as people have them, and prints the tables of docs/documents.md."""

import argparse
import json
import os
import shutil
import struct
import subprocess
import tarfile
import tempfile
import time
import zlib
from pathlib import Path

import forms

PAGE_SETS = {"piano-scan": 4, "song-scan": 2, "quartet-scan": 2, "solo-scan": 2}
IMAGE_SUFFIXES = (".png", ".jpg", ".tif", ".tiff", ".webp", ".heic", ".heif", ".pdf")


class Bench:
    def __init__(self, program: Path, shared: Path, work: Path) -> None:
        self.program, self.shared, self.work = program, shared, work
        self.pages: list[Path] = []
        for name, count in PAGE_SETS.items():
            scans = sorted((shared / "data/real" / name).glob("*.png"))
            self.pages += [scans[(2 * i + 1) * len(scans) // (2 * count)] for i in range(count)]

    def folder(self, name: str) -> Path:
        shutil.rmtree(self.work / name, ignore_errors=True)
        (self.work / name).mkdir(parents=True)
        return self.work / name

    def read(self, *arguments: object) -> tuple[int, str, float, float]:
        """The exit status, the messages, processor seconds and peak megabytes."""
        # A child's peak starts from its parent's, so a small shell stands between them.
        with tempfile.NamedTemporaryFile("r") as usage:
            command = ["time", "-qo", usage.name, "-f", "%U %S %M", self.program, "read", *arguments]
            result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
            user, system, kilobytes = map(float, usage.read().split())
        return result.returncode, result.stderr, user + system, kilobytes / 1024

    def errors(self, truth: Path, results: Path) -> dict[str, float]:
        command = [str(self.program), "eval", str(truth), str(results), "--metrics", "note", "--json"]
        figures = json.loads(subprocess.check_output(command))
        return {"all": figures["note"]} | {Path(name).stem: item["note"] for name, item in figures["per_item"].items()}

    def every_form(self) -> None:
        truth, clean, twice = self.folder("truth"), self.folder("clean"), self.folder("twice")
        for page in self.pages:
            shutil.copy(next(p for p in page.parent.glob(f"{page.stem}.*") if p != page), truth)
            self.read(page, page, "-o", twice / f"{page.stem}.musicxml", "--no-text")
        self.read(*self.pages, "--out-dir", clean, "--format", "musicxml", "--no-text")
        base = self.errors(truth, clean)
        print(f"| Form | note | Worst page, against its clean self |\n|---|---|---|\n| Clean | {base['all']:.2f} | |")
        for name, save in forms.FORMS.items():
            inputs, results = self.work / "forms" / name, self.folder(f"results/{name}")
            inputs.mkdir(parents=True, exist_ok=True)
            for page in self.pages:
                if not (inputs / f"{page.stem}.scan").exists():
                    (inputs / f"{page.stem}.scan").write_bytes(save(forms.load(page)))
            self.read(inputs, "--out-dir", results, "--format", "musicxml", "--no-text")
            if save is forms.spread:  # It has no truth. It can be no worse than by what differs from its two pages.
                errors = {key: base[key] + error for key, error in self.errors(twice, results).items()}
            else:
                errors = self.errors(truth, results)
            worst = max(errors[page.stem] - base[page.stem] for page in self.pages)
            print(f"| {name} | {errors['all']:.2f} | {worst:+.2f} |", flush=True)

    def bad_files(self) -> None:
        folder, bad = self.folder("formats"), self.folder("bad")
        for archive in (self.shared / "data/formats").glob("*.tar.*"):
            with tarfile.open(archive) as packed:
                packed.extractall(folder, filter="data")
        others = [path for root in (folder, self.shared / "data/formats") for path in sorted(root.rglob("*"))]
        results = [self.read(path) for path in others if path.suffix.lower() in IMAGE_SUFFIXES]
        good = sum(
            status == 1 and all(line.startswith("No music found") for line in text.splitlines())
            for status, text, *_ in results
        )
        print(f"| Images and PDFs of other things that give `No music found` | {good} of {len(results)} |")

        page = forms.at_dpi(forms.load(self.pages[0]), 100)
        names = ("JPEG", "TIFF, G4, after a blank page", "WebP", "HEIC", "PNG, 16 bits", "PDF, JBIG2")
        wholes = [forms.FORMS[name](page) for name in names]
        cases = [(b"", "it is empty.")] + [(whole[: len(whole) // 2], "cut short.") for whole in wholes]
        good = 0
        for content, cause in cases:
            (bad / "page").write_bytes(content)
            status, text, *_ = self.read(bad / "page")
            good += status == 1 and cause in text
        print(f"| Empty and truncated files that give their cause | {good} of {len(cases)} |")

        png = bytearray(forms.png(page))
        png[16:24] = struct.pack(">II", 60000, 60000)
        png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
        (bad / "page").write_bytes(png)
        status, text, seconds, megabytes = self.read(bad / "page")
        outcome = "refused" if status == 1 and "million pixels" in text else "NOT refused"
        print(f"| A PNG that declares 60,000 by 60,000 pixels | {outcome} in {seconds:.2f} s and {megabytes:.0f} MB |")

    def long_book(self) -> None:
        folder = self.folder("book")
        scans = [forms.jbig2(forms.load(page)) for page in sorted(self.pages[0].parent.glob("*.png"))[:20]]
        for count in (20, 200):
            (folder / "book.pdf").write_bytes(forms.pdf_of(scans * (count // len(scans))))
            status, _, seconds, megabytes = self.read(folder / "book.pdf", "-o", folder / "book.musicxml")
            outcome = f"{seconds / count:.2f} s a page, {megabytes:.0f} MB" if status == 0 else f"status {status}"
            print(f"| A PDF of {count} piano pages, to MusicXML | {outcome} |", flush=True)

    def resume(self) -> None:
        whole, resumed = self.folder("whole"), self.folder("resumed")
        self.read(*self.pages, "--out-dir", whole, "--threads", 1)
        command = list(map(str, [self.program, "read", *self.pages, "--out-dir", resumed]))
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as batch:
            while 2 * len(os.listdir(resumed)) < len(self.pages) and batch.poll() is None:
                time.sleep(0.005)
            batch.kill()
        done = len(os.listdir(resumed))
        self.read(*self.pages, "--out-dir", resumed, "--resume")
        first, second = ({path.name: path.read_bytes() for path in out.iterdir()} for out in (whole, resumed))
        outcome = "the same files" if first == second else "OTHER files"
        print(f"| A batch killed after {done} of {len(self.pages)} files, and resumed | {outcome} |")


def main() -> None:
    root = Path(__file__).resolve().parents[1]
    steps = {"forms": Bench.every_form, "bad": Bench.bad_files, "book": Bench.long_book, "resume": Bench.resume}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=root / "build/bin/primavista")
    parser.add_argument("--shared", type=Path, default=root.parent / "shared")
    parser.add_argument("--work", type=Path, help="keep the files here, and use its forms again")
    parser.add_argument("--only", choices=steps, nargs="+", default=list(steps))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(arguments.program, arguments.shared, arguments.work or Path(work))
        for step in arguments.only:
            steps[step](bench)


if __name__ == "__main__":
    main()
