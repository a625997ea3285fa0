"""A network that hears its own last answer. Explained in lesson 02."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from harkit.arrays import Array, Rows
from harkit.models.backpropagation import Batch, Layers, shuffled, sigmoid, train

BATCHES, MOST_BATCH_ROWS = 16, 256  # a small set gets smaller batches, not fewer steps


class JordanNetwork(ClassifierMixin, BaseEstimator):
    """Sigmoid layers whose input is a frame's features and their output for the frame before.

    Rows are the frames of clips laid end to end, and `lengths` says how many each clip has;
    without it they are one clip. As in the paper, the fed-back output is trained on like any
    other input, so errors are not traced back through time.

    Parameters
    ----------
    rate : float
        The learning rate; for plain descent, that of a single row.
    feedback : bool
        False feeds back zeros. It may be switched off after training, too.
    scramble : float
        The share of training rows that are given another row's feedback. In training the last
        answer is nearly always right, so without this the network learns merely to repeat it.

    Notes
    -----
    Khan et al. (2014), section 4.

    Examples
    --------
    >>> rows, labels = [[-1], [0], [0], [1], [0], [0]], list("aaabbb")  # a 0 must be remembered
    >>> network = JordanNetwork(epochs=200, scramble=0).fit(rows, labels, lengths=[3, 3])
    >>> "".join(network.predict(rows, lengths=[3, 3]))
    'aaabbb'
    """

    def __init__(
        self,
        hidden: int = 48,
        *,
        epochs: int = 15,
        rate: float = 0.02,
        adam: bool = True,
        feedback: bool = True,
        scramble: float = 0.5,
        seed: int = 0,
    ) -> None:
        self.hidden = hidden
        self.epochs = epochs
        self.rate = rate
        self.adam = adam
        self.feedback = feedback
        self.scramble = scramble
        self.seed = seed

    def fit(self, X: Rows, y: Array, lengths: Array | None = None) -> Self:
        X, random = np.asarray(X, np.float32), np.random.default_rng(self.seed)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        targets = np.eye(len(self.classes_), dtype=np.float32)[numbers]
        sizes = [X.shape[1] + len(self.classes_), self.hidden, len(self.classes_)]
        self.layers_ = Layers(sizes, targets.mean(axis=0), random)
        size = int(np.clip(len(X) // BATCHES, 1, MOST_BATCH_ROWS))

        def batches() -> Iterator[Batch]:
            heard, _ = self._run(X, lengths)
            wrong = random.random(len(X)) < self.scramble
            heard[wrong] = heard[random.integers(len(X), size=wrong.sum())]
            return shuffled(np.hstack([X, heard]), targets, size, random)

        rate = self.rate if self.adam else self.rate * size  # gradients are of a batch's mean
        self.loss_curve_ = train(
            self.layers_, batches, epochs=self.epochs, rate=rate, adam=self.adam
        )
        return self

    def predict_proba(self, X: Rows, lengths: Array | None = None) -> Array:
        """The outputs as they are. Each lies between 0 and 1, but they need not add up to 1."""
        return self._run(np.asarray(X, np.float32), lengths)[1]

    def predict(self, X: Rows, lengths: Array | None = None) -> Array:
        return self.classes_[self.predict_proba(X, lengths).argmax(axis=1)]

    def _run(self, X: Rows, lengths: Array | None) -> tuple[Array, Array]:
        """What is fed back to each row, and its output. All clips step through time together."""
        (first, V), (b, c) = self.layers_.weights, self.layers_.biases
        W, U = np.split(first, [X.shape[1]])
        order, running = _by_time(np.array([len(X)] if lengths is None else lengths))
        drive = X[order] @ W + b  # the features' part, which need not wait its turn
        heard, said = [], [np.zeros((running[0], len(c)), np.float32)]
        for start, stop in pairwise([0, *running.cumsum().tolist()]):
            heard.append(said[-1 if self.feedback else 0][: stop - start])
            said.append(sigmoid(sigmoid(drive[start:stop] + heard[-1] @ U) @ V + c))
        back = order.argsort()
        return np.concatenate(heard)[back], np.concatenate(said[1:])[back]


def _by_time(lengths: Array) -> tuple[Array, Array]:
    """The rows in order of time, longest clip first; and the clips still running at each time.

    >>> _by_time(np.array([1, 3]))
    (array([1, 0, 2, 3]), array([2, 1, 1]))
    """
    longest_first = np.argsort(-lengths)
    times = np.arange(lengths.max())[:, None]
    running = times < lengths[longest_first]
    return ((lengths.cumsum() - lengths)[longest_first] + times)[running], running.sum(axis=1)
