"""A button that downloads a public data set."""

from html import escape

import ipywidgets as widgets

from harkit.datasets.catalogue import fetch, load
from harkit.widgets.job import Job


class FetchButton(widgets.VBox):
    """Runs `harkit.fetch(name)` when pressed, and then says what has arrived."""

    def __init__(self, name: str) -> None:
        self.name, self.outcome = name, widgets.HTML()
        self.job = Job(f"Fetch {name}", self._fetch)
        super().__init__([self.job, self.outcome])

    def _fetch(self) -> None:
        self.outcome.value = ""
        fetch(self.name)
        advice = f'Set <code>DATASET = "{escape(self.name)}"</code> at the top, and run all cells.'
        self.outcome.value = f"Ready. {escape(repr(load(self.name)))}. {advice}"

    def __repr__(self) -> str:
        return f"Run this cell for a button that fetches {self.name}."
