"""A control moved, to new pixels: every explorer beside `interact` with matplotlib.

Both call the same function, and show the same panels and lines. Name some explorers to time only
those: python -m benchmarks.player_controls subtraction mixture
"""

import pkgutil
import sys
from importlib import import_module

import ipywidgets
import numpy as np

import harkit
from benchmarks.common import report
from benchmarks.player import key_to_pixels, outputs
from harkit.methods.settings import settings_of
from harkit.widgets import explorers
from harkit.widgets.chart import named
from harkit.widgets.controls import control_for
from harkit.widgets.scene import Scene
from tests.browser.lab import running_lab


def every_explorer():
    """Those that have a slider, by "module.name"."""
    found = {}
    for topic in pkgutil.iter_modules(explorers.__path__):
        for name, thing in vars(import_module(f"{explorers.__name__}.{topic.name}")).items():
            is_explorer = getattr(getattr(thing, "__code__", None), "co_qualname", "").startswith(
                "explorer."
            )
            if is_explorer and first_slider(thing.__wrapped__):
                found[f"{topic.name}.{name}"] = thing
    return found


def first_slider(view):
    return next((each for each in settings_of(view).values() if each.control.low is not None), None)


def both(name):
    """The explorer, and what a user would write in its place."""
    import matplotlib.pyplot as plt

    clips = harkit.load("studio").select(actor=["actor1", "actor2"])
    ours = every_explorer()[name](clips, clip="actor1_walk")
    slider, frame = first_slider(ours.view), ours.player.frame
    given = {"click": ours._click, "clips": clips}
    given = {key: value for key, value in given.items() if key in ours._wanted}

    def draw(**values):
        scene = Scene(ours.clip, **ours.view(ours.clip, **given, **values))
        plots = [list(lines.values()) for lines in scene.series.values()]
        if scene.chart:
            axes_per_step = 2 if scene.chart.kind == "scatter" else 1
            sets = map(np.asarray, named(scene.chart.values).values())
            plots.append(
                [each[len(each) // 2] if each.ndim > axes_per_step else each for each in sets]
            )
        _, row = plt.subplots(1, len(scene.panels) + len(plots), figsize=(10, 2.5), squeeze=False)
        for axes, panel in zip(row[0], scene.panels, strict=False):
            own = panel.own_frame(frame) or 0
            axes.imshow(panel.frames(own, own + 1)[0])
            axes.set_title(panel.title)
            axes.set_axis_off()
        for axes, lines in zip(row[0, len(scene.panels) :], plots, strict=True):
            for line in lines:
                axes.plot(line)
        plt.show()

    return ours, ipywidgets.interactive(draw, **{slider.name: control_for(slider)})


def main(wanted=()):
    names = [
        name for name in every_explorer() if not wanted or any(word in name for word in wanted)
    ]
    cells = ["from benchmarks.player_controls import both", "ours", "theirs"]
    cells[0] += f"\nours, theirs = both(globals().get('name', {names[0]!r}))"
    with running_lab() as lab, lab.open(cells) as notebook:
        notebook.python(f"import sys; sys.path.insert(0, {harkit.__path__[0]!r} + '/..')")
        for name in names:
            notebook.python(f"name = {name!r}")
            notebook.run_all()
            slider = first_slider(every_explorer()[name].__wrapped__)
            there_and_back = ["PageUp", "PageDown"]
            keys = (
                there_and_back[
                    :: -1 if slider.default > (slider.control.low + slider.control.high) / 2 else 1
                ]
                * 3
            )
            notebook.page.wait_for_selector(".widget-interact img")
            ours, theirs = (
                key_to_pixels(notebook, output, output.locator(".noUi-handle").first, keys)
                for output in outputs(notebook)
            )
            what = f"Control to pixels: {name}, {slider.name}"
            if ours and theirs:
                report(what, ours, "interact and matplotlib", theirs, faster=2, unit="ms")
            else:
                print(f"| {what} | not timed: this frame does not change | | | |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
