"""Rows of features from a clip's raw moments, (time, 4, 4). Explained in lesson 02."""

import numpy as np
from scipy import ndimage

from harkit.arrays import Array, Rows, Track
from harkit.vision import moments
from harkit.vision.moments import ORDER, POWERS, RAW_TERMS, SHAPE_TERMS, terms


def every_moment(raw: Array) -> Rows:
    """The 36 numbers of Khan et al.: raw, central, scale-invariant, Hu's, and the ellipse's."""
    central = moments.central_moments(raw)
    eta, ellipse = moments.scale_invariants(central), moments.equivalent_ellipses(raw)
    shape = terms(central, *SHAPE_TERMS), terms(eta, *SHAPE_TERMS), moments.hu_invariants(eta)
    place = ellipse[:, [0, 1, 4]], moments.eccentricity(ellipse)
    return np.column_stack([terms(raw, *RAW_TERMS), *shape, *place])


def invariants(raw: Array) -> Rows:
    """The 15 that depend on neither place nor size, with the signs that a mirror flips dropped."""
    eta = moments.scale_invariants(moments.central_moments(raw))
    hu = moments.tamed(moments.hu_invariants(eta))
    return np.column_stack([terms(_unsided(eta), *SHAPE_TERMS), hu[:, :6], abs(hu[:, 6:])])


def velocities(times: Array, centroids: Track) -> Rows:
    """How far the centroid goes in a frame: across, either way, and down."""
    if len(times) < 2:
        return np.zeros_like(centroids)
    steps = ndimage.gaussian_filter1d(np.gradient(centroids, times, axis=0), 1, axis=0)
    return np.column_stack([abs(steps[:, 0]), steps[:, 1]])


def where_it_moves(moving: Array, centroids: Track, height: float) -> Rows:
    """The moments of the `moving` pixels about the body's centroid, in body heights."""
    about = moments.moments_about(moving, centroids) / height ** (ORDER + 2)
    area = about[:, :1, :1]
    # The extra area keeps a few stray pixels from counting as much as a limb.
    shape = terms(_unsided(about / (area + 0.01)), *RAW_TERMS[1:])
    return np.column_stack([np.sqrt(area[:, 0]), shape])


def swings(rows: Rows, frames: int) -> Rows:
    """Each feature's standard deviation over the surrounding frames.

    >>> swings(np.array([[0.0, 7], [2, 7]] * 3), frames=2)[-1]
    array([1., 0.])
    """
    mean, square = ndimage.uniform_filter1d([rows, rows**2], frames, axis=1)
    return np.sqrt(np.maximum(square - mean**2, 0))


def _unsided(values: Array) -> Array:
    """A mirror negates the moments that have an odd power of x."""
    return np.where(POWERS[:, None] % 2, abs(values), values)
