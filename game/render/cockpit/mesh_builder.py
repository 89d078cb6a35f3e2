"""This module builds a cockpit's mesh from simple shapes. Points are in metres: right, forward and up."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools
from ...core.colour import to_linear
from ...world.airframes.loft import Mesh

Point = tuple[float, float, float]
Polyline = Sequence[Point]


class Material(NamedTuple):
    """Describes how a face is coloured."""

    srgb: tuple[int, int, int]
    glows: bool = False  # A glowing face is emissive, so daylight does not change its colour.


def mirrored(line: Iterable[Point]) -> list[Point]:
    return [(-right_m, forward_m, up_m) for right_m, forward_m, up_m in line]


def symmetric(right_half: Polyline) -> list[Point]:
    """Return a symmetric polyline from left to right, given its right half, which starts on the centreline."""
    return [*mirrored(right_half[:0:-1]), *right_half]


class MeshBuilder:
    """Collects quadrilateral faces, in the order in which they are to be painted."""

    def __init__(self, shift_m: float = 0.0) -> None:
        """Start an empty mesh. Points are given about the centreline, which is `shift_m` to the right of the eye."""
        self._shift_m = shift_m
        self._quads: list[Polyline] = []
        self._materials: list[Material] = []

    def build(self) -> tuple[Mesh, Bools]:
        """Return the mesh relative to the eye, and whether each face glows."""
        paint = to_linear(np.array([each.srgb for each in self._materials]))
        faces_m = np.array(self._quads) + np.array([self._shift_m, 0, 0])
        return Mesh(faces_m, paint), np.array([each.glows for each in self._materials])

    def _add_strip(self, first: Polyline, second: Polyline, material: Material) -> None:
        """Add a one-sided strip of quads. Seen from its front, `second` lies above `first` as both run to the right."""
        for (a, b), (d, c) in zip(pairwise(first), pairwise(second), strict=True):
            self._quads.append((a, b, c, d))
            self._materials.append(material)

    def add_sheet(self, first: Polyline, second: Polyline, material: Material) -> None:
        """Add a two-sided strip of quads between two polylines."""
        self._add_strip(first, second, material)
        self._add_strip(second, first, material)

    def add_sheet_pair(self, first: Polyline, second: Polyline, material: Material) -> None:
        """Add a sheet and its mirror image."""
        self.add_sheet(first, second, material)
        self.add_sheet(mirrored(first), mirrored(second), material)

    def add_bar(self, path: Polyline, width_m: float, material: Material) -> None:
        """Add a square bar along a path. One edge faces the eye, so that the two visible sides are lit differently."""
        path_m = np.array(path)
        outward = path_m + np.array([self._shift_m, 0, 0])
        along = np.gradient(path_m, axis=0)
        aside = np.cross(outward, along)
        inward = np.cross(aside, along)
        aside, inward = (each * width_m / 2 / np.linalg.norm(each, axis=1, keepdims=True) for each in (aside, inward))
        edges = [(path_m + offset_m).tolist() for offset_m in (aside, inward, -aside, -inward, aside)]
        for first, second in pairwise(edges):
            self._add_strip(first, second, material)

    def add_bar_pair(self, path: Polyline, width_m: float, material: Material) -> None:
        """Add a bar and its mirror image."""
        self.add_bar(path, width_m, material)
        self.add_bar(mirrored(path), width_m, material)

    def add_prism(
        self, outline: Sequence[tuple[float, float]], back_m: float, front_m: float, material: Material
    ) -> None:
        """Add a prism along the aircraft. `outline` is its right half, as (right, up) points from bottom to top."""
        back, front = ([(right_m, each_m, up_m) for right_m, up_m in outline] for each_m in (back_m, front_m))
        self._add_strip(back, mirrored(back), material)
        self._add_strip(mirrored(front), front, material)
        self._add_strip([*front, *mirrored(front[::-1])], [*back, *mirrored(back[::-1])], material)

    def add_plate(
        self, middle: Point, width_m: float, height_m: float, material: Material, tilt_deg: float = 0
    ) -> None:
        """Add a rectangle that faces aft, turned clockwise by `tilt_deg`."""
        right_m, forward_m, up_m = middle
        sin = math.sin(math.radians(tilt_deg))
        cos = math.cos(math.radians(tilt_deg))
        bottom, top = (
            [(right_m + x * cos + z * sin, forward_m, up_m + z * cos - x * sin) for x in (-width_m / 2, width_m / 2)]
            for z in (-height_m / 2, height_m / 2)
        )
        self._add_strip(bottom, top, material)

    def add_disc(self, middle: Point, radius_m: float, material: Material) -> None:
        """Add a disc that faces aft."""
        right_m, forward_m, up_m = middle
        angles = [math.pi * ((band + 0.5) / 8 - 0.5) for band in range(8)]
        right, left = (
            [(right_m + reach_m * math.cos(a), forward_m, up_m + radius_m * math.sin(a)) for a in angles]
            for reach_m in (radius_m, -radius_m)
        )
        self._add_strip(right, left, material)
