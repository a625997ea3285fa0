"""Run other people's cells: limited in time and memory, and shut in by bubblewrap."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from harkit import places
from harkit.errors import HarkitError

PACKAGE = Path(__file__).resolve().parents[1]
SYSTEM = "/usr /bin /lib /lib64 /etc/ld.so.cache /etc/alternatives"
ONE_THREAD = "OMP_NUM_THREADS OPENBLAS_NUM_THREADS OPENCV_FOR_THREADS_NUM LOKY_MAX_CPU_COUNT"
SCRATCH_BYTES = 512 * 2**20
NO_BUBBLEWRAP = (
    "Submissions are other people's code, and are run under bubblewrap. Install it (Linux: "
    "`apt install bubblewrap`; see docs/teaching.md for macOS and Windows), or pass --no-sandbox "
    "on a machine where that code can do no harm."
)


@dataclass(frozen=True)
class Sandbox:
    """Limits for one cell's `seconds` and one process's `gigabytes`.

    If `closed`, the cells have no network, and see only the system's programs, Python and
    harkit. `private` paths are hidden even where they lie inside those.
    """

    seconds: float = 60
    gigabytes: float = 2
    closed: bool = True
    private: tuple[Path, ...] = ()

    def run(self, cells: list[str], seconds_in_all: float) -> list[dict[str, Any]]:
        """The runner's report on each cell, as far as it got. The first must be a harmless one."""
        limits = [str(self.seconds), str(self.gigabytes)]
        command = [sys.executable, "-m", "harkit.course.runner", *limits]
        with (
            TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            TemporaryFile() as report,
            TemporaryFile() as log,
        ):
            with suppress(subprocess.TimeoutExpired):
                subprocess.run(
                    [*self._bubblewrap(), *command] if self.closed else command,
                    input=json.dumps(cells).encode(),
                    stdout=report,
                    stderr=log,
                    cwd=folder,
                    env=_environment("/home/student" if self.closed else folder),
                    timeout=seconds_in_all,
                )
            report.seek(0)
            lines: list[dict[str, Any]] = []
            with suppress(ValueError):  # the last line may be cut short
                lines.extend(map(json.loads, report))
            if not lines:
                log.seek(0)
                cause = log.read().decode(errors="replace").strip()[-1500:]
                remedy = NO_BUBBLEWRAP if cause.startswith("bwrap") else "Try a larger --memory."
                raise HarkitError(f"No kernel could be started.\n{cause}\n{remedy}")
        return lines[: len(cells)]

    def _bubblewrap(self) -> list[str]:
        program = shutil.which("bwrap")
        if program is None:
            raise HarkitError(NO_BUBBLEWRAP)
        words = [program, "--unshare-all", "--die-with-parent", "--new-session"]
        words += ["--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
        for scratch in ("/tmp", "/dev/shm", "/home/student"):
            words += ["--size", str(SCRATCH_BYTES), "--tmpfs", scratch]
        python = [sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix), *_libraries()]
        shown = list(dict.fromkeys(map(Path, [*SYSTEM.split(), *python, str(PACKAGE)])))
        for path in shown:
            words += ["--ro-bind-try", str(path), str(path)]
        for secret in map(Path.resolve, (*self.private, places.SHIPPED / "notebooks")):
            for path in shown:
                if secret.exists() and path.resolve() in secret.parents:
                    place = str(path / secret.relative_to(path.resolve()))
                    folder, file = ["--size", "1", "--tmpfs"], ["--ro-bind", "/dev/null"]
                    words += [*(folder if secret.is_dir() else file), place]
        return [*words, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/home/student"]


def _libraries() -> list[str]:
    return [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]


def _environment(home: str) -> dict[str, str]:
    """Nothing of the lecturer's. Many threads would also use up the memory's addresses."""
    needed = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}  # Windows
    return needed | {
        **dict.fromkeys(
            ["HOME", "USERPROFILE", "TMPDIR", "TEMP", "HARKIT_CACHE", "HARKIT_DATA"], home
        ),
        **dict.fromkeys([*ONE_THREAD.split(), "PYTEST_DISABLE_PLUGIN_AUTOLOAD", "PYTHONUTF8"], "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join([str(PACKAGE.parent), *_libraries()]),
        "MALLOC_ARENA_MAX": "2",
    }
