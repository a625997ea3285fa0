"""From key poses to the joints of a moving body. Every array has time as its first axis.

A body's axes are forward, up and right. The world's are right, up and towards the camera, so a
person with a heading of 0 walks across the picture from left to right.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.interpolate import PchipInterpolator

from harkit.arrays import Array
from harkit.datasets.studio.tables import MOTIONS

Joints = dict[str, Array]  # each (time, 3), in metres

UPPER_ARM, FOREARM, THIGH, SHIN = 0.3, 0.26, 0.43, 0.42
SIDES = {"left_": -1, "right_": 1}
HEAD = {
    "skull": (-0.005, 0.165, 0),
    "brow": (0.035, 0.145, 0),
    "chin": (0.05, 0.085, 0),
    "crown": (0, 0.21, 0),
    "fringe": (0.06, 0.222, 0),
    "nose": (0.108, 0.125, 0),
    "left_eye": (0.088, 0.152, -0.033),
    "right_eye": (0.088, 0.152, 0.033),
}


@dataclass(frozen=True)
class Manner:
    """One person's build, and their way of doing one motion."""

    size: float  # 1 is 1.75 m
    shoulders: float  # half their breadth
    hair: float  # its length
    stride: float
    vigour: float  # of the arms
    bounce: float
    stoop: float  # degrees
    hands: tuple[float, ...]  # where they are carried, relative to the key poses


def pose(motion: str, phase: Array, manner: Manner) -> Joints:
    """The joints at each phase of a motion, in the body's axes. Phase counts cycles."""
    keyed = _channels(motion, phase, manner)
    lean, twist, turn, nod = keyed["trunk"].T
    lean = lean + manner.stoop
    facing = rotation(turn, "yaw")
    back = facing @ rotation(lean * 0.85, "pitch")
    chest = facing @ rotation(lean * 1.1, "pitch") @ rotation(twist, "yaw")
    head = facing @ rotation(lean * 0.9 + nod, "pitch") @ rotation(twist / 4, "yaw")

    joints = {"across": chest[..., 2]}
    pelvis = keyed["hips"]
    for side, sign in SIDES.items():
        joints |= _foot(side, keyed[side + "foot"], facing)
        # Lower the hips until the leg reaches the foot, so that it never leaves its place.
        gap = joints[side + "ankle"] - pelvis - facing @ (0, 0, 0.08 * sign)
        drop = np.sqrt(np.maximum((THIGH + SHIN) ** 2 - gap[:, 0] ** 2 - gap[:, 2] ** 2, 0))
        pelvis[:, 1] += np.minimum(0, gap[:, 1] + drop)

    joints["pelvis"] = pelvis + back @ (-0.01, 0.02, 0)
    joints["waist"] = waist = pelvis + back @ (0.005, 0.13, 0)
    joints["chest"] = waist + chest @ (0.005, 0.28, 0)
    joints["collar"] = collar = waist + chest @ (-0.01, 0.39, 0)
    for name, place in (HEAD | {"hair_end": (-0.035, 0.14 - manner.hair, 0)}).items():
        joints[name] = collar + head @ np.add(place, (0, 0.035, 0))

    for side, sign in SIDES.items():
        hip = pelvis + facing @ (0, 0, 0.08 * sign)
        knee, _ = _limb(hip, joints[side + "ankle"], facing @ (1, 0.4, 0.15 * sign), THIGH, SHIN)
        shoulder = waist + chest @ (-0.005, 0.365, manner.shoulders * sign)
        hand, outward = (
            np.einsum("tij,tj->ti", facing, keyed[side + part] * (1, 1, sign))
            for part in ("hand", "elbow")
        )
        elbow, wrist = _limb(shoulder, shoulder + hand, outward, UPPER_ARM, FOREARM)
        limbs = {"hip": hip, "knee": knee, "shoulder": shoulder, "elbow": elbow, "wrist": wrist}
        limbs["cuff"] = shoulder + 0.55 * (elbow - shoulder)
        limbs["palm"] = wrist + 0.13 * (wrist - elbow)
        limbs["fingers"] = wrist + 0.38 * (wrist - elbow)
        joints |= {side + name: joint for name, joint in limbs.items()}
    return {name: joint * manner.size for name, joint in joints.items()}


def rotation(degrees: Array | float, kind: str) -> Array:
    """(..., 3, 3) matrices that "yaw" forward towards right, or "pitch" up towards forward."""
    start, end = (0, 2) if kind == "yaw" else (1, 0)
    angle = np.radians(degrees)
    matrix = np.zeros((*angle.shape, 3, 3)) + np.eye(3)
    matrix[..., start, start] = matrix[..., end, end] = np.cos(angle)
    matrix[..., end, start], matrix[..., start, end] = np.sin(angle), -np.sin(angle)
    return matrix


