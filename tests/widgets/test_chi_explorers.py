import numpy as np
import pytest

import harkit
from harkit.widgets.explorers import chi
from harkit.widgets.explorers.choosing import strangers
from tests.widgets.exercising import move_every_control

EXPLORERS = [chi.building_up, chi.window_and_step, chi.rectangles, chi.reconstructions, chi.votes]


@pytest.fixture(scope="module")
def clips():
    return harkit.load("studio").select(label=["run", "wave1"], actor=["actor1", "actor2"])


@pytest.mark.parametrize("explorer", EXPLORERS, ids=lambda each: each.__name__)
def test_every_control_works(explorer, clips):
    move_every_control(explorer(clips))


@pytest.mark.parametrize("explorer", EXPLORERS, ids=lambda each: each.__name__)
def test_an_empty_scene_can_be_chosen(explorer, clips):
    empty = harkit.Clip.from_frames(np.zeros((3, 40, 50), np.uint8), label="run")
    shown = explorer([*clips, empty])
    shown.controls["clip"].value = len(clips)
    assert shown.error is None


def test_the_actor_on_show_is_never_trained_on(clips):
    others = strangers(clips, [clips[0]])
    assert len(others) == 2
    assert clips[0].actors not in {clip.actors for clip in others}
