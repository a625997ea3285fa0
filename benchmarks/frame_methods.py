"""What the lhog and wavelet benchmarks share."""

import numpy as np

import harkit
from benchmarks.common import cold, one_core, report, timed
from benchmarks.recipes.shared import by_actor


def whole_evaluation(name, recipe):
    """Time the `paper` preset by actor on Weizmann, from the files, beside its recipe."""

    def describe(frames):
        grey = np.rint(frames[::5] @ np.float32([0.299, 0.587, 0.114]))
        return np.array([recipe.describe(frame) for frame in grey])

    clips, method = harkit.load("weizmann"), harkit.method(name, "paper")
    with one_core(), cold():
        ours, result = timed(lambda: harkit.evaluate(method, clips))
        theirs, correct = timed(lambda: by_actor(describe, recipe.classifier, clips))
    assert abs(result.correct - correct) <= 5, (result.correct, correct)
    what = f"Cold evaluation on Weizmann, `{name}`, one core ({result.correct}/90)"
    report(what, ours, f"the recipe ({correct}/90)", theirs, faster=3)