def _foot(side: str, keyed: Array, facing: Array) -> Joints:
    """A foot tips about its ball when the heel lifts, and about its heel when the toes do."""
    lift = keyed[:, 3]
    ball = keyed[:, :3] * (1, 1, SIDES[side])
    ball[:, 1] += 0.16 * np.sin(np.radians(np.maximum(-lift, 0)))
    foot = facing @ rotation(14.0 * SIDES[side], "yaw") @ rotation(lift, "pitch")
    shape = {"toe": (0.025, 0.032, 0), "heel": (-0.135, 0.045, 0), "ankle": (-0.12, 0.085, 0)}
    return {side + name: ball + foot @ place for name, place in shape.items()}


def _limb(root: Array, goal: Array, hint: Array, upper: float, lower: float) -> tuple[Array, Array]:
    """The middle and end of two bones that reach for `goal` and bend towards `hint`."""
    direction = (goal - root) / _norm(goal - root)
    reach = np.clip(_norm(goal - root), 0.1, upper + lower)
    along = (upper**2 - lower**2 + reach**2) / (2 * reach)  # the law of cosines
    aside = hint - direction * np.sum(hint * direction, axis=1, keepdims=True)
    aside *= np.sqrt(np.maximum(upper**2 - along**2, 0)) / _norm(aside)
    return root + along * direction + aside, root + reach * direction


def _norm(vectors: Array) -> Array:
    return np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9


def _channels(motion: str, phase: Array, manner: Manner) -> dict[str, Array]:
    """The value of every channel at each phase, in this person's manner."""
    table = MOTIONS[motion]
    keyed = {name: _play(motion, name, phase) for name in MOTIONS["stand"]}
    keyed["hips"] += np.outer(phase, table.get("travel", (0, 0, 0)))
    for side in SIDES:
        hand = keyed[side + "hand"]
        direction, reach = hand[:, :3], hand[:, 3:]
        if table.get("repeats"):
            direction += (manner.vigour - 1) * (direction - direction.mean(axis=0))
        direction = direction + manner.hands
        keyed[side + "hand"] = direction / _norm(direction) * reach
        if "apart" in table:  # tall and short people's hands meet at one height
            keyed[side + "hand"][:, 1] += (1 / manner.size - 1) * np.clip(4 * hand[:, 0], 0, 1.1)
    if table.get("repeats"):
        lift = (manner.bounce - 1) * np.minimum(keyed["left_foot"], keyed["right_foot"])[:, 1]
        for name in ("hips", "left_foot", "right_foot"):
            keyed[name][:, [0, 2]] *= manner.stride
            keyed[name][:, 1] += lift
    return keyed


def _play(motion: str, channel: str, phase: Array) -> Array:
    table = MOTIONS[motion]
    if "lag" in table and channel.startswith("left_") and channel not in table:
        values = _play(motion, channel.replace("left_", "right_"), phase - table["lag"])
        return values + table["lag"] * _step(motion, channel, values.shape[1])
    curve = _curve(motion, channel)
    if not table.get("repeats"):
        return curve(np.clip(phase, curve.x[0], curve.x[-1]))
    values = curve(phase % 1)
    return values + np.outer(phase // 1, _step(motion, channel, values.shape[1]))


def _step(motion: str, channel: str, width: int) -> Array:
    """What a channel gains in one cycle: a foot moves on, and all else comes back."""
    if not channel.endswith("foot"):
        return np.zeros(width)
    forward, up, right = MOTIONS[motion].get("travel", (0, 0, 0))
    return np.array([forward, up, right * SIDES[channel.removesuffix("foot")], 0])


@cache
def _curve(motion: str, channel: str) -> PchipInterpolator:
    """A smooth curve through the keys. It never overshoots, so a planted foot stays put."""
    keys = np.array(MOTIONS[motion].get(channel, MOTIONS["stand"][channel]), float)
    if keys.ndim == 1:
        return _through(np.array([0, 1]), np.array([keys, keys]), channel)
    times, values = keys[:, 0], keys[:, 1:]
    if MOTIONS[motion].get("repeats"):
        step = _step(motion, channel, values.shape[1])
        times = np.concatenate([times + cycle for cycle in range(-2, 3)])
        values = np.concatenate([values + cycle * step for cycle in range(-2, 3)])
    return _through(times, values, channel)


def _through(times: Array, values: Array, channel: str) -> PchipInterpolator:
    if channel.endswith("hand"):  # with its reach as a fourth value, a hand moves in arcs
        values = np.hstack([values, _norm(values)])
    return PchipInterpolator(times, values)
