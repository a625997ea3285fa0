"""A whole evaluation by actor on Weizmann, from the files and an empty cache, beside its recipe.

Both sides have every core. The recipe runs on threads and on processes, and the quicker counts.
"""

import sys
import warnings
from functools import partial

from joblib.externals.loky import get_reusable_executor
from sklearn.exceptions import ConvergenceWarning

import harkit
from benchmarks.common import cold, report, timed
from benchmarks.recipes import chi, lhog, moments, trajectory, wavelet
from benchmarks.recipes.shared import by_actor

RECIPES = {
    ("trajectory", "improved"): (trajectory.describe_clip, trajectory.classifier),
    ("moments", "improved"): (moments.describe_clip, moments.classifier),
    ("chi", "improved"): (chi.describe_clip, chi.classifier),
    ("lhog", "improved"): (lhog.describe_motion, lhog.classifier),
    ("wavelet", "improved"): (wavelet.describe_motion, wavelet.motion_classifier),
    ("lhog", "paper"): (lhog.describe_frames, lhog.classifier),
    ("wavelet", "paper"): (wavelet.describe_frames, wavelet.classifier),
}


def ours(name, preset, clips):
    with cold():
        return harkit.evaluate(harkit.method(name, preset), clips).correct


def theirs(recipe, clips, workers):
    correct = by_actor(*recipe, clips, workers)
    get_reusable_executor().shutdown(kill_workers=True)  # so that the next run is cold too
    return correct


def main(wanted=()):
    warnings.simplefilter("ignore", ConvergenceWarning)
    clips = harkit.load("weizmann")
    for (name, preset), recipe in RECIPES.items():
        if wanted and name not in wanted:
            continue
        seconds, correct = timed(partial(ours, name, preset, clips), repeats=3)
        best, expected, workers = min(
            (*timed(partial(theirs, recipe, clips, workers), repeats=3), workers)
            for workers in ("threads", "processes")
        )
        assert abs(correct - expected) <= 7, (correct, expected)  # their pixels are not the same
        against = f"the recipe on {workers} ({expected}/90)"
        report(f"`{name}`, `{preset}` ({correct}/90)", seconds, against, best, faster=3)


if __name__ == "__main__":
    main(sys.argv[1:])
