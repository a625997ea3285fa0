"""Compare methods with a press of a button, and look at where they differ. Used in lesson 06."""

from collections.abc import Iterable
from html import escape
from io import BytesIO
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure

from harkit.clips.clip import Clip
from harkit.clips.dataset import Dataset
from harkit.clips.degraded import DEGRADATIONS, degrade
from harkit.clips.protocols import PROTOCOLS
from harkit.errors import HarkitError
from harkit.evaluation.compare import Comparison, compare
from harkit.methods import registry
from harkit.methods.method import Method
from harkit.plots import comparison as plots
from harkit.widgets.explorers.choosing import opening
from harkit.widgets.job import Job, in_plain_words
from harkit.widgets.player import Player, with_preview
from harkit.widgets.result_view import ConfusionGrid
from harkit.widgets.scene import Scene

CLIPS_A_PAGE = 4
STRENGTHS = (0.25, 0.5, 1.0)
MEASURES = {"Recall": "recall", "Precision": "precision", "F-score": "f_score"}


class ComparisonView(widgets.VBox):
    """A comparison's scores, disagreements and stress test, a tab each. See `harkit.show`."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.pair, self.stress = PairView(comparison), StressView(comparison)
        self.measure = widgets.Dropdown(options=MEASURES, description="Measure")
        self._per_class, table = _picture(), comparison.table
        self._scores = plots.accuracies(table, comparison.title)
        pages = {
            "Accuracy": [_picture(self._scores)],
            "Per action": [_controls(self.measure), self._per_class],
            "Speed": [_picture(plots.accuracy_against_time(table, comparison.title))],
            "Disagreements": [self.pair],
            "Stress": [self.stress],
        }
        self.tabs = widgets.Tab(list(map(_column, pages.values())), titles=list(pages))
        self.file_name = widgets.Text("comparison.json", description="File (.json or .csv)")
        self.save_button, self.saved = widgets.Button(description="Save"), widgets.HTML()
        conditions = "<br>".join(map(escape, comparison.conditions))
        super().__init__(
            [
                _style_sheet(),
                self.tabs,
                _text(f"<p><small>{conditions}</small></p>"),
                _controls(self.file_name, self.save_button, self.saved),
            ],
            _dom_classes=["hk-explorer", "hk-result"],
        )
        self.measure.observe(self._show_measure, "value")
        self.save_button.on_click(self._save)
        self.tabs.observe(self._play_visible, "selected_index")
        self._show_measure()

    def _show_measure(self, _: Any = None) -> None:
        title = f"{self.measure.label}: {self.comparison.title}"
        shares = self.comparison.per_class(self.measure.value)
        self._per_class.value = _png(plots.per_class(shares, title))

    def _play_visible(self, _: Any) -> None:
        page = self.tabs.children[self.tabs.selected_index].children[0]
        for each in (self.pair, self.stress):
            if each.player:
                each.player.playing = each is page

    def _save(self, _: Any) -> None:
        try:
            path = self.comparison.save(self.file_name.value.strip())
            self.saved.value = f"Saved {escape(str(path))}."
        except HarkitError as error:
            self.saved.value = in_plain_words(error)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {"image/png": _png(self._scores)} | with_preview(self, None)


class PairView(widgets.VBox):
    """The paired test of two methods, and the clips to which they give different labels."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        names = list(comparison.results)
        self.first = widgets.Dropdown(options=names, description="First")
        self.second = widgets.Dropdown(options=names, value=names[-1], description="Second")
        self.page = widgets.Dropdown(description="Clips")
        self.player: Player | None = None
        self.verdict, self.lines, self._clips = _text(), _text(), _column([])
        top = _controls(self.first, self.second, self.page)
        super().__init__([top, self.verdict, self._clips, self.lines], _dom_classes=["hk-result"])
        self.first.observe(self._show_pair, "value")
        self.second.observe(self._show_pair, "value")
        self.page.observe(self._show_page, "value")
        self._show_pair()

    def _show_pair(self, _: Any = None) -> None:
        names = self.first.value, self.second.value
        self._differing = self.comparison.disagreements(*names)
        count = len(self._differing)
        test = escape(repr(self.comparison.paired(*names)))
        self.verdict.value = f"<p>Clips that they label differently: {count}. {test}</p>"
        self.page.index, self._clips.children, self.lines.value = None, [], ""
        self.page.options = {
            f"{n + 1} to {min(n + CLIPS_A_PAGE, count)}": n for n in range(0, count, CLIPS_A_PAGE)
        }
        self.page.index, self.page.disabled = 0 if count else None, count <= CLIPS_A_PAGE

    def _show_page(self, _: Any) -> None:
        if self.page.value is None:
            return
        lines = self._differing.iloc[self.page.value :][:CLIPS_A_PAGE]
        table = lines.rename(columns={"clip": "Clip", "label": "True action"})
        self.lines.value = table.to_html(index=False, border=0, justify="left")
        if evidence := self.comparison[self.first.value].evidence:
            clips = [opening(evidence.clips[int(n)]) for n in lines.index]
            if self.player:
                self.player.update(clips)
            self.player = self.player or Player(Scene(clips))
            self._clips.children = [self.player]


