"""The wavelet paper with PyWavelets, scikit-image and scikit-learn."""

import numpy as np
import pywt
from skimage.transform import resize
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.recipes.moving_region import crops, pooled
from benchmarks.recipes.shared import grey_of

HALF = [
    -0.06629126074 + 0.08558164961j,
    0.11048543456 + 0.08558164961j,
    0.66291260736 - 0.17116329922j,
]
LOW = np.array(HALF + HALF[::-1])
HIGH = LOW.conj() * (-1) ** np.arange(6)
# PyWavelets drops a filter's imaginary part, so the two parts are run apart.
REAL, IMAGINARY = (
    pywt.Wavelet(filter_bank=[part(LOW), part(HIGH)] * 2) for part in (np.real, np.imag)
)


def split(picture, axis):
    real = pywt.dwt(picture, REAL, "periodization", axis)
    imaginary = pywt.dwt(picture, IMAGINARY, "periodization", axis)
    return [a + 1j * b for a, b in zip(real, imaginary, strict=True)]


def transform(picture, levels):
    """Each level's LH, HL and HH."""
    details = []
    for _ in range(levels):
        (picture, HL), (LH, HH) = (split(half, -1) for half in split(picture, -2))
        details.append(np.array([LH, HL, HH]))
    return details


def band_magnitudes(picture, levels=5, blocks=4):
    means = []
    for level, bands in enumerate(transform(picture, levels), 1):
        count = min(blocks, bands.shape[1])
        cells = abs(bands).reshape(3, count, -1, count, bands.shape[1] // count)
        means.append(cells.mean(axis=(2, 4)).ravel() / 2**level)
    return np.concatenate(means)


def describe(frame):
    picture = resize(frame.astype(np.float32), (256, 256), order=1, mode="edge")
    return band_magnitudes(np.rint(picture))


def describe_frames(frames):
    return np.array([describe(frame) for frame in grey_of(frames[::5])])


def describe_motion(frames):
    pictures, speed = crops(frames, 32)
    return pooled([band_magnitudes(each, levels=3, blocks=8) for each in pictures], speed, span=5)


def motion_classifier():
    return SVC(C=10)


def classifier():
    return make_pipeline(StandardScaler(), SVC(C=10))
