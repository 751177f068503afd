"""Compares the notes of a corpus, after normalising, with music21's and abc2midi's reading of the originals.

usage: formats_agreement.py PROGRAM CACHE FOLDER...

music21 needs about an hour for the corpus, so its readings are kept in CACHE.
"""

import json
import re
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from fractions import Fraction
from functools import cache
from pathlib import Path

import converter21
import music21

Notes = Counter[tuple[int, Fraction]]  # By MIDI number and length, in whole notes.
ORNAMENTS = r"!(trill|roll|mordent|pralltriller|turn|staccato|fermata)!|[~TRMPH]|\.(?!\|)"
REPEATS = r"(?:(?<!\(\d)::|:*\[?\|[]|:[]*(?<!\[))[1-4]?|\[[1-4]"
SEMITONES = dict(zip("cdefgab", (0, 2, 4, 5, 7, 9, 11), strict=True))


def rewritten(program: str, files: list[Path], folder: Path, form: str) -> dict[Path, Path]:
    """Each file that could be read, in the normal form."""
    links = {file: folder / f"{i}{file.suffix}" for i, file in enumerate(files)}
    for file, link in links.items():
        link.symlink_to(file.resolve())
    command = [program, "convert", *map(str, links.values()), "--format", form, "--out-dir", str(folder / "out")]
    if subprocess.run(command, stderr=subprocess.DEVNULL, check=False).returncode not in (0, 3):
        sys.exit("The program crashed.")
    results = {path.stem: path for path in (folder / "out").iterdir()}
    return {file: results[link.stem] for file, link in links.items() if link.stem in results}


def music21_notes(file: Path, stored: Path) -> Notes | None:
    if not stored.exists():
        try:
            score = music21.converter.parse(file, forceSource=True, storePickle=False)
            for line in score.recurse().getElementsByClass(music21.spanner.Ottava):
                line.performTransposition()  # converter21 gives the printed pitch under an octave line.
            notes = [
                n for part in score.parts for n in part.recurse().notes if not isinstance(n, music21.harmony.Harmony)
            ]
            found = [(str(Fraction(n.quarterLength) / 4), pitch.midi) for n in notes for pitch in n.pitches]
            stored.write_text(json.dumps(found))
        except Exception as error:  # The importers raise many unrelated types.
            stored.write_text(json.dumps(repr(error)))
    reading = json.loads(stored.read_text())
    if isinstance(reading, str):
        return None
    return Counter({(midi, Fraction(length)): n for (length, midi), n in Counter(map(tuple, reading)).items()})


@cache
def kern_note(token: str) -> tuple[int, Fraction] | None:
    match = re.match(r"(\d+)(?:%(\d+))?(\.*)(?:qq)?([a-gA-G]+)", token)
    if not match:
        return None
    divisions, wholes, dots, letters = match.groups()
    length = Fraction(int(wholes or 1), int(divisions)) if int(divisions) else Fraction(2 ** len(divisions))
    octave = 4 + len(letters) if letters.islower() else 5 - len(letters)
    midi = 12 * octave + SEMITONES[letters[0].lower()] + token.count("#") - token.count("-")
    return midi, Fraction(0) if "q" in token else length * (2 - Fraction(1, 2 ** len(dots)))


def kern_notes(file: Path) -> Notes:
    """Only the tokens of **kern spines start with a duration and a pitch, apart from a rare syllable."""
    tokens: Counter[str] = Counter()
    is_kern: list[bool] = []
    for line in file.read_text().split("\n"):
        fields = line.split("\t")
        if line.startswith("**"):
            is_kern = [field == "**kern" for field in fields]
        elif "*^" in fields or "*v" in fields:
            joined = [field == "*v" and before == "*v" for before, field in zip(["", *fields], fields, strict=False)]
            counts = [2 if field == "*^" else 0 if gone else 1 for field, gone in zip(fields, joined, strict=True)]
            is_kern = [kind for kind, count in zip(is_kern, counts, strict=True) for _ in range(count)]
        elif line[:1] not in "!*=":
            tokens.update(" ".join(f for f, kind in zip(fields, is_kern, strict=True) if kind).split())
    notes: Notes = Counter()
    for token, count in tokens.items():
        if note := kern_note(token):
            notes[note] += count
    return notes


