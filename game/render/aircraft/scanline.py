"""Finds which face is nearest along each scan line: an exact depth test that never visits a pixel.

Corners are homogeneous, (x·depth, line·depth, depth), so a face that crosses the camera plane needs no clipping:
each edge is a half-plane on the screen whichever side of the camera its ends lie.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ..pixels import ramp

SUBPIXELS = 64  # x is held in these parts of a pixel
_FACE_BITS = 22
_NEXT, _AFTER_NEXT = [1, 2, 0], [2, 0, 1]


class Changes(NamedTuple):
    """Every place where the visible face changes, in reading order. Each line ends with a change to -1."""

    line: Ints
    x: Ints  # in SUBPIXELS
    face: Ints  # seen from here rightward, or -1 for none


def scan(corners: Floats, lines: range, width_px: int) -> Changes:
    """From (3, 4, faces) corners that run anticlockwise as seen from outside, with lines counted downward."""
    normal = _cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    offset = (normal * corners[:, 0]).sum(axis=0)
    first, count = _lines_crossed(corners, lines)
    (faces,) = ((offset < 0) & (count > 0)).nonzero()  # turned to the eye
    nearness = normal[:, faces] / offset[faces]  # 1/depth = nearness · (x, line, 1)

    count = count[faces]
    face, line = np.arange(len(faces)).repeat(count), ramp(first[faces], count)
    left, right = _spans(corners[:, :, faces], count, line + 0.5, width_px)
    (wide,) = (right > left).nonzero()
    if not len(wide):
        return Changes(wide, wide, wide)
    stride = 1 << (width_px * SUBPIXELS).bit_length()
    start = line[wide] * stride
    place, winner = _resolve(start + left[wide], start + right[wide], face[wide], nearness, stride)
    changed = np.append(True, winner[1:] != winner[:-1])
    place = place[changed]
    return Changes(place >> stride.bit_length() - 1, place & stride - 1, np.append(faces, -1)[winner[changed]])


def _cross(one: Floats, other: Floats) -> Floats:
    return one[_NEXT] * other[_AFTER_NEXT] - one[_AFTER_NEXT] * other[_NEXT]


def _lines_crossed(corners: Floats, lines: range) -> tuple[Ints, Ints]:
    _, down, depth = corners
    ahead = depth > 0
    line = down / np.where(ahead, depth, 1)
    # A face that crosses the camera plane runs off the top or the bottom, unless it is wholly past the other.
    top = np.where(ahead, line, -np.inf).min(axis=0).clip(lines.start, lines.stop)
    bottom = np.where(ahead, line, np.inf).max(axis=0).clip(lines.start, lines.stop)
    first, count = np.ceil(top - 0.5).astype(np.intp), np.ceil(bottom - 0.5).astype(np.intp)
    count -= first
    if not ahead.all():
        outside = (down < lines.start * depth).all(axis=0) | (down > lines.stop * depth).all(axis=0)
        count[outside | ~ahead.any(axis=0)] = 0
    return first, count


def _spans(corners: Floats, count: Ints, line: Floats, width_px: int) -> tuple[Ints, Ints]:
    """Where each face starts and ends on each of its lines."""
    across, down, constant = _cross(corners[:, [1, 2, 3, 0]], corners)  # inside, this · (x, line, 1) is positive
    constant[(across == 0) & (down == 0)] = 1  # a triangle's fourth edge shuts nothing out
    across[across == 0] = 1e-30
    x = (down / across).repeat(count, axis=1) * line
    x += (constant / across).repeat(count, axis=1)
    x *= -SUBPIXELS
    on_left = (across > 0).repeat(count, axis=1)
    ends = np.where(on_left, x, -np.inf).max(axis=0), np.where(on_left, np.inf, x).min(axis=0)
    left, right = ((end.clip(0, width_px * SUBPIXELS) + 0.5).astype(np.intp) for end in ends)
    return left, right


def _resolve(left: Ints, right: Ints, face: Ints, nearness: Floats, stride: int) -> tuple[Ints, Ints]:
    """Cuts the lines at every span's ends, and gives each piece to the nearest face, or two if they cross in it."""
    spans = len(left)
    bits = (2 * spans).bit_length()
    ends = np.concatenate([left, right]) << bits | np.arange(2 * spans)
    ends.sort()  # several times faster than argsort
    places = ends >> bits
    fresh = np.append(True, places[1:] != places[:-1])
    cuts = places[fresh]
    cut_of_end = np.empty(2 * spans, np.intp)
    cut_of_end[ends & (1 << bits) - 1] = fresh.cumsum() - 1
    pieces_per_span = cut_of_end[spans:] - cut_of_end[:spans]
    piece, rival = ramp(cut_of_end[:spans], pieces_per_span), face.repeat(pieces_per_span)

    x_px, line = (cuts & stride - 1) / SUBPIXELS, cuts // stride + 0.5
    slope = nearness[0].take(rival)
    base = nearness[1].take(rival) * line.take(piece) + nearness[2].take(rival)
    winners = []
    for end_px in (x_px.take(piece), x_px.take(piece + 1)):
        # Positive floats sort as their bits do, so the face can ride in the lowest ones.
        bid = np.abs(slope * end_px + base).view(np.int64) >> _FACE_BITS << _FACE_BITS | rival + 1
        best = np.zeros(len(cuts), np.int64)
        np.maximum.at(best, piece, bid)
        winners.append((best & (1 << _FACE_BITS) - 1) - 1)
    at_left, at_right = winners

    (crossed,) = (at_left != at_right).nonzero()
    gap = nearness[:, at_left[crossed]] - nearness[:, at_right[crossed]]
    meet_px = -(gap[1] * line[crossed] + gap[2]) / np.where(gap[0] == 0, 1e-30, gap[0])
    meet = cuts[crossed] + ((meet_px.clip(x_px[crossed], x_px[crossed + 1]) - x_px[crossed]) * SUBPIXELS).astype(int)
    copies = 1 + (at_left != at_right)
    place, winner, second = cuts.repeat(copies), at_left.repeat(copies), crossed + np.arange(1, len(crossed) + 1)
    place[second], winner[second] = meet, at_right[crossed]
    return place, winner
