"""The connected pieces of every mask of a clip, found in one pass."""

import numpy as np

from harkit.arrays import Array, Masks
from harkit.vision.morphology import filled, kept_apart, outlines


class Pieces:
    """Each piece's outer `polygon`, and its `time`, `height` and enclosed `area`.

    >>> pieces = Pieces(np.ones((2, 3, 4), bool))
    >>> sorted(pieces.time.tolist()), pieces.height.tolist(), pieces.area.tolist()
    ([0, 1], [3, 3], [6.0, 6.0])
    """

    def __init__(self, masks: Masks) -> None:
        self.masks, self.together = masks, kept_apart(masks)
        self.polygons = outlines(self.together)
        lengths = np.array([len(polygon) for polygon in self.polygons], int)
        firsts = lengths.cumsum() - lengths
        x, y = np.concatenate([*self.polygons, np.empty((0, 1, 2), int)])[:, 0].T
        following = np.arange(1, len(x) + 1)
        following[firsts + lengths - 1] = firsts
        self.time = y[firsts] // (masks.shape[1] + 1)
        self.height = np.maximum.reduceat(y, firsts) - np.minimum.reduceat(y, firsts) + 1
        shoelace = x * y[following] - y * x[following]
        self.area = abs(np.add.reduceat(shoelace, firsts)) / 2

    def greatest(self, values: Array) -> Array:
        """For each mask, the greatest of its pieces' values; 0 if it is empty."""
        most = np.zeros(len(self.masks))
        np.maximum.at(most, self.time, values)
        return most

    def without(self, unwanted: Array) -> Masks:
        """The masks, less these pieces."""
        gone = filled([self.polygons[n] for n in np.flatnonzero(unwanted)], self.together.shape)
        return self.masks & ~gone.reshape(len(self.masks), -1, gone.shape[1])[:, :-1]
