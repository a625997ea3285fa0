"""The moments method beside its recipe in scikit-image and scikit-learn."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

import harkit
from benchmarks.common import cold, one_core, report, timed
from benchmarks.recipes import moments as recipe
from benchmarks.recipes import shared
from harkit.vision.moment_features import every_moment
from harkit.vision.moments import raw_moments


def main():
    clips = harkit.load("weizmann")
    masks = [clip.masks for clip in clips.sample(20)]
    with one_core():
        ours, rows = timed(lambda: [every_moment(raw_moments(each)) for each in masks], repeats=3)
        theirs, expected = timed(
            lambda: [recipe.every_moment(m) for each in masks for m in each], 3
        )
    np.testing.assert_allclose(np.vstack(rows), expected, rtol=1e-4, atol=1e-6)
    report("All the moments of 20 clips' silhouettes", ours, "the recipe", theirs, faster=2)

    def describe(frames):
        return recipe.describe(frames, shared.silhouettes(frames))

    with cold():
        ours, result = timed(lambda: harkit.evaluate(harkit.method("moments"), clips))
        fold = clips[clips.splits("actor")[0][0]]
        with one_core():
            training, _ = timed(lambda: harkit.method("moments").fit(fold), repeats=3)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        theirs, correct = timed(lambda: shared.by_actor(describe, recipe.classifier, clips))
    assert abs(result.correct - correct) <= 9  # the recipe's silhouettes are its own
    what = f"`moments` by actor on Weizmann, cold ({result.correct}/{result.total})"
    report(what, ours, f"the recipe ({correct}/{result.total})", theirs, faster=3)
    report("Training the Jordan network, one fold of Weizmann", training, under=1)


if __name__ == "__main__":
    main()
