"""From key poses to the joints of a moving body. Every array has time as its first axis.

A body's axes are forward, up and right. The world's are right, up and towards the camera, so a
person with a heading of 0 walks across the picture from left to right.
"""

from dataclasses import dataclass

import numpy as np

from harkit.arrays import Array
from harkit.datasets.studio.tables import MOTIONS

Joints = dict[str, Array]  # each (time, 3), in metres

UPPER_ARM, FOREARM, THIGH, SHIN = 0.3, 0.26, 0.425, 0.418
SIDES = {"left_": -1, "right_": 1}
HEAD = {
    "skull": (-0.005, 0.165, 0),
    "brow": (0.035, 0.145, 0),
    "chin": (0.05, 0.085, 0),
    "crown": (0, 0.2, 0),
    "fringe": (0.048, 0.215, 0),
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
    vigour: float  # of the arms and the trunk
    slack: float  # of a raised arm: 0 is as straight as the key pose
    bounce: float
    stoop: float  # degrees
    hands: Array  # where they are carried, relative to the key poses


def pose(motion: str, phase: Array, manner: Manner, sway: Array) -> Joints:
    """The joints in the body's axes. `phase` counts cycles, and `sway` shifts the hips."""
    keyed = _channels(motion, phase, manner)
    lean, twist, turn, nod = keyed["trunk"].T
    lean = lean + manner.stoop
    facing = rotation(turn, "yaw")
    back = facing @ rotation(lean * 0.85, "pitch")
    chest = facing @ rotation(lean * 1.1, "pitch") @ rotation(twist, "yaw")
    head = facing @ rotation(lean * 0.9 + nod, "pitch") @ rotation(twist / 4, "yaw")

    joints = {"across": chest[..., 2]}
    pelvis = keyed["hips"] + sway
    for side, sign in SIDES.items():
        joints |= _foot(side, keyed[side + "foot"], facing)
        # Lower the hips until the leg reaches the foot, so that it never leaves its place.
        gap = joints[side + "ankle"] - pelvis - facing @ (0, 0, 0.08 * sign)
        drop = np.sqrt(np.maximum((THIGH + SHIN) ** 2 - gap[:, 0] ** 2 - gap[:, 2] ** 2, 0))
        pelvis[:, 1] += np.minimum(0, gap[:, 1] + drop)

    joints["pelvis"] = pelvis + back @ (-0.01, 0.02, 0)
    joints["waist"] = waist = pelvis + back @ (0.005, 0.13, 0)
    joints["chest"] = waist + chest @ (0.005, 0.265, 0)
    joints["collar"] = collar = waist + chest @ (-0.01, 0.385, 0)
    joints["throat"] = collar + chest @ (0.01, 0.045, 0)
    for name, place in (HEAD | {"hair_end": (-0.035, 0.14 - manner.hair, 0)}).items():
        joints[name] = collar + head @ np.add(place, (0, 0.035, 0))

    for side, sign in SIDES.items():
        hip = pelvis + facing @ (0, 0, 0.08 * sign)
        knee, _ = _limb(hip, joints[side + "ankle"], facing @ (1, 0.4, 0.15 * sign), THIGH, SHIN)
        shoulder = waist + chest @ (-0.005, 0.35, manner.shoulders * sign)
        hand, outward = (
            np.einsum("tij,tj->ti", facing, keyed[side + part] * (1, 1, sign))
            for part in ("hand", "elbow")
        )
        elbow, wrist = _limb(shoulder, shoulder + hand, outward, UPPER_ARM, FOREARM)
        limbs = {"hip": hip, "knee": knee, "shoulder": shoulder, "elbow": elbow, "wrist": wrist}
        limbs["cuff"] = shoulder + 0.55 * (elbow - shoulder)
        limbs["palm"] = wrist + 0.1 * (wrist - elbow)
        limbs["fingers"] = wrist + 0.3 * (wrist - elbow)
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
    keyed["trunk"][:, [0, 1, 3]] *= manner.vigour**0.4
    for side in SIDES:
        hand = keyed[side + "hand"]
        direction, reach = hand[:, :3], hand[:, 3:]
        if table.get("repeats"):
            direction += (manner.vigour - 1) * (direction - direction.mean(axis=0))
            reach *= 1 - manner.slack * np.clip(hand[:, 1:2] + 0.4, 0, 0.6)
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
    """One channel's values, (time, values), between and beyond its keys."""
    table = MOTIONS[motion]
    limb = channel.replace("left_", "right_")
    lag = table["lag"] if limb != channel and "lag" in table and channel not in table else None
    keys = np.array(table.get(channel if lag is None else limb, MOTIONS["stand"][channel]), float)
    if keys.ndim == 1:
        keys = np.array([[0, *keys], [0.5, *keys]])
    if channel.endswith("hand"):  # with its reach as a fourth value, a hand moves in arcs
        keys = np.hstack([keys, _norm(keys[:, 1:])])

    cycle = np.eye(keys.shape[1])[0]  # what the keys gain each time round: only a foot moves on
    if channel.endswith("foot"):
        side = SIDES[channel.removesuffix("foot")]
        cycle[1:4] = np.multiply(table.get("travel", 0), (1, 1, side))
    if table.get("repeats"):
        rounds = np.arange(phase.min() // 1 - 3, phase.max() + 2)
        keys = (keys + rounds[:, None, None] * cycle).reshape(-1, len(cycle))
    keys += (lag or 0) * cycle
    return interpolate(phase, keys[:, 0], keys[:, 1:])


def interpolate(at: Array, times: Array, values: Array) -> Array:
    """A smooth curve through (keys, n) values. It never overshoots, so a planted foot stays put.

    >>> interpolate(np.array([0.5, 1.5, 9]), np.arange(3), np.array([[0.0], [4], [4]])).ravel()
    array([2., 4., 4.])
    """
    spans = np.diff(times)[:, None]
    slopes = np.diff(values, axis=0) / spans
    agreement = slopes[:-1] * slopes[1:]
    tangents = np.zeros_like(values)  # flat at the ends, and wherever the curve turns or rests
    np.divide(2 * agreement, slopes[:-1] + slopes[1:], out=tangents[1:-1], where=agreement > 0)
    n = np.searchsorted(times[1:-1], at)
    s = np.clip((at - times[n])[:, None] / spans[n], 0, 1)
    bulge = (1 - s) * (tangents[n] - slopes[n]) - s * (tangents[n + 1] - slopes[n])
    return values[n] + s * spans[n] * (slopes[n] + (1 - s) * bulge)
