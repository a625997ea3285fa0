import numpy as np
import pytest
from scipy import ndimage

from benchmarks.recipes import chi as recipe
from harkit.vision import history


def blobs(seed, frames=24):
    noise = np.random.default_rng(seed).normal(size=(frames, 60, 45))
    smooth = ndimage.gaussian_filter(noise, (2, 4, 4))
    return smooth > np.quantile(smooth, 0.7, axis=(1, 2), keepdims=True)


def histories(masks, **options):
    return history.histories(masks, masks.any(axis=(1, 2)), window=14, step=5, **options)


@pytest.mark.parametrize("seed", range(4))
def test_images_movements_and_counts_are_scikit_images(seed):
    masks = blobs(seed)
    found = histories(masks)
    images = history.resized_all(found, 50)
    expected = recipe.rows(masks)
    assert np.array_equal(images, [image for image, _, _ in recipe.histories(masks)])
    assert history.rectangles(images) == pytest.approx(expected[:, :100])
    assert np.array([each.moves.ravel() for each in found]) == pytest.approx(expected[:, 100:126])


def test_travel_changes_the_movements_and_not_the_image():
    masks = np.pad(blobs(0, 14), [(0, 0), (0, 0), (1, 40)])
    travelling = np.array([np.roll(mask, 2 * time, axis=1) for time, mask in enumerate(masks)])
    (still,), (moving,) = histories(masks), histories(travelling)
    assert np.array_equal(moving.image, still.image)
    assert moving.moves == pytest.approx(still.moves + np.array([2, 0]))


@pytest.mark.parametrize("seed", range(4))
def test_a_mirror_image_faces_the_same_way(seed):
    masks = blobs(seed, 14)
    one, other = (history.facing_right(histories(m)[0]) for m in (masks, masks[..., ::-1]))
    assert one.mirrored != other.mirrored
    assert one.moves == pytest.approx(other.moves)
    assert np.mean(history.resized(one.image, 50) == history.resized(other.image, 50)) > 0.97


def test_zoom_undoes_a_change_of_size():
    masks = blobs(1, 14)
    (small,), (large,) = histories(masks), histories(masks.repeat(2, 1).repeat(2, 2), zoom=0.5)
    assert np.array_equal(large.image, small.image)
    assert large.moves == pytest.approx(small.moves)


@pytest.mark.parametrize("grid", [(20, 5), (10, 10), (7, 3), (1, 1)])
def test_rectangles_count_every_point_once(grid):
    images = np.random.default_rng(0).random((3, 50, 25)) < 0.4
    counts = history.rectangles(images, *grid)
    assert counts.sum(axis=1) == pytest.approx(images.sum(axis=(1, 2)), rel=1e-5)


def test_a_short_gap_is_bridged_and_a_long_one_is_left_empty():
    masks = np.zeros((44, 10, 100), bool)
    for time in [*range(5), *range(7, 22)]:
        masks[time, 2:8, 2 * time : 2 * time + 4] = True
    found = histories(masks)
    assert [each is not None for each in found] == [True] * 3 + [False] * 4
    assert found[0].moves == pytest.approx(np.tile([2, 0], (13, 1)))
