"""A digest that changes whenever a computation could give another answer."""

import dis
import hashlib
import sys
import sysconfig
from dataclasses import fields, is_dataclass
from functools import cache, lru_cache, partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import PurePath
from types import (
    CodeType,
    EllipsisType,
    FunctionType,
    GenericAlias,
    MethodType,
    ModuleType,
    NoneType,
)
from typing import Any, NamedTuple

import joblib
import numpy as np

from harkit import __version__

_LIBRARY_FOLDERS = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
# These have state, but shape no answer.
_PLUMBING = ("harkit.cache", "harkit.progress", "harkit.errors", "harkit.fingerprint")
_PLAIN = (
    str,
    bytes,
    int,
    float,
    complex,
    PurePath,
    range,
    slice,
    NoneType,
    EllipsisType,
    GenericAlias,
)
_GENERATED = (
    "__new__",
    "__repr__",
    "__getnewargs__",
    "_make",
    "_replace",
    "_asdict",
)  # NamedTuple's


def fingerprint(*things: Any) -> str | None:
    """Digest values and functions, with all the code and global variables that they use.

    Returns None if something cannot be digested (an open file, say), so it is never cached.

    >>> fingerprint(partial(round, ndigits=1)) == fingerprint(partial(round, ndigits=2))
    False
    """
    try:
        outline = _Outliner().outline(things)
    except Exception:  # a user's object may refuse pickling in any way it likes
        return None
    return _digest([__version__, outline])


# For harkit's own functions and classes, which do not change while Python runs.
code_of = cache(fingerprint)


def _digest(plain: Any) -> str:
    return hashlib.sha256(repr(plain).encode()).hexdigest()[:40]


@cache
def _library_version(module_name: str) -> str | None:
    """The version of installed code, or None for code that its user may be editing."""
    package = module_name.partition(".")[0]
    if module_name in _PLUMBING or package in sys.stdlib_module_names:
        return ""
    if package in ("harkit", "__main__"):
        return None
    loaded = sys.modules.get(package)
    spec = getattr(loaded, "__spec__", None) if loaded else find_spec(package)
    if spec and (spec.origin or "").startswith(_LIBRARY_FOLDERS):
        return str(getattr(import_module(package), "__version__", ""))
    return None


class _Outliner:
    """Turns anything into nested lists of plain values."""

    def __init__(self) -> None:
        self.seen: dict[Any, int] = {}

    def outline(self, thing: Any) -> Any:
        if isinstance(thing, _PLAIN):
            return thing
        if isinstance(thing, (FunctionType, type)):
            return self._definition(thing)
        if isinstance(thing, ModuleType):
            return [thing.__name__, _library_version(thing.__name__)]
        if isinstance(thing, (list, tuple)):
            return [type(thing).__name__, *map(self.outline, thing)]
        if isinstance(thing, dict):
            return [(self.outline(key), self.outline(value)) for key, value in thing.items()]
        if isinstance(thing, (set, frozenset)):
            return sorted(map(repr, map(self.outline, thing)))
        if type(thing) is np.ndarray and not thing.dtype.hasobject:
            return [thing.dtype.descr, thing.shape, hashlib.sha256(thing.tobytes()).digest()]
        if isinstance(thing, partial):
            return self.outline([thing.func, thing.args, thing.keywords])
        if isinstance(thing, MethodType):
            return self.outline([thing.__func__, thing.__self__])
        if hasattr(thing, "__wrapped__"):
            return self.outline(thing.__wrapped__)
        return self._instance(thing)

    def _instance(self, thing: Any) -> Any:
        kind = self.outline(type(thing))
        if is_dataclass(thing):
            return [kind, self.outline([getattr(thing, each.name) for each in fields(thing)])]
        if hasattr(thing, "get_params") or _library_version(type(thing).__module__) is None:
            return [kind, self.outline(vars(thing))]  # it may hold a user's function
        return [kind, joblib.hash(thing)]

    def _definition(self, thing: FunctionType | type) -> Any:
        if thing in self.seen:
            return self.seen[thing]
        self.seen[thing] = len(self.seen)
        version = _library_version(thing.__module__ or "__main__")
        if version is not None:
            return [thing.__module__, thing.__qualname__, version]
        if isinstance(thing, type):
            return self.outline([thing.__qualname__, thing.__bases__, _members(thing)])
        closure = [cell.cell_contents for cell in thing.__closure__ or ()]
        values = (thing.__defaults__, thing.__kwdefaults__, closure, _used(thing))
        return [_read(thing.__code__).digest, *(each and self.outline(each) for each in values)]


def _members(kind: type) -> dict[str, Any]:
    """The methods and constants that a class's author wrote."""
    members = {}
    for name, member in vars(kind).items():
        for wrapped in ("fget", "func", "__func__"):  # properties and static methods
            member = getattr(member, wrapped, member)
        generated = is_dataclass(kind) and name not in ("__post_init__", "__call__")
        if issubclass(kind, tuple) and name in _GENERATED:
            continue
        if name.startswith("__") and (generated or not isinstance(member, FunctionType)):
            continue
        if isinstance(member, (FunctionType, np.ndarray, *_PLAIN, list, tuple, dict)):
            members[name] = member
    return members


class _Code(NamedTuple):
    digest: str  # of the instructions and constants, not of comments or line numbers
    names: list[str]  # of the globals and attributes that it reads
    imports: list[str]


@lru_cache(maxsize=4096)
def _read(code: CodeType) -> _Code:
    """Code never changes, unlike the globals that it reads, so it is gone through once."""
    inner = [_read(each) for each in code.co_consts if isinstance(each, CodeType)]
    constants = _Outliner().outline([c for c in code.co_consts if not isinstance(c, CodeType)])
    digests = [each.digest for each in inner]
    imports = []
    if dis.opmap["IMPORT_NAME"] in code.co_code[::2]:
        imports = [s.argval for s in dis.get_instructions(code) if s.opname == "IMPORT_NAME"]
    return _Code(
        _digest([code.co_code, code.co_names, code.co_varnames, constants, digests]),
        sorted(set(code.co_names).union(*(each.names for each in inner))),
        imports + [name for each in inner for name in each.imports],
    )


def _used(function: FunctionType) -> dict[str, Any]:
    """What a function reads from outside itself, down to `helpers.name` in a user's module."""
    _, names, imports = _read(function.__code__)
    used = {name: function.__globals__[name] for name in names if name in function.__globals__}
    modules = [value for value in used.values() if isinstance(value, ModuleType)]
    modules += [import_module(name) for name in imports if _library_version(name) is None]
    for module in modules:
        if _library_version(module.__name__) is None:
            found = {f"{module.__name__}.{name}": getattr(module, name, None) for name in names}
            modules += [m for m in found.values() if isinstance(m, ModuleType) and m not in modules]
            used |= {name: value for name, value in found.items() if value is not None}
    return used
