"""The scene without its people, from a clip that may never show it. Explained in lesson 00."""

import cv2
import numpy as np

from harkit.arrays import Array, Frame, Frames, Mask
from harkit.vision.regions import as_bytes, bounding_boxes, centres, pieces_touching

SAMPLES = 15  # frames are so alike that more would add only time
P = dict(
    floor=16,
    noise=4,
    gh=1.0,
    margin=0.6,
    sw=0.5,
    cw=2.0,
    grow=2,
    seen=1.2,
    edge=0.15,
    rel=0.3,
    close=0.04,
    lo=0.7,
    blur=1,
    op=3,
)


def spread_over(length: int) -> Array:
    """The numbers of a few frames, evenly spread through a clip."""
    return np.linspace(0, length - 1, min(length, SAMPLES)).round().astype(int)


def median_picture(pictures: Array) -> Array:
    """Each pixel's middle value over time.

    A bubble sort of whole pictures, which for a few of them is ten times faster than np.median.

    >>> median_picture(np.array([[[1, 9]], [[5, 2]], [[3, 4]]], np.uint8))
    array([[3, 4]], dtype=uint8)
    """
    ranked = list(pictures)
    for end in range(len(ranked) - 1, len(ranked) // 2 - 1, -1):
        for n in range(end):
            pair = ranked[n : n + 2]
            ranked[n : n + 2] = np.minimum(*pair), np.maximum(*pair)
    return ranked[len(ranked) // 2]


def distance(picture: Frame, other: Frame) -> Array:
    """How much two pictures differ at each pixel, in grey levels."""
    a = cv2.absdiff(
        cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb), cv2.cvtColor(other, cv2.COLOR_RGB2YCrCb)
    )
    return cv2.transform(a, np.array([[0.8, P["cw"], P["cw"]]]))


def disc(width: float) -> Array:
    """A round brush for morphology, of the nearest odd width."""
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(width) // 2 * 2 + 1,) * 2)


def empty_scene(samples: Frames) -> tuple[Frame, Array, Mask]:
    median = median_picture(samples)
    changes = np.stack([distance(sample, median) for sample in samples])
    noise = float(changes[:, ::4, ::4].clip(0, 12).mean())
    threshold = max(P["floor"], P["noise"] * noise)
    edges = cv2.morphologyEx(cv2.cvtColor(median, cv2.COLOR_RGB2GRAY), cv2.MORPH_GRADIENT, disc(3))
    moving = np.stack(
        [
            cv2.morphologyEx(as_bytes(each), cv2.MORPH_OPEN, disc(3)).view(bool)
            for each in changes > cv2.add(edges // 3, threshold * 1.3)
        ]
    )
    stage = _main_stage(moving)
    if not stage.any():
        return median, threshold, stage, 0
    moving &= stage
    contrast = float(np.median(changes[moving]))
    threshold = max(threshold, P["rel"] * contrast)
    boxes = bounding_boxes(moving)
    size = np.nanmax(boxes[:, 3])
    travel = np.nanmax(centres(boxes), axis=0) - np.nanmin(centres(boxes), axis=0)
    if travel.max() > 1.2 * np.nanpercentile(boxes[:, 2:].max(axis=1), 75):
        return median, threshold, stage, size
    ghost = _ghost(median, stage, threshold * P["gh"])
    if not ghost.any():
        return median, threshold, stage, size
    size = cv2.boundingRect(as_bytes(ghost | stage))[3]
    hole = cv2.dilate(as_bytes(ghost), disc(2 * P["grow"] + 1)).view(bool)
    guess = fill_from_sides(median, hole)
    glimpses = samples[:, hole]
    misses = distance(glimpses, np.repeat(guess[hole][None], len(samples), axis=0))
    best = glimpses[misses.argmin(axis=0), np.arange(hole.sum())]
    guess[hole] = np.where((misses.min(axis=0) < threshold * P["sw"])[:, None], best, guess[hole])
    return guess, threshold, stage | ghost, size


def _main_stage(moving):
    ever = moving.any(axis=0)
    near = cv2.dilate(as_bytes(ever), np.ones((max(ever.shape) // 50 * 2 + 1,) * 2, np.uint8))
    count, labels = cv2.connectedComponents(near)
    activity = np.bincount(labels[ever], moving.sum(axis=0, dtype=np.uint8)[ever], count)
    least = max(0.1 * activity.max(), 0.0003 * moving.size)
    return ever & (activity > least).take(labels)


def _ghost(median, stage, threshold):
    left, _, width, height = cv2.boundingRect(as_bytes(stage))
    margin = round(P["margin"] * max(height, width / 2))
    last = median.shape[1] - 1
    first, stop = max(0, left - margin), min(last, left + width - 1 + margin) + 1
    inside = np.ascontiguousarray(median[:, first:stop])
    steps = np.linspace(0, margin / 2, 4).round().astype(int)
    columns = np.unique(np.clip([first - steps, stop - 1 + steps], 2, last - 2))
    smooth = cv2.blur(median, (3, 3))
    guesses = [
        cv2.resize(smooth[:, [x]], inside.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        for x in columns
    ]
    strange = np.zeros(stage.shape, np.uint8)
    strange[:, first:stop] = np.min([distance(inside, guess) for guess in guesses], axis=0)
    odd = cv2.morphologyEx(as_bytes(strange > threshold), cv2.MORPH_OPEN, disc(P["op"]))
    joined = cv2.morphologyEx(odd, cv2.MORPH_CLOSE, np.ones((len(odd) // 40 * 2 + 1, 1), np.uint8))
    return pieces_touching(joined.view(bool) | stage, stage) & joined.view(bool)


def fill_from_sides(picture: Frame, hole: Mask) -> Frame:
    """Paint over a hole by blending, along each row, from its left edge to its right edge."""
    known, wanted = np.flatnonzero(~hole), np.flatnonzero(hole)
    filled = picture.copy()
    pixels = filled.reshape(-1, 3)
    for colour in pixels.T:
        colour[wanted] = np.interp(wanted, known, colour[known]).round()
    return filled
