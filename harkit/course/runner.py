"""A program: run the cells given on stdin under nbval, and write a line of JSON for each.

It stops at a cell that kills the kernel, fills its memory or runs out of time.
"""

import json
import os
import sys
import threading
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

NOTEBOOK = Path("submission.ipynb")
MOST_OUTPUTS = 10  # of one cell
MOST_FILE_BYTES = 64 * 2**20


class Reporter:
    """A pytest plug-in."""

    def __init__(self) -> None:
        self.report = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)  # nothing else may write between our lines

    def pytest_collection_finish(self) -> None:
        NOTEBOOK.unlink()  # it holds the hidden tests

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None, None, None]:
        item.options.clear()  # NBVAL_SKIP and its like
        kernel = item.parent.kernel
        if item.cell_num == 0:  # nbval itself would wait out the time limit for a dead kernel
            threading.Thread(target=_exit_with, args=[kernel.km.provisioner.process]).start()
        try:
            return (yield)
        finally:
            outputs = item.test_outputs or []
            errors = [output.get("ename") for output in outputs]
            ending = "time" if item.parent.timed_out else "memory" * ("MemoryError" in errors)
            if ending or kernel.is_alive():
                line = {"outputs": outputs[-MOST_OUTPUTS:], "ending": ending}
                print(json.dumps(line), file=self.report, flush=True)
            if ending or not kernel.is_alive():
                item.session.shouldstop = "the kernel is no longer fit to use"


def _exit_with(kernel_process: Any) -> None:
    kernel_process.wait()
    threading.Event().wait(0.2)  # time to report a kernel that nbval itself has stopped
    os._exit(0)


def main(seconds: str, gigabytes: str) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (int(float(gigabytes) * 2**30),) * 2)
        resource.setrlimit(resource.RLIMIT_FSIZE, (MOST_FILE_BYTES,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # jsonschema would spend over a second on this optional grammar, which notebooks do not use.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    from nbformat import v4, write

    write(v4.new_notebook(cells=list(map(v4.new_code_cell, json.load(sys.stdin)))), NOTEBOOK)
    Path("pytest.ini").touch()  # or pytest would look for settings in the folders above
    options = ["--nbval-lax", "--nbval-current-env", f"--nbval-cell-timeout={seconds}"]
    pytest.main(
        ["-qs", "--assert=plain", "-p", "nbval.plugin", *options, str(NOTEBOOK)], [Reporter()]
    )
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
