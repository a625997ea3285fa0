from typing import Annotated, Literal

import numpy as np
import pytest

import harkit
from harkit.widgets.explorer import Explorer, explorer
from tests.widgets.exercising import move_every_control


def noise(name, length, size):
    frames = np.random.default_rng(length).integers(0, 256, (length, size, size), np.uint8)
    return harkit.Clip.from_frames(frames, name)


CLIPS = [noise("large", 9, 30), noise("small", 3, 8)]


@explorer
def every_kind(
    clip,
    click,
    level: Annotated[int, harkit.Control("Level", 0, 255)] = 100,
    gain: Annotated[float, harkit.Control("Gain", 0.01, 10, log=True)] = 1.0,
    share: Annotated[float, harkit.Control("Share", 0, 1)] = 0.5,
    side: Literal["above", "below"] = "above",
    flip: bool = False,
    plain=3,
):
    mask = (clip.grey > level) ^ (side == "below") ^ flip
    return {"mask": mask, "series": clip.grey[:, click.y, click.x] * gain + share + plain}


def test_every_kind_of_parameter_gets_a_working_control():
    opened = every_kind(CLIPS)
    assert list(opened.controls) == ["clip", "level", "gain", "share", "side", "flip", "plain"]
    move_every_control(opened)


def test_the_helper_notices_a_dead_control_and_a_failing_one():
    with pytest.raises(AssertionError, match="unused changes nothing"):
        move_every_control(Explorer(lambda clip, unused=True: {"grey": clip.grey}, CLIPS[0]))
    with pytest.raises(AssertionError, match="divisor = False failed"):
        move_every_control(Explorer(lambda clip, divisor=True: {"note": 1 / divisor}, CLIPS[0]))


def test_a_failure_is_shown_as_text_and_then_cleared():
    def view(clip, fail=False):
        if fail:
            raise harkit.HarkitError("<b>Too few frames.")
        return {}

    opened = Explorer(view, CLIPS[0])
    opened.controls["fail"].value = True
    assert "&lt;b&gt;Too few frames." in opened._problem.value
    opened.controls["fail"].value = False
    assert (opened.error, opened._problem.value) == (None, "")
    with pytest.raises(harkit.HarkitError, match="Too few"):
        Explorer(view, CLIPS[0], fail=True)


def test_a_smaller_clip_takes_the_frame_and_the_click_inside_it():
    opened = every_kind(CLIPS)
    opened.player.frame = 8
    opened.player.marker = {"panel": "large", "x": 29, "y": 29}
    opened.controls["clip"].value = 1
    assert (opened.error, opened.player.frame, opened.player.marker["x"]) == (None, 2, 4)


def test_starting_values_are_used_and_checked():
    opened = every_kind(CLIPS, clip="small", level=7)
    assert (opened.clip.name, opened.controls["level"].value) == ("small", 7)
    assert every_kind(CLIPS, clip=CLIPS[0].cut(0, 0.2)).clip.length == 5
    for wrong, words in [({"level": 300}, "from 0 to 255"), ({"levle": 3}, "level, gain")]:
        with pytest.raises(harkit.HarkitError, match=words):
            every_kind(CLIPS, **wrong)


def test_a_chooser_shows_the_start_of_a_long_clip_and_says_so():
    scene = every_kind([noise("long", 400, 8), CLIPS[0]]).player.scene
    assert (scene.length, scene.note.strip()) == (250, "The first 10 s of long.")
