"""Film the README's animation in JupyterLab: `python -m docs.make_animation`."""

from io import BytesIO
from pathlib import Path

from PIL import Image

from tests.browser.lab import running_lab

SET_UP = """
import harkit
clips = harkit.load("studio")
clip = clips["actor6_skip"]
chi = harkit.method("chi").fit(clips.select(actor=["actor1", "actor2", "actor3", "actor4"]))
[scores] = chi.row_scores([clip])
votes = {"Votes on an unseen actor (synthetic footage)": scores[["skip", "run", "jump", "walk"]]}
"""
SHOW = "harkit.show(clip, **chi.panels(clip), contour=clip.masks, series=votes)"

with running_lab() as lab, lab.open([SHOW], size=(1000, 800)) as notebook:
    notebook.python(SET_UP)
    notebook.run_all()
    notebook.page.add_style_tag(content=".hk-player { outline-color: transparent !important }")
    player, pictures = notebook.page.locator(".hk-player"), []
    for _ in range(int(notebook.python("print(clip.length // 2)"))):
        pictures.append(Image.open(BytesIO(notebook.page.locator(".jp-Cell").first.screenshot())))
        player.press("ArrowRight")
        player.press("ArrowRight")

palette = (
    pictures[len(pictures) // 2].convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
)
first, *others = (
    p.convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE) for p in pictures
)
first.save(
    Path(__file__).with_name("workbench.gif"),
    append_images=others,
    save_all=True,
    duration=80,
    loop=0,
)
