"""The scene without its people, from a clip that may never show it. Explained in lesson 00."""

from typing import NamedTuple

import cv2
import numpy as np

from harkit.arrays import Array, Frame, Frames, Mask, Masks
from harkit.vision import ghost
from harkit.vision.colour import distance, edge_strength, median_picture
from harkit.vision.morphology import (
    as_bytes,
    closed,
    despeckled,
    filled,
    greatest_near,
    grown,
    outlines,
    pieces_touching,
)
from harkit.vision.pieces import Pieces

SAMPLES = 15  # frames are so alike that more would add only time
LEAST_CHANGE = 16  # compression alone moves a pixel by nearly this distance


class Scene(NamedTuple):
    """What a few frames tell about a whole clip."""

    picture: Frame  # with nobody in it
    limits: Array  # for each pixel, the distance from that picture which means a person
    size: int  # roughly the person's height in pixels; 0 if nothing moves


def spread_over(length: int) -> Array:
    """The numbers of a few frames, spread unevenly so as not to keep time with a wave."""
    if length <= SAMPLES:
        return np.arange(length)
    steps = np.arange(SAMPLES)
    jitter = 0.4 * np.sin(2.4 * steps**2) * (steps < SAMPLES - 1)
    return ((steps + jitter) * (length - 1) / (SAMPLES - 1)).round().astype(int)


def empty_scene(samples: Frames) -> Scene:
    """The median of a few frames, with the ghost of anyone who stays in place painted out."""
    median = median_picture(samples)
    changes = distance(samples, median)
    edges = edge_strength(median)
    noise_limit = max(LEAST_CHANGE, 4 * float(changes[:, ::4, ::4].clip(0, 12).mean()))
    moving = _main_motion(changes > _raised(noise_limit, edges, 0.25))
    if not moving.any():
        return Scene(median, _raised(noise_limit, edges, 0.25), 0)

    # Strongly contrasting clothes allow a higher threshold, which soft shadows do not reach.
    where = np.flatnonzero(moving)[::3]
    threshold = max(noise_limit, 0.22 * float(np.percentile(changes.take(where), 75)))
    size = _usual_height(moving)
    reach = max(size / 4, len(median) / 10)
    stirring = (changes > _raised(0.6 * threshold, edges, 0.12)).sum(axis=0, dtype=np.uint8) >= 2
    place = _place_stayed_in(moving, despeckled(stirring), reach)

    picture = median
    if place.any():
        person = ghost.swaying_parts(median, place, samples.reshape(-1, 3)[where], reach)
        person |= ghost.still_bodies(median, place, threshold)
        picture = ghost.painted_out(median, person, samples, threshold)
        size = max(size, cv2.boundingRect(as_bytes(person))[3])
    else:
        for end in (0, -1):
            picture = ghost.uncovered(picture, samples[end], moving[end])

    # Leaves and screens differ from the median most of the time.
    flicker = greatest_near(median_picture(changes), 3) * ~grown(place, reach)
    limits = np.maximum(_raised(threshold, edge_strength(picture), 0.1), _raised(0, flicker, 2.5))
    return Scene(picture, limits, size)


def _raised(threshold: float, doubt: Array, weight: float) -> Array:
    """threshold + weight * doubt, stopping at 255."""
    return cv2.convertScaleAbs(doubt, alpha=weight, beta=threshold)


def _main_motion(changed: Masks) -> Masks:
    """Leave out specks, and any region with under a tenth of the busiest one's motion."""
    changed = despeckled(changed)
    counts = changed.sum(axis=0, dtype=np.uint8)
    ever = counts > 0
    regions, labels = cv2.connectedComponents(as_bytes(grown(ever, max(ever.shape) / 25)))
    motion = np.bincount(labels[ever], counts[ever], regions)
    return (
        changed & (motion > max(0.1 * motion.max(), 0.0003 * changed.size))[np.asarray(labels, int)]
    )


def _usual_height(moving: Masks) -> int:
    """That of the tallest moving thing, in the samples where it is tall."""
    pieces = Pieces(closed(moving, max(moving.shape[1:]) / 25))
    tallest = pieces.greatest(pieces.height)
    return int(np.percentile(tallest[tallest > 0], 90))


def _place_stayed_in(moving: Masks, stirring: Mask, reach: float) -> Mask:
    """The area that a person's movements enclose. It is empty if they travel instead."""
    nearby: Array = as_bytes(grown(moving, reach)).sum(axis=0, dtype=np.uint8)
    home = nearby >= max(3, moving.any(axis=(1, 2)).sum() / 2)
    counts: Array = moving.sum(axis=0, dtype=np.uint8)
    if counts[grown(home, reach)].sum() < 0.6 * counts.sum():
        return np.zeros_like(home)
    ever = counts > 0
    touched = pieces_touching((stirring | ever) & grown(home, 4 * reach, 16 * reach), ever)
    return filled(outlines(pieces_touching(closed(touched, reach), home)), home.shape)
