"""How long the package and the command take to start."""

import subprocess
import sys

from benchmarks.common import report, timed


def seconds(*arguments):
    return timed(lambda: subprocess.check_output([sys.executable, *arguments]), repeats=5)[0]


def main():
    other = "`import sklearn.svm`", seconds("-c", "import sklearn.svm")
    report("`import harkit`", seconds("-c", "import harkit"), *other, faster=2)
    report("`harkit --help`", seconds("-m", "harkit", "--help"), *other, faster=2)


if __name__ == "__main__":
    main()
