"""Find each student's notebook in what Moodle or Canvas exports, or in a plain folder."""

import re
import unicodedata
import zipfile
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path

from nbformat import NotebookNode

from harkit.course.assignment import Cells, name_of
from harkit.course.cells import likeness
from harkit.course.exports import File, in_folder, in_zip, on_disk
from harkit.course.notebooks import digest, parse_notebook
from harkit.errors import HarkitError

MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")
CANVAS = re.compile(r"(?P<name>[^_]+)_(?P<late>late_)?(?P<id>\d+)_(?P<upload>\d+)_", re.IGNORECASE)
NOTEBOOK = re.compile(r".*\.ipynb(\.json|\.txt)?", re.IGNORECASE)  # as browsers may save one


@dataclass
class Submission:
    """The cells of a student's notebook, and notes on how it was found."""

    student: str
    id: str
    cells: Cells = ()
    notes: list[str] = field(default_factory=list)

    @property
    def page(self) -> str:
        """The feedback's file name, which is also the student's key in the gradebook."""
        who = unicodedata.normalize("NFD", f"{self.student}/{self.id}")  # accents come apart
        words = re.findall(r"\w+", who.encode("ascii", "ignore").decode()[:60])
        return "-".join([*words, f"{digest(who)[:6]}.html"])


def find_submissions(path: Path, master: Cells, leave_out: Path) -> list[Submission]:
    """The students of a folder, a zip or a single notebook."""
    files = _files(path, leave_out)
    if not any(NOTEBOOK.fullmatch(f.path.name) or f.path.suffix == ".zip" for f in files):
        raise HarkitError(f"There is no notebook in {path}. Give the folder or zip of submissions.")
    students: dict[tuple[str, str], list[File]] = {}
    for file in files:
        students.setdefault(_author(file), []).append(file)
    in_order = sorted(students, key=lambda who: (who[0].casefold(), who))
    return [Submission(*who, *_choose(students[who], master)) for who in in_order]


def _files(path: Path, leave_out: Path) -> list[File]:
    if path.is_dir():
        return in_folder(path, leave_out)
    if path.is_file() and path.suffix == ".ipynb":
        return [on_disk(path, path.parent)]
    if not zipfile.is_zipfile(path):
        raise HarkitError(f"{path} is neither a folder nor a whole zip file. Download it again.")
    files = in_zip(path)
    top, *others = {file.path.parts[0] if file.path.parent.name else "" for file in files} or {""}
    if others or MOODLE.match(top):
        return files
    return [file._replace(path=file.path.relative_to(top)) for file in files]  # a zipped folder


def _author(file: File) -> tuple[str, str]:
    """A name, and an id if there is one."""
    parts = file.path.parts
    if named := next(filter(None, [*map(MOODLE.match, parts), *map(CANVAS.match, parts)]), None):
        return named["name"], named["id"]
    return parts[0] if parts[1:] else file.path.stem, ""


def _choose(files: list[File], master: Cells) -> tuple[Cells, list[str]]:
    """The notebook that is most like the finished assignment, and of equals the newest."""
    notebooks, notes, waiting = [], [], list(files)
    for file in waiting:
        try:
            if file.path.suffix == ".zip" and file in files:  # but no zip within that one
                inside = in_zip(BytesIO(file.read()))
                waiting += [each._replace(path=file.path / each.path) for each in inside]
            elif NOTEBOOK.fullmatch(file.path.name):
                cells = parse_notebook(file.read()).cells
                notebooks.append((file, list(map(_without_outputs, cells))))
        except Exception:  # a damaged file can fail anywhere in its reader
            notes.append(f"{file.path.name} is empty, damaged or too large.")
    if not notebooks:
        return [], notes or [f"No notebook among: {', '.join(f.path.name for f in waiting)[:300]}."]
    file, cells = max(notebooks, key=lambda pair: (likeness(pair[1], master), _newness(pair[0])))
    if len(notebooks) > 1:
        notes.append(f"Of {len(notebooks)} notebooks, {file.path.name} was graded.")
    if not likeness(cells, master)[0]:
        notes.append(f"{file.path.name} lacks this assignment's text. Is it the right notebook?")
    if (canvas := CANVAS.match(file.path.parts[0])) and canvas["late"]:
        notes.append("Canvas marks it as late.")
    return cells, notes


def _without_outputs(cell: NotebookNode) -> NotebookNode:
    flags = {"nbgrader": {"grade_id": name_of(cell)}}
    return NotebookNode(cell_type=cell.cell_type, source=cell.source, metadata=flags)


def _newness(file: File) -> tuple[int, tuple[int, ...], int]:
    """Canvas numbers its uploads, and a second copy of "work" is called "work (1)"."""
    canvas = CANVAS.match(file.path.parts[0])
    return int(canvas["upload"]) if canvas else 0, file.saved, len(file.path.name)
