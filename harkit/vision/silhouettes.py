"""Ways to tell a person from the scene: frames in, masks out. Explained in lesson 00."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from harkit.arrays import Array, Frame, Frames, Masks
from harkit.errors import HarkitError
from harkit.vision.background import LEAST_CHANGE, empty_scene, spread_over
from harkit.vision.camera import camera_path, exposed_like, moved
from harkit.vision.colour import distance, luminance, median_picture
from harkit.vision.morphology import box_round, closed, despeckled, greatest_near, opened
from harkit.vision.pieces import Pieces
from harkit.vision.regions import first_and_stop
from harkit.vision.stacks import batches, tall


def by_luminance(frames: Frames, *, offset: float = 0) -> Masks:
    """Whatever is darker than its frame's mean luminance plus `offset` grey levels."""
    return np.stack([grey < grey.mean() + offset for grey in luminance(frames)])


def by_empty_frame(frames: Frames, *, empty: Frame | None = None, threshold: float = 30) -> Masks:
    """Whatever differs from a picture of the `empty` scene, which by default is the first frame."""
    scene = frames[0] if empty is None else empty
    if scene.shape != frames[0].shape:
        raise HarkitError(f"empty has shape {scene.shape}. Give a frame of {frames[0].shape}.")
    return np.concatenate([distance(frames[run], scene) > threshold for run in batches(frames)])


def by_xor(frames: Frames, *, offset: float = 0) -> Masks:
    """Whatever has crossed the mean luminance since the frame before. Frame 0 is empty."""
    dark = by_luminance(frames, offset=offset)
    return dark ^ np.concatenate([dark[:1], dark[:-1]])


def by_median(frames: Frames, *, threshold: float = 30) -> Masks:
    """Whatever differs from each pixel's median over time. It loses a person who stays put."""
    median = median_picture(frames[spread_over(len(frames))])
    return by_empty_frame(frames, empty=median, threshold=threshold)


def by_mixture(frames: Frames, *, history: int = 500, deviations: float = 4) -> Masks:
    """Whatever is far from the Gaussians that a pixel has learnt over its last `history` frames.

    Zivkovic (2004), as OpenCV's MOG2. Shadows count as background, and frame 0 is empty.
    """
    mixture = cv2.createBackgroundSubtractorMOG2(history, deviations**2)
    masks = np.stack([mixture.apply(frame) == 255 for frame in frames])
    masks[0] = False
    return masks


def by_empty_scene(frames: Frames) -> Masks:
    """Whatever differs from the `empty_scene`, once the camera's own changes are undone.

    The default. It needs no empty frame, and keeps a person who stays in place.
    """
    frames = _denoised(frames)
    path, times = camera_path(frames), spread_over(len(frames))
    samples = frames[times]
    if path is not None:
        middle = frames[len(frames) // 2]
        samples = np.stack([moved(frames[t], np.linalg.inv(path[t]), middle) for t in times])
    # Everything is brightened and nothing dimmed, as a burnt-out highlight cannot be restored.
    brightest = max(samples, key=lambda sample: sum(cv2.mean(sample)))
    scene = empty_scene(exposed_like(samples, brightest))

    masks = np.zeros(frames.shape[:3], bool)
    behind, limits = scene.picture[None], scene.limits[None]
    for run in batches(frames) if scene.size else []:
        if path is not None:
            unknown = np.full_like(scene.limits, 255)
            behind = np.stack(list(map(partial(moved, scene.picture), path[run], frames[run])))
            limits = np.stack([moved(scene.limits, motion, unknown) for motion in path[run]])
        lit = exposed_like(frames[run], behind)
        change = distance(lit, behind)
        rough = despeckled(change > limits)
        if rough.any():  # the rest of the work is confined to what changed
            box = (slice(None), *box_round(rough, margin=2 + scene.size // 60))
            found = _sharp(change[box], limits[box])
            found &= ~_shadows(rough[box], lit[box], behind[box], limits[box])
            masks[run][box] = _large_pieces(found, scene.size)
    return masks


def tidy(masks: Masks, *, closing: int = 0, opening: int = 0) -> Masks:
    """Close gaps (dilate, erode) and then remove specks (erode, dilate), up to these radii."""
    runs = (closed(masks[run], 2 * closing + 1) for run in batches(masks))
    return np.concatenate([opened(run, 2 * opening + 1) for run in runs])


def _denoised(frames: Frames) -> Frames:
    """Blur video so grainy, as in a dim room, that most pixels change from frame to frame."""
    middle = len(frames) // 2
    change = distance(exposed_like(frames[[middle - 1]], frames[middle]), frames[middle])
    if np.count_nonzero(change < LEAST_CHANGE) > change.size / 2:
        return frames
    grain = float(np.median(change))
    return np.stack([cv2.GaussianBlur(frame, (0, 0), min(2, grain / 35 + 0.3)) for frame in frames])


def _sharp(change: Array, limits: Array) -> Masks:
    """Video blurs, so a person's edge lies part of the way up the slope of the change."""
    blur = cv2.convertScaleAbs(tall(greatest_near(change, 5)), alpha=0.3).reshape(change.shape)
    return despeckled(change > np.maximum(limits, blur))


def _shadows(rough: Masks, frames: Frames, behind: Frames, limits: Array) -> Masks:
    """Near the feet, a pixel that is just the scene a quarter darker is not the person."""
    (top, bottom), height = first_and_stop(rough.max(axis=2)), rough.shape[1]
    top, bottom = np.maximum(top - 2, 0), np.minimum(bottom + 2, height)
    ankles = np.maximum(top + (0.85 * (bottom - top)).astype(int) - 1, 0)
    low = np.s_[:, ankles.min() :]
    shaded = cv2.convertScaleAbs(tall(behind[low]), alpha=0.75)
    shadows = np.zeros_like(rough)
    shadows[low] = distance(frames[low], shaded) <= limits[low] // 2
    shadows[np.arange(height) < ankles[:, None]] = False
    return shadows


def _large_pieces(masks: Masks, size: int) -> Masks:
    pieces = Pieces(closed(masks, 0.03 * size))
    least = np.maximum(0.004 * size**2, 0.1 * pieces.greatest(pieces.area))
    return pieces.without(pieces.area < least[pieces.time])


WAYS: dict[str, Callable[..., Masks]] = {
    "default": by_empty_scene,
    "luminance": by_luminance,
    "empty frame": by_empty_frame,
    "xor": by_xor,
    "median": by_median,
    "mixture": by_mixture,
}
