"""A support vector machine for many long rows. Used in lessons 04 and 05."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC

from harkit.arrays import Array, Rows
from harkit.models.kernels import gamma_for, gaussian_kernel, spread_sample


class GaussianSVM(ClassifierMixin, BaseEstimator):
    """scikit-learn's RBF `SVC`, handed its kernel ready made, which is several times quicker.

    Parameters
    ----------
    width : float
        Of the kernel, in units of the training rows' spread.
    most_rows : int
        It learns from about this many evenly spaced rows at most, because the kernel matrix
        grows with the square of their number.
    """

    def __init__(self, C: float = 10.0, width: float = 1.0, most_rows: int = 3000) -> None:
        self.C = C
        self.width = width
        self.most_rows = most_rows

    def fit(self, X: Rows, y: Array) -> Self:
        chosen = spread_sample(y, self.most_rows)
        self.centre_ = X[chosen].mean(axis=0)
        self.rows_ = X[chosen] - self.centre_
        self.gamma_ = gamma_for(self.rows_, self.width)
        kernel = gaussian_kernel(self.rows_, self.rows_, self.gamma_)
        self.svm_ = SVC(C=self.C, kernel="precomputed", cache_size=32).fit(kernel, y[chosen])
        self.classes_ = self.svm_.classes_
        return self

    def decision_function(self, X: Rows) -> Array:
        """As `SVC`'s: the duels that each class wins, with their margins to break ties."""
        parts = np.array_split(X, len(X) // 1000 + 1)
        return np.concatenate([self.svm_.decision_function(self._kernel(part)) for part in parts])

    def predict(self, X: Rows) -> Array:
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]

    def _kernel(self, X: Rows) -> Array:
        return gaussian_kernel(X - self.centre_, self.rows_, self.gamma_)
