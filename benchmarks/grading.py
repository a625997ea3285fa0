"""Grade a class with `harkit grade` and with `nbgrader autograde`, on the same submissions.

python -m benchmarks.grading [STUDENTS]; the 30 of the default take several minutes.
"""

import csv
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext
import numpy as np
from nbgrader.api import Gradebook

from benchmarks.common import report, timed
from harkit.course.notebooks import find_master
from tests.course.toy import run_command, save, solved

ASSIGNMENT = "03"
SOLVED = 0.8  # of the exercises; the rest are left as stubs


def main(students=30):
    path, random = find_master(ASSIGNMENT), np.random.default_rng(0)
    names = [f"student{n:02}" for n in range(students)]
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)

        save(jupytext.read(path), folder / "source" / "a" / "work.ipynb")
        run_command(folder, "nbgrader", "generate_assignment", "a")
        for name in names:
            save(solved(path, SOLVED, random), folder / "submitted" / name / "a" / "work.ipynb")

        ours, _ = timed(
            lambda: run_command(folder, "harkit", "grade", path, "submitted", "-o", "grades")
        )
        theirs, _ = timed(lambda: run_command(folder, "nbgrader", "autograde", "a"))

        with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as book:
            their_marks = [book.find_submission("a", name).code_score for name in names]
        with (folder / "grades" / "gradebook.csv").open(encoding="utf-8-sig") as file:
            our_marks = [float(row["total"]) for row in csv.DictReader(file)]
    assert our_marks == their_marks, (our_marks, their_marks)
    what = f"Grade {students} submissions of assignment {ASSIGNMENT}, sandboxed"
    report(what, ours, "nbgrader autograde", theirs, faster=2)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
