"""The player. Frames go to the browser once, and it scrubs and plays them on its own clock."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import anywidget
import traitlets

from harkit.errors import HarkitError
from harkit.widgets.assets import assets, script
from harkit.widgets.panel import Panel
from harkit.widgets.scene import MOST_PANELS, Scene
from harkit.widgets.snapshot import preview, save_gif

PIECE_BYTES = 96 * 2**20  # decoded in the browser, which keeps three pieces at most
SPARE_BYTES = 128 * 2**20  # held for players that are no longer on any page


class Click(NamedTuple):
    """A chosen pixel: its panel's title, the frame on show, its column and its row."""

    panel: str
    frame: int
    x: int
    y: int


def with_preview(widget: Any, scene: Scene | None) -> dict[str, Any]:
    """What the outermost widget of a cell displays: itself, or a picture where it cannot run."""
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    bundle = {
        "application/vnd.jupyter.widget-view+json": view,
        "text/plain": "Run this cell to use it.",
    }
    return bundle | ({"image/jpeg": preview(scene)} if scene else {})


# A trait for each panel's pixels, so that a panel that has not changed is not sent again.
_Slots: Any = type(
    "_Slots",
    (anywidget.AnyWidget,),
    {f"_piece{slot}": traitlets.Any(None).tag(sync=True) for slot in range(MOST_PANELS)},
)


class Player(_Slots):
    """Synchronised panels on one timeline. Make one with `harkit.show`.

    Attributes
    ----------
    frame : int
        The frame at which it last stood still. Set it to seek.
    playing : bool
    """

    _esm = script("player_chart.js", "player_panel.js", "player.js")
    _css = assets("player.css")

    frame = traitlets.CInt(0).tag(sync=True)
    playing = traitlets.Bool(False).tag(sync=True)
    _view_count = traitlets.Int(0).tag(sync=True)  # asks the browser to keep count
    _spare: ClassVar[list["Player"]] = []
    _scene = traitlets.Dict().tag(sync=True)
    _marker = traitlets.Any(None).tag(sync=True)  # None while nobody listens for clicks
    _clicked = traitlets.Dict().tag(sync=True)  # a trait, so that quick clicks do not queue

    def __init__(self, scene: Scene, *, frame: int = 0, autoplay: bool = False) -> None:
        self.scene = scene
        self._listeners: list[Callable[[Click], None]] = []
        pieces = {f"_piece{n}": self._piece(panel, frame) for n, panel in enumerate(scene.layers)}
        super().__init__(_scene=scene.describe(), frame=frame, playing=autoplay, **pieces)
        self.on_msg(self._answer)

    def update(self, subject: Any, /, **panels: Any) -> None:
        """Show something else, given as to `harkit.show`. The frame stays."""
        scene, before = Scene(subject, **panels), self.scene.layers
        changed = {}
        for slot, panel in enumerate(scene.layers):
            if slot < len(before) and panel.same_as(before[slot]):
                panel.id = before[slot].id
            else:
                changed[f"_piece{slot}"] = panel
        description, self.scene = scene.describe(), scene
        with self.hold_sync():  # the frame on show goes ahead of the others
            self._scene, self.frame = description, min(self.frame, scene.length - 1)
            for name, panel in changed.items():
                setattr(self, name, self._piece(panel, self.frame, alone=not self.playing))
            for slot in range(len(scene.layers), len(before)):
                setattr(self, f"_piece{slot}", None)
        if not self.playing:
            with self.hold_sync():
                for name, panel in changed.items():
                    setattr(self, name, self._piece(panel, self.frame))

    def on_click(self, listener: Callable[[Click], None]) -> None:
        """Call `listener` whenever a pixel is chosen, by the pointer or by Shift and an arrow."""
        self._listeners.append(listener)
        self._marker = self._marker or {}

    def mark(self, click: Click) -> None:
        """Put the cross-hair on a pixel."""
        self._marker = click._asdict()

    def click(self, click: Click) -> None:
        """Choose a pixel, as a click in the browser does."""
        self.mark(click)
        for listener in self._listeners:
            listener(click)

    def save_gif(self, path: str | Path | None = None) -> Path:
        """Save the panels as a GIF and say where. An existing file is never replaced."""
        name = re.sub(r"[^\w-]+", "_", self.scene.name)
        return save_gif(self.scene, Path(path or name).expanduser())

    @traitlets.observe("_clicked")
    def _hear_click(self, change: Any) -> None:
        self.click(Click(**change.new))

    @traitlets.observe("_view_count")
    def _forget_unseen_players(self, change: Any) -> None:
        """ipywidgets keeps every widget for ever, so rerunning cells would fill the memory."""
        spare = self._spare
        spare[:] = [each for each in spare if each is not self] + [self] * (change.new == 0)
        while len(spare) > 1 and sum(each._nbytes() for each in spare) > SPARE_BYTES:
            oldest = spare.pop(0)
            oldest.close()
            oldest.scene.panels, oldest.scene.contours = [], []
            for slot in range(MOST_PANELS):
                setattr(oldest, f"_piece{slot}", None)

    def _nbytes(self) -> int:
        layers = enumerate(self.scene.layers)
        return sum(panel.nbytes + len(getattr(self, f"_piece{n}")["data"]) for n, panel in layers)

    def _piece(self, panel: Panel, frame: int, alone: bool = False) -> dict[str, Any]:
        layers = self.scene.layers
        frame_bytes = sum(
            each.width * each.height * (4 if each.kind == "colour" else 1) for each in layers
        )
        size = 1 if alone else max(1, PIECE_BYTES // frame_bytes)
        first = (panel.own_frame(frame) or 0) // size * size
        return panel.encode(first, first + size)

    def _answer(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        slots = {panel.id: slot for slot, panel in enumerate(self.scene.layers)}
        slot = slots.get(message.get("id", -1))  # None if the panel has been replaced since
        try:
            if message["ask"] == "gif":
                self.send({"said": f"Saved {self.save_gif().resolve()}"})
            elif message["ask"] == "piece" and slot is not None:
                piece = self._piece(self.scene.layers[slot], message["frame"])
                setattr(self, f"_piece{slot}", piece)
            elif message["ask"] == "value" and slot is not None:
                value = self.scene.layers[slot].value(message["frame"], message["x"], message["y"])
                self.send(message | {"value": value})
        except HarkitError as error:
            self.send({"said": str(error)})

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return with_preview(self, self.scene)
