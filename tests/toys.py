"""Tiny clips whose answer is known, for testing the machinery without any vision."""

import numpy as np

from harkit import Clip, Dataset

BRIGHTNESS = {"dark": 40, "grey": 120, "light": 200}


def toy_clip(label, actor, take=1, length=12, **known):
    name = f"{actor}_{label}{take}"
    noise = np.random.default_rng(list(name.encode())).integers(-20, 20, (length, 8, 8))
    frames = (BRIGHTNESS[label] + noise).astype(np.uint8)
    known = {"label": label, "actors": (actor,), "take": take} | known
    return Clip.from_frames(frames, name, **known)


def toy_clips(actors="abcd", takes=(1, 2)):
    clips = [toy_clip(label, a, take) for a in actors for label in BRIGHTNESS for take in takes]
    return Dataset(tuple(clips), "toys", synthetic=True)


def brightness(clip, step: int = 1):
    return clip.grey[::step].mean(axis=2)
