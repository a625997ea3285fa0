"""Results as versioned JSON, and as CSV."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from harkit import __version__, files
from harkit.errors import HarkitError
from harkit.evaluation.result import Result

FORMAT = {"format": "harkit-results", "version": 1}
_FIELDS = (
    "method", "preset", "settings", "dataset", "synthetic", "partial",
    "protocol", "silhouettes", "unit", "seconds",
)  # fmt: skip


def summary(result: Result) -> dict[str, Any]:
    """The counts and their conditions, as plain values."""
    counts = {"correct": result.correct, "total": result.total, "accuracy": result.accuracy}
    conditions = {name: getattr(result, name) for name in _FIELDS}
    return counts | {"interval": result.interval} | conditions | {"notes": result.notes}


def to_record(result: Result) -> dict[str, Any]:
    """The same, with TT1S and every prediction."""
    return summary(result) | {
        "tt1s": result.tt1s,
        "predictions": result.predictions.to_dict("records"),
    }


def from_record(record: dict[str, Any]) -> Result:
    return Result(
        predictions=pd.DataFrame(record["predictions"]),
        notes=tuple(record["notes"]),
        measured_tt1s=record["tt1s"],
        **{name: record[name] for name in _FIELDS},
    )


def save_results(results: Result | Iterable[Result], path: str | Path) -> Path:
    """Write results to a new file: JSON, or a line per prediction if its name ends in .csv."""
    results = [results] if isinstance(results, Result) else list(results)
    if Path(path).suffix.lower() == ".csv":
        named = [name for name in _FIELDS if name not in ("settings", "seconds")]
        lines = [
            r.predictions.assign(**{name: getattr(r, name) for name in named}) for r in results
        ]
        return files.write_new(path, files.as_csv(pd.concat(lines)))
    document = FORMAT | {"harkit": __version__, "results": list(map(to_record, results))}
    return files.write_new(path, json.dumps(document, indent=1).encode())


def load_results(path: str | Path) -> list[Result]:
    """Read the results that `save_results` wrote as JSON."""
    try:
        document = json.loads(Path(path).expanduser().read_bytes())
        if document["format"] == FORMAT["format"] and document["version"] > FORMAT["version"]:
            raise HarkitError(
                f"{path} is from a later harkit, {document['harkit']}. Upgrade yours."
            )
        return list(map(from_record, document["results"]))
    except OSError as error:
        raise HarkitError(f"Cannot read {path} ({error.strerror}). Check the name.") from error
    except (ValueError, KeyError, TypeError) as error:
        raise HarkitError(
            f"{path} is not a whole file of harkit results. Save them as JSON again."
        ) from error
