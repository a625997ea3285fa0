"""Small video files, made on the spot, whose every frame says which one it is."""

from fractions import Fraction

import av
import numpy as np

STEP = 4  # grey levels from one frame to the next


def numbered(count, size=(64, 48)):
    """Flat grey frames that grow brighter; `numbers` reads them back."""
    return [np.full((size[1], size[0], 3), 8 + STEP * (n % 60), np.uint8) for n in range(count)]


def numbers(frames):
    return [round((frame.mean() - 8) / STEP) for frame in frames]


def write(path, frames, fps=25, codec="libx264", *, times=None, prepare=None, box=None, **options):
    """Encode RGB frames. `prepare(stream)` may tag the stream, and `box` is for the container."""
    path.parent.mkdir(parents=True, exist_ok=True)
    tick = Fraction(1, fps if times is None else 1000)
    with av.open(str(path), "w", options=box or {}) as container:
        stream = container.add_stream(codec, fps, options, time_base=tick)
        stream.height, stream.width = frames[0].shape[:2]
        stream.pix_fmt = {"mjpeg": "yuvj420p", "gif": "gray"}.get(codec, "yuv420p")
        if prepare:
            prepare(stream)
        for n, picture in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture))
            frame.pts, frame.time_base = n if times is None else round(times[n] * 1000), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def file_away(clips, folder):
    """Save clips as <action>/<actor>/take.mp4."""
    for clip in clips:
        write(
            folder / clip.label / clip.actors[0] / "take.mp4", clip.frames, crf="15", preset="fast"
        )
    return folder
