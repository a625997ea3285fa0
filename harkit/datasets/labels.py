"""labels.csv: a line per clip, with its file and label, and perhaps its actor, start and end."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple

from harkit.clips.clip import Clip
from harkit.datasets import names
from harkit.errors import HarkitError

HEADINGS = {
    "file": "file|file name|filename|path|file path|video|video file",
    "label": "label|action|class|activity",
    "actor": "actor|person|people|subject|performer|participant",
    "start": "start|begin|from",
    "end": "end|stop|finish|to",
}
SHORTEST_SECONDS = 0.2
SPARE_SECONDS = 1  # a player shows a length rounded to the second
_TIME_ADVICE = "Give times in seconds (75.5) or as minutes:seconds (1:15.5)."


class Line(NamedTuple):
    """One clip as the table describes it."""

    where: str  # for messages
    file: str
    label: str
    actors: tuple[str, ...]
    start: float | None
    end: float | None

    def cut_from(self, recording: Clip) -> Clip:
        clip = replace(recording, label=self.label, actors=self.actors)
        if self.start is None and self.end is None:
            return clip
        start, end = self.start or 0, clip.seconds if self.end is None else self.end
        if max(start, end - SPARE_SECONDS) > clip.seconds:
            raise HarkitError(
                f"{self.where}: {start:g} s to {end:g} s runs past the end of {self.file}, which "
                f"lasts {clip.seconds:g} s. {_TIME_ADVICE} A spreadsheet may take 1:15 for hours."
            )
        if round(min(end, clip.seconds) - start, 3) < SHORTEST_SECONDS:
            raise HarkitError(
                f"{self.where}: the end ({end:g} s) must be at least {SHORTEST_SECONDS} s after "
                f"the start ({start:g} s). {_TIME_ADVICE}"
            )
        return replace(clip.cut(start, end), name=f"{clip.name} {start:g}-{end:g}s")


def read_lines(table: Path) -> list[Line]:
    """The lines of a table, whichever separator and decimal mark the spreadsheet chose."""
    try:
        lines = list(_lines(table, table.read_text("utf-8-sig")))
    except UnicodeDecodeError as error:
        raise HarkitError(f'{table} is not UTF-8 text. Save it as "CSV UTF-8".') from error
    except (OSError, csv.Error) as error:
        raise HarkitError(f'{table} cannot be read ({error}). Save it as "CSV UTF-8".') from error
    if not lines:
        raise HarkitError(f"{table} has headings but no clips. Add a line for each clip.")
    return lines


def locate(line: Line, folder: Path, recordings: dict[str, list[Path]]) -> Path:
    """The file that a line means: typed in any case, on any system, with or without its suffix.

    `recordings` are those under `folder`, by the key of their name and of their stem.
    """
    typed = PurePosixPath(line.file.replace("\\", "/"))
    from_elsewhere = PureWindowsPath(line.file).anchor  # a full path, perhaps on another computer
    if (folder / typed).exists():
        return folder / typed
    parents = [names.key(part) for part in reversed(typed.parent.parts)]
    found = []
    for path in recordings.get(names.key(typed.name), []):
        actual = [names.key(part) for part in reversed(path.relative_to(folder).parent.parts)]
        if actual == parents:
            found.append((len(actual) + 1, path))
        elif actual[: len(parents)] == parents:
            found.append((0, path))
        elif from_elsewhere and parents[: len(actual)] == actual:
            found.append((len(actual), path))
    best = [path for fit, path in found if fit == max(found)[0]]
    if len(best) > 1:
        raise HarkitError(f"{line.where}: {line.file} may be {best[0]} or {best[1]}. Say which.")
    return best[0] if best else folder / typed


def seconds(text: str) -> float | None:
    """A time as people type it, or None if it is not one.

    >>> seconds("75,5"), seconds("1:15.5"), seconds("0:01:15"), seconds("3 s"), seconds("soon")
    (75.5, 75.5, 75.0, 3.0, None)
    """
    number = re.sub(r"\s*(s|secs?|seconds?)$", "", text.lower()).replace(",", ".")
    if not re.fullmatch(r"\d+(:[0-5]?\d){0,2}(\.\d*)?(e[+-]?\d\d?)?|\.\d+", number):
        return None
    return sum(float(part) * 60**n for n, part in enumerate(reversed(number.split(":"))))


def _lines(table: Path, text: str) -> Iterator[Line]:
    separator, headings, first = _find_headings(table, text)
    columns = _columns(table, headings)
    width = max(n for n, heading in enumerate(headings, 1) if heading)
    for number, cells in _rows(text, separator):
        is_comment = "".join(cells).startswith("#") and not any(cells[1:])
        if number <= first or not any(cells) or cells == headings or is_comment:
            continue
        where = f"{table}, line {number}"
        if any(cells[width:]):
            raise HarkitError(
                f"{where} has more cells than there are headings. Put quotes round a cell with "
                f"{separator!r} in it, and write decimals with a point."
            )
        cell = {name: cells[n] for name, n in columns.items() if n < len(cells) and cells[n]}
        for needed in ("file", "label"):
            if needed not in cell:
                raise HarkitError(f"{where} has no {needed}. Fill it in, or delete the line.")
        times = {name: seconds(cell[name]) for name in ("start", "end") if name in cell}
        for name, time in times.items():
            if time is None:
                raise HarkitError(f"{where}: the {name} {cell[name]!r} is no time. {_TIME_ADVICE}")
        actors = names.people(cell.get("actor", ""))
        file = cell["file"].strip('"')  # Windows copies a path with its quotes
        yield Line(where, file, cell["label"], actors, times.get("start"), times.get("end"))


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)


def _find_headings(table: Path, text: str) -> tuple[str, list[str], int]:
    """The separator, the headings and their line. A title may stand above them."""
    for separator in ",;\t|":
        for number, cells in _rows(text, separator):
            if {"file", "label"} <= set(map(_meaning, cells)):
                return separator, cells, number
    raise HarkitError(
        f'{table} has no line with the headings "file" and "label". Begin it with '
        'file,label,actor,start,end (the last three are optional) and save it as "CSV UTF-8".'
    )


def _words(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", names.key(re.sub("(?<=[a-z])(?=[A-Z])", " ", heading))))


def _meaning(heading: str) -> str | None:
    """The column that a heading such as "Start time (s)" stands for."""
    trimmings = "s?( ?(name|id|time))?( in)?( s| secs?| seconds| m?m ss)?"
    for name, spellings in HEADINGS.items():
        if re.fullmatch(f"({spellings}){trimmings}", _words(heading)):
            return name
    return None


def _columns(table: Path, headings: list[str]) -> dict[str, int]:
    """The position of each column that we know. Others, such as notes, are passed over."""
    columns = {}
    for name in HEADINGS:
        known = [n for n, heading in enumerate(headings) if _meaning(heading) == name]
        known = [n for n in known if names.key(headings[n]) == name] or known
        if len(known) > 1:
            raise HarkitError(f'{table} has two columns for "{name}". Rename or delete one.')
        if known:
            columns[name] = known[0]
    for heading in headings:
        # To pass over "start_frame" would be to train on whole recordings, with no sign of it.
        is_time = re.search(r"\b(start|begin|end|stop|duration|frames?\b)", _words(heading))
        if is_time and not _meaning(heading) and not {"start", "end"} <= set(columns):
            raise HarkitError(
                f'{table} has the column {heading!r}. Clips are cut by columns named "start" and '
                f'"end". {_TIME_ADVICE} Rename or delete that column.'
            )
    return columns
