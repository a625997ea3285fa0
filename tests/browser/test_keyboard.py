"""Every kind of widget, used with no mouse, in one notebook."""

import re

import pytest
from playwright.sync_api import expect

import harkit
from tests.videos import numbered, write

pytestmark = pytest.mark.browser
expect.set_options(timeout=60_000)

SET_UP = """
from typing import Annotated, Literal
import harkit
from harkit import Control
from harkit.widgets import all_methods, comparison, explorer, fetching, live, recorder, trainer
from tests.toys import toy_clips

def view(
    clip,
    click,
    level: Annotated[int, Control("Level", 0, 9)] = 1,
    share: Annotated[float, Control("Share", 0, 1)] = 0.5,
    gain: Annotated[float, Control("Gain", 0.1, 10, log=True)] = 1.0,
    side: Literal["above", "below"] = "above",
    flip: bool = False,
    count=3,
    word="a",
):
    values = level, share, gain, side, flip, count, word, click.x - clip.grey.shape[2] // 2
    return {"box": [1, 1, 4, 4], "series": range(clip.length), "note": " ".join(map(str, values))}

def mean(clip):
    return clip.grey.mean(axis=(1, 2))[:, None]

def is_dark(clip):
    return clip.grey.mean() < 80

clips = toy_clips()
methods = [harkit.Method(mean, "knn"), harkit.Method(is_dark, "bayes")]
training = trainer.Trainer(clips, methods[0])
training.train()
training.view.grid.chosen = ["dark", "dark"]
comparing = comparison.Comparer(clips, methods)
comparing.job.start().result()
recording = recorder.Recorder("by keyboard")
recording.add(clips[0])
labelling = all_methods.AllMethods(clips, clips, methods)
labelling.job.start().result()
"""
WIDGETS = {
    "player": "harkit.show(clips[0], box=[1, 1, 4, 4])",
    "explorer": "explorer.Explorer(view, clips)",
    "trainer": "training",
    "comparer": "comparing",
    "recorder": "recording",
    "all methods": "labelling",
    "live": "live.Live(methods[0].fit(clips))",
    "fetch": "fetching.FetchButton('studio')",
}
CONTROLS = """:is(
    button, input, select, .noUi-handle, [contenteditable=true], [aria-selected=true], .hk-player
):not(:disabled):visible"""
NAMELESS = re.compile(r'- (button|checkbox|combobox|group|slider|spinbutton|tab|textbox)\b(?! ")')
# Notes each control that gets the focus, and whether that can be seen.
WATCH_FOCUS = """output => output.addEventListener("keyup", ({ target }) => {
    const { outlineStyle, outlineWidth, outlineOffset } = getComputedStyle(target);
    const ring = target.getBoundingClientRect();
    const reach = parseFloat(outlineOffset) + 1;
    let seen = outlineStyle !== "none" && parseFloat(outlineWidth) >= 2;
    for (let box = target.parentElement; output.contains(box); box = box.parentElement) {
        const { left, top } = box.getBoundingClientRect();
        const cutOff = ring.left - reach < left || ring.top - reach < top;
        if (cutOff && getComputedStyle(box).overflow !== "visible") seen = false;
    }
    target.dataset.focus = seen;
})"""


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.open([SET_UP, *WIDGETS.values()]) as opened:
        opened.python(f"import sys; sys.path.insert(0, {harkit.__path__[0]!r} + '/..')")
        opened.run_all()
        yield opened
        assert opened.page.locator(".jp-Cell").count() == len(WIDGETS) + 1
        assert not opened.script_errors


def output_of(notebook, name):
    output = notebook.page.locator(".jp-Cell-outputArea").nth(1 + list(WIDGETS).index(name))
    output.scroll_into_view_if_needed()
    output.locator(".hk-card").first.wait_for()
    return output


