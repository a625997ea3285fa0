"""Grade a class with `harkit grade` and with `nbgrader autograde`, on the same submissions.

python -m benchmarks.grading [STUDENTS]; the 30 of the default take several minutes.
"""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext
import nbformat
import numpy as np
from nbgrader.api import Gradebook

from benchmarks.common import report, timed
from harkit.course.assignment import read_assignment, role, student_copy
from harkit.course.grade import find_master

ASSIGNMENT = "03"


def submission(master, random):
    """The student copy, with each exercise solved four times in five."""
    notebook = student_copy(master)
    for cell, solved in zip(notebook.cells, master.cells, strict=True):
        if role(cell) == "exercise" and random.random() < 0.8:
            cell.source = re.sub(r" *###.*\n?", "", solved.source)
    return notebook


def save(notebook, path):
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)


def main(students=30):
    path, random = find_master(ASSIGNMENT), np.random.default_rng(0)
    names = [f"student{n:02}" for n in range(students)]
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)

        def run(program, *words):
            command = [Path(sys.executable).with_name(program), *words]
            environment = os.environ | {"HARKIT_CACHE": str(folder / "cache")}
            subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)

        save(jupytext.read(path), folder / "source" / "a" / "work.ipynb")
        run("nbgrader", "generate_assignment", "a")
        master = read_assignment(path)
        for name in names:
            save(submission(master, random), folder / "submitted" / name / "a" / "work.ipynb")

        ours, _ = timed(lambda: run("harkit", "grade", path, "submitted", "-o", "grades"))
        theirs, _ = timed(lambda: run("nbgrader", "autograde", "a"))

        with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as book:
            their_marks = [book.find_submission("a", name).code_score for name in names]
        with (folder / "grades" / "gradebook.csv").open(encoding="utf-8-sig") as file:
            our_marks = [float(row["total"]) for row in csv.DictReader(file)]
    assert our_marks == their_marks, (our_marks, their_marks)
    what = f"Grade {students} submissions of assignment {ASSIGNMENT}, sandboxed"
    report(what, ours, "nbgrader autograde", theirs, faster=2)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
