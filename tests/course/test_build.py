import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from harkit.course.build import WIDGET, build
from harkit.errors import HarkitError
from tests.course.toy import MASTER, header, write_master

LESSON = f"""# %%
import os, sys, ipywidgets
from tqdm.auto import tqdm
list(tqdm(range(2)))
print(os.getcwd(), object()); print("a warning", file=sys.stderr)
ipywidgets.IntSlider()

# %%
display({{{WIDGET!r}: {{"model_id": "1"}}, "image/png": "AAAA"}}, raw=True)
"""


def test_a_lesson_is_stored_with_outputs_that_need_no_kernel(tmp_path, capsys):
    write_master(tmp_path / "notebooks")
    (tmp_path / "notebooks" / "masters" / "01_a.py").write_text(LESSON)
    (path,) = build(["01"], tmp_path)
    first, second = nbformat.read(path, 4).cells
    assert first.outputs[0].text == ". <object object>\n"
    assert [list(out.data) for out in first.outputs[1:]] == [["text/plain"]]
    assert second.outputs[0].data["image/png"] == "AAAA"
    assert "widget" not in path.read_text().replace("ipywidgets", "").replace(WIDGET, "", 1)
    assert "01_a.py: a warning" in capsys.readouterr().err

    before = path.read_bytes()
    (tmp_path / "notebooks" / "masters" / "01_a.py").write_text("1 / 0")
    with pytest.raises(HarkitError, match=r"(?s)01_a.py does not run.*division by zero"):
        list(build(["01"], tmp_path))
    assert path.read_bytes() == before


def run_it(cells):
    cells[1].outputs = [new_output("stream", name="stdout", text="hello")]
    cells.append(new_code_cell(""))


@pytest.mark.parametrize(
    ("change", "is_edit"),
    [
        (run_it, False),
        (lambda cells: cells[0].update(source="My notes"), True),
        (lambda cells: cells.append(new_code_cell("mine = 1")), True),
        (lambda cells: cells.pop(), True),
    ],
)
def test_only_an_unedited_notebook_is_replaced(tmp_path, change, is_edit):
    write_master(tmp_path)
    (path,) = build([], tmp_path)
    built, notebook = path.read_bytes(), nbformat.read(path, 4)
    change(notebook.cells)
    nbformat.write(notebook, path)
    saved = path.read_bytes()
    if is_edit:
        with pytest.raises(HarkitError, match="Rename or delete"):
            list(build([], tmp_path))
    else:
        list(build([], tmp_path))
    assert path.read_bytes() == (saved if is_edit else built)


def test_a_master_saved_on_windows_gives_the_same_copy(tmp_path):
    master = write_master(tmp_path)
    (path,) = build(["toy"], tmp_path)
    clean = path.read_bytes()
    master.write_bytes(MASTER.replace("\n", "\r\n").encode("utf-8-sig"))
    assert next(build(["assignments"], tmp_path / "assignments")).read_bytes() == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    ### END SOLUTION\n", "", "unmatched"),
        ("    ### BEGIN SOLUTION\n", "", "unmatched"),
        ("### END HIDDEN TESTS", "### END SOLUTION", "unmatched"),
        ("SOLUTION", "SOLUTON", "Write '### BEGIN SOLUTION'"),
        ("HIDDEN TESTS", "hidden test", "Write '### BEGIN HIDDEN TESTS'"),
        ("HIDDEN TESTS", "HIDDEN", "Write '### BEGIN HIDDEN TESTS'"),
        ("### BEGIN HIDDEN", "#BEGIN HIDDEN", "is not a marker"),
        ("    ### BEGIN SOLUTION", "    y = 1  ### BEGIN SOLUTION", "alone"),
        ('"solution": true', '"soluton": true', 'needs the nbgrader flag "solution"'),
        ('"points": 2', '"points": "two"', '"points", as a number'),
        ('"negate_code"', '"double_code"', '"grade_id" of its own'),
        ('"why"}', '"why"', "cannot be read"),
        ('"solution": true, "schema_version": 3, "points"', '"points"', "both the flags"),
    ],
)
def test_a_slip_that_might_leak_an_answer_is_refused(tmp_path, old, new, message):
    assert old in MASTER
    write_master(tmp_path, MASTER.replace(old, new))
    with pytest.raises(HarkitError, match=f"toy.py, in the cell that starts .*{message}"):
        list(build([], tmp_path))
    assert not (tmp_path / "assignments").exists()


def test_an_unknown_name_lists_the_masters(tmp_path):
    with pytest.raises(HarkitError, match="--teacher"):
        list(build([], tmp_path))
    write_master(tmp_path)
    with pytest.raises(HarkitError, match=r"assignments/toy\.py"):
        list(build(["09"], tmp_path))


def test_a_check_may_not_rely_on_a_cell_that_students_can_change(tmp_path):
    write_master(tmp_path, MASTER.replace(header("setup", locked=True), "# %%"))
    with pytest.raises(HarkitError, match="relies on 'award', which a student could change"):
        list(build([], tmp_path))
