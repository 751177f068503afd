"""Measures the reading of words on the shared test material, for docs/words.md."""

import argparse
import difflib
import re
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

PAGE_SUFFIXES = (".png", ".jpg", ".pdf")
MARKED_SETS = ("song-scan", "digital-score", "digital-part", "quartet-scan", "piano-scan", "solo-scan", "handwritten")
PLAIN_QUOTES = str.maketrans("\u2019\u2018\u201c\u201d\u201e\xa0", '\'\'""" ')
ABC_TOKEN = re.compile(r'"([^"]*)"|\[[A-Za-z]:[^]]*]|![^!]*!|\{[^}]*}|(\[[A-Ga-g^_=][^]]*]|[A-Ga-gz])')
CHORD = re.compile(r"\(?[A-G][#b]?(?:m|M|maj|min|dim|aug|sus|[0-9+])*(?:/[A-G][#b]?)?\)?")

# A note's pitch, and the words that go with it.
Note = tuple[str, list[str]]


def sung_notes(path: Path) -> list[Note]:
    """Each syllable is written as verse, place in its word, and text."""
    notes = []
    for note in ElementTree.parse(path).iter("note"):
        syllables = [
            f"{lyric.get('number', '1')[-1]} {lyric.findtext('syllabic', 'single')} {text}"
            for lyric in note.iter("lyric")
            if (text := " ".join(lyric.findtext("text", "").translate(PLAIN_QUOTES).split()))
        ]
        if note.find("pitch") is not None and note.find("chord") is None:
            notes.append((f"{note.findtext('pitch/step')}{note.findtext('pitch/octave')}", syllables))
    return notes


def chorded_notes(path: Path) -> list[Note]:
    notes: list[Note] = []
    chords: list[str] = []
    body = "".join(line for line in path.read_text().splitlines() if not re.match("%|[A-Za-z]:", line))
    for text, note in ABC_TOKEN.findall(body):
        chords += [word for word in text.lstrip("^").split() if CHORD.fullmatch(word)]
        if note:
            notes.append((note[-1] if len(note) == 1 else "chord", chords))
            chords = []
    return notes


def pairs(truth: list[Note], read: list[Note]) -> list[tuple[list[str], list[str]]]:
    """The words of each true note, beside those of the note that it is aligned with by pitch."""
    matcher = difflib.SequenceMatcher(None, [note[0] for note in truth], [note[0] for note in read], autojunk=False)
    result = []
    for _, first, end, other_first, other_end in matcher.get_opcodes():
        others = [note[1] for note in read[other_first:other_end]] + [[]] * (end - first)
        result += list(zip((note[1] for note in truth[first:end]), others, strict=False))
    return result


def letters(syllable: str) -> str:
    return "".join(filter(str.isalpha, syllable.split(" ", 2)[2]))


def titles(path: Path) -> list[str]:
    """ABC files put an article last, and print it first."""
    return [
        re.sub(r"(.*), (The|A)$", r"\2 \1", title.strip()) for title in re.findall("^T:(.*)", path.read_text(), re.M)
    ]


class Bench:
    def __init__(self, program: Path, shared: Path, work: Path, verbose: bool) -> None:
        self.program, self.shared, self.work, self.verbose = program, shared, work, verbose
        self.real = shared / "data/real"

    def read(self, name: str, form: str, *options: str) -> tuple[Path, float]:
        """The folder of results, and the processor's seconds for a file."""
        folder = self.work / "".join((name, *options))
        pages = sorted(path for path in (self.real / name).iterdir() if path.suffix in PAGE_SUFFIXES)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command: list[str | Path] = [self.program, "read", *pages, "--out-dir", folder, "--format", form, *options]
        subprocess.run(command, check=False, stderr=subprocess.DEVNULL)
        return folder, (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / len(pages)

    def miss(self, path: Path, want: object, got: object) -> None:
        if self.verbose and want != got:
            print(f"{path.stem}: {want} read as {got}", file=sys.stderr)

    def syllables(self, name: str) -> None:
        folder, seconds = self.read(name, "musicxml")
        counts: Counter[str] = Counter()
        for path in sorted((self.real / name).glob("*.musicxml")):
            read = sung_notes(folder / path.name) if (folder / path.name).exists() else []
            counts["read"] += sum(len(note[1]) for note in read)
            for want, got in pairs(sung_notes(path), read):
                self.miss(path, want, got)
                counts["true"] += len(want)
                counts["exact"] += sum(syllable in got for syllable in want)
                counts["letters"] += sum(letters(syllable) in map(letters, got) for syllable in want)
        print(
            f"{name}: {counts['true']} syllables, {counts['read']} read; {counts['exact'] / counts['true']:.1%} exact, "
            f"{counts['letters'] / counts['true']:.1%} in their letters; {seconds:.2f} processor seconds a file"
        )

    def tunes(self, name: str) -> None:
        folder, _ = self.read(name, "abc")
        counts: Counter[str] = Counter()
        for path in sorted((self.real / name).glob("*.abc")):
            read = chorded_notes(folder / path.name)
            counts["read"] += sum(len(note[1]) for note in read)
            for want, got in pairs(chorded_notes(path), read):
                self.miss(path, want, got)
                counts["true"] += len(want)
                counts["right"] += sum(chord in got for chord in want)
            self.miss(path, titles(path)[:1], titles(folder / path.name))
            counts["tunes"] += 1
            counts["titles"] += titles(path)[:1] == titles(folder / path.name)
        print(
            f"{name}: {counts['true']} chord symbols, {counts['read']} read; "
            f"{counts['right'] / counts['true']:.1%} right; {counts['titles']} of {counts['tunes']} titles right"
        )

    def gain(self, name: str) -> None:
        for options in ((), ("--no-text",)):
            if name == "piano-scan":  # Most of its truth is **kern.
                self.read(name, "kern", *options)
            folder, seconds = self.read(name, "musicxml", *options)
            judge: list[str | Path] = [sys.executable, self.shared / "tools/judge.py", self.real / name, folder]
            print(name, *options, subprocess.check_output(judge, text=True).strip(), f" seconds {seconds:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="primavista")
    parser.add_argument("shared", type=Path)
    parser.add_argument("--work", type=Path, help="keep the results here")
    parser.add_argument("--misses", action="store_true", help="list what is misread")
    parser.add_argument("--judge", nargs="*", choices=MARKED_SETS, help="judge these sets with and without words; slow")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.program, args.shared, args.work or Path(scratch), args.misses)
        bench.syllables("song-scan")
        bench.syllables("digital-score")
        bench.tunes("digital-folk")
        for name in () if args.judge is None else args.judge or MARKED_SETS:
            bench.gain(name)


if __name__ == "__main__":
    main()
