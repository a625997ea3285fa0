import pickle

import numpy as np
import pytest
from scipy.special import expit
from sklearn.base import clone

from harkit.models.jordan import JordanNetwork
from harkit.progress import Cancelled, Watcher, watching


def cued(clips=40, seed=0):
    """Only a clip's first frame tells its class."""
    random = np.random.default_rng(seed)
    lengths, labels = random.integers(1, 9, clips), np.arange(clips) % 2
    rows = random.normal(0, 0.05, (lengths.sum(), 3))
    rows[lengths.cumsum() - lengths, 0] = 4 * labels - 2
    return rows, np.repeat(labels, lengths), lengths


def by_the_equations(weights, biases, rows, lengths):
    inputs, outputs = [], []
    for clip in np.split(rows, lengths.cumsum()[:-1]):
        last = np.zeros(len(biases[1]))
        for row in clip:
            inputs.append(np.hstack([row, last]))
            last = expit(expit(inputs[-1] @ weights[0] + biases[0]) @ weights[1] + biases[1])
            outputs.append(last)
    return np.array(inputs), np.array(outputs)


def test_clips_stepped_together_agree_with_a_loop_over_frames():
    rows, labels, lengths = cued()
    network = JordanNetwork(5, epochs=5).fit(rows, labels, lengths)
    _, expected = by_the_equations(network.layers_.weights, network.layers_.biases, rows, lengths)
    np.testing.assert_allclose(network.predict_proba(rows, lengths), expected, atol=1e-5)


def test_plain_descent_follows_the_finite_difference_gradient():
    """The paper's rule: each row's slope times the rate, with what is fed back held fixed."""
    rows, labels, lengths = cued(12)
    rate = 1e-3
    network = JordanNetwork(3, rate=rate, adam=False, scramble=0)
    start, end = (
        clone(network).set_params(epochs=n).fit(rows, labels, lengths).layers_ for n in (0, 1)
    )
    W, V, b, c = arrays = [each.astype(float) for each in start.weights + start.biases]
    inputs, _ = by_the_equations([W, V], [b, c], rows, lengths)

    def error():
        return ((expit(expit(inputs @ W + b) @ V + c) - np.eye(2)[labels]) ** 2).sum() / 2

    for array, after in zip(arrays, end.weights + end.biases, strict=True):
        slopes, before = np.zeros_like(array), error()
        for place in np.ndindex(array.shape):
            array[place] += 1e-6
            slopes[place] = (error() - before) / 1e-6
            array[place] -= 1e-6
        assert np.linalg.norm((array - after) / rate - slopes) < 0.1 * np.linalg.norm(slopes)


def test_only_feedback_can_remember_the_first_frame():
    test_rows, test_labels, test_lengths = cued(seed=1)
    accuracy = {}
    for feedback in (True, False):
        network = JordanNetwork(8, epochs=60, scramble=0, feedback=feedback).fit(*cued())
        accuracy[feedback] = np.mean(network.predict(test_rows, test_lengths) == test_labels)
    assert accuracy[True] == 1 and accuracy[False] < 0.75


def test_a_seed_repeats_and_a_pickle_predicts_alike():
    rows, labels, lengths = cued()
    one, other = (JordanNetwork(epochs=3).fit(rows, labels, lengths) for _ in range(2))
    copy = pickle.loads(pickle.dumps(other))
    assert (one.predict_proba(rows, lengths) == copy.predict_proba(rows, lengths)).all()


def test_the_loss_is_reported_as_it_falls_and_training_can_be_cancelled():
    heard = []

    def listen(losses):
        heard.append(losses[-1])
        if len(heard) == 5:
            watcher.stop.set()

    with watching(watcher := Watcher(on_loss=listen)), pytest.raises(Cancelled):
        JordanNetwork().fit(*cued())
    assert len(heard) == 5 and heard[-1] < heard[0]
