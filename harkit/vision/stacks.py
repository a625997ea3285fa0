"""Many pictures in one call to OpenCV.

Pictures are small, so a call for each spends much of its time in Python, where threads must queue.
"""

from collections.abc import Callable

from harkit.arrays import Array


def tall(stack: Array) -> Array:
    """(time, height, ...) pictures, one below the other, as a single picture."""
    return stack.reshape(-1, *stack.shape[2:])


def batches(stack: Array, most_bytes: int = 2**21) -> list[slice]:
    """Runs of pictures that are small enough to stay in the processor's cache.

    >>> import numpy as np
    >>> batches(np.zeros((5, 2), np.uint8), most_bytes=6)
    [slice(0, 3, None), slice(3, 6, None)]
    """
    size = max(1, most_bytes // max(1, stack[:1].nbytes))
    return [slice(first, first + size) for first in range(0, len(stack), size)]


def filtered(pictures: Array, by: Callable[[Array], Array], reach: int) -> Array:
    """One picture or a stack of them, after a filter that looks `reach` rows up and down."""
    if pictures.ndim == 2:
        return by(pictures)
    height = pictures.shape[1]
    # Repeating each one's first and last row keeps it out of its neighbours' reach.
    apart = pictures.take(range(-reach, height + reach), axis=1, mode="clip")
    return by(tall(apart)).reshape(apart.shape)[:, reach : reach + height]
