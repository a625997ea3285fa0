"""Grade a class: a gradebook, a page of feedback for each student, and the written answers."""

import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from jinja2 import Template

from harkit import places
from harkit.course.assignment import read_assignment, role
from harkit.course.gradebook import KEY, Gradebook, Row
from harkit.course.marking import Mark, blank_marks, mark
from harkit.course.notebooks import course_folder, find_masters, replace_file
from harkit.course.sandbox import Sandbox
from harkit.course.submissions import Submission, find_submissions
from harkit.errors import HarkitError
from harkit.progress import Cancelled, parallel_map


def grade(path: Path, source: Path, output: Path, sandbox: Sandbox, jobs: int = 4) -> list[Row]:
    """Grade the submissions in `source` by the master at `path`. Returns their gradebook rows."""
    master = read_assignment(path).cells
    points = {name: each.points for name, each in blank_marks(master).items()}
    submissions = find_submissions(source, leave_out=output)
    Gradebook(output, path.stem, points)  # complain of a mistyped mark before the long wait
    sandbox = replace(sandbox, private=(*sandbox.private, path, source, output))

    def mark_one(submission: Submission | None) -> tuple[list[Mark], list[str]]:
        if submission is None:  # if the solutions fail, a class's zeros would mean nothing
            return _require_pass(path, *mark(master, master, sandbox))
        cells, notes = submission.notebook(master)
        if not cells:
            return list(blank_marks(master).values()), notes or ["The notebook is empty."]
        try:
            marks, more_notes = mark(cells, master, sandbox)
        except Cancelled:
            raise
        except Exception as error:  # whatever one notebook does, the others are graded
            marks = list(blank_marks(master, cells).values())
            more_notes = [f"It could not be run, so grade it again. {str(error)[:300]}"]
        return marks, notes + more_notes

    _, *results = parallel_map(mark_one, [None, *submissions], "Grading", most=jobs)

    book, students = Gradebook(output, path.stem, points), []
    for submission, (marks, notes) in zip(submissions, results, strict=True):
        row: Row = {each.name: "" if each.earned is None else each.earned for each in marks}
        row |= {"student": submission.student, "id": submission.id, "notes": " ".join(notes)}
        row = book.enter(row | {"out of": sum(points.values()), KEY: submission.page})
        students.append((row, marks))
        _page(
            output / "feedback" / row[KEY], assignment=path.stem, row=row, marks=marks, notes=notes
        )
    book.save()
    questions = {
        cell.metadata.nbgrader.grade_id: (_prose(before.source), _prose(cell.source))
        for before, cell in pairwise(master)
        if role(cell) == "written"
    }
    answers = {"questions": questions, "points": points, "students": students}
    _page(output / "answers.html", assignment=path.stem, **answers)
    return [row for row, _ in students]


def find_master(name: str) -> Path:
    """The master at this path, or else the course's one whose name starts so."""
    if name.endswith(".py") and Path(name).is_file():
        return Path(name)
    try:
        course = course_folder(Path())
    except HarkitError:
        course = places.SHIPPED / "notebooks"
    first, *others = find_masters(course, f"assignments/{Path(name).name}")
    if others:
        raise HarkitError(
            f"{name} could be {first.stem} or {others[0].stem}. Give more of its name."
        )
    return first


def _require_pass(path: Path, marks: list[Mark], notes: list[str]) -> tuple[list[Mark], list[str]]:
    for each in marks:
        if each.points and each.earned == 0:
            raise HarkitError(
                f"Nothing was graded, because the solution in {path} fails its own check "
                f"{each.name!r}. Mend it, or raise --timeout or --memory.\n{each.text}"
            )
    return marks, notes


def _prose(markdown: str) -> str:
    """Without its headings, and with each paragraph on one line."""
    return re.sub(r"(?<=\S)\n(?=\S)", " ", re.sub(r"(?m)^#+ .*", "", markdown)).strip()


def _page(path: Path, **values: Any) -> None:
    text = Path(__file__).with_name("feedback.html").read_text(encoding="utf-8")
    replace_file(path, Template(text, autoescape=True).render(values).encode(errors="replace"))
