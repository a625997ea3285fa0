import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as theirs

from harkit.evaluation import metrics

LABELS = list("abcd")
random = np.random.default_rng(0)
TRUE = random.choice(LABELS, 200, p=[0.5, 0.3, 0.15, 0.05])
PREDICTED = np.where(random.random(200) < 0.6, TRUE, random.choice([*LABELS, "unknown"], 200))
CONFUSION = pd.crosstab(TRUE, PREDICTED)


def test_the_five_measures_match_scikit_learn():
    precision, recall, f, _ = theirs.precision_recall_fscore_support(TRUE, PREDICTED, labels=LABELS)
    expected = np.transpose([recall, precision, f, 1 - recall, 1 - precision])
    np.testing.assert_allclose(metrics.five_measures(CONFUSION), expected)


def test_the_four_measures_follow_the_papers_equations():
    tables = theirs.multilabel_confusion_matrix(TRUE, PREDICTED, labels=LABELS)
    TN, FP, FN, TP = tables.reshape(-1, 4).T
    P, R = np.mean(TP / (TP + FP)), np.mean(TP / (TP + FN))
    ours = metrics.four_measures(CONFUSION)
    usual = theirs.accuracy_score(TRUE, PREDICTED)
    np.testing.assert_allclose(ours, [P, R, 2 * P * R / (P + R), np.mean(TP + TN) / 200, usual])
    macro = theirs.f1_score(TRUE, PREDICTED, labels=LABELS, average="macro")
    assert ours.f_score != pytest.approx(macro, abs=1e-3)


def test_always_being_wrong_among_ten_still_scores_four_fifths_against_the_rest():
    measures = metrics.four_measures(pd.DataFrame(np.roll(np.eye(10, dtype=int), 1, axis=0)))
    assert measures.tolist() == pytest.approx([0, 0, 0, 0.8, 0])
