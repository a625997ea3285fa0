import errno
import os
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from harkit import cache
from harkit import fingerprint as fingerprinting
from harkit.fingerprint import fingerprint

CELL = """
import numpy as np
SCALE = 2
WEIGHTS = np.ones(3)
class Helper:
    offset = 1
    def apply(self, x): return x + self.offset
def inner(x): return Helper().apply(x) * SCALE
def describe(x, bins=4): return [inner(v) * WEIGHTS for v in x if v in {"a", "b", "c"}]
"""


def defined(source):
    namespace = {"__name__": "__main__"}
    exec(source, namespace)
    return namespace["describe"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("SCALE = 2", "SCALE = 3"), ("ones", "zeros"), ("offset = 1", "offset = 5"),
     ("x + self", "x - self"), ("* SCALE", "/ SCALE"), ("bins=4", "bins=5"), ('"c"', '"d"')],
)  # fmt: skip
def test_any_edit_that_a_function_depends_on_changes_its_fingerprint(old, new):
    assert fingerprint(defined(CELL)) != fingerprint(defined(CELL.replace(old, new)))


def test_rerunning_a_cell_or_commenting_it_does_not():
    assert fingerprint(defined(CELL)) == fingerprint(defined("# note\n\n" + CELL)) is not None


def test_closures_estimators_and_the_version_count(monkeypatch):
    def scaled(factor):
        return make_pipeline(FunctionTransformer(lambda x: x * factor), SVC())

    assert fingerprint(scaled(1)) == fingerprint(scaled(1)) != fingerprint(scaled(2))
    assert fingerprint(SVC(C=1)) != fingerprint(SVC(C=2))
    before = fingerprint(1)
    monkeypatch.setattr(fingerprinting, "__version__", "9")
    assert fingerprint(1) != before


def test_what_cannot_be_fingerprinted_is_never_cached(empty_cache):
    key = fingerprint(threading.Lock())
    assert [cache.on_disk(key, lambda n=n: n) for n in (1, 2)] == [1, 2]


def test_every_built_in_method_has_the_same_fingerprint_in_every_process():
    code = (
        "import harkit; from harkit.methods.registry import METHODS, paper\n"
        "print([harkit.method(n, p).recipe for n in METHODS for p in paper(n).presets],"
        " harkit.load('studio')[0].identity)"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": s}
        )
        for s in "12"
    )
    assert first == second
    assert b"None" not in first.split(b"{")[0]


def test_a_damaged_entry_is_computed_again(empty_cache):
    assert cache.on_disk("key", lambda: [1] * 100) == cache.on_disk("key", lambda: None)
    [entry] = empty_cache.iterdir()
    entry.write_bytes(entry.read_bytes()[:50])
    assert cache.on_disk("key", lambda: 2) == 2


def test_a_full_disk_costs_only_time(empty_cache, monkeypatch):
    def fill(answer, file, protocol):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(pickle, "dump", fill)
    assert cache.on_disk("key", lambda: 1) == 1
    assert not list(empty_cache.iterdir())


def test_pruning_drops_the_least_recently_used_and_only_our_own_files(empty_cache, monkeypatch):
    monkeypatch.setattr(cache, "DISK_BYTES", 5500)
    monkeypatch.setattr(cache, "_bytes_until_pruning", 0)
    empty_cache.mkdir()
    (empty_cache / "thesis.pdf").write_bytes(bytes(9000))
    for n in range(12):
        cache.on_disk(f"key{n}", lambda: bytes(1000))
        os.utime(empty_cache / f"key{n}.harkit", (n, n))
        cache.on_disk("key0", lambda: None)
    assert {path.stem for path in empty_cache.iterdir()} == {
        "thesis", "key0", "key8", "key9", "key10", "key11"
    }  # fmt: skip


def test_a_kill_in_mid_write_leaves_no_entry(empty_cache):
    code = (
        "import os; from harkit import cache\n"
        "class Fatal:\n"
        f"    def __reduce__(self): os.kill(os.getpid(), {getattr(signal, 'SIGKILL', 15):d})\n"
        "cache.on_disk('key', lambda: [bytes(10**6), Fatal()])"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode != 0
    assert not (empty_cache / "key.harkit").exists()
    assert cache.on_disk("key", lambda: 1) == 1


def test_two_processes_share_the_cache_while_it_is_pruned(empty_cache):
    code = (
        "import numpy as np; from harkit import cache\n"
        "cache.DISK_BYTES = 10**6\n"
        "for n in np.arange(600) % 40:\n"
        "    assert (cache.on_disk(f'key{n}', lambda: np.full(10**4, n)) == n).all()"
    )
    processes = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]


def test_memory_is_bounded():
    cache.forget()
    third = cache.MEMORY_BYTES // 3 + 1
    first = cache.in_memory(0, lambda: np.empty(third, np.uint8))
    assert cache.in_memory(0, lambda: None) is first
    for key in (1, 2):
        cache.in_memory(key, lambda: np.empty(third, np.uint8))
    assert cache.in_memory(0, lambda: np.zeros(1)) is not first


@pytest.mark.parametrize(
    "cell",
    ["import mine\ndef describe(): return mine.value()",
     "def describe():\n    from mine import value\n    return value()"],
)  # fmt: skip
def test_an_edit_to_a_users_own_module_counts(cell, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    prints = set()
    for value in (1, 22):
        (tmp_path / "mine.py").write_text(f"def value(): return {value}")
        prints.add(fingerprint(defined(cell)))
        del sys.modules["mine"]
    assert len(prints - {None}) == 2
