"""Ten times the clips, and ten times the frames: time and peak memory, in a fresh process each."""

import sys
import tempfile
from pathlib import Path

import numpy as np

import harkit
from benchmarks.common import alone, cold, report, timed
from harkit.evaluation.prediction import predict
from tests.videos import write

METHODS = ("trajectory", "moments", "chi", "lhog", "wavelet", "flow")


def evaluating(name, takes):
    """Seconds, and the megabytes of all the features."""
    clips, method = harkit.load("studio", takes=takes), harkit.method(name)
    seconds, _ = timed(lambda: harkit.evaluate(method, clips))
    return seconds, method.features().prepare(clips) / 2**20


def labelling(model, path):
    return timed(lambda: predict([model], harkit.read(path)))[0]


def more_clips(name):
    with cold():
        (usual, _), usual_peak = alone(evaluating, name, 1)
    with cold():
        (tenfold, features), peak = alone(evaluating, name, 10)
    what = f"`{name}`, 900 studio clips ({peak:.0f} MB; their features are {features:.0f} MB)"
    report(what, tenfold, f"90 clips ({usual_peak:.0f} MB)", usual, within=12)


def more_frames(name, short, long):
    with cold():
        model = harkit.method(name).fit(harkit.load("studio", actors=2))
        usual, usual_peak = alone(labelling, model, short)
    with cold():
        tenfold, peak = alone(labelling, model, long)
    what = f"`{name}`, labelling 10 minutes ({peak:.0f} MB)"
    report(what, tenfold, f"1 minute ({usual_peak:.0f} MB)", usual, within=12)


def main(wanted=()):
    minute = np.concatenate([clip.frames for clip in harkit.load("studio", takes=3)[:30]])[:1500]
    with tempfile.TemporaryDirectory() as folder:
        short = write(Path(folder, "short.mp4"), minute)
        long = write(Path(folder, "long.mp4"), [*minute] * 10)
        for name in wanted or METHODS:
            more_clips(name)
            more_frames(name, short, long)


if __name__ == "__main__":
    main(sys.argv[1:])
