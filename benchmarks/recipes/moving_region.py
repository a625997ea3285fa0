"""What the improved lhog and wavelet presets share, with SciPy and scikit-image.

It does less than harkit: nothing about a moving camera.
"""

import numpy as np
from scipy import ndimage
from skimage.transform import AffineTransform, warp

from benchmarks.recipes.shared import grey_of

RATE = 12.5  # every second frame is used


def moving_pixels(change, threshold):
    moving = ndimage.uniform_filter(np.float32(change > threshold), (1, 3, 3)) > 0.5
    reach = max(change.shape[1:]) // 8 | 1
    crowd = ndimage.uniform_filter(np.float32(moving), (1, reach, reach), mode="constant")
    return moving & (crowd > 0.15 * crowd.max(axis=(1, 2), keepdims=True))


def follow(moving):
    """Each picture's window as x, y and size, its velocity, the motion's lean, and if it counts."""
    time, y, x = np.nonzero(moving)
    n = np.bincount(time, minlength=len(moving)).astype(float)

    def nearby(values, seconds):
        sums = [np.bincount(time, values, len(moving)), n]
        total, count = ndimage.gaussian_filter1d(sums, seconds * RATE, mode="constant")
        return total / np.maximum(count, 1e-9)

    cx, cy = nearby(x, 0.16), nearby(y, 0.6)
    dx, dy = x - cx[time], y - cy[time]
    across, down = nearby(dx**2, 0.6).clip(4), nearby(dy**2, 0.6).clip(4)
    size = 4.5 * np.sqrt(np.maximum(across, down))
    amount = ndimage.gaussian_filter1d(n, 0.16 * RATE)
    seen = amount > max(3, 0.1 * np.percentile(amount, 90))
    seen &= np.minimum(cx, moving.shape[2] - 1 - cx) > size / 6
    steps = np.diff(cx, prepend=cx[0]) * (seen & np.roll(seen, 1))
    velocity = nearby(steps[time], 0.32) * RATE / size
    seen[0] = False
    return cx, cy, size, velocity, nearby(dx * dy, 0.6) / np.sqrt(across * down), seen


def crops(frames, side):
    """Frame differences round the motion, facing right; and the speed in each."""
    calm = ndimage.gaussian_filter(grey_of(frames[::2]), (0, 0.85, 0.85), radius=1)
    change = abs(np.diff(calm, axis=0, prepend=calm[:1]))
    noise, strong = change.mean(), np.percentile(change.max(axis=(1, 2)), 75)
    threshold = max(6, 5 * noise, 0.15 * strong)
    x, y, size, velocity, lean, seen = follow(moving_pixels(change, threshold))
    pictures = []
    for n in np.flatnonzero(seen):
        corner = np.array([x[n], y[n]]) - size[n] / 2 * (1 - 1 / side)
        window = AffineTransform(scale=size[n] / side, translation=corner)
        picture = warp(change[n], window, output_shape=(side, side), mode="edge", clip=False)
        pictures.append(picture[:, :: -1 if 2 * velocity[n] + lean[n] < 0 else 1])
    stretched = (np.array(pictures) - 1.5 * noise) / (3 * threshold)
    return np.floor(255 * stretched.clip(0, 1)), abs(velocity[seen])


def pooled(descriptors, speed, span):
    """The mean and deviation of unit-length roots over `span` pictures, and the speed."""
    rows = np.sqrt(np.reshape(descriptors, (len(speed), -1)), dtype=np.float32)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6
    mean, square = ndimage.uniform_filter1d([rows, rows**2], span, axis=1)
    deviation = np.sqrt(np.maximum(square - mean**2, 0))
    return np.column_stack([mean, deviation, 0.6 * np.sqrt(speed)])[::2].astype(np.float32)
