"""How far live labels are behind the camera, in JupyterLab in Chromium."""

from statistics import median

from benchmarks.common import report
from tests.browser.camera import LIVE, SET_UP, filming_a_wave, watch_live
from tests.browser.lab import running_lab


def main():
    with running_lab() as lab, filming_a_wave(lab, lab.folder) as filming:
        for method in ("moments", "flow"):
            with filming.open([SET_UP, LIVE.format(method)]) as notebook:
                notebook.run_all()
                labels, delays = watch_live(notebook.page)
            assert "wave2" in labels
            what = f"Live labels behind the camera, `{method}` (slowest {max(delays)} ms)"
            report(what, median(delays), under=500, unit="ms")


if __name__ == "__main__":
    main()
