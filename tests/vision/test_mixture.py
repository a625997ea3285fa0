import cv2
import numpy as np
import pytest

from harkit.vision.mixture import pixel_mixtures


@pytest.mark.parametrize(("history", "deviations"), [(500, 4), (20, 2.5)])
def test_it_decides_as_opencv_does(history, deviations):
    random = np.random.default_rng(0)
    levels = random.choice([60, 130, 200], (30, 40), p=[0.7, 0.2, 0.1]).repeat(4, axis=0)
    greys = (levels + random.normal(0, 3, levels.shape)).astype(np.uint8)
    opencv = cv2.createBackgroundSubtractorMOG2(history, deviations**2, detectShadows=False)
    theirs = np.array([opencv.apply(row[None])[0] > 0 for row in greys])
    ours = [
        [strange for strange, _ in pixel_mixtures(pixel, history=history, deviations=deviations)]
        for pixel in greys.T
    ]
    assert 0.05 < theirs.mean() < 0.5
    assert np.mean(np.transpose(ours) == theirs) > 0.995


def test_the_mixture_is_a_density_that_peaks_at_the_usual_level():
    *_, (_, mixture) = pixel_mixtures([80] * 30 + [170] * 5)
    density = sum(gaussian.density(np.arange(256)) for gaussian in mixture)
    assert density.sum() == pytest.approx(1) and density.argmax() == 80 and len(mixture) == 2
