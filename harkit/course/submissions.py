"""Find each student's notebook in what Moodle or Canvas exports, or in a plain folder."""

import re
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from harkit.course import cells
from harkit.course.notebooks import digest, read_notebook
from harkit.errors import HarkitError

MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_")  # Name_123_assignsubmission_file_...
CANVAS = re.compile(r"([^_]+)_(?:late_)?(\d+)_\d+_", re.IGNORECASE)  # name_LATE_123_456_...
LITTER = re.compile(r"\..*|__MACOSX|Thumbs\.db|desktop\.ini")

File = Path | zipfile.Path


@dataclass
class Submission:
    student: str
    id: str
    files: list[File] = field(default_factory=list)

    @property
    def page(self) -> str:
        """The feedback's file name, which is also the student's key in the gradebook."""
        who = unicodedata.normalize("NFD", f"{self.student}/{self.id}")  # accents come apart
        words = re.findall(r"\w+", who.encode("ascii", "ignore").decode()[:60])
        return "-".join([*words, f"{digest(who)[:6]}.html"])

    def notebook(self, master: cells.Cells) -> tuple[list[NotebookNode], list[str]]:
        """The cells of the notebook that is most like this assignment, and notes on the choice."""
        readable, notes = [], []
        for file in self.files:
            if ".ipynb" in file.name.lower():  # browsers may add .json or .txt
                try:
                    readable.append((file.name, read_notebook(file).cells))
                except HarkitError:
                    notes.append(f"{file.name} is damaged, too large or not a notebook.")
        if not readable:
            return [], notes or [f"No notebook among: {', '.join(f.name for f in self.files)}."]
        name, chosen = max(readable, key=lambda pair: cells.likeness(pair[1], master))
        if len(readable) > 1:
            notes.append(f"Of {len(readable)} notebooks, {name} was graded.")
        return chosen, notes


def find_submissions(path: Path, leave_out: Path) -> list[Submission]:
    """The students of a folder, a zip or a single notebook. A zip is read, never unpacked."""
    root: File = path
    if path.is_file() and zipfile.is_zipfile(path):
        root = zipfile.Path(path)
        inside = [each for each in root.iterdir() if not LITTER.fullmatch(each.name)]
        if len(inside) == 1 and inside[0].is_dir() and not MOODLE.match(inside[0].name):
            root = inside[0]
    elif not (path.is_dir() or (path.is_file() and path.suffix == ".ipynb")):
        raise HarkitError(f"{path} is neither a folder nor a whole zip file. Download it again.")
    found: dict[tuple[str, str], Submission] = {}
    for parts, file in (
        _files(root, leave_out.resolve()) if root.is_dir() else [([path.name], path)]
    ):
        named = next(filter(None, [*map(MOODLE.match, parts), *map(CANVAS.match, parts)]), None)
        plain = parts[0] if parts[1:] else Path(parts[0]).stem
        who = (named[1], named[2]) if named else (plain, "")
        found.setdefault(who, Submission(*who)).files.append(file)
    if not any(".ipynb" in file.name.lower() for each in found.values() for file in each.files):
        raise HarkitError(f"There is no notebook in {path}. Give the folder or zip of submissions.")
    return [found[who] for who in sorted(found, key=lambda who: (who[0].casefold(), who))]


def _files(folder: File, leave_out: Path) -> Iterator[tuple[list[str], File]]:
    """Every file, with the names that lead to it. A link might lead to the master."""
    entries: list[File] = list(folder.iterdir())
    for each in sorted(entries, key=str):
        skipped = isinstance(each, Path) and (each.is_symlink() or each.resolve() == leave_out)
        if skipped or LITTER.fullmatch(each.name):
            continue
        below = _files(each, leave_out) if each.is_dir() else [([], each)]
        yield from (([each.name, *parts], file) for parts, file in below)
