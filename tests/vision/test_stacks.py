"""Whatever is done to many pictures at once must be what SciPy does to each by itself."""

import cv2
import numpy as np
import pytest
from scipy import ndimage
from skimage.color import rgb2ypbpr

from harkit.vision import morphology, silhouettes, stacks
from harkit.vision.colour import distance
from harkit.vision.pieces import Pieces
from tests.vision.test_silhouettes import PASSING, STAYING, film


def specks(seed):
    random = np.random.default_rng(seed)
    return random.random(random.integers(1, [6, 25, 25])) > random.uniform(0.3, 0.97)


@pytest.mark.parametrize("seed", range(20))
def test_no_picture_of_a_stack_reaches_its_neighbour(seed):
    masks, each = specks(seed), {"size": (1, 5, 3), "mode": "nearest"}
    assert np.array_equal(morphology.grown(masks, 3, 5), ndimage.maximum_filter(masks, **each))
    assert np.array_equal(morphology.closed(masks, 3, 5), ndimage.grey_closing(masks, **each))
    each["size"] = (1, 3, 3)
    assert np.array_equal(morphology.opened(masks, 3), ndimage.grey_opening(masks, **each))
    assert np.array_equal(morphology.despeckled(masks), ndimage.median_filter(masks, **each))


@pytest.mark.parametrize("seed", range(20))
def test_pieces_are_those_of_each_mask_alone(seed):
    masks = specks(seed)
    pieces = Pieces(masks)
    for time, mask in enumerate(masks):
        alone = [(cv2.contourArea(o), cv2.boundingRect(o)[3]) for o in morphology.outlines(mask)]
        here = pieces.time == time
        assert sorted(zip(pieces.area[here], pieces.height[here], strict=True)) == sorted(alone)
    assert np.array_equal(pieces.without(pieces.time > 0)[0], masks[0])
    assert not pieces.without(pieces.time > 0)[1:].any()


def test_distance_agrees_with_scikit_image():
    random = np.random.default_rng(0)
    scene = random.integers(60, 200, (9, 11, 3), np.uint8)
    frames = (scene + random.integers(-30, 30, (4, 9, 11, 3))).astype(np.uint8)
    expected = 255 * abs(rgb2ypbpr(frames) - rgb2ypbpr(scene)) @ [0.8, 2, 2]
    np.testing.assert_allclose(distance(frames, scene), expected, atol=6)  # each part is rounded


@pytest.mark.parametrize("camera", [{}, {"shake": 3}, {"drift": 0.2}], ids=str)
def test_silhouettes_do_not_depend_on_the_size_of_a_batch(camera, monkeypatch):
    frames, _ = film(PASSING, STAYING, **camera)
    together = silhouettes.by_empty_scene(frames)
    monkeypatch.setattr(silhouettes, "batches", lambda stack: stacks.batches(stack, 1))
    assert together.any()
    assert np.mean(silhouettes.by_empty_scene(frames) != together) < 1e-5
