"""Mark one notebook: run the student's code, and then the master's checks."""

import re
import secrets
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harkit.course import cells
from harkit.course.assignment import Cells, name_of, read_assignment, role
from harkit.course.names import definitions
from harkit.course.notebooks import read_notebook
from harkit.course.sandbox import Sandbox
from harkit.errors import HarkitError
from harkit.progress import checkpoint

# Printing is switched off, since a loop that prints can fill the memory before its time is up.
OPENING = "import os, sys; sys.stdout = sys.stderr = open(os.devnull, 'w'); exit = quit = sys.exit"
CELL_LIMITS_IN_ALL = 15  # a whole notebook may take this many times the limit for a cell
MOST_TEXT = 3000
ENDINGS = {
    "time": "ran out of time. Is there an endless loop?",
    "memory": "ran out of memory.",
    "death": "stopped the kernel, or could not be interrupted.",
}


@dataclass
class Mark:
    """`earned` is None for a written answer, whose `text` is that answer."""

    name: str
    points: float
    earned: float | None = 0
    text: str = "This was not reached."
    pictures: tuple[str, ...] = ()  # PNG, in base 64


def blank_marks(master: Cells, submission: Cells = ()) -> dict[str, Mark]:
    """The marks before any code has run."""
    answers, marks = cells.written_answers(submission, master), {}
    for cell in master:
        if role(cell) in ("check", "written"):
            name, points = name_of(cell), cell.metadata.nbgrader.points
            written = (None, answers[name]) if name in answers else ()
            marks[name] = Mark(name, points, *written)
    return marks


def mark(submission: Cells, master: Cells, sandbox: Sandbox) -> tuple[list[Mark], list[str]]:
    """The marks, and notes on the student's cells. After a fatal cell, it starts again without."""
    marks, notes = blank_marks(master, submission), []
    code = cells.code_to_run(submission, master)
    exam = [
        cell for cell in master if cell.cell_type == "code" and role(cell) in ("locked", "check")
    ]
    password = f"x{secrets.token_hex(8)}"
    examiner = "__import__('runpy').run_module('harkit.course.examiner')['Examiner']"
    start = f"{password} = {examiner}(globals(), {password!r})"
    deadline = time.monotonic() + CELL_LIMITS_IN_ALL * sandbox.seconds
    while any(role(cell) == "check" for cell in exam) and time.monotonic() < deadline:
        checkpoint()
        calls = [
            f"{password}.run({c.source!r}, {c.metadata.nbgrader.get('points', 0)})" for c in exam
        ]
        sources = [OPENING, *code, start, *calls]
        reports = sandbox.run(sources, deadline - time.monotonic() + 60)[1:]
        if len(reports) < len(sources) - 1 and not (reports and reports[-1]["ending"]):
            reports.append({"outputs": [], "ending": "death"})
        for cell, report in zip(list(exam), reports[len(code) + 1 :], strict=False):
            if role(cell) == "check":
                _read(report, password, marks[name_of(cell)])
            if report["ending"]:
                notes.append(f"The code for {name_of(cell)} {ENDINGS[report['ending']]}")
            if role(cell) == "check" or report["ending"]:
                exam.remove(cell)
        if code and len(reports) <= len(code) + 1:
            last = min(len(reports), len(code)) - 1
            notes.append(f"The cell {_opening(code[last])} {ENDINGS[reports[-1]['ending']]}")
            saved = definitions(code[last])
            code[last : last + 1] = [saved] * (saved not in ("", code[last]))
        else:
            notes += _errors(code, reports)
    return list(marks.values()), list(dict.fromkeys(notes))[:10]


def check_notebook(path: Path, sandbox: Sandbox) -> tuple[list[Mark], list[str]]:
    """Mark a student's notebook by its visible checks, or a master by all of its checks."""
    notebook = read_assignment(path) if path.suffix == ".py" else read_notebook(path)
    master = notebook.metadata.get("harkit", {}).get("cells", notebook.cells)
    if not any(role(cell) == "check" for cell in master):
        raise HarkitError(f"{path} has no checks. Give one of the notebooks in assignments/.")
    return mark(notebook.cells, master, sandbox)


def _read(report: dict[str, Any], password: str, mark: Mark) -> None:
    """Only the examiner's word earns marks: a cell that merely shows no error does not."""
    texts = []
    for output in report["outputs"]:
        data = output.get("data", {})
        if f"text/{password}" in data:
            mark.earned = min(max(0.0, float(data[f"text/{password}"])), mark.points)
        elif "image/png" in data:
            mark.pictures += (str(data["image/png"]),)
        elif output.get("ename") == "NotYet":
            texts.append(output["evalue"])
        else:
            texts.append(_error(output) or str(data.get("text/plain", "")))
    if report["ending"]:
        mark.earned, texts = 0, [f"Your code {ENDINGS[report['ending']]}"]
    mark.text = "\n".join(texts).strip()[:MOST_TEXT]


def _errors(code: list[str], reports: list[dict[str, Any]]) -> list[str]:
    """What went wrong in the student's own cells, unless it is only that a stub was called."""
    return [
        f"The cell {_opening(source)} raised {_error(output)[:200]}"
        for source, report in zip(code, reports, strict=False)
        for output in report["outputs"]
        if output.get("ename") not in (None, "NotImplementedError", "NotYet")
    ]


def _error(output: dict[str, Any]) -> str:
    text = f"{output['ename']}: {output['evalue']}" if "ename" in output else ""
    return re.sub(r"\(\d+\.py, ", "(", text)  # the kernel's name for a cell means nothing


def _opening(source: str) -> str:
    return f"that starts {source.strip().partition(chr(10))[0][:60]!r}"
