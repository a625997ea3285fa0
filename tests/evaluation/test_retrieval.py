from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import auc, roc_auc_score
from sklearn.neighbors import NearestNeighbors

import harkit
from harkit.evaluation.retrieval import Library
from harkit.evaluation.roc import roc
from harkit.plots.curves import roc_curves


def pixels(clip):
    """A row for each frame; a black clip has nobody in it."""
    rows = clip.frames[:, 0, :, 0]
    return rows if rows.any() else np.empty((0, 0))


METHOD = harkit.Method(pixels, "bayes")


def made(levels, label, actor):
    frames = np.array(levels, np.uint8)[:, None]
    return harkit.Clip.from_frames(frames, f"{actor}_{label}", label=label, actors=(actor,))


@pytest.fixture(scope="module")
def clips():
    random = np.random.default_rng(0)
    return [
        made(random.integers(0, 99, (10, 3)) + 20 * n, label, actor)
        for actor in "pqrs"
        for n, label in enumerate("abc")
    ]


def test_the_answers_are_scikit_learns_nearest_among_other_people(clips):
    signatures = np.array([[*pixels(c).mean(axis=0), *pixels(c).std(axis=0)] for c in clips])
    for standardise, units in [(False, 1), (True, signatures.std(axis=0))]:
        scaled = signatures / units
        distances, places = NearestNeighbors(n_neighbors=4).fit(scaled[3:]).kneighbors(scaled[:1])
        found = Library(METHOD, clips, standardise=standardise).similar(clips[0], 4)
        assert found.index.tolist() == (places[0] + 3).tolist()
        np.testing.assert_allclose(found.distance, distances[0])


def test_precision_counts_missing_answers_and_empty_queries_as_wrong():
    levels = {"p_a": 10, "q_a": 12, "p_b": 50, "q_b": 52, "r_a": 0}
    clips = [made([[level]], name[2], name[0]) for name, level in levels.items()]
    assert Library(METHOD, clips).precision(3).tolist() == pytest.approx([4 / 5, 4 / 10, 4 / 15])


def test_a_library_of_empty_scenes_says_so():
    with pytest.raises(harkit.HarkitError, match="found nobody"):
        Library(METHOD, [made([[0]], "a", "p")])


@pytest.mark.parametrize(("middle", "kept"), [(1, slice(None)), (0.4, slice(3, 7))])
def test_the_area_under_the_roc_is_scikit_learns_micro_average(clips, middle, kept):
    result = harkit.evaluate(METHOD, clips)
    scores = np.vstack([table[kept] for table in result.evidence.row_scores])
    truth = np.repeat([clip.label for clip in clips], len(scores) // len(clips))
    expected = roc_auc_score(truth[:, None] == ["a", "b", "c"], scores, average="micro")
    assert 0.6 < expected < 1
    assert auc(*roc(result, middle).to_numpy().T) == pytest.approx(expected)


def test_a_clip_with_nobody_in_it_lowers_the_roc(clips):
    whole, gap = (
        harkit.evaluate(METHOD, clips + more) for more in ([], [made([[0] * 3], "a", "t")])
    )
    assert auc(*roc(gap).to_numpy().T) < auc(*roc(whole).to_numpy().T)
    assert len(roc_curves(whole, gap, medial=0.4).axes[0].lines) == 5
    with pytest.raises(harkit.HarkitError, match="Evaluate again"):
        roc(replace(whole, evidence=None))