def assert_named_and_reached(output):
    assert not NAMELESS.findall(output.aria_snapshot())
    controls = output.locator(CONTROLS)
    output.evaluate(WATCH_FOCUS)
    controls.first.press("Shift+Tab")
    for _ in range(controls.count() + 3):  # a box that scrolls is a stop too
        output.page.keyboard.press("Tab")
    missed = "all => all.filter(each => each.dataset.focus !== 'true').map(each => each.outerHTML)"
    assert not controls.evaluate_all(missed)


@pytest.mark.parametrize("name", WIDGETS)
def test_every_control_has_a_name_and_tab_reaches_it_visibly(notebook, name):
    assert_named_and_reached(output_of(notebook, name))


def test_keys_set_every_kind_of_control_and_are_kept_from_jupyterlab(notebook):
    output = output_of(notebook, "explorer")
    for name in ("Level", "Share", "Gain"):
        output.get_by_role("slider", name=name).press("ArrowUp")
    output.get_by_label("Side").press("ArrowDown")
    output.get_by_label("Flip").press("Space")
    output.get_by_label("Flip").press("x")  # JupyterLab would cut the cell
    output.get_by_label("Count").press("ArrowUp")
    output.get_by_label("Word").press_sequentially("b\n")
    output.locator(".hk-player").press("Shift+ArrowRight")
    expect(output.locator(".hk-note")).to_have_text("2 0.51 2.0 below True 4 ba 1")
    output.get_by_role("button", name="box").press("Enter")
    expect(output.get_by_role("button", name="box")).to_have_attribute("aria-pressed", "false")
    output.get_by_label("Frame", exact=True).press("End")
    expect(output.locator(".hk-strip b")).to_have_text("11")


def test_keys_train_and_open_a_cell_of_the_confusion_matrix(notebook):
    output = output_of(notebook, "trainer")
    output.get_by_role("button", name="grey taken for grey").press("Enter")
    expect(output).to_contain_text("grey, recognised")
    output.get_by_role("button", name="Train").press("Enter")
    expect(output.get_by_label("Show run")).to_have_value("2")


def test_keys_open_each_tab_of_a_comparison(notebook):
    output = output_of(notebook, "comparer")
    chosen = output.get_by_role("tab", selected=True)
    for title in ("Per action", "Speed", "Disagreements", "Stress"):
        chosen.press("ArrowRight")
        notebook.page.keyboard.press("Enter")
        expect(chosen).to_have_text(title)
        assert_named_and_reached(output)


def test_keys_choose_a_method_and_a_moment_on_the_scoreboard(notebook):
    output = output_of(notebook, "all methods")
    method = output.get_by_role("button", name="is_dark", exact=True)
    output.get_by_role("button", name="is_dark: dark from").press("Enter")
    expect(output.locator(".hk-strip")).to_contain_text("Scores")
    method.press("Enter")
    expect(output.locator(".hk-strip")).to_have_count(0)
    expect(method).to_be_focused()


def test_keys_upload_trim_name_and_save_a_video(notebook, lab, tmp_path):
    output, page = output_of(notebook, "recorder"), notebook.page
    with page.expect_file_chooser() as asked:
        output.get_by_role("button", name="Upload").press("Enter")
    asked.value.set_files(write(tmp_path / "mine.mp4", numbered(50)))
    expect(output).to_contain_text("Received mine.mp4")
    expect(output.get_by_role("button", name="Upload")).to_be_focused()
    output.get_by_role("slider", name="Keep (s), start").press("ArrowRight")
    for name, words in [("Action", "wave"), ("Actor", "ann")]:
        output.get_by_label(name).press_sequentially(words)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(output).to_contain_text("Saved wave/ann/")
    assert harkit.load(lab.folder / "by keyboard")[0].length == 49
    output.get_by_role("button", name="Record").press("Enter")  # this browser has no camera
    expect(output.locator(".hk-wrong")).to_contain_text("camera")


def test_shift_and_enter_on_a_control_still_moves_on(notebook):
    cell = notebook.page.locator(".jp-Cell").nth(2)
    output_of(notebook, "player").locator(".hk-player").press("Shift+Enter")
    expect(cell).to_contain_class("jp-mod-active")
