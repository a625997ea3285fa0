"""Grade a class: a gradebook, a page of feedback for each student, and the written answers."""

import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from jinja2 import Template

import harkit
from harkit.course.archive import Archive, Record
from harkit.course.assignment import Cells, name_of, read_assignment, role
from harkit.course.gradebook import KEY, Gradebook, Row
from harkit.course.marking import blank_marks, mark
from harkit.course.notebooks import digest, replace_file
from harkit.course.sandbox import Sandbox
from harkit.course.submissions import find_submissions
from harkit.errors import HarkitError
from harkit.progress import Cancelled, parallel_map


def grade(path: Path, source: Path, output: Path, sandbox: Sandbox, jobs: int = 4) -> list[Row]:
    """Add the submissions in `source` to the class in `output`, and return everyone's rows.

    A notebook is run only if it, the master at `path` or the limits have changed.
    """
    master = read_assignment(path).cells
    points = {name: each.points for name, each in blank_marks(master).items()}
    archive = Archive(output, Gradebook(output, path.stem, points).rows)
    for submission in find_submissions(source, master, leave_out=output):
        archive.add(submission)
    sandbox = replace(sandbox, private=(*sandbox.private, path, source, output))
    terms = digest(repr([master, sandbox.seconds, sandbox.gigabytes, harkit.__version__]))

    def mark_one(record: Record | None) -> None:
        if record is None:  # if the solutions fail, a class's zeros would mean nothing
            _require_pass(path, master, sandbox)
        else:
            record.terms = terms if _mark(record, master, sandbox) else ""

    if due := [record for record in archive.records.values() if record.terms != terms]:
        parallel_map(mark_one, [None, *due], "Grading", most=jobs)
        archive.save()
    return _publish(archive, master, Gradebook(output, path.stem, points))


def _require_pass(path: Path, master: Cells, sandbox: Sandbox) -> None:
    for each in mark(master, master, sandbox)[0]:
        if each.points and each.earned == 0:
            raise HarkitError(
                f"Nothing was graded, because the solution in {path} fails its own check "
                f"{each.name!r}. Mend it, or raise --timeout or --memory.\n{each.text}"
            )


def _mark(record: Record, master: Cells, sandbox: Sandbox) -> bool:
    """Fill in the marks, and say whether they are final."""
    cells = record.submission.cells
    record.marks, record.notes = list(blank_marks(master, cells).values()), []
    try:
        if cells:
            record.marks, record.notes = mark(cells, master, sandbox)
    except Cancelled:
        raise
    except Exception as error:  # whatever one notebook does, the others are graded
        record.notes = [f"It could not be run, so grade it again. {str(error)[:300]}"]
        return False
    return True


def _publish(archive: Archive, master: Cells, book: Gradebook) -> list[Row]:
    text = Path(__file__).with_name("feedback.html").read_text(encoding="utf-8")
    template, students = Template(text, autoescape=True), []

    def write_page(name: str, **values: object) -> None:
        page = template.render(values, assignment=book.assignment, points=book.points)
        replace_file(book.path.parent / name, page.encode(errors="replace"))

    for page, record in archive.records.items():
        who, notes = record.submission, record.submission.notes + record.notes
        row: Row = {each.name: "" if each.earned is None else each.earned for each in record.marks}
        row |= {"student": who.student, "id": who.id, "notes": " ".join(notes), KEY: page}
        row = book.enter(row | {"out of": sum(book.points.values())})
        students.append((row, record.marks))
        write_page(f"feedback/{page}", row=row, marks=record.marks, notes=notes)
    book.save()
    questions = {
        name_of(cell): (_prose(before.source), _prose(cell.source))
        for before, cell in pairwise(master)
        if role(cell) == "written"
    }
    write_page("answers.html", questions=questions, students=students)
    return [row for row, _ in students]


def _prose(markdown: str) -> str:
    """Without its headings, and with each paragraph on one line."""
    return re.sub(r"(?<=\S)\n(?=\S)", " ", re.sub(r"(?m)^#+ .*", "", markdown)).strip()
