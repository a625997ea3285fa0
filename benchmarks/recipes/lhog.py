"""The lhog paper with NumPy, scikit-image and scikit-learn."""

import numpy as np
from skimage.feature import hog
from skimage.util import view_as_blocks
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from benchmarks.recipes.moving_region import crops, pooled
from benchmarks.recipes.shared import grey_of


def gradient_magnitude(picture):
    across = np.diff(picture, axis=1, prepend=picture[:, :1])
    down = np.diff(picture, axis=0, prepend=picture[:1])
    return np.sqrt(across**2 + down**2)


def describe(frame, blocks=4):
    L = gradient_magnitude(gradient_magnitude(frame.astype(float)))
    levels = np.rint(L).clip(0, 255).astype(np.uint8)
    size = (frame.shape[0] // blocks, frame.shape[1] // blocks)
    cells = view_as_blocks(levels, size).reshape(blocks**2, -1)
    return np.concatenate([np.bincount(cell, minlength=256) / cell.size for cell in cells])


def orientations(picture, blocks, bins):
    """(blocks, blocks, bins), each block's histogram adding up to 1."""
    cell = (picture.shape[0] // blocks, picture.shape[1] // blocks)
    return hog(picture, bins, cell, (1, 1), "L1", feature_vector=False)[:, :, 0, 0]


def describe_frames(frames):
    return np.array([describe(frame) for frame in grey_of(frames[::5])])


def describe_motion(frames):
    pictures, speed = crops(frames, 48)
    both = [[orientations(each, 6, 6) for each in (p, gradient_magnitude(p))] for p in pictures]
    return pooled(both, speed, span=13)


class ScaledNystroem(Nystroem):
    """Sets the kernel's width from the training rows."""

    def fit(self, X, y=None):
        self.gamma = 1 / (1.5**2 * X.var(axis=0).sum())
        return super().fit(X)


def classifier():
    discriminant = LinearDiscriminantAnalysis(solver="eigen", shrinkage=0.5)
    return make_pipeline(ScaledNystroem(n_components=400, random_state=0), discriminant, SVC())
