"""Measures how well confidence finds the wrong notes on real pages, or fits its constants on synthetic ones."""

import argparse
import json
import random
import re
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import verovio
from numpy.typing import NDArray
from PIL import Image, ImageFilter

ROOT = Path(__file__).resolve().parents[1]
PRINT_SETS = ("piano-scan", "song-scan", "quartet-scan", "solo-scan", "digital-score", "digital-part", "melody-photo")
# Never trained on.
CORPORA = ("beethoven-piano-sonatas", "beethoven-string-quartets", "chopin-mazurkas", "joplin", "erk-liederschatz")
SEMITONES = dict(zip("CDEFGAB", (0, 2, 4, 5, 7, 9, 11), strict=True))


@dataclass(order=True)
class Note:
    bar: int
    onset: Fraction
    timed: bool
    rank: int  # Chords run upward, and grace notes as they are written.
    sound: tuple[int, Fraction]
    confidence: float = 1


@dataclass
class Tally:
    notes: list[tuple[float, bool]] = field(default_factory=list)  # Confidence, and whether it is right.
    bars: list[tuple[float, int, bool, bool]] = field(default_factory=list)  # Confidence, errors, flagged, misfit.


def true_staves(path: Path) -> list[list[Note]]:
    staves: dict[tuple[int, int], list[Note]] = {}
    for index, part in enumerate(ElementTree.parse(path).findall("part")):
        whole = 4
        for bar, measure in enumerate(part.findall("measure")):
            now = onset = Fraction()
            for order, item in enumerate(measure):
                whole = 4 * int(item.findtext("divisions", whole // 4))
                length = Fraction(item.findtext("duration", "0")) / whole
                if item.find("chord") is None:
                    onset, now = now, now + (-length if item.tag == "backup" else length)
                notes = staves.setdefault((index, int(item.findtext("staff", 1))), [])
                if (pitch := item.find("pitch")) is not None and item.get("print-object") != "no":
                    midi = SEMITONES[pitch.findtext("step", "C")] + int(pitch.findtext("alter", 0))
                    midi += 12 * int(pitch.findtext("octave", 4)) + 12
                    notes.append(Note(bar, onset, length > 0, midi if length else order, (midi, length)))
    return [sorted(notes) for _, notes in sorted(staves.items()) if notes]


def misreadings(read: list[Note], truth: list[Note]) -> list[tuple[int, bool]]:
    """The edits of a shortest script, as a read note and whether it is itself wrong or only next to a missed one."""
    codes = np.array([hash(note.sound) for note in truth])
    steps = np.arange(len(truth) + 1)
    costs = [steps]
    for note in read:
        row = costs[-1] + 1
        row[1:] = np.minimum(row[1:], costs[-1][:-1] + (codes != hash(note.sound)))
        costs.append(np.minimum.accumulate(row - steps) + steps)
    edits, i, j, matched_bar = [], len(read), len(truth), -1
    while i or j:
        if i and j and costs[i][j] == costs[i - 1][j - 1] + (read[i - 1].sound != truth[j - 1].sound):
            i, j, matched_bar = i - 1, j - 1, truth[j - 1].bar
            edits += [(i, True)] if read[i].sound != truth[j].sound else []
        elif i and costs[i][j] == costs[i - 1][j] + 1:
            i -= 1
            edits.append((i, True))
        else:
            j -= 1
            edits.append((i if truth[j].bar == matched_bar else max(0, i - 1), False))
    return edits


def add_page(tally: Tally, result: Path, truth: Path) -> None:
    bars = [bar for system in json.loads(result.read_text())["systems"] for bar in system["bars"]]
    staves: list[list[Note]] = [[] for _ in bars[0]["staves"]]
    for index, bar in enumerate(bars):
        for number, staff in enumerate(bar["staves"]):
            for order, event in enumerate(event for voice in staff["voices"] for event in voice):
                onset, length = Fraction(event["onset"]), Fraction(event["duration"])
                for note in event["notes"]:
                    rank, sound = note["midi"] if length else order, (note["midi"], length)
                    staves[number + note["staff_shift"]].append(
                        Note(index, onset, length > 0, rank, sound, note["confidence"])
                    )
    read, expected = [sorted(notes) for notes in staves if notes], true_staves(truth)
    if len(read) != len(expected):
        print(f"{truth.stem} is left out: its staves do not pair off.")
        return
    errors = [0] * len(bars)
    for notes, true_notes in zip(read, expected, strict=True):
        edits = misreadings(notes, true_notes)
        tally.notes += [(note.confidence, (i, True) not in edits) for i, note in enumerate(notes)]
        for i, _ in edits:
            errors[notes[i].bar] += 1
    tally.bars += [(b["confidence"], n, b["doubtful"], b["misfit"]) for b, n in zip(bars, errors, strict=True)]


def tally_of(program: Path, folder: Path, work: Path) -> Tally:
    tally = Tally()
    subprocess.run([program, "read", folder, "--out-dir", work, "--format", "json", "--no-text"], capture_output=True)
    for source in sorted(folder.iterdir()):
        if source.suffix in (".krn", ".musicxml") and (work / f"{source.stem}.json").exists():
            subprocess.run([program, "convert", source, "-o", work / "truth.musicxml"], capture_output=True, check=True)
            truth = (work / "truth.musicxml").rename(work / f"{source.stem}.musicxml")
            add_page(tally, work / f"{source.stem}.json", truth)
    return tally


def print_row(name: str, tally: Tally) -> None:
    bars = sorted(tally.bars, key=lambda bar: bar[0])
    errors, flagged = max(1, sum(bar[1] for bar in bars)), [bar for bar in bars if bar[2]]
    shares = (
        sum(bar[1] for bar in bars[: len(bars) // 10]) / errors,
        len(flagged) / len(bars),
        sum(bar[1] for bar in flagged) / errors,
        1 - sum(bar[0] for bar in bars) / len(bars),
        sum(bar[1] > 0 for bar in bars) / len(bars),
    )
    print(f"| {name} | {len(bars)} | {errors} | {' | '.join(f'{100 * share:.0f}' for share in shares)} |", flush=True)


def measure(program: Path, real: Path, work: Path) -> None:
    print("| Set | Bars | Wrong notes | In the least sure tenth | Bars flagged | Wrong notes in them ", end="")
    print("| Wrong bars expected | Found |\n" + "|---" * 8 + "|")
    printed = Tally()
    for name in PRINT_SETS:
        tally = tally_of(program, real / name, work / name)
        print_row(name, tally)
        printed.notes += tally.notes
        printed.bars += tally.bars
    print_row("All of those", printed)
    print_row("handwritten", tally_of(program, real / "handwritten", work / "handwritten"))
    print("\n| A note's confidence | Notes | Right |\n|---|---|---|")
    for low, high in ((0, 0.5), (0.5, 0.9), (0.9, 0.99), (0.99, 1.01)):
        right = [is_right for confidence, is_right in printed.notes if low <= confidence < high]
        print(f"| {low} to {min(high, 1)} | {len(right)} | {100 * sum(right) / max(1, len(right)):.1f} |")


def draw_page(program: Path, source: Path, stem: Path, chance: random.Random) -> None:
    """The start of a score, engraved and then worn."""
    truth = stem.with_suffix(".musicxml")
    subprocess.run([program, "convert", source, "-o", truth], capture_output=True, check=True)
    tree = ElementTree.parse(truth)
    for part in tree.findall("part"):
        part[:] = part[:16]
    tree.write(truth)
    toolkit = verovio.toolkit()
    font = chance.choice(("Leipzig", "Bravura", "Gootville", "Leland", "Petaluma"))
    toolkit.setOptions({"font": font, "pageHeight": 20000, "adjustPageHeight": True, "header": "none"})
    toolkit.loadFile(str(truth))
    page = stem.with_suffix(".png")
    command = ["vips", "flatten", "stdin", f"{page}[compression=1]", "--background", "255"]
    subprocess.run(command, input=toolkit.renderToSVG(1).encode(), check=True)
    image = Image.open(page).convert("L").filter(ImageFilter.GaussianBlur(chance.uniform(0.5, 1.9)))
    scale = chance.uniform(0.45, 0.9)
    image = image.rotate(chance.uniform(-1, 1), Image.Resampling.BILINEAR, fillcolor=255)
    grey = np.asarray(image.resize((int(image.width * scale), int(image.height * scale))), dtype=float)
    noise = np.random.default_rng(chance.getrandbits(32))
    coarse = noise.random((grey.shape[0] // 7, grey.shape[1] // 7), dtype=np.float32)
    patches = np.asarray(Image.fromarray(coarse).resize(grey.shape[::-1], Image.Resampling.BICUBIC))
    grey[patches > 1 - chance.uniform(0, 0.12)] = 255  # Ink that failed, and dirt.
    grey[patches < chance.uniform(-0.1, 0)] = 0
    grey += noise.normal(0, chance.uniform(3, 22), grey.shape)
    if chance.random() < 0.6:
        grey = 255.0 * (grey > chance.uniform(180, 215))
    Image.fromarray(grey.clip(0, 255).astype(np.uint8)).save(page, compress_level=1)


def logistic_fit(features: NDArray[np.float64], right: NDArray[np.float64]) -> NDArray[np.float64]:
    weights = np.zeros(features.shape[1])
    for _ in range(30):
        chance = 1 / (1 + np.exp(-features @ weights))
        curvature = (features.T * chance * (1 - chance)) @ features + 1e-3 * np.eye(len(weights))
        weights += np.linalg.solve(curvature, features.T @ (right - chance))
    return weights


def fit(program: Path, corpus: Path, work: Path, pages: int) -> None:
    verovio.enableLog(verovio.LOG_OFF)
    if not (work / "pages").exists():
        (work / "pages").mkdir(parents=True)
        chance = random.Random(1)
        for name in CORPORA:
            with tarfile.open(corpus / f"restricted/{name}.tar.xz") as packed:
                packed.extractall(work / name, filter="data")
            for i, source in enumerate(chance.choices(sorted((work / name).rglob("*.krn")), k=pages // len(CORPORA))):
                draw_page(program, source, work / f"pages/{name}-{i}", chance)
    tally = tally_of(program, work / "pages", work / "results")
    print_row("synthetic", tally)
    code = (ROOT / "src/reader/confidence.cpp").read_text()
    now = {name: float(value) for name, value in re.findall(r"(k\w+) = (-?[\d.]+)F?[,;]", code)}

    def logits(confidences: NDArray[np.float64]) -> NDArray[np.float64]:
        clipped = confidences.clip(3e-5, 1 - 3e-5)
        return np.asarray(np.log(clipped / (1 - clipped)))

    notes, bars = np.array(tally.notes, dtype=float), np.array(tally.bars, dtype=float)
    doubts = (logits(notes[:, 0]) - now["kNoteBias"]) / now["kNoteSlope"]
    bias, slope = logistic_fit(np.column_stack([np.ones(len(notes)), doubts]), notes[:, 1])
    print(f"kNoteBias = {bias:.2f}F, kNoteSlope = {slope:.2f}F")
    bars = bars[bars[:, 3] == 0]
    doubts = (logits(bars[:, 0]) - now["kBarBias"]) / now["kBarSlope"]
    bias, slope = logistic_fit(np.column_stack([np.ones(len(bars)), doubts]), bars[:, 1] == 0)
    print(f"kBarBias = {bias:.2f}F, kBarSlope = {slope:.2f}F")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/primavista")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--work", type=Path, help="keep the files here, and use its synthetic pages again")
    parser.add_argument("--fit", type=int, metavar="PAGES", help="print constants for src/reader/confidence.cpp")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = arguments.work or Path(temporary)
        if arguments.fit:
            fit(arguments.program, arguments.shared / "data/corpus", work, arguments.fit)
        else:
            measure(arguments.program, arguments.shared / "data/real", work)


if __name__ == "__main__":
    main()
