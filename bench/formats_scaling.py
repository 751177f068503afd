"""Times convert, normalize and validate on a score and on one ten times as long.

usage: formats_scaling.py PROGRAM
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

TUNE = """V:1
"G"(G>A) B<c (3d^cd ~e2- | e2 {g}.f.g [Bd]4 |
w:la la la la la la la la
V:2 clef=bass
!p!G,,2 D,2 G,4 & x4 B,,4 | C,8 |
"""
SIZES = (1, 1000, 10_000)  # The first measures what any run costs.


def cost(*command: str | Path) -> tuple[float, float]:
    """CPU seconds and megabytes; the least of two runs."""
    runs = []
    for _ in range(2):
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode != 0:
            sys.exit(f"{command} failed.")
        runs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(runs)


def main() -> None:
    program = sys.argv[1]
    print("| Command | Input | Seconds | Times | MB | Times |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for size in SIZES:
            (folder / f"{size}.abc").write_text("X:1\nM:4/4\nL:1/8\nK:G\n" + TUNE * size)
            for suffix in (".krn", ".musicxml"):
                command = [program, "convert", f"{folder}/{size}.abc", "-o", f"{folder}/{size}{suffix}"]
                subprocess.run(command, check=True)
        for suffix in (".abc", ".krn", ".musicxml"):
            for verb in (["validate"], ["normalize"], ["convert", "--format", "midi"]):
                (t0, m0), (t1, m1), (t2, m2) = (cost(program, *verb, folder / f"{size}{suffix}") for size in SIZES)
                times = f"{t2:.2f} | {(t2 - t0) / (t1 - t0):.1f} | {m2:.0f} | {(m2 - m0) / (m1 - m0):.1f}"
                print(f"| `{' '.join(verb)}` | {suffix} | {times} |")


if __name__ == "__main__":
    main()
