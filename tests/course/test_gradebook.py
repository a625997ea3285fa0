import pytest

from harkit.course.gradebook import Gradebook
from harkit.errors import HarkitError

POINTS = {"code": 2, "why": 5}


def run(folder, assignment="toy", **code_marks):
    book = Gradebook(folder, assignment, POINTS)
    for name, mark in code_marks.items():
        book.enter({"student": name, "code": mark, "why": "", "out of": 7, "feedback": name})
    book.save()
    return Gradebook(folder, assignment, POINTS).rows


def edit(folder, change, encoding="utf-8"):
    path = folder / "gradebook.csv"
    before = path.read_text("utf-8-sig")
    assert change(before) != before
    path.write_text(change(before), encoding)


def test_a_rerun_refreshes_its_own_marks_and_keeps_typed_ones(tmp_path):
    run(tmp_path, ada=0, bob=0, cy=1)
    edit(tmp_path, lambda text: text.replace("ada,,0,,,0,7,", "ada,,1.5,4,-1,0,7,Très bien"))
    for automatic in (2, 1.5, 0):  # even after grading has once agreed with the lecturer
        rows = run(tmp_path, ada=automatic, bob=automatic)
        assert [rows["ada"][name] for name in ("code", "why", "total")] == [1.5, 4, 4.5]
        assert (rows["ada"]["comment"], rows["bob"]["total"]) == ("Très bien", automatic)
        assert rows["cy"]["total"] == 1  # not in this batch


def test_emptying_a_cell_hands_it_back(tmp_path):
    run(tmp_path, ada=0)
    edit(tmp_path, lambda text: text.replace("ada,,0,,,0", "ada,,1,,,6"))
    assert run(tmp_path, ada=2)["ada"]["total"] == 6
    edit(tmp_path, lambda text: text.replace("ada,,1,,,6", "ada,,,,,"))
    assert run(tmp_path, ada=2)["ada"]["total"] == 2


def test_a_continental_spreadsheets_file_with_more_columns_and_rows(tmp_path):
    run(tmp_path, ada=1)
    text = "Why ;late;feedback;code;student\r\n2,5;-2;ada;1,0;ada\r\n3;;;;on paper\r\n;;;;\r\n"
    (tmp_path / "gradebook.csv").write_bytes(text.encode("utf-8-sig"))
    ada, on_paper = run(tmp_path, ada=2).values()
    assert (ada["total"], ada["late"], on_paper["why"]) == (4.5, "-2", 3)


def test_marks_outlast_the_loss_of_the_record(tmp_path):
    run(tmp_path, ada=1)
    (tmp_path / ".graded.json").unlink()
    assert run(tmp_path, ada=0)["ada"]["code"] == 1


@pytest.mark.parametrize(
    ("old", "new", "encoding", "message"),
    [
        ("1,,", "1,good,", "utf-8", "line 2: why is 'good'. Enter a number from 0 to 5"),
        ("1,,", "1,45,", "utf-8", "from 0 to 5"),
        ("1,,", "1,4,5,", "utf-8", "more cells than the heading"),
        ("feedback", "page", "utf-8", "start with its headings"),
        ("ada,,", "Zoë,,", "cp1252", "CSV UTF-8"),
    ],
)
def test_a_mistyped_gradebook_is_refused_and_left_alone(tmp_path, old, new, encoding, message):
    run(tmp_path, ada=1)
    edit(tmp_path, lambda text: text.replace(old, new, 1), encoding)
    before = (tmp_path / "gradebook.csv").read_bytes()
    with pytest.raises(HarkitError, match=message):
        run(tmp_path, ada=2)
    assert (tmp_path / "gradebook.csv").read_bytes() == before


def test_another_assignments_folder_is_refused(tmp_path):
    run(tmp_path, ada=1)
    with pytest.raises(HarkitError, match="holds the grades of toy"):
        run(tmp_path, "other", ada=2)
