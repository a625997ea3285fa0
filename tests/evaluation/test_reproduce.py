import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from harkit import HarkitError, Method, places
from harkit.evaluation import reproduce, stored
from harkit.fingerprint import fingerprint
from harkit.methods import registry
from harkit.methods.paper import Experiment, Paper
from harkit.plots import results as plots
from tests.toys import toy_clips


def describe(clip, use: str = "corner"):
    return clip.grey.mean(axis=2) if use == "all" else clip.grey[:, 0, :2] % 50


PAPER = Paper(
    "A toy",
    Method(describe, "knn"),
    changes={"Use the whole picture": {"use": "all"}},
    without_descriptor={"use": "corner"},
    experiments=(
        Experiment("Frames", "weizmann", "take", reported=50, middle=1),
        Experiment("Other take", "weizmann", select={"take": 1}, test={"take": 2}),
        Experiment("Theirs", "the authors' own", reported=99.5),
    ),
)


@pytest.fixture
def present(tmp_path, monkeypatch, empty_cache):
    """A sixth paper, an empty course folder, and toy clips standing in for the data present."""
    (tmp_path / places.FIRST_LESSON).touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "toy_paper", SimpleNamespace(PAPER=PAPER, __spec__=None))
    monkeypatch.setitem(registry.METHODS, "toy", "toy_paper")
    sets = {"weizmann": replace(toy_clips(), name="weizmann", synthetic=False, partial="24 of 93")}
    monkeypatch.setattr(reproduce, "_load", lambda name, masks: sets.get(name))
    return sets


def test_rows_say_what_was_measured_and_on_whose_data(present, tmp_path):
    assert list(reproduce.reproduce(["toy"])) == ["toy"]
    assert (tmp_path / "data" / "results" / "toy.json").exists()
    table = stored.table("toy")
    frames, across, theirs, weizmann, casia = table.iloc[:5].to_dict("records")
    assert (frames["The paper"], frames["Data"]) == ("50%", "weizmann (the paper's data; 24 of 93)")
    assert "/288 rows" in frames["Ours: paper"]
    assert across["Protocol"] == "across, by actor"
    assert (theirs["The paper"], theirs["Ours: paper"]) == ("99.5%", "not measured")
    assert "the paper's data" in weizmann["Data"]
    assert (weizmann["Ours: improved"], casia["Ours: improved"]) == (
        "24/24 (100.0%)",
        "not measured",
    )
    before, after, without = stored.changes("toy").correct
    assert before == without < after == 24
    assert stored.recalls(["toy"], "weizmann").loc["toy", "dark"] == "8/8"
    assert len(plots.ladder("toy").axes[0].patches) == 3


def test_absent_data_keeps_its_figures_and_new_data_fills_its_rows(present):
    list(reproduce.reproduce(["toy"]))
    present["casia"] = replace(present.pop("weizmann"), name="casia")
    list(reproduce.reproduce(["toy"]))
    scores = stored.overview(["toy"]).loc["toy", "improved"]
    assert scores["weizmann, actor"] == scores["casia, actor"] == "24/24 (100.0%)"
    assert "casia (other real data; 24 of 93)" in set(stored.table("toy").Data)


def test_an_interrupted_run_continues(present, monkeypatch):
    result_class, made = reproduce.Result, []
    figures = result_class.by_row

    def counted(result, *arguments):
        made.append(result.protocol)
        if made.count("across, by actor") == 1 and result.protocol != "take":
            raise KeyboardInterrupt
        return figures(result, *arguments)

    monkeypatch.setattr(result_class, "by_row", counted)
    monkeypatch.setattr(
        reproduce, "fingerprint", lambda *parts: fingerprint(parts[:2], parts[2][:3])
    )
    with pytest.raises(KeyboardInterrupt):
        list(reproduce.reproduce(["toy"]))
    with pytest.raises(HarkitError, match="harkit reproduce toy"):
        stored.table("toy")
    first_rows = made.count("take")
    list(reproduce.reproduce(["toy"]))
    assert made.count("take") == first_rows > 0


@pytest.mark.parametrize("name", registry.METHODS)
def test_the_committed_results_are_of_todays_experiments_and_settings(name):
    plan = list(reproduce._plan(name, registry.paper(name)))
    rows = stored.rows(name)
    assert [stored.row_key(reproduce._heading(*step[:2])) for step in plan] == list(
        map(stored.row_key, rows)
    )
    for (_, _, method), row in zip(plan, rows, strict=True):
        assert not row["measured"] or row["measured"]["settings"] == method.summary
