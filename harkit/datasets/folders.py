"""A folder of your own videos, labelled by its layout or by a labels.csv. See lesson 07."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from harkit.clips.clip import Clip
from harkit.clips.dataset import Dataset
from harkit.clips.frame_folder import is_frame, natural_order
from harkit.clips.reading import is_video, read_all, visible_files
from harkit.datasets import labels, names
from harkit.datasets.survey import note
from harkit.errors import HarkitError

LAYOUTS = "<action>/<actor>/<file>, <action>/<actor>_<action>.mp4 or <action>/<file>"
# A camera's or a counter's name for a file, such as IMG_0412, says nothing of who is in it.
_NOT_A_PERSON = re.compile(
    r"(img|vid|mov|mvi|dsc[nf]?|pxl|gopr|g[hx]|dji|win|video|clip|take)?[\d_ .-]*(wa\d+)?"
)


def load(path: Path, *, skip_bad: bool = False) -> Dataset:
    """The clips in a folder, or those that a table lists. Bad files are refused unless skipped."""
    if not path.exists():
        raise HarkitError(f"There is no file {path}. Check the name and the folder.")
    folder = path if path.is_dir() else path.parent
    files = visible_files(folder)
    table = _table_in(folder, files) if path.is_dir() else path
    recordings = _recordings(folder, files)
    if table:
        clips, notes = _from_table(table, recordings, skip_bad)
    else:
        clips, notes = _from_layout(folder, recordings, skip_bad)
    found = Dataset(tuple(_named_apart(_spelled_alike(clips))), folder.resolve().name)
    if "unknown" in map(names.key, found.labels):
        raise HarkitError(f'{path} has an action "unknown", which means nobody found. Rename it.')
    return replace(found, notes=(*notes, *advice(found)))


def advice(clips: Dataset) -> list[str]:
    """What to record next, so that every action can be tested on a person not trained on."""
    notes = []
    if len(clips.labels) < 2:
        notes.append(f"There is only the action {clips.labels[0]}. Record a second action.")
    if nameless := sum(not clip.actors for clip in clips):
        notes.append(
            f"{nameless} of {len(clips)} clips name no actor. To test on new people, "
            "file them as <action>/<actor>/<file>, or fill in the actor column of labels.csv."
        )
    elif len(clips.actors) == 1:
        return [*notes, f"Only {clips.actors[0]} performs. Record a second person in each action."]
    for label in clips.labels:
        performed = clips.select(label=label)
        if len({clip.actors or clip.source for clip in performed}) == 1:
            who = " + ".join(performed.actors) or "one file"
            notes.append(f"{label} comes from {who} alone. Record another person performing it.")
    return notes


def _table_in(folder: Path, files: list[Path]) -> Path | None:
    top = {file.name.lower(): file for file in files if file.parent == folder}
    for suffix in (".xlsx", ".xls", ".ods", ".numbers", ".csv.txt", ".csv.csv", ".tsv"):
        if "labels.csv" not in top and (other := top.get(f"labels{suffix}")):
            raise HarkitError(f'{other} is not read. Save it as labels.csv, in "CSV UTF-8".')
    return top.get("labels.csv")


def _recordings(folder: Path, files: list[Path]) -> list[Path]:
    """The files, except that a folder of numbered pictures and no video stands for its content."""
    frames = Counter(file.parent for file in files if is_frame(file))
    with_video = {above for file in files if is_video(file) for above in file.parents}
    films = {each for each, count in frames.items() if count > 1} - with_video - {folder}
    found = {file.parent if file.parent in films else file for file in files}
    return sorted(found, key=lambda path: (natural_order(path.as_posix()), path))


def _from_layout(
    folder: Path, recordings: list[Path], skip_bad: bool
) -> tuple[list[Clip], list[str]]:
    filed = [path for path in recordings if path.parent != folder]
    loose = [p.name for p in recordings if p.parent == folder and (is_video(p) or p.is_dir())]
    if not any(is_video(path) or path.is_dir() for path in filed):
        raise HarkitError(
            f"{folder} has no videos in folders named after their actions. "
            f"Arrange them as {LAYOUTS}, or list them in a labels.csv."
        )
    actions = {path.relative_to(folder).parts[0].lower() for path in filed}
    if {"train", "training"} & actions and {"test", "testing", "val", "validation"} & actions:
        raise HarkitError(f"{folder} is split for training and testing. Load one of its parts.")
    clips, notes = read_all(filed, skip_bad=skip_bad)
    notes += note("Not in an action's folder, so not used", loose)
    return [_filed(clip, path.relative_to(folder)) for path, clip in clips.items()], notes


def _filed(clip: Clip, place: Path) -> Clip:
    """The clip with the action and actor that its place in the folder gives it."""
    action, *between, _ = place.parts
    named = re.match(f"(.+?)_{re.escape(names.tidy(action))}", names.tidy(clip.name), re.IGNORECASE)
    actor = named[1] if named and not _NOT_A_PERSON.fullmatch(names.key(named[1])) else ""
    return replace(clip, label=action, actors=names.people(between[0] if between else actor))


def _from_table(
    table: Path, recordings: list[Path], skip_bad: bool
) -> tuple[list[Clip], list[str]]:
    lines = labels.read_lines(table)
    by_name = defaultdict(list)
    for path in recordings:
        for name in {path.name, path.stem if is_video(path) else path.name}:
            by_name[names.key(name)].append(path)
    paths = [labels.locate(line, table.parent, by_name) for line in lines]
    opened, notes = read_all(paths, skip_bad=skip_bad)
    clips: dict[object, Clip] = {}
    for line, path in zip(lines, paths, strict=True):
        if path in opened:
            clip = line.cut_from(opened[path])
            if clips.setdefault(clip.footage, clip) is not clip:
                raise HarkitError(f"{line.where} repeats an earlier line's frames. Keep one.")
    unlisted = sorted(path.name for path in set(recordings) - set(paths) if is_video(path))
    notes += note(f"Not listed in {table.name}, so not used", unlisted)
    return list(clips.values()), notes


def _spelled_alike(clips: list[Clip]) -> list[Clip]:
    """If "Ann" and "ann" were two actors, she would be on both sides of a split."""
    actions = names.usual_spellings(clip.label or "" for clip in clips)
    actors = names.usual_spellings(actor for clip in clips for actor in clip.actors)
    return [
        replace(
            clip,
            label=actions[names.key(clip.label or "")],
            actors=tuple(actors[names.key(actor)] for actor in clip.actors),
        )
        for clip in clips
    ]


def _named_apart(clips: list[Clip]) -> list[Clip]:
    """Clips that share a name, as take1.mp4 may, get their action, actor and a number too."""
    uses, taken, named = Counter(clip.name for clip in clips), Counter[str](), []
    for clip in clips:
        name = clip.name
        if uses[name] > 1:
            name = "/".join([clip.label or "", *clip.actors, name])
        taken[name] += 1
        named.append(replace(clip, name=name if taken[name] == 1 else f"{name} ({taken[name]})"))
    return named
