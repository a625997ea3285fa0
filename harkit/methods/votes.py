"""Votes turn the scores of a clip's rows, (rows, classes), into one score per class."""

import numpy as np

from harkit.arrays import Array


def add_up(scores: Array) -> Array:
    """Sum the rows' scores. Dividing by their number keeps clips of any length comparable."""
    return scores.mean(axis=0)


def majority(scores: Array) -> Array:
    """The share of rows that each class wins.

    >>> majority(np.array([[0.6, 0.4], [0.6, 0.4], [0.0, 1.0], [0.7, 0.3]]))
    array([0.75, 0.25])
    """
    return np.bincount(scores.argmax(axis=1), minlength=scores.shape[1]) / len(scores)
