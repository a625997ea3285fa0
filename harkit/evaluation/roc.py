"""The receiver operating characteristic of a result's rows. Explained in lesson 02."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from harkit.errors import HarkitError
from harkit.evaluation.result import Result, middle_rows


def roc(result: Result, middle: float = 1.0) -> pd.DataFrame:
    """The shares of false and of true claims that are accepted, as the threshold falls.

    Each score of each row is a claim, "this is that action", and all actions are pooled. A row
    in which nobody was seen scores lowest. `middle` is as for `Result.by_row`.
    """
    if result.evidence is None:
        raise HarkitError("Only a fresh result for whole clips has scores. Evaluate again.")
    actions, true, scores = result.evidence.clips.labels, [], []
    for clip, table in zip(result.evidence.clips, result.evidence.row_scores, strict=True):
        claims = middle_rows(
            table.reindex(table.index if len(table) else [0], columns=actions), middle
        )
        true.append(np.tile(claims.columns == clip.label, len(claims)))
        scores.append(claims.to_numpy().ravel())
    pooled = np.concatenate(scores)
    pooled[np.isnan(pooled)] = np.nanmin(pooled, initial=0) - 1
    false_rate, true_rate, _ = roc_curve(np.concatenate(true), pooled)
    return pd.DataFrame({"false acceptance": false_rate, "true acceptance": true_rate})
