"""Builds a cockpit's faces from sheets, bars, boxes and instruments. Places are metres right, forward and up."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools
from ...core.colour import to_linear
from ...world.airframes.mesh import Mesh

Point = tuple[float, float, float]
Line = Sequence[Point]


class Finish(NamedTuple):
    srgb: tuple[int, int, int]
    glows: bool = False  # by its own light, whatever the hour


def mirrored(line: Iterable[Point]) -> list[Point]:
    return [(-right_m, forward_m, up_m) for right_m, forward_m, up_m in line]


def across(right_half: Line) -> list[Point]:
    """A whole line from left to right, from the half that starts on the centreline."""
    return [*mirrored(right_half[:0:-1]), *right_half]


class Workshop:
    def __init__(self, shift_m: float = 0.0) -> None:
        """Everything is built about the centreline, which lies `shift_m` to the right of the eye."""
        self._shift_m = shift_m
        self._quads: list[Line] = []
        self._finishes: list[Finish] = []

    def finished(self) -> tuple[Mesh, Bools]:
        """About the eye, and which faces glow."""
        paint = to_linear(np.array([each.srgb for each in self._finishes]))
        faces_m = np.array(self._quads) + np.array([self._shift_m, 0, 0])
        return Mesh(faces_m, paint), np.array([each.glows for each in self._finishes])

    def _strip(self, one: Line, other: Line, finish: Finish) -> None:
        """It is seen from the side on which `other` lies above `one` as they run to the right."""
        for (a, b), (d, c) in zip(pairwise(one), pairwise(other), strict=True):
            self._quads.append((a, b, c, d))
            self._finishes.append(finish)

    def sheet(self, one: Line, other: Line, finish: Finish) -> None:
        """Between two lines, and seen from both sides."""
        self._strip(one, other, finish)
        self._strip(other, one, finish)

    def sheets(self, one: Line, other: Line, finish: Finish) -> None:
        """One, and its mirror image."""
        self.sheet(one, other, finish)
        self.sheet(mirrored(one), mirrored(other), finish)

    def bar(self, path: Line, width_m: float, finish: Finish) -> None:
        """Square in section, with one edge toward the eye, so that its two sides take the light differently."""
        path_m = np.array(path)
        outward = path_m + np.array([self._shift_m, 0, 0])
        along = np.gradient(path_m, axis=0)
        aside = np.cross(outward, along)
        inward = np.cross(aside, along)
        aside, inward = (each * width_m / 2 / np.linalg.norm(each, axis=1, keepdims=True) for each in (aside, inward))
        edges = [(path_m + offset_m).tolist() for offset_m in (aside, inward, -aside, -inward, aside)]
        for one, other in pairwise(edges):
            self._strip(one, other, finish)

    def bars(self, path: Line, width_m: float, finish: Finish) -> None:
        self.bar(path, width_m, finish)
        self.bar(mirrored(path), width_m, finish)

    def block(self, outline: Sequence[tuple[float, float]], back_m: float, front_m: float, finish: Finish) -> None:
        """A prism along the aircraft. The outline is its right half, as (right, up) from the bottom to the top."""
        back, front = ([(right_m, each_m, up_m) for right_m, up_m in outline] for each_m in (back_m, front_m))
        self._strip(back, mirrored(back), finish)
        self._strip(mirrored(front), front, finish)
        self._strip([*front, *mirrored(front[::-1])], [*back, *mirrored(back[::-1])], finish)

    def plate(self, middle: Point, width_m: float, height_m: float, finish: Finish, tilt_deg: float = 0) -> None:
        """A rectangle that faces aft, turned clockwise."""
        right_m, forward_m, up_m = middle
        sin = math.sin(math.radians(tilt_deg))
        cos = math.cos(math.radians(tilt_deg))
        bottom, top = (
            [(right_m + x * cos + z * sin, forward_m, up_m + z * cos - x * sin) for x in (-width_m / 2, width_m / 2)]
            for z in (-height_m / 2, height_m / 2)
        )
        self._strip(bottom, top, finish)

    def disc(self, middle: Point, radius_m: float, finish: Finish) -> None:
        """It faces aft."""
        right_m, forward_m, up_m = middle
        angles = [math.pi * ((band + 0.5) / 8 - 0.5) for band in range(8)]
        right, left = (
            [(right_m + reach_m * math.cos(a), forward_m, up_m + radius_m * math.sin(a)) for a in angles]
            for reach_m in (radius_m, -radius_m)
        )
        self._strip(right, left, finish)
