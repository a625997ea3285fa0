"""The package's own source, shown in a lesson."""

import inspect
from typing import Any

from IPython.display import Markdown


def source(*functions: Any) -> Markdown:
    """Show code from the package, highlighted, so that a lesson keeps no second copy of it.

    >>> print(source(source).data)
    *From `harkit/widgets/source.py`:*
    ...
    """
    parts, before = [], None
    for function in map(inspect.unwrap, functions):
        if function.__module__ != before:
            parts.append(f"*From `{function.__module__.replace('.', '/')}.py`:*")
        parts.append(f"````python\n{inspect.getsource(function)}````")
        before = function.__module__
    return Markdown("\n\n".join(parts))
