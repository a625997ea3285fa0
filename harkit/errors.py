"""Errors that a user can mend."""

from collections.abc import Mapping
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class HarkitError(Exception):
    """Says what is wrong, in which file, and what to do."""

    def _render_traceback_(self) -> list[str]:
        # In a notebook the message is the whole story; a traceback would bury it.
        return [f"HarkitError: {self}"]


def choose(kind: str, name: Key, known: Mapping[Key, Value]) -> Value:
    """Look up a name, or list the known ones.

    >>> choose("colour", "red", {"red": 0, "green": 1})
    0
    """
    if name not in known:
        raise HarkitError(f"Unknown {kind} {name!r}. Choose from: {', '.join(map(str, known))}.")
    return known[name]
