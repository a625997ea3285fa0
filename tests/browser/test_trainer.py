import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

CELL = """
import harkit
from harkit.widgets.trainer import Trainer
few = harkit.load("studio").select(label=["walk", "run", "jack", "wave1"])
trainer = Trainer(few, "chi")
trainer
"""


def test_train_cancel_train_again_and_see_a_cells_clips_play(lab):
    with lab.open([CELL], size=(1280, 1700)) as notebook:
        notebook.run_all()
        page = notebook.page
        train = page.get_by_role("button", name="Train", exact=True)
        train.click()
        page.get_by_role("button", name="Cancel").click()
        page.get_by_text("Cancelled.").wait_for()

        train.click()
        page.get_by_role("button", name="jack taken for jack").click()
        expect(page.locator(".hk-text pre")).to_contain_text(
            "harkit.method('chi', preset='improved'), few"
        )
        inspector = page.locator(".hk-player[data-frame]", has_text="jack (true)")
        first = inspector.get_attribute("data-frame")
        expect(inspector).not_to_have_attribute("data-frame", first, timeout=60_000)
        assert page.locator(".hk-player").count() == 2
        assert notebook.python("print(len(trainer.runs))") == "1"
        assert notebook.script_errors == []
