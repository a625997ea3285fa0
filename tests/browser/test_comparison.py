import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

CELL = """
import harkit
from harkit.widgets.comparison import Comparer

def length(clip):
    return clip.length

clips = harkit.load("studio", actors=2).select(label=["jump", "skip", "wave1"])
Comparer(clips, ["trajectory", harkit.Method(length, "knn")])
"""


def test_compare_watch_a_disagreement_and_measure_stress(lab):
    with lab.open([CELL], size=(1280, 1100)) as notebook:
        notebook.run_all()
        page = notebook.page
        page.get_by_role("button", name="Compare", exact=True).click()
        page.get_by_role("tab", name="Disagreements").click()
        expect(page.get_by_text("Clips that they label differently")).to_be_visible()
        player = page.locator(".hk-player:visible")
        expect(player).not_to_have_attribute("data-frame", player.get_attribute("data-frame"))

        page.get_by_role("tab", name="Stress").click()
        page.get_by_label("Degradation").select_option(index=4)
        page.get_by_role("button", name="Measure").click()
        page.locator("img.widget-image:visible").wait_for()
        assert not notebook.script_errors
