"""Look into a result: choose a cell of the confusion matrix, and its clips play."""

from html import escape
from typing import Any

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets

from harkit.evaluation.result import Evidence, Result
from harkit.methods.estimators import last_step
from harkit.plots.results import confusion
from harkit.widgets.assets import assets, script
from harkit.widgets.chart import named
from harkit.widgets.explorers.choosing import opening
from harkit.widgets.job import in_plain_words
from harkit.widgets.loss_curve import LossCurve
from harkit.widgets.player import Player, with_preview
from harkit.widgets.scene import Scene

MOST_SIDE_BY_SIDE = 4  # one row, so that the clip below stays in view
MOST_SCORE_LINES = 4


class ConfusionGrid(anywidget.AnyWidget):
    """`chosen` is the pressed cell, as [true action, predicted action]."""

    _esm = script("confusion.js")
    _css = assets("player.css", "results.css")

    matrix = traitlets.Dict().tag(sync=True)
    chosen = traitlets.List(traitlets.Unicode()).tag(sync=True)


class ResultView(widgets.VBox):
    """The score, the confusion matrix with per-class measures, and the chosen cell's clips.

    Attributes
    ----------
    gallery, inspector : Player or None
        The cell's clips side by side; and one of them, with what the method saw and scored.
    """

    def __init__(self, result: Result | None = None) -> None:
        self.result = result
        self.gallery: Player | None = None
        self.inspector: Player | None = None
        self.grid, self.loss = ConfusionGrid(), LossCurve()
        self.clip_chooser = widgets.Dropdown(description="Look into")
        self._headline = widgets.HTML(_dom_classes=["hk-text"])
        self._caption = widgets.HTML(_dom_classes=["hk-text"])
        self._clips = widgets.VBox(_dom_classes=["hk-result"])
        beside = {"flex_flow": "row wrap", "align_items": "center", "grid_gap": "0 20px"}
        charts = widgets.Box([self.grid, self.loss], layout=beside)
        super().__init__(
            [self._headline, charts, self._caption, self._clips],
            _dom_classes=["hk-result"] + ["hk-explorer"] * (result is not None),
        )
        self.grid.observe(self._show_cell, "chosen")
        self.clip_chooser.observe(self._show_clip, "value")
        if result:
            self.show(result)

    def show(self, result: Result) -> None:
        self.result = result
        self._headline.value = result._repr_html_()
        measures = result.per_class
        self.grid.chosen = []
        self.grid.matrix = result.confusion.rename(index=str, columns=str).to_dict("split") | {
            "scores": {
                "precision": measures.precision.tolist(),
                "recall": measures.recall.tolist(),
                "F-score": measures.f_score.tolist(),
            }
        }
        self.loss.clear()
        if result.evidence:
            self.loss.draw(getattr(last_step(result.evidence.model.classifier_), "loss_curve_", []))
        self._show_cell()

    def _show_cell(self, _: Any = None) -> None:
        assert self.result
        self._clips.children, self.clip_chooser.options = [], []
        if not self.grid.chosen:
            self._caption.value = "<p><small>Click a count to see its clips.</small></p>"
            return
        actual, predicted = self.grid.chosen
        lines = self.result.predictions
        lines = lines[(lines.label.map(str) == actual) & (lines.predicted.map(str) == predicted)]
        names = lines["clip"].unique()
        cell = f"{actual}, recognised" if actual == predicted else f"{actual} taken for {predicted}"
        listed = ", ".join(names[:12]) + f" and {len(names) - 12} more" * (len(names) > 12)
        self._caption.value = f"<p><b>{escape(cell)}</b><br><small>{escape(listed)}</small></p>"
        if evidence := self.result.evidence:
            if len(lines) > 1:
                clips = [opening(evidence.clips[int(n)]) for n in lines.index[:MOST_SIDE_BY_SIDE]]
                self.gallery = _playing(self.gallery, clips)
            self.clip_chooser.options = list(zip(lines["clip"], lines.index, strict=True))
            self.clip_chooser.index = 0

    def _show_clip(self, _: Any) -> None:
        position = self.clip_chooser.value
        if position is None or not (self.result and self.result.evidence):
            return
        try:
            clip, panels = _what_it_saw(self.result.evidence, position)
            self.inspector = _playing(self.inspector, clip, **panels)
            last: Any = self.inspector
        except Exception as error:  # a student's `stages` may fail, and a callback would hide it
            last = widgets.HTML(in_plain_words(error))
        several = len(self.clip_chooser.options) > 1
        self._clips.children = [self.gallery, self.clip_chooser] * several + [last]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        picture = confusion(self.result)._repr_mimebundle_() if self.result else {}  # type: ignore[attr-defined]
        return picture | with_preview(self, None)


def _what_it_saw(evidence: Evidence, position: int) -> tuple[Any, dict[str, Any]]:
    """A clip's opening, the method's own panels, and the scores of the true and leading actions."""
    whole, scores = evidence.clips[int(position)], evidence.row_scores[position]
    clip = opening(whole)
    panels = dict(evidence.model.panels(clip))
    ranked = [whole.label, *scores.mean().sort_values(ascending=False).index]
    shown = [label for label in dict.fromkeys(ranked) if label in scores][:MOST_SCORE_LINES]
    if len(scores):
        rows = np.arange(clip.length) * len(scores) // whole.length
        lines = {
            f"{n} (true)" if n == whole.label else n: scores[n].to_numpy()[rows] for n in shown
        }
        panels["series"] = {**named(panels.get("series", {})), "Scores": lines}
    return clip, panels


def _playing(player: Player | None, subject: Any, **panels: Any) -> Player:
    if player is None:
        return Player(Scene(subject, **panels), autoplay=True)
    player.update(subject, **panels)
    player.playing = True
    return player
