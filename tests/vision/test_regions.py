import numpy as np
import pytest
from skimage.measure import regionprops
from sklearn.metrics import jaccard_score

from harkit.vision import regions

MASKS = np.random.default_rng(0).random((6, 20, 30)) < 0.02


def test_iou_is_the_jaccard_score_of_the_frames_in_common():
    truth = MASKS[:4] | MASKS[2:]
    expected = [jaccard_score(a.ravel(), b.ravel()) for a, b in zip(MASKS, truth, strict=False)]
    assert regions.iou(MASKS, truth) == pytest.approx(expected)


def test_boxes_are_scikit_images():
    for mask, (left, top, width, height) in zip(MASKS, regions.bounding_boxes(MASKS), strict=True):
        assert regionprops(np.uint8(mask))[0].bbox == (top, left, top + height, left + width)


def test_whole_frames_leave_out_the_missing_and_the_half_seen():
    boxes = np.array([[np.nan] * 4, [0, 9, 5, 50], [9, 9, 20, 50], [9, 9, 5, 5], [80, 9, 20, 50]])
    assert regions.whole_frames(boxes, 100).tolist() == [False, False, True, False, False]
    assert regions.whole_frames(boxes[[1, 1, 4]], 100).all()


def test_windows_stay_put_through_a_bend_and_a_gap():
    boxes = np.tile([40.0, 20, 20, 60], (60, 1))
    boxes[20:35] = 40, 50, 20, 30
    boxes[45:48] = np.nan
    windows = regions.steady_windows(boxes, ~np.isnan(boxes[:, 0]), margin=0.1)
    assert windows == pytest.approx(np.tile([14, 14, 72, 72], (60, 1)))


def test_crop_is_a_slice_or_its_block_means():
    pictures = np.random.default_rng(0).random((2, 20, 30), np.float32)
    windows = np.array([[4, 2, 8, 12], [np.nan] * 4])
    cut = pictures[0, 2:14, 4:12]
    assert regions.crop(pictures, windows, (8, 12)) == pytest.approx(np.array([cut, 0 * cut]))
    means = cut.reshape(6, 2, 4, 2).mean(axis=(1, 3))
    assert regions.crop(pictures, windows, (4, 6))[0] == pytest.approx(means)


def test_masks_are_empty_beyond_the_picture():
    crop = regions.crop(np.ones((1, 4, 4), bool), np.array([[-2, 0, 4, 4]]), (4, 4))
    assert crop[0].tolist() == [[False, False, True, True]] * 4
