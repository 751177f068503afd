"""Opens MusicXML files in MuseScore 3, and lists those that it calls corrupt or in which it finds other pitches.

usage: formats_musescore.py FILE...
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

SEMITONES = dict(zip("CDEFGAB", (0, 2, 4, 5, 7, 9, 11), strict=True))


def pitches(file: Path) -> Counter[int]:
    """By pitch class, as heard. MuseScore stores the notes under an octave line in another octave."""
    found: Counter[int] = Counter()
    for part in ElementTree.parse(file).iter("part"):
        shift = int(part.findtext(".//chromatic", "0"))
        for pitch in part.iter("pitch"):
            found[(SEMITONES[pitch.findtext("step", "")] + int(pitch.findtext("alter", "0")) + shift) % 12] += 1
    return found


def main() -> None:
    files = [Path(name).resolve() for name in sys.argv[1:]]
    sound = whole = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # An .mlog file holds the result of the check behind MuseScore's warning.
        jobs = [{"in": str(f), "out": [f"{folder}/{i}.mscx", f"{folder}/{i}.mlog"]} for i, f in enumerate(files)]
        screenless = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
        while jobs:  # It stops at each corrupt file.
            (folder / "jobs.json").write_text(json.dumps(jobs))
            subprocess.run(["mscore3", "-j", folder / "jobs.json"], env=screenless, capture_output=True, check=False)
            if not Path(jobs[0]["out"][1]).exists():
                sys.exit(f"MuseScore cannot open {jobs[0]['in']}.")
            jobs = [job for job in jobs if not Path(job["out"][1]).exists()]
        for i, file in enumerate(files):
            error = json.loads((folder / f"{i}.mlog").read_text()).get("error", "")
            theirs = Counter(int(key) % 12 for key in re.findall(r"<pitch>(\d+)<", (folder / f"{i}.mscx").read_text()))
            lost = (pitches(file) - theirs).total()
            sound, whole = sound + (not error), whole + (not lost)
            if error or lost:
                print(file, f"{lost} notes lost", error[:200])
    print(f"Of {len(files)} files, {sound} are not corrupt and {whole} keep every pitch.")


if __name__ == "__main__":
    main()
