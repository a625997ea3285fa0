from functools import partial

import numpy as np
import pytest

import harkit
from harkit.clips.degraded import degrade
from harkit.evaluation.evaluate import evaluate_across, evaluate_changed
from harkit.methods.flow import describe
from tests.reencode import twice_the_size_at_50_fps

ACTIONS = ["bend", "run", "walk", "wave2"]


@pytest.fixture(scope="module")
def studio():
    return harkit.load("studio").select(label=ACTIONS)


@pytest.fixture(scope="module")
def trained(studio):
    return harkit.method("flow").fit(studio.select(actor=["actor1", "actor2", "actor3"]))


def repainted(clip, change):
    return harkit.Clip.from_frames(change(clip.frames).astype(np.uint8), clip.name)


@pytest.mark.parametrize(
    "change",
    [
        harkit.Clip.mirrored,
        partial(repainted, change=lambda frames: 255 - frames[..., ::-1]),
        partial(repainted, change=lambda frames: frames // 3 + 20),
        partial(degrade, kind="noise", strength=0.4),
        partial(degrade, kind="scale", strength=0.7),
        partial(degrade, kind="shake", strength=0.5),
    ],
    ids=["mirrored", "negative", "dim", "noisy", "small", "shaken"],
)
def test_a_new_actor_is_recognised_whatever_the_camera(trained, studio, change):
    clips = studio.select(actor="actor4")
    assert list(trained.predict(map(change, clips))) == [clip.label for clip in clips]


def test_a_scene_in_which_only_the_camera_moves_is_unknown(trained, studio):
    still = harkit.Clip.from_frames(np.stack([studio[0].frames[0]] * 40))
    tiny = harkit.Clip.from_frames(np.zeros((5, 3, 3), np.uint8))
    clips = [still, degrade(still, "noise"), degrade(still, "shake"), still.cut(0, 0.04), tiny]
    assert set(trained.predict(clips)) == {"unknown"}
    assert "note" in trained.panels(still)


@pytest.mark.parametrize("frames", [2, 3, 16])
def test_a_very_short_clip_gives_one_row(studio, frames):
    walk = studio.select(label="walk")[0]
    assert len(describe(walk.cut(1, 1 + frames / 25))) == 1


def test_scores_over_time_follow_a_recording_of_two_actions(trained, studio):
    wave, bend = (studio.select(actor="actor4", label=a)[0].frames for a in ("wave2", "bend"))
    parts = [wave, wave[::-1], np.stack([wave[0]] * 60), bend, bend[::-1]]
    (scores,) = trained.row_scores([harkit.Clip.from_frames(np.concatenate(parts))])
    assert scores.isna().all(axis=1).any()
    winners = scores.dropna().idxmax(axis=1).tolist()
    assert winners[:4] == ["wave2"] * 4 and winners[-4:] == ["bend"] * 4


@pytest.mark.realdata
@pytest.mark.release
class TestOnRealVideo:
    def test_weizmann_as_filmed_mirrored_and_enlarged(self, tmp_path):
        enlarged = partial(twice_the_size_at_50_fps, folder=tmp_path)
        changes = [lambda clip: clip, harkit.Clip.mirrored, enlarged]
        plain, *changed = evaluate_changed(harkit.method("flow"), harkit.load("weizmann"), changes)
        assert plain.correct >= 88
        assert min(result.correct for result in changed) >= plain.correct - 3

    def test_ut_interaction(self):
        assert harkit.evaluate(harkit.method("flow"), harkit.load("ut-interaction")).correct >= 57

    def test_a_phone_clip_of_an_unseen_actor(self, video_formats):
        others = [clip for clip in harkit.load("weizmann") if "ira" not in clip.actors]
        phone = harkit.read(video_formats / "phone wave é.MOV")
        assert harkit.method("flow").fit(others).predict([phone])[0] == "wave2"

    def test_weizmann_carries_over_to_the_studio(self):
        result = evaluate_across(harkit.method("flow"), *map(harkit.load, ["weizmann", "studio"]))
        assert result.correct >= 81
