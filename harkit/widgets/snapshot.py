"""The player's scene as plain pictures: a preview for GitHub, and a GIF for slides."""

from io import BytesIO
from itertools import count
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from harkit.errors import HarkitError
from harkit.files import write_new
from harkit.plots.colours import CYCLE
from harkit.progress import track
from harkit.widgets.panel import Panel
from harkit.widgets.scene import Overlay, Scene

WIDTH, GAP, TITLE, STRIP = 840, 8, 20, 70  # pixels
MOST_GIF_SECONDS = 30
_FONT = ImageFont.load_default(13)


def snapshot(scene: Scene, frame: int) -> Image.Image:
    """The titled panels at one frame, with the series under them."""
    rows = -(-len(scene.panels) // 5)
    columns = -(-len(scene.panels) // rows)
    lines = [scene.panels[n : n + columns] for n in range(0, len(scene.panels), columns)]
    widest = max(sum(panel.aspect for panel in line) for line in lines)
    height = max(1, int(min(240, (WIDTH - GAP * columns) / widest)))
    width = max(360, round(height * widest) + GAP * (columns + 1))
    top = len(lines) * (TITLE + height + GAP)
    sheet = Image.new("RGB", (width, top + len(scene.series) * (TITLE + STRIP + GAP)), "white")
    pen = ImageDraw.Draw(sheet)
    for row, line in enumerate(lines):
        x, y = GAP, row * (TITLE + height + GAP)
        for panel in line:
            tile = _tile(scene, panel, frame, height)
            pen.rectangle((x - GAP, y, width, y + TITLE), "white")  # cuts a long title short
            pen.text((x, y + 3), panel.title, "#333333", _FONT)
            sheet.paste(tile, (x, y + TITLE))
            x += tile.width + GAP
    for row, (title, series) in enumerate(scene.series.items()):
        strip = _strip(title, series, frame / max(1, scene.length - 1), width - 2 * GAP)
        sheet.paste(strip, (GAP, top + row * (TITLE + STRIP + GAP)))
    return sheet


def preview(scene: Scene) -> bytes:
    """A small JPEG, for readers who have no kernel."""
    middle = scene.length // 2 if scene.length <= MOST_GIF_SECONDS * scene.fps else 0
    snapshot(scene, middle).save(file := BytesIO(), "JPEG", quality=70, optimize=True)
    return file.getvalue()


def save_gif(scene: Scene, path: Path) -> Path:
    """Write the scene as a looping GIF. If the name is taken, a number is added to it."""
    if scene.length > MOST_GIF_SECONDS * scene.fps:
        raise HarkitError(
            f"A GIF holds at most {MOST_GIF_SECONDS} s of {scene.name}. Show clip.cut(start, end)."
        )
    step = int(np.ceil(scene.fps / 50))  # browsers slow down a GIF that is any faster
    numbers = range(0, scene.length, step)
    frames = (
        snapshot(scene, frame).quantize(method=Image.Quantize.FASTOCTREE)
        for frame in track(numbers, "Drawing the GIF", len(numbers))
    )
    gif, delay = BytesIO(), 1000 * step / scene.fps
    next(frames).save(gif, "GIF", save_all=True, append_images=frames, duration=delay, loop=0)
    stem = path.name.removesuffix(".gif")
    paths = (path.with_name(f"{stem}-{n}.gif" if n > 1 else f"{stem}.gif") for n in count(1))
    return write_new(next(path for path in paths if not path.exists()), gif.getvalue())


def _tile(scene: Scene, panel: Panel, frame: int, height: int) -> Image.Image:
    scale, own = height / panel.height, panel.own_frame(frame)
    size = (max(1, round(panel.aspect * height)), height)
    if own is None:
        return Image.new("RGB", size, "#dddddd")
    how = (
        Image.Resampling.NEAREST
        if scale > 1 and panel.kind != "colour"
        else Image.Resampling.BILINEAR
    )
    tile = Image.fromarray(panel.picture(own)).resize(size, how)
    if (panel.width, panel.height) != scene.size:
        return tile
    paths = [(path, each.colour) for each in scene.overlays for path in _paths(each, frame)]
    first = next(each for each in scene.panels if (each.width, each.height) == scene.size)
    for masks, colour in scene.contours if panel is first else ():
        if (own := masks.own_frame(frame)) is not None:
            outlines, _ = cv2.findContours(
                masks.levels(masks.values[own]), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
            )
            paths += [(np.vstack([line[:, 0], line[0]]), colour) for line in outlines]
    for path, colour in paths:
        _draw_line(ImageDraw.Draw(tile), (path + 0.5) * size / scene.size, colour)
    return tile


def _paths(overlay: Overlay, frame: int) -> list[Any]:
    """An overlay as lines through points, in pixel coordinates."""
    frame = 0 if len(overlay.values) == 1 else frame
    if frame >= len(overlay.values):
        return []
    row = overlay.values[frame]
    if overlay.shape == "box":
        return [row[:2] - 0.5 + row[2:] * [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]]
    turn = np.linspace(0, 2 * np.pi, 33)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    if overlay.shape == "track":
        return [overlay.values[: frame + 1], row + 1.5 * circle]
    cos, sin = np.cos(row[4]), np.sin(row[4])
    return [row[:2] + circle * row[2:4] @ [[cos, sin], [-sin, cos]]]


def _strip(title: str, series: dict[str, Any], progress: float, width: int) -> Image.Image:
    strip = Image.new("RGB", (width, TITLE + STRIP), "white")
    pen = ImageDraw.Draw(strip)
    pen.rectangle((0, TITLE, width, TITLE + STRIP), "#f4f4f4")
    pen.text((0, 3), title, "#333333", _FONT)
    x = pen.textlength(title, _FONT) + GAP * bool(title)
    known = np.concatenate([[], *(line[np.isfinite(line)] for line in series.values())])
    low, span = (known.min(), np.ptp(known) or 1) if known.size else (0, 1)
    for n, (name, line) in enumerate(series.items()):
        colour = CYCLE[n % len(CYCLE)]
        pen.text((x, 3), name, colour, _FONT)
        x += pen.textlength(name, _FONT) + 2 * GAP
        heights = TITLE + STRIP - 4 - (line - low) / span * (STRIP - 8)
        _draw_line(pen, np.column_stack([np.linspace(0, width, len(line)), heights]), colour)
    pen.line([(progress * width, TITLE), (progress * width, TITLE + STRIP)], "#333333")
    return strip


def _draw_line(pen: ImageDraw.ImageDraw, points: Any, colour: str) -> None:
    for run in (
        np.ma.clump_unmasked(np.ma.masked_invalid(points.sum(axis=1))) if len(points) else ()
    ):
        pen.line(points[run].clip(-1e4, 1e4).ravel().tolist(), colour, width=2)
