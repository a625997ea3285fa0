"""The pictures that the methods of lessons 04 and 05 describe, and how they become rows."""

from typing import Annotated, Literal, NamedTuple

import cv2
import numpy as np
from scipy.ndimage import uniform_filter1d

from harkit.arrays import Array, Boxes, Rows
from harkit.clips.clip import Clip
from harkit.methods import person
from harkit.methods.settings import Control
from harkit.vision import regions
from harkit.vision.camera import camera_path
from harkit.vision.colour import luminance
from harkit.vision.motion_history import differences
from harkit.vision.moving_region import follow, moving_pixels, noise_and_threshold

Subject = Annotated[
    Literal["frame", "person", "motion", "motion, facing right"], Control("Look at")
]
Step = Annotated[int, Control("Step (frames)", 1, 25)]
Blocks = Annotated[int, Control("Blocks along a side", 1, 16)]
Span = Annotated[int, Control("Pictures pooled into a row", 1, 25)]
Width = Annotated[float, Control("Kernel width (spreads)", 0.05, 20, log=True)]

SPEED_WEIGHT = 0.6  # beside a descriptor of length 1


class View(NamedTuple):
    """Grey uint8 pictures, evenly spaced in time."""

    pictures: Array
    windows: Boxes  # where each was cut from the frame; NaN if there was nobody to cut out
    speed: Array  # of a window that follows motion, in its own widths per second; else 0


def look(clip: Clip, subject: Subject, step: int, size: int) -> View:
    """Every `step`th frame, whole, or cut down to `size` pixels round the person or the motion."""
    still = np.zeros(len(range(0, clip.length, step)))
    if subject == "person":
        windows = np.where(person.whole_frames(clip)[:, None], person.windows(clip), np.nan)[::step]
        crops = regions.crop(luminance(clip.every(step)), windows, (size, size))
        return View(crops, windows, still)
    frames = clip.every(step)
    grey = luminance(frames)
    if subject == "frame":
        return View(grey, np.tile([0.0, 0, *grey.shape[:0:-1]], (len(grey), 1)), still)

    calm = np.stack([cv2.GaussianBlur(picture, (3, 3), 0) for picture in grey])
    change = differences(calm, path=camera_path(frames))
    noise, threshold = noise_and_threshold(change)
    windows, velocity, lean = follow(moving_pixels(change, threshold), clip.fps / step)
    windows[0] = np.nan  # it has no earlier frame to differ from
    crops = regions.crop(change, windows, (size, size))
    # Noise becomes black and any clear change white, so dark clothes and pale ones look alike.
    stretch = np.interp(range(256), [1.5 * noise, 1.5 * noise + 3 * threshold], [0, 255])
    crops = stretch.astype(np.uint8).take(crops)
    if subject == "motion, facing right":
        leftwards = 2 * velocity + lean < 0  # someone who stays in place goes by how they lean
        crops[leftwards] = crops[leftwards, :, ::-1]
    return View(crops, windows, abs(velocity))


def as_rows(descriptors: Rows, view: View, span: int) -> Rows:
    """A row per picture; or the mean and deviation over `span` pictures, and then the speed."""
    seen = ~np.isnan(view.windows[:, 0])
    rows = descriptors.reshape(len(seen), -1).astype(np.float32)
    if span > 1:
        kept = rows[seen]
        mean, square = uniform_filter1d([kept, kept**2], span, axis=1)
        deviation = np.sqrt(np.maximum(square - mean**2, 0))
        rows = np.empty((len(seen), 2 * rows.shape[1] + 1), np.float32)
        rows[seen] = np.column_stack([mean, deviation, SPEED_WEIGHT * np.sqrt(view.speed[seen])])
    rows[~seen] = np.nan
    return rows[1::2] if span > 2 else rows  # pooled neighbours are almost the same


def as_panels(stacks: dict[str, Array], view: View, clip: Clip, step: int) -> dict[str, Array]:
    """Keywords for `harkit.show`, with the view's window unless that is the whole frame."""
    is_whole = (view.windows == [0, 0, *view.pictures.shape[:0:-1]]).all()
    box = {} if is_whole else {"box": view.windows}
    return {title: per_frame(values, clip, step) for title, values in (box | stacks).items()}


def per_frame(values: Array, clip: Clip, step: int) -> Array:
    """One value for each picture, held until the next, so that it plays beside the clip."""
    return np.repeat(values, step, axis=0)[: clip.length]
