"""What a grades folder remembers of each student, so that a rerun repeats no work."""

import json
from collections.abc import Container
from dataclasses import asdict, dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from harkit.course.marking import Mark
from harkit.course.notebooks import digest, replace_file
from harkit.course.submissions import Submission
from harkit.errors import HarkitError

FORMAT = {"format": "harkit-submissions", "version": 1}


@dataclass
class Record:
    submission: Submission
    versions: list[str]  # a digest of each one that the student has handed in
    terms: str = ""  # a digest of the master and the limits that gave the marks
    marks: list[Mark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Archive:
    """The records of the students who are still `listed` in the gradebook."""

    def __init__(self, folder: Path, listed: Container[str]) -> None:
        self.path = folder / ".submissions.json"
        self.records: dict[str, Record] = {}
        for page, saved in (self._read() if self.path.exists() else {}).items():
            if page in listed:
                submission, marks = Submission(**saved.submission), [Mark(**m) for m in saved.marks]
                self.records[page] = Record(
                    submission, saved.versions, saved.terms, marks, saved.notes
                )

    def add(self, submission: Submission) -> None:
        """A new version replaces the old, which does not come back when its export is rerun."""
        old = self.records.get(submission.page)
        versions = old.versions if old else []
        version = digest(repr([cell.source for cell in submission.cells] or submission.notes))
        if version not in versions:
            submission.notes += ["This replaces an earlier submission."] * bool(old)
            self.records[submission.page] = Record(submission, [*versions, version])

    def save(self) -> None:
        records = {page: asdict(record) for page, record in self.records.items()}
        replace_file(self.path, json.dumps(FORMAT | {"students": records}).encode())

    def _read(self) -> NotebookNode:
        try:
            return json.loads(self.path.read_bytes(), object_hook=NotebookNode)["students"]
        except (ValueError, KeyError) as error:
            raise HarkitError(
                f"{self.path} is damaged. Delete it, and grade the submissions again, late work "
                "last. What you typed in the gradebook is kept."
            ) from error
