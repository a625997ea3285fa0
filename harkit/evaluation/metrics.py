"""Measures of a confusion matrix, and how sure we can be of them. Explained in lesson 06."""

import pandas as pd


def interval(correct: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval for an accuracy. Unlike the usual +-, it holds near 100%.

    >>> [round(end, 3) for end in interval(90, 90)]
    [0.959, 1.0]
    """
    z = 1.959964
    centre = correct + z**2 / 2
    margin = z * (correct * (total - correct) / total + z**2 / 4) ** 0.5
    return max(0.0, (centre - margin) / (total + z**2)), min(
        1.0, (centre + margin) / (total + z**2)
    )


def per_class(confusion: pd.DataFrame) -> pd.DataFrame:
    """Counts, precision, recall and F-score of each true class. With no cases, a share is 0."""
    classes = confusion.index
    hits = pd.Series([confusion.loc[label, label] for label in classes], classes)
    actual, claimed = confusion.sum(axis="columns"), confusion.sum(axis="index")[classes]
    return pd.DataFrame(
        {
            "correct": hits,
            "total": actual,
            "precision": hits / claimed,
            "recall": hits / actual,
            "f_score": 2 * hits / (actual + claimed),
        }
    ).fillna(0)
