"""The gradebook: a CSV file in which whatever the lecturer has typed outlasts a rerun."""

import csv
import json
import math
import re
from collections.abc import Mapping
from io import StringIO
from pathlib import Path
from typing import Any

import pandas as pd

from harkit.course.notebooks import replace_file
from harkit.errors import HarkitError
from harkit.files import as_csv

KEY = "feedback"  # a spreadsheet may turn a name or an id into a number, but not a file's name
OURS = ("student", "id", "out of", "notes", KEY)  # always written afresh

Row = dict[str, Any]


class Gradebook:
    """Beside the file lies a record of what grading wrote. What differs from it was typed."""

    def __init__(self, folder: Path, assignment: str, points: Mapping[str, float]) -> None:
        self.path, self.record = folder / "gradebook.csv", folder / ".graded.json"
        self.assignment, self.points = assignment, points
        self.numeric = [*points, "adjustment", "total"]
        if clash := {*points} & {*OURS, "adjustment", "total", "comment"}:
            raise HarkitError(
                f'The gradebook needs the name {clash.pop()!r}. Change that "grade_id".'
            )
        record = json.loads(self.record.read_bytes()) if self.record.exists() else {}
        if record.get("assignment", assignment) != assignment:
            raise HarkitError(
                f"{folder} holds the grades of {record['assignment']}. Choose another."
            )
        self.written: dict[str, Row] = record.get("rows", {})
        self.rows = self._read() if self.path.exists() else {}

    def enter(self, graded: Row) -> Row:
        """Put in a student's new marks, and return their row with what was typed there."""
        key = graded[KEY]
        old, before = self.rows.get(key, {}), self.written.get(key, {})
        typed = {
            column: value
            for column, value in old.items()
            if column not in OURS and value not in ("", before.get(column))
        }
        row = graded | typed
        graded["total"] = round(sum(row.get(name) or 0 for name in self.numeric[:-1]), 4)
        self.rows[key] = graded | typed
        self.written[key] = {column: v for column, v in graded.items() if column not in typed}
        return self.rows[key]

    def save(self) -> None:
        known = ["student", "id", *self.numeric, "out of", "comment", "notes", KEY]
        columns = list(
            dict.fromkeys([*known, *(name for row in self.rows.values() for name in row)])
        )
        cells = [[_as_number(row.get(name, "")) for name in columns] for row in self.rows.values()]
        replace_file(self.path, as_csv(pd.DataFrame(cells, columns=columns, dtype=object)))
        record = {"assignment": self.assignment, "rows": self.written}
        replace_file(self.record, json.dumps(record).encode())

    def _read(self) -> dict[str, Row]:
        try:
            text = self.path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise HarkitError(f'{self.path} is not UTF-8. Save it as "CSV UTF-8".') from None
        # Where the decimal mark is a comma, spreadsheets separate with semicolons.
        separator = max(",;\t", key=text.partition("\n")[0].count)
        table = csv.DictReader(StringIO(text), delimiter=separator, restval="")
        known = {name.lower(): name for name in (*OURS, *self.numeric, "comment")}
        table.fieldnames = [known.get(n.strip().lower(), n) for n in table.fieldnames or []]
        if KEY not in table.fieldnames:
            raise HarkitError(f"{self.path} must start with its headings, {KEY!r} among them.")
        rows: dict[str, Row] = {}
        for row in table:
            key = row[KEY].strip() or f"line {table.line_num}"
            if key in rows or None in row:
                problem = "repeats a student" if key in rows else "has more cells than the heading"
                raise HarkitError(f"{self.path}, line {table.line_num}, {problem}. Mend that line.")
            if any(row.values()):
                numbers = {
                    n: self._number(row[n], n, table.line_num) for n in self.numeric if n in row
                }
                rows[key] = row | numbers
        return rows

    def _number(self, text: str, column: str, line: int) -> float | str:
        try:
            number = float(text.replace(",", "."))
        except ValueError:
            number = math.nan
        low, high = (0, self.points[column]) if column in self.points else (-1e6, 1e6)
        if text.strip() and not low <= number <= high:
            wanted = f"a number from 0 to {high:g}" if column in self.points else "a number"
            raise HarkitError(f"{self.path}, line {line}: {column} is {text!r}. Enter {wanted}.")
        return number if text.strip() else ""


def _as_number(value: Any) -> Any:
    """A number without its ".0". A typed "-2" must be one too, or it would be marked as text."""
    if isinstance(value, str) and re.fullmatch(r"-\d+([.,]\d+)?", value):
        value = float(value.replace(",", "."))
    return int(value) if isinstance(value, float) and value.is_integer() else value
