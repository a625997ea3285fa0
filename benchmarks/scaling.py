"""Ten times the clips, in a fresh process each: time and peak memory."""

import subprocess
import sys

from benchmarks.common import cold, report

RUN = """
import resource, time, harkit
clips = harkit.load("studio", actors=3, takes={takes})
method = harkit.method("{name}")
start = time.perf_counter()
harkit.evaluate(method, clips)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def measure(name, takes):
    with cold():
        output = subprocess.check_output([sys.executable, "-c", RUN.format(name=name, takes=takes)])
    return map(float, output.split())


def main():
    for name in ("trajectory", "moments", "chi", "lhog", "wavelet", "flow"):
        (usual, usual_peak), (tenfold, peak) = measure(name, 1), measure(name, 10)
        what = f"`{name}`, 300 studio clips, cold ({peak:.0f} MB)"
        report(what, tenfold, f"30 clips ({usual_peak:.0f} MB)", usual, within=12)


if __name__ == "__main__":
    main()
