"""The measured part of docs/results.md, drawn from data/results/."""

from pathlib import Path

import pandas as pd

from harkit.evaluation import stored
from harkit.methods import registry

MARKER = "<!-- Everything below is written by `harkit reproduce`. -->"


def update(page: Path) -> None:
    """Replace what follows the marker in `page`, if there is such a page."""
    if page.is_file():
        written, marker, _ = page.read_text("utf-8").partition(MARKER)
        if marker:
            page.write_text(f"{written}{MARKER}\n\n{tables()}", "utf-8", newline="\n")


def tables() -> str:
    names = [name for name in registry.METHODS if stored.rows(name, missing_ok=True)]
    measured = [row["measured"] for name in names for row in stored.rows(name) if row["measured"]]
    machines = sorted({f"harkit {each['harkit']} on {each['hardware']}" for each in measured})
    parts = [
        "## All methods",
        f"Measured with {'; '.join(machines)}.",
        _markdown(stored.overview(names).reset_index()),
        "## Recall of each action on CASIA",
        "The `improved` presets, by actor.",
        _markdown(stored.recalls(names, "casia").reset_index(names="method")),
        "## From Weizmann to KTH",
        "The `improved` presets, trained on Weizmann, on KTH's walking, running and handwaving.",
        _markdown(stored.transfer(names).reset_index(names="method")),
    ]
    for name in names:
        parts += [f"## {name}", registry.paper(name).citation]
        if len(experiments := stored.table(name, kinds=["experiment"])):
            parts.append(_markdown(experiments))
        if len(steps := stored.changes(name)):
            right = steps.correct.astype(str) + "/" + steps.total.astype(str)
            ladder = {"From `paper` to `improved`": steps.change, "Weizmann, by actor": right}
            parts.append(_markdown(pd.DataFrame(ladder)))
    return "\n\n".join(parts) + "\n"


def _markdown(table: pd.DataFrame) -> str:
    lines = [table.columns, ["---"] * table.shape[1], *table.to_numpy()]
    return "\n".join("| " + " | ".join(map(str, cells)) + " |" for cells in lines)
