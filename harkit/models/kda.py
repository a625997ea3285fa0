"""Kernel discriminant analysis. Explained in lesson 04."""

from typing import Literal, Self

import numpy as np
from scipy import linalg
from sklearn.base import BaseEstimator, TransformerMixin

from harkit.arrays import Array, Rows
from harkit.models.kernels import gamma_for, gaussian_kernel, spread_sample


class KernelDiscriminantAnalysis(TransformerMixin, BaseEstimator):
    """Project rows onto the directions, one fewer than the classes, that best part the classes.

    A row is first replaced by its similarities to some training rows, the landmarks. Fisher's
    linear discriminant in that space is a curved one in the original (Mika et al., 1999).

    Parameters
    ----------
    kernel : {"gaussian", "linear"}
        With "linear" this is ordinary LDA.
    width : float
        Of the Gaussian, in units of the training rows' spread. A narrow one memorises them.
    regularisation : float
        Scatter added to every class in every direction, on a scale where similarities are about 1.
    landmarks : int
        About how many there are at most (Nystroem's approximation), so that memory grows with
        the number of rows and not with its square.

    Examples
    --------
    >>> rows, labels = [[-2.0], [-0.1], [0.1], [2.0]], ["out", "in", "in", "out"]
    >>> sides = KernelDiscriminantAnalysis().fit_transform(rows, labels)[:, 0] > 0
    >>> bool(sides[0] == sides[3] != sides[1] == sides[2])
    True
    """

    def __init__(
        self,
        kernel: Literal["gaussian", "linear"] = "gaussian",
        width: float = 1.5,
        regularisation: float = 1e-3,
        landmarks: int = 400,
    ) -> None:
        self.kernel = kernel
        self.width = width
        self.regularisation = regularisation
        self.landmarks = landmarks

    def fit(self, X: Rows, y: Array) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Rows, y: Array) -> Rows:
        X = np.asarray(X)
        _, y, counts = np.unique(y, return_inverse=True, return_counts=True)
        chosen = spread_sample(y, self.landmarks)
        self.centre_ = X[chosen].mean(axis=0)
        self.landmarks_ = X[chosen] - self.centre_
        self.gamma_ = gamma_for(self.landmarks_, self.width)

        K = self._similarities(X).astype(float)
        among_landmarks = K[chosen]
        self.mean_ = K.mean(axis=0)
        K -= self.mean_
        # The scatter between classes is B B', and the total is within plus between.
        B = K.T @ (np.eye(len(counts))[y] / np.sqrt(counts * len(K)))
        within = K.T @ K / len(K) - B @ B.T
        # The ridge penalises long directions, and a trace of the identity absorbs rounding errors.
        size = among_landmarks.diagonal().mean() or 1  # 1 for the Gaussian
        ridge = self.regularisation * size * among_landmarks
        rounding = 1e-7 * (self.regularisation + 1e-6) * np.trace(among_landmarks) * size
        within += ridge + np.eye(len(chosen)) * (rounding or 1)

        # Maximise between / within. The answers lie among the few columns of within^-1 B.
        candidates = linalg.lu_solve(linalg.lu_factor(within), B)
        ratios, mixtures = linalg.eigh(B.T @ candidates)
        ratios, mixtures = ratios[:0:-1], mixtures[:, :0:-1]  # best first; the last is always 0
        self.directions_ = candidates @ mixtures / np.sqrt(np.maximum(ratios, 1e-9))
        return K @ self.directions_

    def transform(self, X: Rows) -> Rows:
        """(rows, classes - 1), scaled so that the regularised scatter within classes is 1."""
        return (self._similarities(np.asarray(X)) - self.mean_) @ self.directions_

    def _similarities(self, X: Rows) -> Array:
        if self.kernel == "linear":
            return (X - self.centre_) @ self.landmarks_.T
        return gaussian_kernel(X - self.centre_, self.landmarks_, self.gamma_)
