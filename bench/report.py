"""Measures the reader on the shared test material, and prints the tables of docs/figures.md."""

import argparse
import json
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import converter21
import music21
import verovio

PAGE_SUFFIXES = (".png", ".jpg", ".pdf")
HEADLINE_SETS = ("piano-scan", "digital-folk")
MARKED_SETS = ("piano-scan", "song-scan", "quartet-scan")  # Their truth has beams and marks, for OMR-NED.
PEER = "audiveris-5.11"

# Name, pages, and archives. Restricted scores are never trained on; of open ones, only held-out works are used.
ORACLE_SOURCES = (
    ("piano", 80, ("restricted/beethoven-piano-sonatas", "restricted/mozart-piano-sonatas", "restricted/joplin")),
    ("song", 70, ("open/openscore-lieder",)),
    ("quartet", 50, ("open/openscore-string-quartets",)),
)


def parses(path: Path) -> bool:
    """Whether music21 and Verovio both load a score and find notes in it."""
    warnings.simplefilter("ignore")
    converter21.register()
    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none"})
    try:
        notes = len(music21.converter.parse(path, forceSource=True).flatten().notes)
    except Exception:  # music21 raises many unrelated types.
        notes = 0
    good = notes > 0 and toolkit.loadFile(str(path)) and "<note " in toolkit.getMEI()
    if not good:
        print(f"{path.parent.name}/{path.name} does not parse", file=sys.stderr)
    return bool(good)


class Report:
    def __init__(self, programs: Path, shared: Path, work: Path) -> None:
        self.programs, self.shared, self.work = programs, shared, work
        self.real = shared / "data/real"

    def pages(self, name: str) -> list[Path]:
        return sorted(path for path in (self.real / name).iterdir() if path.suffix in PAGE_SUFFIXES)

    def judge(self, truth: Path, results: Path, *options: str) -> dict[str, float]:
        command = [sys.executable, str(self.shared / "tools/judge.py"), str(truth), str(results), "--json", *options]
        figures: dict[str, float] = json.loads(subprocess.check_output(command))
        return figures

    def accuracy(self, name: str, marks: bool) -> dict[str, float]:
        """Reads a set into **kern, MusicXML and, for tunes, ABC; the judge takes the one that the truth is in."""
        for output_format in ("kern", "musicxml", *(["abc"] if any((self.real / name).glob("*.abc")) else [])):
            options = ["--out-dir", str(self.work / name), "--format", output_format]
            subprocess.run([self.programs / "primavista", "read", *self.pages(name), *options], check=False)
        return self.judge(self.real / name, self.work / name, *([] if marks else ["--notes-only"]))

    def peer(self, name: str) -> float:
        return self.judge(self.real / name, self.real / name / "peers" / PEER, "--notes-only")["note"]

    def parsed(self, names: list[str]) -> str:
        paths = [path for name in names for path in sorted((self.work / name).iterdir())]
        with ProcessPoolExecutor() as pool:
            return f"{sum(pool.map(parses, paths))} of {len(paths)}"

    def oracle(self) -> dict[str, float]:
        truth, results = self.work / "oracle-truth", self.work / "oracle"
        truth.mkdir()
        results.mkdir()
        for name, count, archives in ORACLE_SOURCES:
            sources: list[Path] = []
            for archive in archives:
                with tarfile.open(self.shared / f"data/corpus/{archive}.tar.xz") as packed:
                    packed.extractall(self.work / archive, filter="data")
                held_out_only = archive.startswith("open/")
                sources += [self.work / archive] if held_out_only else sorted((self.work / archive).rglob("*.krn"))
            command = [self.programs / "primavista-oracle", truth, results, name, str(count), *sources]
            subprocess.run(list(map(str, command)), check=True)
        return self.judge(truth, results, "--notes-only")

    def speed(self) -> str:
        """Each piano page in a process of its own, against the baseline's time for one page."""
        seconds = []
        for page in self.pages("piano-scan"):
            started = time.perf_counter()
            subprocess.run([self.programs / "primavista", "read", page], capture_output=True, check=True)
            seconds.append(time.perf_counter() - started)
        baseline = float(subprocess.check_output([sys.executable, self.shared / "tools/baseline.py"]).split()[-1])
        median = statistics.median(seconds)
        return (
            f"{baseline / median:.0f} times faster: median {median:.2f} s, "
            f"slowest {max(seconds):.2f} s, baseline {baseline:.1f} s"
        )

    def headlines(self) -> None:
        print("| | Audiveris 5.11 | primavista |\n|---|---|---|")
        for name in HEADLINE_SETS:
            print(f"| {name}, note error | {self.peer(name):.1f} | {self.accuracy(name, False)['note']:.2f} |")
        oracle = self.oracle()
        print(f"| Oracle test on {oracle['items']} unseen pages, note error | | {oracle['note']:.2f} |")
        print(f"| Outputs that parse in music21 and Verovio | | {self.parsed(list(HEADLINE_SETS))} |")
        print(f"| A piano page, whole process, against the baseline | | {self.speed()} |")

    def every_set(self) -> None:
        names = sorted(folder.name for folder in self.real.iterdir() if folder.is_dir() and folder.name != "unlabelled")
        print("| Set | Items | note | pitch | omr_ned | music_ned |\n|---|---|---|---|---|---|")
        for name in names:
            figures = self.accuracy(name, name in MARKED_SETS)
            cells = [str(figures.get(key, "")) for key in ("items", "note", "pitch", "omr_ned", "music_ned")]
            print(f"| {name} | {' | '.join(cells)} |")
        print(f"\nOutputs that parse in music21 and Verovio: {self.parsed(names)}.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/report", description=__doc__)
    parser.add_argument("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[2] / "shared")
    parser.add_argument("--sets", action="store_true", help="print every real set's errors instead of the headlines")
    arguments = parser.parse_args()
    if not (arguments.shared / "tools/judge.py").exists():
        sys.exit(f"The test material is not in {arguments.shared}; name its folder with --shared.")
    with tempfile.TemporaryDirectory() as work:
        report = Report(arguments.programs, arguments.shared, Path(work))
        if arguments.sets:
            report.every_set()
        else:
            report.headlines()


if __name__ == "__main__":
    main()
