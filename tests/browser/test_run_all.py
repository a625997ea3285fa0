import nbformat
import pytest

from harkit.course.build import target_of
from tests.course.test_assignments import COURSE, MASTERS, named


@pytest.mark.browser
def test_run_all_reaches_every_check_past_an_unsolved_exercise(lab, tmp_path):
    notebook = nbformat.read(target_of(MASTERS["01"], COURSE), 4)
    solved = next(cell for cell in notebook.cells if cell.id == "signature_code")
    solved.source = named("01", "signature_code").source
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    with lab.open(tmp_path / "mine.ipynb") as opened:
        opened.command("notebook:run-all-cells", wait=False)
        opened.page.get_by_text("recover is not written").wait_for()
        assert opened.page.get_by_text("Not yet.").count() == 5
        assert opened.page.get_by_text("✓ signature passed").count() == 1

        opened.command("notebook:clear-all-cell-outputs")
        opened.page.locator(".jp-InputArea-editor", has_text="def signature").click()
        for _ in ("the answer", "its folded check"):
            opened.page.keyboard.press("Shift+Enter")
            opened.page.wait_for_timeout(500)
        opened.page.get_by_text("✓ signature passed").wait_for()
