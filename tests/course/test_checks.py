import numpy as np
import pytest

from harkit.course import checks
from harkit.course.challenges import accuracy_of
from harkit.course.checks import NotYet, award, check


@pytest.mark.parametrize(
    ("given", "expected", "advice"),
    [
        (None, 1, "end with `return`"),
        ("three", 3, "should give numbers"),
        ([[1], [1, 2]], [1, 2], "should give numbers"),
        (np.ones((3, 2)), np.ones((2, 3)), "rows and columns exchanged"),
        ([[1, 3], [2, 4]], [[1, 2], [3, 4]], r"indexed \[y, x\]"),
        ([2, 1], [1, 2], r"points \(x, y\)"),
        ([246, 3, 1], [-10, 3, 1], "uint8 wraps"),
        ([1 - 1j], [1 + 1j], "conjugate"),
        ([False, True, True], [True, False, False], "wrong way round"),
        ([1, np.nan, 2], [1, 0, 2], "NaN"),
        ([3, 6, 9], [1, 2, 3], "3 times"),
    ],
)
def test_usual_slips_are_recognised(given, expected, advice):
    with pytest.raises(NotYet, match=advice):
        check(lambda: given)().gives(expected)


def test_a_failure_shows_the_input_and_both_pictures(monkeypatch):
    shown = []
    monkeypatch.setattr(checks, "display", shown.append)
    with pytest.raises(NotYet, match=r"picture = \[\[1, 0, 0, 0, 0\],"):
        check(lambda picture: picture[::-1])(np.eye(5, dtype=bool)).gives(np.eye(5))
    assert [axes.get_title() for axes in shown[0].axes] == ["expected", "yours"]


def test_an_error_names_the_students_own_line():
    def mine(values):
        return np.stack(values)

    with pytest.raises(NotYet, match=r"(?s)raised ValueError.*return np.stack\(values\)"):
        check(mine)([])


def test_an_unwritten_helper_is_named():
    def helper():
        raise NotImplementedError

    with pytest.raises(NotYet, match="helper is not written"):
        check(lambda: helper())()


@pytest.mark.parametrize(
    ("describe", "advice"),
    [(lambda n: np.ones((2, 2)), "flat vector"), (lambda n: [1] * n, "equally long")],
)
def test_a_descriptor_must_be_a_vector_of_one_length(describe, advice):
    with pytest.raises(NotYet, match=advice):
        accuracy_of(describe, [1, 2], None)


def test_a_score_of_nan_earns_nothing():
    with pytest.raises(NotYet):
        award(np.nan, "Score", {0.5: 1})
