import cv2
import numpy as np
import pytest
from skimage import measure

from harkit.vision import moments
from harkit.vision.moments import ORDER, SHAPE_TERMS, terms

# Khan et al., the column "Clapping" of Tables 2, 4 and 5.
AREA = 1.75e3
TABLE_2 = [-8.96e5, 2.25e6, 1.15e7, 9.36e6, 9.23e7, -3.76e7, -5.31e8]
TABLE_4 = [-0.291, 0.733, 3.74, 3.04, 30.0, -12.2, -173]
TABLE_5 = [4.47, 9.37, 4.35e4, 2.91e4, 1.02e9, 8.91e4, -2.05e8, 7.61e2]


def shapes(count=20, seed=0):
    random = np.random.default_rng(seed)
    masks = np.zeros((count, 120, 160), np.uint8)
    for mask in masks:
        corners = random.integers(0, 60, (7, 2)) + random.integers(0, 60, 2)
        cv2.fillPoly(mask, [corners.astype(np.int32)], 1)
    return masks.view(bool)


def invariants(masks):
    eta = moments.scale_invariants(moments.central_moments(moments.raw_moments(masks)))
    return eta, moments.hu_invariants(eta)


def as_matrix(values):
    matrix = np.zeros((4, 4))
    matrix[0, 0] = AREA
    for (p, q), value in zip(SHAPE_TERMS, values, strict=True):
        matrix[int(p), int(q)] = value
    return matrix


def test_agrees_with_opencv():
    masks = shapes()
    raw = moments.raw_moments(masks)
    eta, hu = invariants(masks)
    for n, mask in enumerate(masks):
        theirs = cv2.moments(mask.view(np.uint8))
        for prefix, ours in {"m": raw, "mu": moments.central_moments(raw), "nu": eta}.items():
            expected = [theirs[prefix + name] for name in SHAPE_TERMS]
            np.testing.assert_allclose(terms(ours[n], *SHAPE_TERMS), expected, rtol=1e-6)
        np.testing.assert_allclose(hu[n, :7], cv2.HuMoments(theirs)[:, 0], rtol=1e-6)


def test_grey_pictures_agree_with_scikit_image():
    pictures = np.random.default_rng(0).random((3, 9, 14))
    theirs = [measure.moments(picture.T) for picture in pictures]
    np.testing.assert_allclose(moments.raw_moments(pictures), theirs)


def test_the_ellipse_agrees_with_scikit_image():
    masks = shapes()
    for mask, ours in zip(
        masks, moments.equivalent_ellipses(moments.raw_moments(masks)), strict=True
    ):
        (region,) = measure.regionprops(mask.view(np.uint8))
        axes = region.axis_major_length / 2, region.axis_minor_length / 2
        np.testing.assert_allclose(ours[:4], [*region.centroid[::-1], *axes])
        assert moments.eccentricity(ours) == pytest.approx(region.eccentricity)
        assert np.cos(ours[4] + region.orientation) == pytest.approx(
            0, abs=1e-9
        )  # theirs is from y


def test_what_stays_under_each_change():
    masks = shapes()
    eta, hu = invariants(masks)
    moved = np.roll(masks, 30, axis=2)
    np.testing.assert_allclose(invariants(moved)[0], eta, atol=1e-8)
    grown = masks.repeat(3, axis=1).repeat(3, axis=2)
    np.testing.assert_allclose(invariants(grown)[0][:, ORDER <= 3], eta[:, ORDER <= 3], atol=1e-3)
    np.testing.assert_allclose(invariants(np.rot90(masks, axes=(1, 2)))[1], hu, rtol=1e-6)
    np.testing.assert_allclose(
        invariants(masks[..., ::-1])[1], hu * ([1] * 6 + [-1] * 2), rtol=1e-6
    )


def test_table_4_has_the_wrong_exponent():
    central = as_matrix(TABLE_2)
    np.testing.assert_allclose(terms(central / AREA**2, *SHAPE_TERMS), TABLE_4, rtol=0.01)
    right = terms(moments.scale_invariants(central), *SHAPE_TERMS)
    np.testing.assert_allclose(TABLE_4 / right, [1] * 3 + [AREA**0.5] * 4, rtol=0.01)


def test_table_5_follows_from_table_4_with_two_signs_changed():
    hu = moments.hu_invariants(as_matrix(TABLE_4))
    np.testing.assert_allclose(hu[:6], TABLE_5[:6], rtol=0.012)
    np.testing.assert_allclose(-hu[6:], TABLE_5[6:], rtol=0.05)


@pytest.mark.filterwarnings("error")
def test_an_empty_frame_is_nan_and_a_single_pixel_is_not():
    masks = np.zeros((40, 5, 5), bool)
    masks[1, 2, 3] = True
    ellipse = moments.equivalent_ellipses(moments.raw_moments(masks))
    assert np.isnan(ellipse[[0, 39]]).all() and np.isnan(invariants(masks)[1][0]).all()
    assert ellipse[1].tolist() == [3, 2, 0, 0, 0] and moments.eccentricity(ellipse)[1] == 0
