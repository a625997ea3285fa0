"""The contour-history paper's classifier, which any method can use as "network"."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from harkit.arrays import Array, Rows
from harkit.models.backpropagation import Batch, Layers, train

BATCHES = 8  # in an epoch, so that a few rows get as many steps as many rows do
BATCH_ROWS = 32, 128  # fewest and most


class Network(ClassifierMixin, BaseEstimator):
    """Z-scores, then sigmoid layers that learn to give 1 for the right class and 0 for the rest.

    Parameters
    ----------
    hidden : int
        Hidden units: 60 in the paper's 2LNN, and 0 in its 1LNN.
    epochs : int
        Rounds of random batches: about as many rows as there are, or a quarter of a large set.
    adam : bool
        False is plain gradient descent, which needs a far larger `rate`.

    Notes
    -----
    Wannous et al. (2017), section 3.3. Explained in lesson 03.

    Examples
    --------
    >>> corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> Network().fit(corners, [0, 1, 1, 0]).predict(corners)
    array([0, 1, 1, 0])
    """

    def __init__(
        self,
        hidden: int = 60,
        *,
        epochs: int = 30,
        rate: float = 0.02,
        adam: bool = True,
        seed: int = 0,
    ) -> None:
        self.hidden = hidden
        self.epochs = epochs
        self.rate = rate
        self.adam = adam
        self.seed = seed

    def fit(self, X: Rows, y: Array) -> Self:
        X, random = np.asarray(X, np.float32), np.random.default_rng(self.seed)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        self.mean_ = X.mean(axis=0, dtype=float).astype(np.float32)
        spread = (X - self.mean_).std(axis=0)
        self.scale_ = np.where(spread > 0, spread, 1)
        inputs, targets = self._z_scores(X), np.eye(len(self.classes_), dtype=np.float32)[numbers]

        sizes = [size for size in (X.shape[1], self.hidden, len(self.classes_)) if size]
        self.layers_ = Layers(sizes, targets.mean(axis=0), random)
        size = min(len(X), int(np.clip(len(X) / BATCHES, *BATCH_ROWS)))

        def batches() -> Iterator[Batch]:
            for _ in range(max(BATCHES, len(X) // (4 * size))):
                chosen = random.choice(len(X), size, replace=False)
                yield inputs[chosen], targets[chosen]

        self.loss_curve_ = train(
            self.layers_,
            batches,
            epochs=self.epochs,
            rate=self.rate,
            adam=self.adam,
        )
        return self

    def predict_proba(self, X: Rows) -> Array:
        """The outputs as they are. Each lies between 0 and 1, but they need not add up to 1."""
        return self.layers_.activations(self._z_scores(X))[-1]

    def predict(self, X: Rows) -> Array:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _z_scores(self, rows: Rows) -> Rows:
        return (np.asarray(rows, np.float32) - self.mean_) / self.scale_
