"""Ways to tell a person from the scene: frames in, masks out. Explained in lesson 00."""

from collections.abc import Callable

import cv2
import numpy as np

from harkit.arrays import Array, Frame, Frames, Mask, Masks
from harkit.vision.background import LEAST_CHANGE, empty_scene, spread_over
from harkit.vision.camera import camera_path, exposed_like, moved
from harkit.vision.colour import distance, luminance, median_picture
from harkit.vision.morphology import as_bytes, brush, closed, despeckled, filled, opened, outlines


def by_luminance(frames: Frames, *, offset: float = 0) -> Masks:
    """Whatever is darker than its frame's mean luminance plus `offset` grey levels."""
    return np.stack([grey < grey.mean() + offset for grey in luminance(frames)])


def by_empty_frame(frames: Frames, *, empty: Frame | None = None, threshold: float = 30) -> Masks:
    """Whatever differs from a picture of the `empty` scene, which by default is the first frame."""
    scene = frames[0] if empty is None else empty
    return np.stack([distance(frame, scene) > threshold for frame in frames])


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
    samples = list(frames[times])
    if path is not None:
        middle = frames[len(frames) // 2]
        samples = [moved(frames[time], np.linalg.inv(path[time]), middle) for time in times]
    # Everything is brightened and nothing dimmed, as a burnt-out highlight cannot be restored.
    brightest = max(samples, key=lambda sample: sum(cv2.mean(sample)))
    scene = empty_scene(np.stack([exposed_like(sample, brightest) for sample in samples]))

    masks, behind, limits = np.zeros(frames.shape[:3], bool), scene.picture, scene.limits
    for time in range(len(frames) if scene.size else 0):
        if path is not None:
            behind = moved(scene.picture, path[time], frames[time])
            limits = moved(scene.limits, path[time], np.full_like(limits, 255))
        frame = exposed_like(frames[time], behind)
        change = distance(frame, behind)
        left, top, width, height = cv2.boundingRect(as_bytes(despeckled(change > limits)))
        if height:  # the rest of the work is confined to what changed
            box = np.s_[max(0, top - 2) : top + height + 2, max(0, left - 2) : left + width + 2]
            mask = _sharp(change[box], limits[box])
            _remove_shadow(mask, frame[box], behind[box], limits[box])
            masks[time][box] = _large_pieces(mask, scene.size)
    return masks


def tidy(masks: Masks, *, closing: int = 0, opening: int = 0) -> Masks:
    """Close gaps (dilate, erode) and then remove specks (erode, dilate), up to these radii."""
    return np.stack([opened(closed(mask, 2 * closing + 1), 2 * opening + 1) for mask in masks])


def _denoised(frames: Frames) -> Frames:
    """Blur video so grainy, as in a dim room, that most pixels change from frame to frame."""
    middle = len(frames) // 2
    grain = np.median(distance(frames[middle], exposed_like(frames[middle - 1], frames[middle])))
    if grain < LEAST_CHANGE:
        return frames
    return np.stack([cv2.GaussianBlur(frame, (0, 0), min(2, grain / 35 + 0.3)) for frame in frames])


def _sharp(change: Array, limits: Array) -> Mask:
    """Video blurs, so a person's edge lies part of the way up the slope of the change."""
    blur = cv2.convertScaleAbs(cv2.dilate(change, brush(5)), alpha=0.3)
    return despeckled(change > np.maximum(limits, blur))


def _remove_shadow(mask: Mask, frame: Frame, behind: Frame, limits: Array) -> None:
    """Near the feet, a pixel that is just the scene a quarter darker is not the person."""
    ground = slice(int(0.85 * len(mask)) - 1, None)
    shaded = cv2.convertScaleAbs(behind[ground], alpha=0.75)
    mask[ground] &= distance(frame[ground], shaded) > limits[ground] // 2


def _large_pieces(mask: Mask, size: int) -> Mask:
    mask = closed(mask, 0.03 * size)
    pieces = [(cv2.contourArea(outline), outline) for outline in outlines(mask)]
    least = max([0.004 * size**2, *(0.1 * area for area, _ in pieces)])
    large = [outline for area, outline in pieces if area >= least]
    return mask if len(large) == len(pieces) else mask & filled(large, mask.shape)


WAYS: dict[str, Callable[..., Masks]] = {
    "default": by_empty_scene,
    "luminance": by_luminance,
    "empty frame": by_empty_frame,
    "xor": by_xor,
    "median": by_median,
    "mixture": by_mixture,
}
