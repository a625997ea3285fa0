"""Contour history images and a sigmoid network (Wannous et al.). Explained in lesson 03."""

from typing import Annotated, Any, Literal

import numpy as np
from sklearn.compose import ColumnTransformer

from harkit.arrays import Array, Rows
from harkit.clips.clip import Clip
from harkit.methods import person
from harkit.methods.method import Method
from harkit.methods.paper import Experiment, Paper
from harkit.methods.settings import Control
from harkit.models.autoencoder import Autoencoder
from harkit.vision import history
from harkit.vision.colour import luminance
from harkit.vision.history import History
from harkit.vision.motion_history import differences
from harkit.vision.regions import crop

Window = Annotated[int, Control("Window (frames)", 2, 50)]
Step = Annotated[int, Control("Step (frames)", 1, 50)]
Size = Annotated[Literal[50, 100], Control("Image height (pixels)")]
Reduction = Annotated[Literal["rectangles", "shallow", "stacked", "none"], Control("Reduction")]
Movement = Annotated[Literal["in order", "sorted", "none"], Control("Centre's movements")]
Scaled = Annotated[bool, Control("Lengths in body heights")]
Turned = Annotated[bool, Control("Face one way")]

STACKS = {50: (600, 300, 100), 100: (1000, 300, 100)}
EPOCHS = {"shallow": 20, "stacked": 8}  # of each autoencoder
STANDARD_HEIGHT = 64  # pixels
NOISE = 4  # grey levels


def histories(
    clip: Clip, window: int = 14, step: int = 5, scaled: bool = False, turned: bool = False
) -> list[History | None]:
    """The history of each window, or None where the person is mostly out of view."""
    masks, whole = person.silhouettes(clip), person.whole_frames(clip)
    zoom = STANDARD_HEIGHT / person.height(clip) if scaled else 1
    found = history.histories(masks, whole, window=window, step=step, zoom=zoom)
    return [history.facing_right(each) if each and turned else each for each in found]


def describe(
    clip: Clip,
    window: Window = 14,
    step: Step = 5,
    size: Size = 50,
    reduction: Reduction = "rectangles",
    movement: Movement = "in order",
    scaled: Scaled = False,
    turned: Turned = False,
    change: Annotated[bool, Control("Add where grey levels change")] = False,
) -> Rows:
    """A row per window: the image or its 100 counts, the movements, and the aspect ratio."""
    found = histories(clip, window, step, scaled, turned)
    seen = {number: each for number, each in enumerate(found) if each}
    if not seen:
        return np.empty((0, 0))
    images = history.resized_all(found, size)[list(seen)]
    parts: list[Array] = []
    if reduction != "none":
        parts.append(history.rectangles(images) if reduction == "rectangles" else images)
    if movement != "none" or not parts:
        moves = np.array([each.moves for each in seen.values()])
        parts.append(np.sort(moves, axis=1) if movement == "sorted" else moves)
        parts.append(np.array([each.image.shape[1] / len(each.image) for each in seen.values()]))
    if change:
        parts.append(_change_maps(clip, seen, window, step))
    values = np.hstack([part.reshape(len(seen), -1) for part in parts])
    rows = np.full((len(found), values.shape[1]), np.nan, np.float32)
    rows[list(seen)] = values
    return rows


def _change_maps(clip: Clip, seen: dict[int, History], window: int, step: int) -> Array:
    """Where round the person each window's frames differ. It sees inside the silhouette too."""
    changes = differences(luminance(clip.frames[::2]))
    changes = crop(np.maximum(changes, NOISE) - NOISE, person.windows(clip)[::2], (8, 8))
    maps = np.array([changes[n * step // 2 :][: window // 2].sum(axis=0) for n in seen])
    maps = np.array(
        [m[:, ::-1] if h.mirrored else m for m, h in zip(maps, seen.values(), strict=True)]
    )
    return np.sqrt(maps / np.maximum(maps.sum(axis=(1, 2), keepdims=True), 1))


def encoder(size: Size = 50, reduction: Reduction = "rectangles") -> ColumnTransformer | None:
    """An autoencoder for the image's pixels. Rectangles have nothing to learn."""
    if reduction not in EPOCHS:
        return None
    model = Autoencoder(STACKS[size] if reduction == "stacked" else (100,), EPOCHS[reduction])
    return ColumnTransformer([("image", model, slice(size * size // 2))], remainder="passthrough")


def stages(
    clip: Clip,
    window: Window = 14,
    step: Step = 5,
    size: Size = 50,
    scaled: Scaled = False,
    turned: Turned = False,
) -> dict[str, Any]:
    found = histories(clip, window, step, scaled, turned)
    images = history.resized_all(found, size)
    nearest = history.window_of_each_frame(clip.length, len(found), window=window, step=step)
    return {"silhouette": person.silhouettes(clip), "history image": images[nearest]}


def _experiment(title: str, protocol: str, reported: float, **settings: Any) -> Experiment:
    return Experiment(title, "weizmann", protocol, reported, settings=settings, masks="dataset")


IMAGE_ONLY = {
    50: {"rectangles": 96.8, "shallow": 95.7, "stacked": 95.7},
    100: {"rectangles": 95.7, "shallow": 89.25, "stacked": 90.32},
}

PAPER = Paper(
    "Wannous, Jaafar and Albitar, Human Action Recognition using Contour History Images and "
    "Neural Networks Classifier, IRJET 4(8), 2017",
    Method(describe, "network", encoder=encoder, stages=stages, adam=False, epochs=100),
    changes={
        "Everyone faces the same way": {"turned": True},
        "Movements sorted, so a stride may start anywhere": {"movement": "sorted"},
        "Lengths in body heights": {"scaled": True},
        "A map of where grey levels change": {"change": True},
        "Adam, in a third of the epochs": {"adam": True, "epochs": 30},
    },
    without_descriptor={"reduction": "none"},
    experiments=(
        _experiment("2LNN", "clip", 98.9),
        _experiment("1LNN", "clip", 96.77, hidden=0),
        _experiment("2LNN, step 13 when testing", "clip", 97.8, test_step=13),
        *(
            _experiment(
                f"Image only, {size}x{size // 2}, {reduction}",
                "actor",
                reported,
                size=size,
                reduction=reduction,
                movement="none",
            )
            for size, figures in IMAGE_ONLY.items()
            for reduction, reported in figures.items()
        ),
    ),
)
