"""Write a clip out as a real video file, as another camera would have recorded it."""

from dataclasses import replace

import av
import cv2

import harkit


def twice_the_size_at_50_fps(clip, folder):
    """The same performance, read back from an H.264 file with blended in-between frames."""
    path = folder / f"{clip.name}.mp4"
    if not path.exists():
        frames = [
            cv2.resize(f, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC) for f in clip.frames
        ]
        with av.open(path, "w") as container:
            stream = container.add_stream("libx264", 50, {"preset": "ultrafast", "crf": "20"})
            stream.height, stream.width = frames[0].shape[:2]
            for frame, following in zip(frames, [*frames[1:], frames[-1]], strict=True):
                for picture in (frame, cv2.addWeighted(frame, 0.5, following, 0.5, 0)):
                    container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
            container.mux(stream.encode())
    return replace(clip, footage=harkit.read(path).footage)