def midi_notes(data: bytes) -> list[tuple[int, int, int]]:
    """Start, key and end of each note."""
    notes, at = [], 14

    def number() -> int:
        nonlocal at
        value, byte = 0, 0x80
        while byte & 0x80:
            byte, at = data[at], at + 1
            value = value << 7 | byte & 0x7F
        return value

    while at < len(data):
        end, at, now = at + 8 + int.from_bytes(data[at + 4 : at + 8]), at + 8, 0
        starts: dict[tuple[int, int], int] = {}
        while at < end:
            now += number()
            status, key, at = data[at], data[at + 1], at + 2
            if status >> 4 == 9:
                starts[status & 15, key] = now
            elif status >> 4 == 8 and (status & 15, key) in starts:
                notes.append((starts.pop((status & 15, key)), key, now))
            size = number() if status == 0xFF else status >> 4 not in (12, 13)
            at += size
    return sorted(notes)


def abc2midi_notes(file: Path, folder: Path) -> list[list[tuple[int, int, int]]]:
    """Each tune as written: without repeats, swing, accompaniment, or ornaments, whose speed depends on L:."""
    text = re.sub(r"(?m)^(R:|P:|%%MIDI).*\n|\[P:[^]]*]", "", file.read_text(encoding="latin-1"))
    text = re.sub(r"(?m)^(?![A-Za-z]:|%).*", lambda line: re.sub(REPEATS, "|", re.sub(ORNAMENTS, "", line[0])), text)
    numbers = iter(range(1, 1_000_000))
    text = re.sub(r"(?m)^X:.*", lambda _: f"X:{next(numbers)}\n%%MIDI ratio 3 1\n%%MIDI chordattack 0", text)
    (folder / "tune.abc").write_text(text, encoding="latin-1")
    subprocess.run(["abc2midi", "tune.abc", "-silent", "-NGUI", "-NGRA"], cwd=folder, capture_output=True, check=False)
    results = sorted(folder.glob("tune*.mid"), key=lambda path: int(path.stem[4:]))
    tunes = [midi_notes(result.read_bytes()) for result in results]
    for result in results:
        result.unlink()
    return tunes


def difference(ours: Notes, theirs: Notes) -> str:
    def few(notes: Notes) -> str:
        return f"{notes.total()} " + " ".join(f"{midi}:{length}" for midi, length in list(notes)[:3])

    return "" if ours == theirs else f"only ours {few(ours - theirs)}; only theirs {few(theirs - ours)}"


def main() -> None:
    program, store, *folders = sys.argv[1:]
    converter21.register()
    warnings.simplefilter("ignore")
    Path(store).mkdir(exist_ok=True)
    for suffix in (".krn", ".musicxml", ".abc"):
        names = {
            f: "__".join(f.relative_to(Path(top).parent).parts)
            for top in folders
            for f in Path(top).rglob("*" + suffix)
        }
        agreed, refused = 0, 0
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            results = rewritten(program, list(names), folder, "abc" if suffix == ".abc" else "kern")
            for file in sorted(names):
                if file not in results:
                    fault = "not read"
                elif suffix == ".abc":
                    ours, theirs = abc2midi_notes(results[file], folder), abc2midi_notes(file, folder)
                    wrong = [i + 1 for i, tune in enumerate(theirs) if tune not in ours]
                    fault = f"tunes {wrong} of {len(theirs)}" if wrong else ""
                elif (notes := music21_notes(file, Path(store, names[file] + ".json"))) is not None:
                    fault = difference(kern_notes(results[file]), notes)
                else:
                    refused += 1
                    continue
                agreed += not fault
                if fault:
                    print(file, fault)
        print(f"{suffix}: {agreed} of {len(names) - refused} agree; the referee cannot read {refused} more")


if __name__ == "__main__":
    main()