class StressView(widgets.VBox):
    """Shows what a degradation does to a clip, and measures what it does to each method."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        kinds = {f"{kind}: {each.__doc__}": kind for kind, each in DEGRADATIONS.items()}
        self.kind = widgets.Dropdown(options=kinds, description="Degradation")
        self.kind.layout.width = "min(42em, 100%)"
        self.job, self.curves = Job("Measure", self._measure), _picture()
        self.player: Player | None = None
        parts = [_text("<p>A loaded comparison has no clips to degrade.</p>")]
        if comparison.clips:
            self._clip = opening(comparison.clips[-1])
            self.player = Player(Scene(self._clip))
            parts = [_controls(self.kind), self.player, self.job]
            self.kind.observe(self._show_example, "value")
            if not self._clip.use_masks:  # Measure then says why it cannot be degraded
                self._show_example()
        super().__init__([*parts, self.curves], _dom_classes=["hk-result"])
        self._draw()

    def _show_example(self, _: Any = None) -> None:
        if self.player and not self._clip.use_masks:
            spoilt = {f"strength {s:g}": degrade(self._clip, self.kind.value, s) for s in STRENGTHS}
            self.player.update(self._clip, **spoilt)

    def _measure(self) -> None:
        self.comparison.stress(self.kind.value, strengths=STRENGTHS)
        self._draw()

    def _draw(self) -> None:
        self.curves.layout.display = None if self.comparison.stressed else "none"
        if self.comparison.stressed:
            title = f"Only the test clips are degraded: {self.comparison.title}"
            self.curves.value = _png(plots.stress(self.comparison.stress_table, title))


class Comparer(widgets.VBox):
    """Tick methods and press Compare. `methods` are ticked at first, and may be your own."""

    def __init__(self, clips: Iterable[Clip], methods: Iterable[Method | str] = ()) -> None:
        self.clips, ticked = Dataset.of(clips), list(methods)
        self._offered: list[Method | str] = [
            *registry.METHODS,
            *(m for m in ticked if not isinstance(m, str)),
        ]
        for name in (m for m in ticked if isinstance(m, str)):
            registry.paper(name)  # an unknown name lists the known ones
        self.boxes = [
            widgets.Checkbox(
                each in ticked,
                description=each.title if isinstance(each, Method) else each,
                indent=False,
            )
            for each in self._offered
        ]
        self.protocol = widgets.Dropdown(options=list(PROTOCOLS), description="Protocol")
        self.job = Job("Compare", self._compare)
        self.view: ComparisonView | None = None
        choices = _controls(widgets.Label("Methods"), *self.boxes, self.protocol)
        self._form = [choices, self.job, _style_sheet()]
        super().__init__(self._form, _dom_classes=["hk-explorer", "hk-result"])

    def _compare(self) -> Comparison:
        chosen = [each for each, box in zip(self._offered, self.boxes, strict=True) if box.value]
        if len(chosen) < 2:
            raise HarkitError("Tick at least two methods.")
        self.view = ComparisonView(compare(chosen, self.clips, self.protocol.value))
        self.view.remove_class("hk-explorer")
        self.children = [*self._form, self.view]
        return self.view.comparison

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return with_preview(self, None)


def _style_sheet() -> widgets.Box:
    """Only a widget with a script can bring styles, so a hidden one does it for the rest."""
    return widgets.Box([ConfusionGrid()], layout={"display": "none"})


def _controls(*controls: widgets.Widget) -> widgets.Box:
    return widgets.Box(controls, _dom_classes=["hk-controls"])


def _column(children: list[widgets.Widget]) -> widgets.VBox:
    return widgets.VBox(children, _dom_classes=["hk-result"])


def _text(html: str = "") -> widgets.HTML:
    return widgets.HTML(html, _dom_classes=["hk-text"])


def _picture(figure: Figure | None = None) -> widgets.Image:
    layout = {"width": "900px", "max_width": "100%"}
    return widgets.Image(value=_png(figure) if figure else b"", layout=layout)


def _png(figure: Figure) -> bytes:
    figure.savefig(file := BytesIO(), format="png")
    return file.getvalue()
