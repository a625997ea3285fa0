"""The `harkit` command. Each subcommand imports what it needs, so that --help is quick."""

import ast
import json
import sys
import textwrap
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import harkit
from harkit import places
from harkit.errors import HarkitError

app = typer.Typer(
    help="A workbench for teaching human action recognition.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
SkipBad = Annotated[bool, Option("--skip-bad", help="Go on without unreadable files.")]
Timeout = Annotated[float, Option(min=1, max=3600, help="Seconds for one cell.")]
Memory = Annotated[float, Option(min=1, max=1024, help="Gigabytes for one notebook (on Linux).")]


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(context: typer.Context) -> None:
    """Open the course in JupyterLab. Further options, such as --port=8890, go to JupyterLab."""
    lessons = places.lessons_folder()
    if lessons is None:
        raise HarkitError("There are no lessons here. Run `harkit init course` first.")
    from jupyterlab.labapp import main as jupyterlab

    root = places.data_folder().parent
    first = (lessons / places.FIRST_LESSON).relative_to(root).as_posix()
    jupyterlab(
        [
            f"--ServerApp.root_dir={root}",
            f"--LabApp.default_url=/lab/tree/{first}",
            "--ip=127.0.0.1",
            "--allow-root",
            *context.args,
        ]
    )


@app.command()
def init(
    folder: Annotated[Path, Argument(metavar="DIR")],
    teacher: Annotated[bool, Option("--teacher", help="Add the masters, with solutions.")] = False,
) -> None:
    """Copy the course into a folder. Files that are already there are kept as they are."""
    from harkit.course.copying import copy_course

    copied, kept = copy_course(folder, teacher=teacher)
    for path in kept:
        typer.echo(f"Kept your {path}")
    typer.echo(f"Copied {len(copied)} files to {folder}. Run `harkit lab` there.")


@app.command()
def fetch(dataset: str) -> None:
    """Download a public data set into $HARKIT_DATA."""
    folder = harkit.fetch(dataset)
    typer.echo(f"{harkit.load(dataset)!r}\nin {folder}")


@app.command()
def evaluate(
    method: str,
    dataset: Annotated[str, Argument(help="A data set's name, or a folder of videos.")],
    preset: Annotated[str, Option(help="improved or paper.")] = "improved",
    protocol: Annotated[str, Option(help="actor, clip, take, official, holdout, frame.")] = "actor",
    masks: Annotated[str, Option(help="Silhouettes from the frames, or the dataset.")] = "frames",
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting.")
    ] = None,
    skip_bad: SkipBad = False,
    as_json: AsJson = False,
) -> None:
    """Train and test a method on a data set."""
    from harkit.evaluation import storage

    chosen = harkit.method(method, preset, **dict(map(_setting, settings or [])))
    clips = harkit.load(dataset, masks=masks, skip_bad=skip_bad)
    result = harkit.evaluate(chosen, clips, protocol)
    if as_json:
        typer.echo(json.dumps(storage.to_record(result)))
        return
    typer.echo(f"{result!r}\n\n{result.per_class.round(3).to_string()}")
    if result.unit == "clip" and len(result.wrong):
        wrong = result.wrong[["clip", "label", "predicted"]]
        typer.echo(f"\nWrong:\n{wrong.to_string(index=False)}")
    typer.echo(f"\n{result.seconds:.1f} s in all; TT1S {result.tt1s:.3f} s" if result.tt1s else "")


@app.command()
def predict(
    videos: Annotated[list[str], Argument(metavar="VIDEO...", help="Files, or folders of them.")],
    train: Annotated[str, Option(metavar="DATASET", help="A data set's name, or a folder.")],
    methods: Annotated[
        list[str], Option("--method", metavar="M", help="Repeat it for several, or say all.")
    ] = ["flow"],  # noqa: B006 (Typer copies it)
    skip_bad: SkipBad = False,
    as_json: AsJson = False,
) -> None:
    """Train on a data set, and label each video: as a whole, and over time."""
    from harkit.clips.reading import read_all, videos_named
    from harkit.evaluation import prediction
    from harkit.methods.registry import METHODS

    chosen = [harkit.method(name) for name in (METHODS if "all" in methods else methods)]
    files = [file for typed in videos for file in videos_named(typed).items()]
    clips, skipped = read_all((path for _, path in files), skip_bad=skip_bad)
    training = harkit.load(train, skip_bad=skip_bad)
    typer.echo("\n".join([*skipped, f"Training on {training!r}"]), err=True)
    models, records = [prediction.trained(method, training) for method in chosen], []
    for name, path in (file for file in files if file[1] in clips):
        for answer in prediction.predict(models, clips[path]):
            records.append({"file": name} | answer.to_record())
            if not as_json:
                typer.echo(f"{typer.format_filename(name)}, by {answer!r}")
    if as_json:
        typer.echo(json.dumps(records))


