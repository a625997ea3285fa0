"""Measure the papers' experiments, and ours, on whatever data is present."""

import json
import platform
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache as once
from typing import Any

import joblib

from harkit import __version__, cache
from harkit.clips.dataset import Dataset
from harkit.datasets import catalogue
from harkit.errors import HarkitError
from harkit.evaluation import storage, stored
from harkit.evaluation.evaluate import evaluate, evaluate_across
from harkit.evaluation.result import Result
from harkit.fingerprint import fingerprint
from harkit.methods import registry
from harkit.methods.method import Method
from harkit.methods.paper import Experiment, Paper
from harkit.progress import track

DEVELOPMENT = "weizmann"  # settings were chosen on it, and on the studio
EVERY_METHOD = {
    DEVELOPMENT: "actor",
    "casia": "actor",
    "ut-interaction": "actor",
    "kth": "official",
}
# KTH's actions that Weizmann has too, by Weizmann's names. No setting was chosen on them.
TRANSFER = Experiment("Trained on Weizmann", "kth", "across", preset="improved", papers_data=False)
IN_COMMON = {"walking": "walk", "running": "run", "handwaving": "wave2"}


def reproduce(names: Sequence[str] = ()) -> Iterator[str]:
    """Rewrite each method's file in data/results/, and yield its name.

    A row whose data is absent keeps the figure that it had. Finished measurements are cached,
    so a run that was interrupted continues where it stopped.
    """
    papers = {name: registry.paper(name) for name in names or registry.METHODS}
    load = once(_load)
    for name, paper in papers.items():
        rows, plan = [], list(_plan(name, paper))
        earlier = {stored.row_key(row): row for row in stored.rows(name, missing_ok=True)}
        for kind, experiment, method in track(plan, f"Reproducing {name}", len(plan)):
            row = _heading(kind, experiment)
            clips = load(experiment.dataset, experiment.masks)
            if kind == "transfer":
                measured = _measure_transfer(method, load(DEVELOPMENT, "frames"), clips)
            else:
                measured = _measure(method, experiment, clips)
            measured = measured or earlier.get(stored.row_key(row), {}).get("measured")
            rows.append(row | {"measured": measured})
        stored.write(name, paper.citation, rows)
        yield name


def _plan(name: str, paper: Paper) -> Iterator[tuple[str, Experiment, Method]]:
    """Each row's kind, what it measures, and the method set up for it."""
    for each in paper.experiments:
        yield "experiment", each, registry.method(name, each.preset, **each.settings)
    its_data = {each.dataset for each in paper.experiments if each.papers_data}
    for dataset, protocol in EVERY_METHOD.items():
        common = Experiment("Whole clips", dataset, protocol, papers_data=dataset in its_data)
        for preset in sorted(paper.presets, reverse=True):
            experiment = replace(common, preset=preset)
            yield "common", experiment, registry.method(name, preset)
    step = Experiment("", DEVELOPMENT, papers_data=False)
    for count, change in enumerate(["As in the paper", *paper.changes] if paper.changes else []):
        yield "change", replace(step, title=change), paper.after(count).set_params(name=name)
    if paper.without_descriptor:
        ablation = replace(step, title="Without the paper's descriptor", preset="improved")
        yield "ablation", ablation, registry.method(name, **paper.without_descriptor)
    yield "transfer", TRANSFER, registry.method(name)


def _heading(kind: str, experiment: Experiment) -> dict[str, Any]:
    names = ("title", "dataset", "protocol", "preset", "reported", "papers_data")
    return {"kind": kind} | {name: getattr(experiment, name) for name in names}


def _load(name: str, masks: str) -> Dataset | None:
    try:
        return catalogue.load(name, masks=masks) if name in catalogue.available() else None
    except HarkitError:  # the folder lacks these clips, or the masks that were asked for
        return None


def _measure(
    method: Method, experiment: Experiment, clips: Dataset | None
) -> dict[str, Any] | None:
    """The row's figures, or None if the data for it is not here."""
    if clips is None or (experiment.protocol == "official" and clips.partial and _too_few(clips)):
        return None
    try:
        train, test = clips.select(**experiment.select), clips.select(**experiment.test)
        if experiment.protocol != "frame":
            train.splits(experiment.protocol)
    except HarkitError:  # a partial copy that lacks these clips
        return None
    return _run(method, experiment, train, test if experiment.test else None)


def _measure_transfer(
    method: Method, train: Dataset | None, other: Dataset | None
) -> dict[str, Any] | None:
    """Train on all of one data set's actions, and test on those that another shares with it."""
    shared = [clip for clip in other or () if clip.label in IN_COMMON]
    if not (train and other and shared):
        return None
    renamed = tuple(replace(clip, label=IN_COMMON[str(clip.label)]) for clip in shared)
    return _run(method, TRANSFER, train, replace(other, clips=renamed))


def _run(
    method: Method, experiment: Experiment, train: Dataset, test: Dataset | None
) -> dict[str, Any]:
    def run() -> dict[str, Any]:
        if test:
            result = evaluate_across(method, train, test)
        else:
            result = evaluate(method, train, experiment.protocol)
        return _figures(result, experiment.middle)

    identities = [[clip.identity for clip in side] for side in (train, test or ())]
    how = (experiment.protocol, experiment.middle, bool(test), evaluate, _figures)
    key = method.recipe and fingerprint(method.recipe, identities, how)
    return cache.on_disk(key, run)


def _too_few(clips: Dataset) -> bool:
    """Whether the actors lack so many of their actions that a score would mean little."""
    return len({(clip.actors, clip.label) for clip in clips}) < 0.9 * len(clips.actors) * len(
        clips.labels
    )


def _figures(result: Result, middle: float | None) -> dict[str, Any]:
    tt1s = result.tt1s
    rows = result.by_row() if result.unit == "clip" else result
    result = result if middle is None else result.by_row(middle)
    summary = storage.summary(result)
    del summary["method"], summary["preset"]  # the row's heading says these
    return json.loads(json.dumps(summary)) | {
        "rows": [rows.correct, rows.total],
        "per_class": {k: [int(v.correct), int(v.total)] for k, v in result.per_class.iterrows()},
        "confusion": result.confusion.to_dict("split"),
        "wrong": result.wrong["clip"].tolist() if result.unit == "clip" else [],
        "tt1s": tt1s,
        "harkit": __version__,
        "hardware": f"{platform.system()} {platform.machine()}, cores used: {joblib.cpu_count()}",
    }
