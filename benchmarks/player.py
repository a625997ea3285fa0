"""The player in JupyterLab in Chromium: scrubbing beside stackview, playing, and a first picture.

A delay runs from a key press to the first animation frame in which the pictures differ. The same
probe times harkit and its rival.
"""

import random
from pathlib import Path
from statistics import median

from benchmarks.common import report
from benchmarks.player_link import slow_link
from tests.browser.lab import running_lab

LESSON = Path(__file__).parents[1] / "notebooks/masters/00_video_and_silhouettes.py"
PANELS = """
import numpy as np, stackview, harkit
clip = harkit.load("studio")["actor1_walk"]
panels = {"grey": clip.grey, "mask": clip.masks * np.uint8(255), "negative": 255 - clip.grey}
strip = np.concatenate([clip.frames, *(np.stack([p] * 3, -1) for p in panels.values())], axis=2)
"""
VIEWERS = [
    "harkit.show(clip, **panels)",
    "stackview.slice(strip, slice_number=0, continuous_update=True)",
]
PROBE = """(output, patience) => {
    const look = () => [...output.querySelectorAll("canvas, img, .hk-player path")].map(node => {
        if (node.tagName === "path") return node.getAttribute("d");
        if (node.tagName === "IMG") return node.complete ? node.src : undefined;
        const { data } = node.getContext("2d").getImageData(0, 0, node.width, node.height);
        const pixels = new Int32Array(data.buffer);
        let sum = 0;
        for (let n = 0; n < pixels.length; n++) sum = (Math.imul(sum, 31) + pixels[n]) | 0;
        return sum;
    });
    const before = look();
    window.delay = new Promise(done => addEventListener("keydown", ({ timeStamp }) => {
        const watch = () => {
            const [waited, now] = [performance.now() - timeStamp, look()];
            const whole = now.length && !now.includes(undefined);
            if (whole && now.some((each, n) => each !== before[n])) done(waited);
            else if (waited > patience) done(null);
            else requestAnimationFrame(watch);
        };
        requestAnimationFrame(watch);
    }, { once: true, capture: true }));
}"""
FRAMES_SHOWN = """async player => {
    let [shown, frame] = [0, player.dataset.frame];
    const start = await new Promise(requestAnimationFrame);
    while (await new Promise(requestAnimationFrame) < start + 4000) {
        if (player.dataset.frame !== frame) [shown, frame] = [shown + 1, player.dataset.frame];
    }
    return shown / 4;
}"""


def key_to_pixels(notebook, output, control, keys, patience=3000):
    """The median milliseconds over these key presses, or None if the pictures do not change."""
    output.scroll_into_view_if_needed()
    control.focus()
    delays = []
    for key in keys:
        output.evaluate(PROBE, patience)
        notebook.page.wait_for_timeout(random.uniform(20, 37))  # out of step with the screen
        notebook.page.keyboard.press(key)
        delays.append(notebook.page.evaluate("delay"))
        if delays[-1] is None:
            return None
        notebook.wait_for_kernel()
        notebook.page.wait_for_timeout(150)
    return median(delays[1:])  # the first warms things up


def outputs(notebook):
    return notebook.page.locator(".jp-Cell-outputArea:has(.jupyter-widgets, .hk-player)").all()


def scrubbing(notebook, where, faster):
    ours, theirs = outputs(notebook)
    keys = ["ArrowRight"] * 21
    our_delay = key_to_pixels(notebook, ours, ours.locator(".hk-player"), keys)
    their_delay = key_to_pixels(notebook, theirs, theirs.locator(".noUi-handle"), keys)
    what = f"Scrubbing four 180x144 panels, key to pixels, {where}"
    report(what, our_delay, "stackview", their_delay, faster=faster, unit="ms")


def playing(notebook):
    player = notebook.page.locator(".hk-player")
    notebook.python("import time\nend = time.time() + 6\nwhile time.time() < end: pass", wait=False)
    player.press("Space")
    rate = player.evaluate(FRAMES_SHOWN)
    verdict = "25 fps" + " (**missed**)" * (rate < 24.75)  # one frame may fall outside the count
    print(f"| Playing while the kernel is busy | {rate:.3g} fps | | | {verdict} |", flush=True)


def first_picture(lab):
    with lab.open(LESSON) as notebook:
        start = notebook.page.evaluate("performance.now()")
        notebook.command("notebook:run-all-cells", wait=False)
        drawn = "document.querySelector('.hk-player[data-frame]') && performance.now()"
        seconds = (notebook.page.wait_for_function(drawn).json_value() - start) / 1000
        report("Lesson 00, Run All to the first picture, cold cache", seconds, under=3)


def main():
    with running_lab() as lab:
        first_picture(lab)
        with lab.open([PANELS, *VIEWERS]) as notebook:
            notebook.run_all()
            scrubbing(notebook, "locally", faster=3)
            playing(notebook)
        with slow_link(lab.port, 0.08) as port, lab.open([PANELS, *VIEWERS], port=port) as notebook:
            notebook.run_all()
            scrubbing(notebook, "with 80 ms of delay", faster=10)


if __name__ == "__main__":
    main()
