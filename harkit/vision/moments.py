"""Image moments of every frame of a clip at once. Explained in lesson 02.

Moments are held as (..., 4, 4) arrays, in which [p, q] has the power p of x and q of y.
"""

import numpy as np

from harkit.arrays import Array, Track
from harkit.vision.morphology import box_round
from harkit.vision.stacks import batches

POWERS = np.arange(4)
ORDER = POWERS[:, None] + POWERS  # p + q
SHAPE_TERMS = ("11", "20", "02", "21", "12", "30", "03")  # as Khan et al. list them
RAW_TERMS = ("00", "10", "01", *SHAPE_TERMS)
PASCAL = np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 2, 1, 0], [1, 3, 3, 1]])


def raw_moments(pictures: Array) -> Array:
    """M[p, q], the sum of x^p y^q f(x, y), for each of (time, height, width) pictures.

    The sum separates into two matrix products. Third powers need float64.

    >>> raw_moments(np.array([[[0, 1, 1]]], bool))[0, :, 0]
    array([2., 3., 5., 9.])
    """
    powers = np.vander(np.arange(max(pictures.shape[1:]), dtype=float), 4, increasing=True)
    raw = np.empty((len(pictures), 4, 4))
    for run in batches(pictures, 2**19):  # so few that they share a small box
        ys, xs = box_round(pictures[run])
        raw[run] = (pictures[run, ys, xs].astype(float) @ powers[xs]).mT @ powers[ys]
    return raw


def centroids(raw: Array) -> Track:
    """The centre of mass, as x and y; NaN for an empty picture."""
    return terms(raw, "10", "01") / _mass(raw)[..., 0]


def moments_about(raw: Array, origin: Track) -> Array:
    """The moments with x and y measured from `origin`, by the binomial theorem (equation 6)."""
    shift = PASCAL * (-origin[..., None, None]) ** (POWERS[:, None] - POWERS).clip(0)
    return shift[..., 0, :, :] @ raw @ shift[..., 1, :, :].mT


def central_moments(raw: Array) -> Array:
    """mu: the moments about the centroid, which stay when the shape moves."""
    return moments_about(raw, centroids(raw))


def scale_invariants(central: Array) -> Array:
    """eta = mu / mu00^(1 + (p + q) / 2), which also stay when it grows (equation 7)."""
    return central / _mass(central) ** (1 + ORDER / 2)


def hu_invariants(eta: Array) -> Array:
    """(..., 8): Hu's seven and Flusser's one, which also stay when it turns.

    Turning a shape only turns these three complex numbers: c20 and c30 by two and three times
    the angle, c21 by the angle itself. So products in which the turns cancel are invariant.
    The last two change sign in a mirror.
    """
    n11, n20, n02, n21, n12, n30, n03 = np.moveaxis(terms(eta, *SHAPE_TERMS), -1, 0)
    c20 = (n20 - n02) + 2j * n11
    c30 = (n30 - 3 * n12) + 1j * (3 * n21 - n03)
    c21 = (n30 + n12) + 1j * (n21 + n03)
    third, second = c30 * c21.conj() ** 3, c20 * c21.conj() ** 2
    sizes = abs(c20) ** 2, abs(c30) ** 2, abs(c21) ** 2
    return np.stack([n20 + n02, *sizes, third.real, second.real, third.imag, second.imag / 2], -1)


def tamed(hu: Array) -> Array:
    """The invariants multiply up to four moments together. Their roots are alike in size."""
    return np.sign(hu) * abs(hu) ** (1 / np.array([1, 2, 2, 2, 4, 3, 4, 3]))


def ellipses(centres: Track, covariance: Array) -> Array:
    """(..., 5): x, y, half-length, half-width and angle of ellipses two deviations wide.

    The angle is that of the long axis, in radians from x towards y.
    """
    xx, xy, yy = covariance[..., 0, 0], covariance[..., 0, 1], covariance[..., 1, 1]
    mean, excess = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)  # the eigenvalues are mean +- excess
    length, width = 2 * np.sqrt(np.maximum([mean + excess, mean - excess], 0))
    return np.stack(
        [*np.moveaxis(centres, -1, 0), length, width, np.arctan2(2 * xy, xx - yy) / 2], -1
    )


def equivalent_ellipses(raw: Array) -> Array:
    """The solid ellipse that has the shape's centroid and second moments.

    >>> equivalent_ellipses(raw_moments(np.ones((1, 3, 9)))).round(1)
    array([[4. , 1. , 5.2, 1.6, 0. ]])
    """
    second = terms(central_moments(raw) / _mass(raw), "20", "11", "11", "02")
    return ellipses(centroids(raw), second.reshape(*raw.shape[:-2], 2, 2))


def eccentricity(ellipse: Array) -> Array:
    """0 for a circle (or a single pixel), and 1 for a line."""
    length, width = ellipse[..., 2], ellipse[..., 3]
    return np.sqrt(length**2 - width**2) / np.maximum(length, 1e-3)


def terms(moments: Array, *names: str) -> Array:
    """Chosen moments side by side: "21" names [2, 1]."""
    p, q = np.divmod(np.array(names, int), 10)
    return moments[..., p, q]


def _mass(moments: Array) -> Array:
    """M00, shaped to divide moments by. NaN stands for 0, so an empty picture gives NaN."""
    return np.where(moments[..., :1, :1] > 0, moments[..., :1, :1], np.nan)
