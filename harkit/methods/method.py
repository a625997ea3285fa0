"""Method: a scikit-learn classifier whose samples are clips."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from harkit import cache
from harkit.arrays import Array, Rows
from harkit.clips.clip import Clip
from harkit.clips.dataset import Dataset
from harkit.errors import HarkitError, choose
from harkit.fingerprint import fingerprint
from harkit.methods import estimators
from harkit.methods.classifiers import CLASSIFIERS
from harkit.methods.features import TRAINING_BYTES, Features, TrainingSet, gather, has_person
from harkit.methods.settings import Setting, settings_of
from harkit.methods.votes import add_up

UNKNOWN = "unknown"  # the label of a clip in which the method found nobody
PARTS = ("describe", "encoder", "classifier", "vote", "stages")


class Method(ClassifierMixin, BaseEstimator):
    """clip -> `describe` -> rows -> `encoder` -> `classifier` -> scores -> `vote` -> label.

    Parameters
    ----------
    describe : function of a clip
        Gives (rows, features), spread evenly over the clip; NaN rows where it sees nobody.
        It learns nothing, and its answers are cached.
    classifier : estimator, function that makes one, or "knn", "svm", "bayes", "forest", "network"
        Labels rows. If its `fit` takes `lengths`, it is told the rows per clip, in scoring too.
    encoder : transformer, or function that makes one (or None), optional
        Fitted in each fold, likewise with `lengths`. It transforms one clip's rows at a time,
        so it may pool them.
    vote : function
        (rows, classes) scores to one score per class.
    stages : function of a clip, optional
        What the method sees, as keywords for `harkit.show`.
    mirror : bool
        Also train on every clip's mirror image.
    **settings
        Each goes to all the functions above that have a parameter of its name.
        `test_step=13` replaces describe's `step` when testing only.

    Examples
    --------
    >>> import harkit
    >>> def spread(clip):
    ...     return harkit.silhouettes(clip).any(axis=(0, 1)).mean()
    >>> clips = harkit.load("studio").select(label=["run", "wave1"], actor=["actor1", "actor2"])
    >>> Method(spread, "bayes").fit(clips).score(clips)
    1.0
    """

    def __init__(
        self,
        describe: Callable[..., Any],
        classifier: Any = "svm",
        *,
        encoder: Any = None,
        vote: Callable[..., Array] = add_up,
        stages: Callable[..., dict[str, Any]] | None = None,
        mirror: bool = False,
        name: str | None = None,
        preset: str | None = None,
        **settings: Any,
    ) -> None:
        self.describe = describe
        self.classifier = classifier
        self.encoder = encoder
        self.vote = vote
        self.stages = stages
        self.mirror = mirror
        self.name = name
        self.preset = preset
        self._given = settings

    def fit(self, clips: Iterable[Clip], y: Sequence[str] | None = None) -> Self:
        """Learn from clips. Their own labels are used unless `y` is given."""
        clips = self.training_clips(labelled(clips, y))
        features = self.features()
        features.prepare(clips)
        return self.fit_features(features, clips)

    def fit_features(self, features: Features, clips: Sequence[Clip]) -> Self:
        """The rest of `fit`, for `evaluate`, whose folds share their features."""
        self.encoder_ = self._make("encoder")
        key = None
        if self.encoder_ is not None and features.recipe:
            key = fingerprint(features.recipe, self.encoder_, [clip.identity for clip in clips])
        self.encoder_, training = cache.on_disk(key, lambda: self._encode_all(features, clips))
        return self._fit_classifier(training)

    def fit_rows(self, training: TrainingSet) -> Self:
        """Learn from loose rows, whatever clips they came from."""
        self.encoder_ = self._make("encoder")
        if self.encoder_ is not None:
            estimators.fit(self.encoder_, training)
        return self._fit_classifier(training._replace(rows=self.encode(training.rows)))

    def predict(self, clips: Iterable[Clip]) -> Array:
        """A label for each clip: "unknown" where the method finds nobody."""
        return np.array([self.label(scores) for scores in self.row_scores(clips)])

    def decision_function(self, clips: Iterable[Clip]) -> Array:
        """(clips, classes) scores after the vote, in the order of `classes_`; NaN for nobody."""
        return np.array([self.clip_scores(scores) for scores in self.row_scores(clips)])

    def score(self, clips: Iterable[Clip], y: Sequence[str] | None = None) -> float:
        """The share of clips labelled rightly."""
        clips = labelled(clips, y)
        return float(np.mean(self.predict(clips) == [clip.label for clip in clips]))

    def row_scores(
        self, clips: Iterable[Clip], features: Features | None = None
    ) -> list[pd.DataFrame]:
        """For each clip, its scores over time: a line per row, a column per class."""
        if not hasattr(self, "classifier_"):
            raise HarkitError("This method has not been trained. Call its fit(clips) first.")
        clips = Dataset.of(clips)
        if features is None:
            features = self.features(testing=True)
            features.prepare(clips)
        tables: list[pd.DataFrame] = []
        batch: list[Rows] = []
        for clip in clips:
            batch.append(self.encode(features.of(clip)))
            if sum(rows.nbytes for rows in batch) > TRAINING_BYTES // 4:
                tables, batch = tables + self._score_batch(batch), []
        return tables + self._score_batch(batch)

    def clip_scores(self, row_scores: pd.DataFrame) -> Array:
        """The vote over those rows of one clip in which somebody was seen."""
        scores = row_scores.to_numpy()
        scores = scores[has_person(scores)]
        return self._bound("vote")(scores) if len(scores) else np.full(len(self.classes_), np.nan)

    def label(self, row_scores: pd.DataFrame) -> str:
        """The winner of that vote."""
        scores = self.clip_scores(row_scores)
        return UNKNOWN if np.isnan(scores).all() else self.classes_[scores.argmax()].item()

    def features(self, testing: bool = False) -> Features:
        """`describe` with its settings. `method.features().of(clip)` gives a clip's rows."""
        self._check(self._given)
        describe = self._bound("describe")
        if testing:
            describe.keywords.update(
                (name, self._given[f"test_{name}"])
                for name in describe.keywords
                if f"test_{name}" in self._given
            )
        return Features(describe)

    def encode(self, rows: Rows) -> Rows:
        """One clip's rows as the classifier gets them."""
        present = has_person(rows)
        if self.encoder_ is None or not present.any():
            return rows
        encoded = np.asarray(self.encoder_.transform(rows[present]), np.float32)
        return _with_gaps(encoded, present) if len(encoded) == present.sum() else encoded

    def panels(self, clip: Clip) -> dict[str, Any]:
        """What the method sees: `harkit.show(clip, **method.panels(clip))`."""
        return self._bound("stages")(clip) if self.stages else {}

    def training_clips(self, clips: Iterable[Clip]) -> list[Clip]:
        """The clips, and their mirror images if the method trains on those."""
        return [*clips, *(clip.mirrored() for clip in clips if self.mirror)]

    @property
    def short_name(self) -> str:
        return self.name or str(getattr(self.describe, "__name__", "method"))

    @property
    def title(self) -> str:
        return f"{self.short_name} ({self.preset})" if self.preset else self.short_name

    @property
    def classifies_single_rows(self) -> bool:
        """False if a fitted stage says, by asking for `lengths`, that it works on whole clips."""
        made = (self._make("encoder"), self._make("classifier"))
        return not any(estimators.wants_lengths(each) for each in made if each is not None)

    @property
    def declared(self) -> dict[str, Setting]:
        """Every setting that the method's parts take."""
        declared: dict[str, Setting] = {}
        for part in map(self._part, PARTS):
            if callable(part) and not isinstance(part, BaseEstimator):
                declared |= {n: s for n, s in settings_of(part).items() if n not in declared}
        return declared

    @property
    def settings(self) -> dict[str, Any]:
        """Their values."""
        return {name: each.default for name, each in self.declared.items()} | self._given

    @property
    def summary(self) -> dict[str, Any]:
        """The parts and settings as plain values, for a result to record."""
        values = {
            role: getattr(self, role)
            for role in ("describe", "encoder", "classifier", "vote", "mirror")
        }
        return {name: _plain(value) for name, value in (values | self.settings).items()}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return super().get_params(deep) | (self.settings if deep else self._given)

    def set_params(self, **params: Any) -> Self:
        own = {n: v for n, v in params.items() if "__" in n or n in self._get_param_names()}
        super().set_params(**own)
        given = {name: value for name, value in params.items() if name not in own}
        self._check(given)
        # A part that was replaced takes its settings with it.
        known = self._known()
        self._given = {name: v for name, v in (self._given | given).items() if name in known}
        return self

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"<Method {self.title}{': ' * bool(settings)}{settings}>"

    def _encode_all(self, features: Features, clips: Sequence[Clip]) -> tuple[Any, TrainingSet]:
        if self.encoder_ is not None:
            estimators.fit(self.encoder_, gather(features.of, clips))
        return self.encoder_, gather(lambda clip: self.encode(features.of(clip)), clips)

    def _fit_classifier(self, training: TrainingSet) -> Self:
        self.classifier_ = estimators.fit(self._make("classifier"), training)
        self.classes_ = np.unique(training.labels)
        self.thinned_ = training.thinned
        return self

    def _score_batch(self, batch: list[Rows]) -> list[pd.DataFrame]:
        """Many clips in one call, which is far quicker than a call for each."""
        present = [has_person(rows) for rows in batch]
        lengths = np.array([each.sum() for each in present], int)
        scores = np.empty((0, len(self.classes_)))
        if lengths.any():
            rows = np.concatenate([r[p] for r, p in zip(batch, present, strict=True) if p.any()])
            scores = estimators.class_scores(self.classifier_, rows, lengths[lengths > 0])
        return [
            pd.DataFrame(_with_gaps(each, where), columns=self.classes_)
            for each, where in zip(np.split(scores, lengths.cumsum()), present, strict=False)
        ]

    def _part(self, role: str) -> Any:
        part = getattr(self, role)
        return choose(role, part, CLASSIFIERS) if isinstance(part, str) else part

    def _bound(self, role: str) -> partial[Any]:
        part, settings = self._part(role), self.settings
        return partial(part, **{name: settings[name] for name in settings_of(part)})

    def _make(self, role: str) -> Any:
        part = self._part(role)
        if part is None or (hasattr(part, "fit") and not isinstance(part, type)):
            return clone(part, safe=False)
        return self._bound(role)()

    def _known(self) -> dict[str, Setting]:
        for_testing = {f"test_{n}": each for n, each in settings_of(self.describe).items()}
        return self.declared | for_testing

    def _check(self, settings: dict[str, Any]) -> None:
        known = self._known()
        for name, value in settings.items():
            if name not in known:
                choose("setting", name, dict.fromkeys([*self.declared, "classifier", "mirror"]))
            known[name].check(value)


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, str | int | float | None):
        return value
    return getattr(value, "__name__", None) or repr(value)


def _with_gaps(rows: Rows, present: Array) -> Rows:
    """Put rows back in their places in time, with NaN where nobody was seen."""
    spread = np.full((len(present), rows.shape[1]), np.nan, np.float32)
    spread[present] = rows
    return spread


def labelled(clips: Iterable[Clip], labels: Sequence[str] | None = None) -> list[Clip]:
    """The clips, each with a label: its own, or the one given."""
    clips = list(Dataset.of(clips))
    if labels is not None:
        clips = [replace(clip, label=label) for clip, label in zip(clips, labels, strict=True)]
    for clip in clips:
        if clip.label is None:
            raise HarkitError(f"{clip.name} has no label. Load labelled clips with harkit.load.")
    return clips
