"""Writing files for users: nothing of theirs is replaced, and their text stays text."""

from pathlib import Path
from typing import Any

import pandas as pd

from harkit.errors import HarkitError


def write_new(path: str | Path, content: bytes) -> Path:
    """Create a file, and refuse to replace one."""
    path = Path(path).expanduser()
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        raise HarkitError(f"{path} exists already. Choose another name, or delete it.") from None
    except OSError as error:
        raise HarkitError(f"Cannot write {path} ({error.strerror}). Check the folder.") from error
    return path


def as_csv(table: pd.DataFrame) -> bytes:
    """CSV that Excel opens rightly, and in which no cell can run as a formula.

    >>> as_csv(pd.DataFrame({"name": ["=1+1"], "mark": [-1]})).decode("utf-8-sig").split()
    ['name,mark', "'=1+1,-1"]
    """
    return table.map(_as_text).rename(columns=_as_text).to_csv(index=False).encode("utf-8-sig")


def _as_text(cell: Any) -> Any:
    looks_like_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if looks_like_formula else cell
