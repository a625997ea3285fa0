"""Names as people type them. "Zoë", "ZOË" and a Mac's "Zoe" + "¨" are one person."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

_NOBODY_KNOWN = {"", "-", "?", "n/a", "#n/a", "none", "null", "unknown"}


def tidy(name: str) -> str:
    """The name in composed Unicode, without stray spaces or invisible marks."""
    visible = re.sub("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]", "", name)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def key(name: str) -> str:
    """What all spellings of a name share."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold().rstrip(".")


def usual_spellings(names: Iterable[str]) -> dict[str, str]:
    """Each name's most frequent spelling, by its key.

    >>> usual_spellings(["Walk ", "walk", "walk"])
    {'walk': 'walk'}
    """
    return {key(name): name for name, _ in reversed(Counter(map(tidy, names)).most_common())}


def people(text: str) -> tuple[str, ...]:
    """The actors that a cell or a folder names.

    >>> people("ann + bo"), people("?")
    (('ann', 'bo'), ())
    """
    named = (tidy(name) for name in re.split("[+&]", text))
    return tuple(name for name in named if key(name) not in _NOBODY_KNOWN and name != "NA")
