import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harkit
from harkit import Clip, Dataset, HarkitError, cache
from harkit.clips.degraded import degrade
from tests.toys import toy_clip, toy_clips


def numbered(length):
    return Clip.from_frames(np.arange(length).astype(np.uint8)[:, None, None].repeat(2, axis=2))


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(1, 200), st.integers(1, 60))
def test_pieces_cover_a_clip_once_whether_or_not_they_are_remembered(length, most):
    clip = numbered(length)
    for _ in range(2):
        pieces = [piece.frames for piece in clip.pieces(most)]
        assert max(map(len, pieces)) <= most
        assert np.array_equal(np.concatenate(pieces), clip.frames)


def test_cut_takes_seconds():
    assert numbered(100).cut(1, 2).frames[:, 0, 0, 0].tolist() == list(range(25, 50))
    assert numbered(100).cut(3, 60).length == 25
    with pytest.raises(HarkitError, match=r"4\.00 s"):
        numbered(100).cut(5)


def test_mirroring_flips_frames():
    clip = toy_clip("grey", "a")
    assert np.array_equal(clip.mirrored().frames, clip.frames[:, :, ::-1])


def test_frames_are_shared_and_so_read_only():
    clip = toy_clip("grey", "a")
    assert clip.frames is clip.frames
    with pytest.raises(ValueError, match="read-only"):
        clip.frames[0] = 0
    cache.forget()
    assert np.array_equal(pickle.loads(pickle.dumps(clip)).frames, clip.frames)


@pytest.mark.parametrize("frames", [np.zeros((3, 4, 4)), np.zeros((4, 4), np.uint8), []])
def test_frames_that_are_no_video_are_refused(frames):
    with pytest.raises(HarkitError, match="uint8 frames"):
        Clip.from_frames(frames)


def test_selecting_and_indexing():
    clips = toy_clips()
    chosen = clips.select(label=["dark", "light"], actor="b", take=2)
    assert [clip.name for clip in chosen] == ["b_dark2", "b_light2"]
    assert clips["b_dark2"] is chosen[0] is clips[[7]][0]
    assert clips[:3].synthetic
    assert len(clips.table()) == 24


def test_unknown_names_list_the_known_ones():
    with pytest.raises(HarkitError, match="dark, grey, light"):
        toy_clips().select(label="drak")
    with pytest.raises(HarkitError, match="label, actor"):
        toy_clips().select(action="dark")
    with pytest.raises(HarkitError, match="one or more clips"):
        Dataset.of("studio")


def test_a_sample_has_every_actor_and_action_before_any_twice():
    sample = toy_clips().sample(12)
    assert len({(clip.actors, clip.label) for clip in sample}) == 12


@pytest.mark.parametrize("step", [1, 2, 7, 500])
def test_every_nth_frame_is_the_same_from_any_footage(step):
    shot = harkit.load("studio-gaits").select(view="d2")[0]
    held = harkit.Clip.from_frames(shot.frames)
    for clip in (shot, held, shot.cut(0.2, 1).mirrored(), degrade(held.cut(0.4), "noise")):
        cache.forget()
        assert np.array_equal(clip.every(step), clip.frames[::step])
    with pytest.raises(HarkitError, match="1 or more"):
        shot.every(-step)
