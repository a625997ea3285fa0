"""What kernel methods share: similarities between rows, and a bound on how many rows."""

import numpy as np

from harkit.arrays import Array, Rows


def gaussian_kernel(rows: Rows, others: Rows, gamma: float) -> Array:
    """exp(-gamma |a - b|^2) for every pair, by one matrix product.

    >>> gaussian_kernel(np.array([[0.0], [1.0]]), np.array([[0.0]]), gamma=1).round(2)
    array([[1.  ],
           [0.37]])
    """
    used = others.any(axis=0)  # a histogram's bins may be empty in every row
    a, b = (rows, others) if used.all() else (rows.compress(used, 1), others.compress(used, 1))
    exponent = a @ b.T  # |a - b|^2 = |a|^2 - 2ab + |b|^2
    exponent *= 2 * gamma
    exponent -= gamma * np.einsum("ij,ij->i", rows, rows)[:, None]
    exponent -= gamma * np.einsum("ij,ij->i", others, others)
    return np.exp(exponent, out=exponent)


def gamma_for(centred: Rows, width: float) -> float:
    """The gamma at which similarity falls to 1/e at `width` times the rows' spread (their RMS)."""
    spread_squared = float(np.einsum("ij,ij->i", centred, centred).mean())
    return 1 / (width**2 * spread_squared) if spread_squared else 1.0


def spread_sample(labels: Array, most: int) -> Array:
    """The positions of about `most` rows, evenly spaced within each class, and of every class.

    >>> spread_sample(np.array(list("aaaaaaab")), 4)
    array([0, 2, 4, 6, 7])
    """
    share = min(1, most / len(labels))
    classes = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    picks = [np.linspace(0, len(rows) - 1, int(np.ceil(share * len(rows)))) for rows in classes]
    return np.sort(np.concatenate([r[p.astype(int)] for r, p in zip(classes, picks, strict=True)]))
