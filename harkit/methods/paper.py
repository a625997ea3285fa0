"""What a paper's module declares: its method, our changes to it, and its experiments."""

from dataclasses import dataclass, field
from typing import Any

from sklearn.base import clone

from harkit.errors import choose
from harkit.methods.method import Method

Settings = dict[str, Any]  # for Method.set_params; a part such as `describe` can be one


@dataclass(frozen=True)
class Experiment:
    """One measurement for `harkit reproduce`.

    Attributes
    ----------
    dataset : str
        A name for `harkit.load`; any other, such as "the authors' own", is never measured.
    reported : float or None
        The paper's figure in per cent, if it has one for this very experiment.
    middle : float or None
        None scores clips. A number scores single rows: that middle share of each clip's.
    select, test : dict
        For `Dataset.select`. With `test`, the folds train on `select` and test on `test`.
    papers_data : bool
        Whether this is the data that the paper used.
    """

    title: str
    dataset: str
    protocol: str = "actor"
    reported: float | None = None
    preset: str = "paper"
    settings: Settings = field(default_factory=dict)
    masks: str = "frames"
    middle: float | None = None
    select: dict[str, Any] = field(default_factory=dict)
    test: dict[str, Any] = field(default_factory=dict)
    papers_data: bool = True


@dataclass(frozen=True)
class Paper:
    """A method and its presets.

    Attributes
    ----------
    method : Method
        As published: the preset "paper".
    changes : dict
        Description -> settings. Applied in turn, they give the preset "improved".
    without_descriptor : dict
        Settings that take the paper's own descriptor out of "improved".
    """

    citation: str
    method: Method
    changes: dict[str, Settings] = field(default_factory=dict)
    without_descriptor: Settings = field(default_factory=dict)
    experiments: tuple[Experiment, ...] = ()

    @property
    def presets(self) -> dict[str, int]:
        """Each preset's number of changes. A method with none has one preset."""
        return {"improved": len(self.changes)} | ({"paper": 0} if self.changes else {})

    def preset(self, name: str) -> Method:
        return self.after(choose("preset", name, self.presets)).set_params(preset=name)

    def after(self, changes: int) -> Method:
        """The method with only the first so many changes."""
        method = clone(self.method)
        for settings in list(self.changes.values())[:changes]:
            method.set_params(**settings)
        return clone(method)
