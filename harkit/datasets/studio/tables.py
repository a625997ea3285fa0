"""The studio's data. It is held in globals, so that editing a table renews cached features."""

import tomllib
from pathlib import Path
from typing import Any

import numpy as np

from harkit.arrays import Array


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


MOTIONS = _read("motions.toml")
FIGURE = _read("figure.toml")
SETS = _read("sets.toml")["sets"]
PLACES = _read("sets.toml")["places"]


def rgb(colour: str) -> Array:
    """A colour of the tables as numbers.

    >>> rgb("ff8000").tolist()
    [255.0, 128.0, 0.0]
    """
    return np.array(list(bytes.fromhex(colour)), np.float32)
