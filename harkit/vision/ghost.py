"""A person who stays in place is still in the median picture, as a ghost. Find it; paint it out.

Parts that sway are told by their colours. A body that keeps quite still is told by standing out
from the wall on both sides, which fails before clutter: only the moving parts are kept there.
"""

import cv2
import numpy as np

from harkit.arrays import Array, Frame, Frames, Mask
from harkit.vision.colour import distance, edge_strength, frequency
from harkit.vision.morphology import (
    as_bytes,
    closed,
    filled,
    grown,
    opened,
    outlines,
    pieces_touching,
)
from harkit.vision.stacks import tall


def swaying_parts(median: Frame, place: Mask, moving_colours: Array, reach: float) -> Mask:
    """The pixels of `place` that are coloured more like what moves than like their surroundings."""
    beside = grown(place, 2 * reach, 1) & ~place
    scenery = np.concatenate([median[beside], median[::4, ::4].reshape(-1, 3)])
    return place & (frequency(median, moving_colours) > 1.2 * frequency(median, scenery) + 1e-5)


def still_bodies(median: Frame, place: Mask, threshold: float) -> Mask:
    """Tall, slim things that touch `place`, the moving part, and are unlike the wall by them."""
    strangeness = _unlike_sides(median, place)
    threshold = max(threshold, 0.3 * float(np.percentile(strangeness[place], 90)))
    odd = closed(opened(strangeness > threshold, 3), 1, len(median) / 20)
    odd = pieces_touching(odd, grown(place, 5))
    top = place.any(axis=1).argmax()
    lengths = odd[top:].sum(axis=0)
    upright = closed(lengths[None] > 0.35 * lengths.max(), lengths.max() / 10, 1)
    bodies = np.zeros_like(place)
    for left, _, width, _, _ in cv2.connectedComponentsWithStats(as_bytes(upright))[2][1:]:
        columns = slice(left, left + width)
        length = lengths[columns].max()
        still_length = max(length - 0.7 * place[:, columns].any(axis=1).sum(), 0.1 * length)
        still_width = (odd & ~place)[top:, columns].sum() / still_length
        if still_width < 0.45 * length and length > 0.4 * place.any(axis=1).sum():
            head, arm = round(0.45 * still_length), round(0.4 * width)
            body = np.s_[max(0, top - head) :, max(0, left - arm) : left + width + arm]
            bodies[body] = odd[body]
    return bodies


def fill_from_sides(picture: Frame, hole: Mask) -> Frame:
    """Paint over a hole by blending, along each row, from its left edge to its right edge."""
    wanted, known = np.flatnonzero(hole), np.flatnonzero(~hole)
    mended = picture.copy()
    for colour in mended.reshape(-1, 3).T if len(known) else []:
        colour[wanted] = np.interp(wanted, known, colour[known]).round()
    return mended


def painted_out(median: Frame, ghost: Mask, samples: Frames, threshold: float) -> Frame:
    """Fill the ghost from its sides. Where a sample confirms that guess, take the true pixel."""
    hole = grown(ghost, 3)
    if not 0 < hole.mean() < 2 / 3:
        return median
    scene = fill_from_sides(median, hole)
    guess, glimpses = scene[hole], samples.reshape(len(samples), -1, 3).compress(hole.ravel(), 1)
    misses = distance(glimpses, guess[None])
    nearest = glimpses[misses.argmin(axis=0), np.arange(len(guess))]
    scene[hole] = np.where(misses.min(axis=0)[:, None] < 0.8 * threshold, nearest, guess)
    return scene


def uncovered(median: Frame, sample: Frame, changed: Mask) -> Frame:
    """Take from a sample the scene behind someone who had yet to arrive, or had left.

    A patch of change is the ghost if its outline shows in the median and not in the sample.
    """
    patches = filled(outlines(changed), changed.shape)
    count, labels = cv2.connectedComponents(as_bytes(patches))
    rim, labels = patches & grown(~patches, 3), np.asarray(labels, np.int32)
    sharper = (edge_strength(median) > edge_strength(sample))[rim]
    is_ghost = np.bincount(labels[rim], sharper, count) > 0.7 * np.bincount(
        labels[rim], None, count
    )
    scene = median.copy()
    cv2.copyTo(sample, as_bytes(grown(is_ghost.take(labels), 5)), scene)
    return scene


def _unlike_sides(picture: Frame, place: Mask) -> Array:
    """Each pixel's distance to the nearest colour in its row, well to either side of `place`."""
    left, _, width, height = cv2.boundingRect(as_bytes(place))
    gaps = np.linspace(0.5, 1.2, 5) * max(height, width / 2, 0.4 * len(picture))
    sides = np.concatenate([left - gaps.round(), left + width - 1 + gaps.round()])
    border = picture.shape[1] // 60  # video often has a dark line down its edge
    sides = np.unique(sides.clip(border, picture.shape[1] - 1 - border).astype(int))
    between = slice(sides[0], sides[-1] + 1)
    inside, smooth = picture[:, between], cv2.blur(picture, (3, 3))
    walls = cv2.repeat(tall(smooth.swapaxes(0, 1)[sides])[:, None], 1, inside.shape[1])
    strangeness = np.zeros(place.shape, np.uint8)
    strangeness[:, between] = distance(walls.reshape(-1, *inside.shape), inside).min(axis=0)
    return strangeness
