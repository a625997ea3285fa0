"""The trajectory method beside its recipe in scikit-image, filterpy and scikit-learn."""

import numpy as np

import harkit
from benchmarks.common import cold, one_core, report, timed
from benchmarks.recipes import shared
from benchmarks.recipes import trajectory as recipe
from harkit.vision.tracking import follow


def main():
    clips = harkit.load("weizmann")
    # One blob a frame, so that the recipe, which has no gate, must find the same track.
    masks = [np.array(list(map(shared.largest_piece, clip.masks))) for clip in clips.sample(20)]
    with one_core():
        ours, tracks = timed(lambda: [follow(each).filtered for each in masks], repeats=3)
        theirs, expected = timed(lambda: [recipe.follow(each)[:, :2] for each in masks], repeats=3)
    np.testing.assert_allclose(np.vstack(tracks), np.vstack(expected), atol=1e-6)
    report("Kalman tracks of 20 clips' silhouettes", ours, "the recipe", theirs, faster=2)

    def describe(frames):
        return recipe.describe(shared.silhouettes(frames))

    with cold():
        ours, result = timed(lambda: harkit.evaluate(harkit.method("trajectory"), clips))
    theirs, correct = timed(lambda: shared.by_actor(describe, recipe.classifier, clips))
    assert abs(result.correct - correct) <= 9  # the recipe's silhouettes are its own
    what = f"`trajectory` by actor on Weizmann, cold ({result.correct}/{result.total})"
    report(what, ours, f"the recipe ({correct}/{result.total})", theirs, faster=3)


if __name__ == "__main__":
    main()
