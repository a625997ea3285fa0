"""Run every benchmark, or the named ones, and print one table: `python -m benchmarks [NAME...]`.

Needs Linux, Chromium, bubblewrap, Weizmann and CASIA in $HARKIT_DATA, and an idle machine.
"""

import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent
NAMES = sorted(path.stem for path in FOLDER.glob("[!_]*.py") if "\ndef main(" in path.read_text())

print("| What | harkit | Against | Ratio | Target |\n|---|---|---|---|---|", flush=True)
# A process each, so that none inherits another's imports, threads or memory.
failed = [
    name
    for name in sys.argv[1:] or NAMES
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], cwd=FOLDER.parent).returncode
]
sys.exit(f"These did not finish: {', '.join(failed)}" if failed else 0)
