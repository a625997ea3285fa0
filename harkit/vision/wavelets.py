"""Two-dimensional wavelet transforms of a picture or a whole clip. Explained in lesson 05."""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from harkit.arrays import Array
from harkit.errors import choose
from harkit.vision.filter_banks import complex_bank, dual_tree_bank, real_bank

Wavelet = Literal["complex", "real", "dual tree"]
BANKS = {"complex": complex_bank, "real": real_bank, "dual tree": dual_tree_bank}
STRIP = 8  # rows of a bank that are multiplied at once
Strip = tuple[slice, Array, Array | slice]  # which rows, their weights, and the columns they use


class Pyramid(NamedTuple):
    """What is left after the last level (LL), and each level's (..., bands, height, width) detail.

    The bands are LH, HL and HH, which answer to horizontal, vertical and diagonal edges.
    The dual tree has two of each, leaning opposite ways: LH, HL, HH, and then their partners.
    """

    smooth: Array
    details: list[Array]


def transform(
    pictures: Array, levels: int, *, wavelet: Wavelet = "complex", length: int = 6
) -> Pyramid:
    """Split (..., height, width) pictures into detail at `levels` scales, finest first.

    Both sides must be multiples of 2 ** levels. The work is in float64 only if the pictures are.

    >>> [bands.shape for bands in transform(np.zeros((25, 32, 16)), 2).details]
    [(25, 3, 16, 8), (25, 3, 8, 4)]
    """
    if any(side % 2**levels for side in pictures.shape[-2:]):
        raise ValueError(f"{levels} levels need sides that are multiples of {2**levels}.")
    smooth, details = pictures.astype(np.result_type(pictures, np.float32), copy=False), []
    for level in range(1, levels + 1):
        down = _filter_columns(smooth, wavelet, level, length)
        both = _filter_columns(down.mT, wavelet, level, length).mT
        smooth = np.ascontiguousarray(both[..., ::2, ::2])
        bands = np.stack([both[..., 1::2, ::2], both[..., ::2, 1::2], both[..., 1::2, 1::2]], -3)
        details.append(_join_trees(bands) if wavelet == "dual tree" else bands)
    return Pyramid(smooth, details)


def inverse(pyramid: Pyramid, *, wavelet: Wavelet = "complex", length: int = 6) -> Array:
    """The real pictures that a pyramid describes.

    >>> picture = np.arange(64.0).reshape(8, 8)
    >>> np.allclose(inverse(transform(picture, 3)), picture)
    True
    """
    smooth = pyramid.smooth
    for level, bands in reversed(list(enumerate(pyramid.details, 1))):
        LH, HL, HH = np.moveaxis(_part_trees(bands) if wavelet == "dual tree" else bands, -3, 0)
        growth = 1 if (wavelet, level) == ("dual tree", 1) else 2
        down, across = (_undo(wavelet, side * growth, level, length) for side in LH.shape[-2:])
        smooth = down @ np.block([[smooth, HL], [LH, HH]]) @ across.T
    return smooth.real


def energies(pyramid: Pyramid) -> Array:
    """(..., levels, bands): the sum of squared magnitudes in each band."""
    return np.stack([(abs(bands) ** 2).sum(axis=(-2, -1)) for bands in pyramid.details], axis=-2)


def mosaic(pyramid: Pyramid, part: Callable[[Array], Array]) -> Array:
    """One `part` of every coefficient, such as `np.abs`, laid out as in the textbooks.

    Each level has HL at its top right, LH at its bottom left and HH between them. The corner
    that would hold LL is NaN. The dual tree's partner bands make a second mosaic, on the right.
    """
    if not pyramid.details:
        return part(pyramid.smooth)
    halves = []
    for first in range(0, pyramid.details[0].shape[-3], 3):
        picture = np.full_like(pyramid.details[-1][..., 0, :, :].real, np.nan)
        for level, bands in reversed(list(enumerate(pyramid.details, 1))):
            # The filters double the brightness at each level.
            LH, HL, HH = np.moveaxis(part(bands[..., first : first + 3, :, :] / 2**level), -3, 0)
            picture = np.block([[picture, HL], [LH, HH]])
        halves.append(picture)
    return np.concatenate(halves, axis=-1)


def _filter_columns(pictures: Array, wavelet: Wavelet, level: int, length: int) -> Array:
    """bank @ pictures, with the smooth part in the even rows and the detail in the odd ones.

    Multiplying a strip at a time skips the zeros that fill most of a bank.
    """
    strips = _strips(wavelet, pictures.shape[-2], level, length, pictures.real.dtype == np.float32)
    pictures = pictures.astype(np.result_type(pictures, strips[0][1]), copy=False)
    shape = (*pictures.shape[:-2], strips[-1][0].stop, pictures.shape[-1])
    filtered = np.empty(shape, pictures.dtype)
    for rows, weights, used in strips:
        np.matmul(weights, pictures[..., used, :], out=filtered[..., rows, :])
    return filtered


@lru_cache(maxsize=128)
def _strips(wavelet: Wavelet, size: int, level: int, length: int, single: bool) -> list[Strip]:
    bank = choose("wavelet", wavelet, BANKS)(size, level, length)
    bank = np.stack(np.split(bank, 2), axis=1).reshape(-1, size)
    if single:
        bank = bank.astype(np.complex64 if np.iscomplexobj(bank) else np.float32)
    strips, height = [], STRIP if size > 32 else len(bank)
    for first in range(0, len(bank), height):
        rows = slice(first, min(first + height, len(bank)))
        used = np.flatnonzero(bank[rows].any(axis=0))
        in_a_run = used[-1] - used[0] < len(used)  # then a slice saves a copy
        strips.append((rows, bank[rows, used], slice(used[0], used[-1] + 1) if in_a_run else used))
    return strips


@lru_cache(maxsize=32)
def _undo(wavelet: Wavelet, size: int, level: int, length: int) -> Array:
    """For an orthogonal bank this is just the conjugate transpose."""
    return np.linalg.pinv(BANKS[wavelet](size, level, length))


def _join_trees(bands: Array) -> Array:
    """Each 2x2 of real outputs, one from each pairing of trees, makes two complex coefficients."""
    p = bands[..., ::2, ::2] + 1j * bands[..., ::2, 1::2]
    q = bands[..., 1::2, 1::2] - 1j * bands[..., 1::2, ::2]
    return np.concatenate([p - q, p + q], axis=-3) * 0.5**0.5


def _part_trees(bands: Array) -> Array:
    first, second = np.split(bands * 0.5**0.5, 2, axis=-3)
    p, q = second + first, second - first
    real = np.empty((*p.shape[:-2], 2 * p.shape[-2], 2 * p.shape[-1]))
    real[..., ::2, ::2], real[..., ::2, 1::2] = p.real, p.imag
    real[..., 1::2, 1::2], real[..., 1::2, ::2] = q.real, -q.imag
    return real