@app.command()
def reproduce(
    methods: Annotated[list[str] | None, Argument(help="All, if none is named.")] = None,
) -> None:
    """Measure every experiment whose data is present, and write data/results/."""
    from harkit.evaluation import report, reproduce, silhouette_scores, stored

    if not methods:
        silhouette_scores.reproduce()
    for name in reproduce.reproduce(methods or []):
        typer.echo(f"{name}\n{stored.table(name).to_string(index=False)}\n")
    report.update(places.data_folder().parent / "docs" / "results.md")


@app.command()
def build(
    names: Annotated[
        list[str] | None, Argument(help="How their names start, such as 03. All, if none is given.")
    ] = None,
) -> None:
    """Make lessons and student copies from their masters. An edited notebook is never replaced."""
    from harkit.course.build import build

    for path in build(names or []):
        typer.echo(f"Built {path}")


@app.command()
def check(
    notebook: Annotated[str, Argument(help="A path, or how an assignment's name starts: 03.")],
    timeout: Timeout = 60,
    memory: Memory = 2,
) -> None:
    """Score your own assignment under nbval, as it was last saved. Exits 1 if a check fails."""
    from harkit.course.marking import check_notebook
    from harkit.course.notebooks import find_notebook
    from harkit.course.sandbox import Sandbox

    path = find_notebook(notebook)
    typer.echo(f"Checking {path}, as it was last saved")
    marks, notes = check_notebook(path, Sandbox(timeout, memory, closed=False))
    checked = [mark for mark in marks if mark.earned is not None]
    for mark in marks:
        if mark.earned is None:
            state = "written, and marked by hand" if mark.text else "no written answer yet"
            typer.echo(f"{'?':>4} / {mark.points:g}  {mark.name} ({state})")
            continue
        typer.echo(f"{mark.earned:>4g} / {mark.points:g}  {mark.name}")
        if mark.earned < mark.points:
            typer.echo(textwrap.indent(mark.text, " " * 12))
    earned, points = sum(m.earned or 0 for m in checked), sum(m.points for m in checked)
    typer.echo("\n".join([*notes, f"{earned:g} of {points:g} marks for code"]))
    raise typer.Exit(any(mark.points and not mark.earned for mark in checked))


@app.command()
def grade(
    assignment: Annotated[str, Argument(help="A master's path, or how its name starts.")],
    submissions: Annotated[Path, Argument(help="A folder or zip, as Moodle or Canvas gives it.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where grades go.")],
    timeout: Timeout = 60,
    memory: Memory = 2,
    jobs: Annotated[int, Option(min=1, help="The most submissions to run at once.")] = 4,
    sandbox: Annotated[bool, Option(help="Shut the submissions in with bubblewrap.")] = True,
) -> None:
    """Grade a class, or add to the one in DIR. Marks typed into its gradebook.csv are kept."""
    from harkit.course.grade import grade
    from harkit.course.notebooks import find_master
    from harkit.course.sandbox import Sandbox

    master = find_master(assignment)
    typer.echo(f"Grading by {master}")
    for row in grade(master, submissions, output, Sandbox(timeout, memory, sandbox), jobs):
        notes = textwrap.shorten(row["notes"], 90, placeholder=" ...")
        line = f"{row['total']:>5g} / {row['out of']:g}  {row['student']:<24} {notes}"
        typer.echo("".join(filter(str.isprintable, line)).rstrip())
    typer.echo(f"Wrote gradebook.csv, answers.html and feedback/ in {output}")
    typer.echo("Written answers count once you have typed their marks there and run this again.")


def _setting(text: str) -> tuple[str, Any]:
    """Read KEY=VALUE. The value is a number, true, false or none, or else text."""
    key, equals, value = text.partition("=")
    if not equals:
        raise HarkitError(f"--set {text} has no value. Write it as KEY=VALUE, such as window=10.")
    try:
        return key.strip(), ast.literal_eval(value.strip().capitalize())
    except (ValueError, SyntaxError):
        return key.strip(), value.strip()


def main() -> None:
    try:
        app(prog_name="harkit")
    except HarkitError as error:
        sys.exit(str(error))
