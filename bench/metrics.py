"""Compares `primavista eval` with musicdiff on the reader's own outputs, and times it at growing sizes."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

LINEAR = "omr_ned,note,pitch,cer,ser,ler"
UNFINISHED = "SchubertMueller"  # musicdiff does not finish these two items in minutes.


def timed(*command: str | Path) -> tuple[str, float, float]:
    """A whole process's output, CPU seconds and peak megabytes."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def musicdiff(folder: Path) -> float:
    # Imported here, since a child process's peak memory starts from its parent's.
    import converter21
    import music21
    from musicdiff.annotation import AnnScore
    from musicdiff.comparison import Comparison

    converter21.register()
    sys.setrecursionlimit(100_000)
    edits = symbols = 0
    for truth in (folder / "truth").iterdir():
        paths = folder / "out" / truth.name, truth
        scores = [AnnScore(music21.converter.parse(path, forceSource=True)) for path in paths]
        edits += Comparison.annotated_scores_diff(*scores)[1]
        symbols += sum(score.notation_size() for score in scores)
    return 100 * edits / symbols


def compare_set(program: Path, real: Path, folder: Path) -> None:
    truths = [path for path in real.iterdir() if path.suffix in (".krn", ".musicxml") and UNFINISHED not in path.name]
    if not truths:
        return
    (folder / "truth").mkdir(parents=True)
    (folder / "out").mkdir()
    for truth in truths:
        (folder / "truth" / truth.name).symlink_to(truth.resolve())
        page = next(path for path in real.glob(f"{truth.stem}.*") if path != truth)
        timed(program, "read", page, "-o", folder / "out" / truth.name)
    theirs, slow, _ = timed(sys.executable, __file__, "--musicdiff", folder)
    ours, fast, _ = timed(program, "eval", folder / "truth", folder / "out", "--json", "--metrics", "omr_ned")
    print(f"| {real.name} | {float(theirs):.2f} | {json.loads(ours)['omr_ned']:.2f} | {slow / fast:.0f} |", flush=True)


def repeated(path: Path, times: int) -> str:
    lines = [line for line in path.read_text().splitlines(keepends=True) if not line.startswith("!")]
    start = next(index for index, line in enumerate(lines) if line[0] != "*")
    return "".join(lines[:start] + lines[start:-1] * times + lines[-1:])


def grow(program: Path, folder: Path) -> None:
    """One page and its reading, played over and over."""
    page = "beethoven-sonata06-3-p1.krn"
    for times in (1, 10, 100, 1000):
        paths = [folder / f"{side}.krn" for side in ("truth", "out")]
        for path in paths:
            path.write_text(repeated(folder / path.stem / page, times))
        _, seconds, megabytes = timed(program, "eval", *paths, "--metrics", LINEAR)
        print(f"| {times} | {seconds:.2f} | {megabytes:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path)
    parser.add_argument("--real", type=Path, default=Path(__file__).resolve().parents[2] / "shared/data/real")
    parser.add_argument("--musicdiff", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.musicdiff:
        print(musicdiff(arguments.musicdiff))
        return
    with tempfile.TemporaryDirectory() as work:
        print("| Set | musicdiff | eval | Times as fast |\n|---|---|---|---|")
        for real in sorted(path for path in arguments.real.iterdir() if path.is_dir()):
            compare_set(arguments.program, real, Path(work) / real.name)
        print("\n| Pages | CPU seconds | Peak MB |\n|---|---|---|")
        grow(arguments.program, Path(work) / "piano-scan")


if __name__ == "__main__":
    main()
