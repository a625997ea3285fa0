"""From a video file to its label, on one core, against decoding it and doing nothing else."""

import av

import harkit
from benchmarks.common import cold, one_core, report, timed
from harkit.clips.reading import find_videos
from harkit.datasets.catalogue import folder_of

WITHIN = {"trajectory": 10, "moments": 10, "chi": 10, "lhog": 10, "wavelet": 10, "flow": 40}


def decode(paths):
    frames = 0
    for path in paths:
        with av.open(path) as container:
            frames += len([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)])
    return frames


def label(method, paths):
    with cold():
        return [method.predict([harkit.read(path)])[0] for path in paths]


def main():
    clips, videos = harkit.load("weizmann"), find_videos(folder_of("weizmann"))
    tested = clips.select(actor=["lena", "moshe"])
    paths = [videos[clip.name] for clip in tested]
    for name, within in WITHIN.items():
        method = harkit.method(name).fit(clip for clip in clips if clip not in tested)
        with one_core():
            bare, frames = timed(lambda: decode(paths), repeats=3)
            ours, labels = timed(lambda method=method: label(method, paths), repeats=3)
        assert labels == list(method.predict(tested))
        video = frames / 25
        what = f"File to label, `{name}`, one core (TT1S)"
        report(what, ours / video, "PyAV decoding", bare / video, within=within)


if __name__ == "__main__":
    main()
