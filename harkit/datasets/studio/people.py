"""Actors, each with a build, clothes and habits of their own, and the roles that they play."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from harkit.arrays import Array
from harkit.datasets.studio.figure import Body, dress
from harkit.datasets.studio.motion import Manner, pose, rotation
from harkit.datasets.studio.tables import FIGURE, MOTIONS, rgb


def chance(*key: object) -> np.random.Generator:
    """Random numbers that depend on `key` alone, so that adding clips changes no other clip."""
    return np.random.default_rng([zlib.crc32(str(each).encode()) for each in key])


@dataclass(frozen=True)
class Actor:
    """Everything about a person follows from their name and the set that they are in."""

    company: str
    name: str

    def manner(self, motion: str) -> Manner:
        build, habit = chance(self, "build").uniform, chance(self, motion).uniform
        return Manner(
            size=build(0.9, 1.07),
            shoulders=build(0.16, 0.19),
            hair=max(0, build(-0.2, 0.2)),
            stride=build(0.92, 1.04) * habit(0.92, 1.05),
            vigour=build(0.85, 1.15) * habit(0.85, 1.15),
            slack=habit(-0.1, 0.2),
            bounce=habit(0.65, 1.25),
            stoop=build(-2, 4) + habit(-2, 2),
            hands=habit(-0.04, 0.04, 3),
        )

    @property
    def left_handed(self) -> bool:
        return chance(self, "hand").random() < 0.15

    def tempo(self, motion: str) -> float:
        return chance(self, "tempo").uniform(0.88, 1.12) * chance(self, "tempo", motion).uniform(
            0.92, 1.08
        )

    def paints(self, outfit: int) -> dict[str, Array]:
        looks, clothes = chance(self, "looks"), chance(self, "outfit", outfit)
        paints = {}
        for name, colours in FIGURE["wardrobe"].items():
            random = looks if name in ("skin", "hair") else clothes
            paints[name] = rgb(random.choice(colours)) * random.uniform(0.88, 1.05)
        paints["shirt"] *= clothes.uniform(0.85, 1.05, 3)
        skin = paints["skin"]
        return paints | {
            "neck": skin * 0.82,
            "eye": skin * 0.3,
            "sleeve": paints["shirt"] if clothes.random() < 0.65 else skin,
            "shin": paints["trousers"] if clothes.random() < 0.92 else skin,
        }


@dataclass(frozen=True)
class Role:
    """One performance. The actor is at `place` half-way through it."""

    actor: Actor
    motion: str
    outfit: int
    place: tuple[float, float]  # on the floor: across, and towards the camera
    heading: float  # degrees
    mirrored: bool  # left-handed
    start: float  # the phase in the first frame
    rate: float  # cycles a second
    seed: int

    def perform(self, seconds: Array) -> Body:
        """The body at these times, in the world's axes."""
        table, manner = MOTIONS[self.motion], self.actor.manner(self.motion)
        # Nobody keeps perfect time, stands quite still, or does a thing twice alike.
        random = np.random.default_rng(self.seed)
        wobble = np.sin(np.outer(seconds, random.uniform(1.2, 3, 3)) + random.uniform(0, 7, 3))
        hands = manner.hands + random.uniform(-0.02, 0.02, 3)
        manner = replace(manner, vigour=manner.vigour * random.uniform(0.94, 1.06), hands=hands)
        phase = self.start + self.rate * (seconds + 0.035 * wobble[:, 1])
        joints = pose(self.motion, phase, manner, wobble * (0.008, 0, 0.008))

        half_way = phase.mean() * manner.stride * np.array(table.get("travel", (0, 0, 0)))
        origin = manner.size * (half_way + np.array([table.get("apart", 0), 0, 0]))
        to_world = (rotation(self.heading, "yaw") * (1, 1, -1 if self.mirrored else 1)).T
        shift = (self.place[0], 0, self.place[1]) - origin @ to_world
        placed = {name: joint @ to_world + shift for name, joint in joints.items()}
        placed["across"] -= shift  # a direction, not a point
        girth = chance(self.actor, "girth").uniform(0.94, 1.2)
        return dress(placed, self.actor.paints(self.outfit), manner.size, girth)
