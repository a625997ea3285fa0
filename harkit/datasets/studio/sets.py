"""The four studio sets: who does what, where, and in front of which camera."""

from dataclasses import replace
from itertools import product
from numbers import Integral
from typing import Any

import numpy as np

from harkit.clips.clip import Clip
from harkit.clips.dataset import Dataset
from harkit.clips.footage import FPS
from harkit.datasets.studio.footage import Shot
from harkit.datasets.studio.people import Actor, Role, chance
from harkit.datasets.studio.scene import Camera, Scene
from harkit.datasets.studio.tables import MOTIONS, SETS
from harkit.errors import HarkitError, choose

NAMES = tuple(SETS)
MOST_CLIPS = 20_000

Table = dict[str, Any]


def load(
    name: str, *, seed: int = 0, actors: int | None = None, takes: int | None = None
) -> Dataset:
    """Describe a studio set. Nothing is rendered until a clip's frames are used.

    Parameters
    ----------
    seed : int
        Another seed gives other people, under other names, in other scenes.
    actors, takes : int
        How many. Asking for more adds clips and changes none of the others' pictures.

    >>> load("studio")
    studio (synthetic): 90 clips, 10 actions, 9 actors
    """
    plan = choose("studio set", name, SETS)
    together = plan.get("together", 1)
    seed = _whole("seed", seed, 0)
    actors = _whole("actors", plan["actors"] if actors is None else actors, together)
    takes = _whole("takes", plan["takes"] if takes is None else takes, 1)
    if actors % together:
        raise HarkitError(f"The actors of {name} come in pairs. Ask for an even number.")
    if actors // together * takes * len(plan["actions"]) * len(plan["views"]) > MOST_CLIPS:
        raise HarkitError(f"That is over {MOST_CLIPS:,} clips. Ask for fewer actors or takes.")

    people = [Actor(name, f"actor{n + 1}" + f"s{seed}" * bool(seed)) for n in range(actors)]
    trained = round(actors * (1 - plan.get("tested", 0)))
    clips = []
    for first, view in product(range(0, actors, together), plan["views"]):
        cast = people[first : first + together]
        names = tuple(actor.name for actor in cast)
        split = ("train" if first < trained else "test") if "tested" in plan else None
        scene = _scene(
            plan, view, chance(name, seed, *(() if "at_once" in plan else (names, view)))
        )
        for label, take in product(plan["actions"], range(1, takes + 1)):
            key = (name, names, label, take, None if "at_once" in plan else view.get("name"))
            shot = _shot(plan, view, scene, cast, plan["actions"][label], chance(*key))
            words = [
                "+".join(names),
                label,
                view.get("name"),
                max(takes, plan["takes"]) > 1 and f"take{take}",
            ]
            title = "_".join(word for word in words if word)
            shot = replace(shot, seed=int(chance(*key, view.get("name")).integers(2**31)))
            clips.append(Clip(shot, title, label, names, take, view.get("name"), split))
    return Dataset(tuple(clips), name, synthetic=True)


def _whole(name: str, value: Any, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise HarkitError(f"{name}={value!r} will not do. Give a whole number, {least} or more.")
    return int(value)


def _scene(plan: Table, view: Table, random: np.random.Generator) -> Scene:
    """Unless the cameras are fixed, the tripod is set up anew for each actor."""
    seed = int(random.integers(2**31))
    tilt, swing, step = random.uniform(-1, 1, 3).tolist() if "at_once" not in plan else (0, 0, 0)
    camera = Camera(
        tuple(plan["size"]),
        view["distance"],
        view["elevation"] + 1.5 * tilt,
        view.get("azimuth", 0) + 5 * swing,
        view["aim"],
        view["field"] * (1 + 0.05 * step),
    )
    return Scene(view["place"], seed, camera)


def _shot(
    plan: Table,
    view: Table,
    scene: Scene,
    cast: list[Actor],
    motion: str,
    random: np.random.Generator,
) -> Shot:
    """Choose the place, direction, pace and length of one take."""
    table, lead = MOTIONS[motion], cast[0]
    travels, meets = "travel" in table, "apart" in table
    rate = lead.tempo(motion) * random.uniform(0.95, 1.05) / table["seconds"]
    x, z = (random.uniform(-1, 1, 2) * plan["roam"] * (0.2 if travels else 1, 1)).tolist()
    backwards = bool(random.integers(2))
    facing = 0 if "at_once" in plan else table.get("facing", 0)
    heading = facing + plan["veer"] * random.uniform(-1, 1) * (0.5 if travels else 1)
    if backwards and "at_once" not in plan:
        heading = 180 - heading

    if travels:
        manner = lead.manner(motion)
        seconds = plan["path"] / (rate * max(table["travel"]) * manner.stride * manner.size)
    else:
        seconds = random.uniform(2.2, 3) if table.get("repeats") else random.uniform(1, 1.1) / rate

    roles = []
    for n, actor in enumerate(cast):
        beside = 0 if meets else (n - (len(cast) - 1) / 2) * random.uniform(1.3, 1.6)
        place = (x + beside * 0.55, z + beside * 0.4) if travels else (x + beside, z)
        left_handed = not meets and chance(actor, "hand").random() < 0.15
        start = random.random() if table.get("repeats") else (1 - rate * seconds) / 2
        own_rate = (
            rate * actor.tempo(motion) / lead.tempo(motion) if not (meets or travels) else rate
        )
        seed = roles[0].seed if meets and n else int(random.integers(2**31))
        mirrored = backwards if travels else left_handed
        turned = heading + 180 * n * meets
        roles.append(
            Role(
                actor, motion, view.get("outfit", 0), place, turned, mirrored, start, own_rate, seed
            )
        )
    pan = 0 if "at_once" in plan else 5
    return Shot(tuple(roles), scene, round(seconds * FPS), 0, pan, view.get("zoom", 0))
