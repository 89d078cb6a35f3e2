"""This module does scanline hidden-surface removal: it finds the nearest face along each line, without visiting pixels.

Corners are homogeneous, (x·depth, line·depth, depth), so a face that crosses the camera plane needs no clipping:
each edge defines a half-plane on the screen, whichever side of the camera its ends are on.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, radix_argsort
from ...world.airframes.loft import NEXT_CORNER

SUBPIXELS = 64  # An x coordinate is an integer, with this many steps to a pixel.
NO_FACE = 0  # Faces are numbered from 1.
# A depth key holds its span's number in this many low bits. The remaining 30 bits of fraction resolve 20 µm at 20 km.
_SPAN_BITS = 22
# A detailed airframe on a tall screen can have more spans than those bits can number, so lines are scanned in chunks.
# This limit also saves memory. One line always fits, since an airframe has fewer than 2¹⁶ faces.
_SPANS_AT_ONCE = 1 << 18


class FaceChanges(NamedTuple):
    """Lists every point at which the visible face changes, sorted by line and then by x, as int64 arrays.

    Each line ends with a change to NO_FACE.
    """

    line: Ints
    x: Ints  # The unit is 1/SUBPIXELS of a pixel.
    face: Ints  # This face, numbered from 1, is visible from here to the next change on the right.


class _Spans(NamedTuple):
    """Holds one span for each line that each face crosses. Along a span, 1/depth = nearness + slope × x."""

    line: Ints
    left: Ints
    right: Ints
    face: Ints
    nearness: Floats
    slope: Floats


def scan_visible_faces(corners: Floats, lines: range, width: int) -> FaceChanges:
    """Find the nearest face at every point of the given scan lines, and return the points at which it changes.

    `corners` has shape (3, 4, faces) and holds (x·depth, line·depth, depth). A face's corners run anticlockwise as seen
    from outside. Lines are counted downward. x is in subpixels, and is scanned from 0 to `width`.
    """
    first, count = _lines_crossed(corners, lines)
    if count.sum() > _SPANS_AT_ONCE and (half := len(lines) // 2):
        upper = scan_visible_faces(corners, lines[:half], width)
        lower = scan_visible_faces(corners, lines[half:], width)
        return FaceChanges._make(np.concatenate(each) for each in zip(upper, lower, strict=True))
    spans = _spans(corners, first, count, width)
    if not len(spans.line):
        return FaceChanges(spans.line, spans.line, spans.line)
    x_bits = width.bit_length()
    position, face = _nearest_faces(spans, x_bits)
    (changed,) = starts_a_run(face).nonzero()
    position = position.take(changed)
    return FaceChanges(position >> x_bits, position & (1 << x_bits) - 1, face.take(changed))


def starts_a_run(values: Ints) -> Bools:
    """Return a mask of the values that differ from the one before, including the first."""
    return np.concatenate(([True], values[1:] != values[:-1]))


def _cross(one: Floats, other: Floats) -> tuple[Floats, Floats, Floats]:
    a, b, c = one
    d, e, f = other
    return b * f - c * e, c * d - a * f, a * e - b * d


def _lines_crossed(corners: Floats, lines: range) -> tuple[Ints, Ints]:
    """Return the first scan line whose middle each face crosses, and the number of lines that it crosses."""
    _, down, depth = corners
    top = lines.start
    bottom = lines.stop
    if depth.min() > 0:
        line = down / depth
        highest = line.min(axis=0)
        lowest = line.max(axis=0)
    else:  # A face that crosses the camera plane runs off the top or the bottom, unless it is wholly beyond either.
        ahead = depth > 0
        line = down / np.where(ahead, depth, 1)
        highest = np.where(ahead, line, -np.inf).min(axis=0)
        lowest = np.where(ahead, line, np.inf).max(axis=0)
        lowest[(down < top * depth).all(axis=0) | (down > bottom * depth).all(axis=0) | ~ahead.any(axis=0)] = -np.inf
    first, end = np.minimum(np.maximum(np.ceil(np.array([highest, lowest]) - 0.5), top), bottom).astype(np.int64)
    return first, np.maximum(end - first, 0)


def _spans(corners: Floats, first: Ints, count: Ints, width: int) -> _Spans:
    """Intersect each front face with its scan lines. This sets `count` to 0 for back faces."""
    normal = np.array(_cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]))
    offset = (normal * corners[:, 0]).sum(axis=0)
    count *= offset < 0  # This culls back faces.
    by_x, by_line, constant = normal / np.minimum(offset, -1e-300)  # Their dot product with (x, line, 1) is 1/depth.

    # Inside an edge, across·x + down·line + rest is positive. Two faces get exactly opposite terms for the edge that
    # they share, and so the same x on every line: no crack can open between them.
    across, down, rest = _cross(corners.take(NEXT_CORNER, axis=1), corners)
    rest[(across == 0) & (down == 0)] = 1  # A triangle's fourth edge has no length, and must exclude nothing.
    across[across == 0] = 1e-15 * max(np.abs(rest).max(), 1)  # A horizontal edge excludes whole lines.
    # Each edge has a change in x per line, an x at the middle of line 0, and +∞ for a left edge or −∞ for a right edge.
    edges = np.array([-down / across, (down / 2 + rest) / -across, across * np.inf]).clip(-1e30, 1e30)
    face = np.arange(len(count)).repeat(count)
    x, start_x, side = edges.astype(np.float32).take(face, axis=2)
    line = (first + count - count.cumsum()).take(face) + np.arange(len(face))
    x *= line.astype(np.float32)
    x += start_x
    ends = np.array([np.minimum(x, side).max(axis=0), np.maximum(x, side).min(axis=0)])
    left, right = (ends.clip(0, width, out=ends) + 0.5).astype(np.int64)

    (wide,) = (right > left).nonzero()
    face = face.take(wide)
    line = line.take(wide)
    nearness = (constant + by_line / 2).take(face) + by_line.take(face) * line
    return _Spans(line, left.take(wide), right.take(wide), face + 1, nearness, by_x.take(face))


def _nearest_faces(spans: _Spans, x_bits: int) -> tuple[Ints, Ints]:
    """Cut the scan lines at the ends of all spans, and find the nearest face in each piece.

    A piece in which two faces cross is split between them. Return the positions at which the pieces start, and their
    faces. A position is `line << x_bits | x`, so positions sort by line and then by x.
    """
    count = len(spans.line)
    line_start = spans.line << x_bits
    ends = np.concatenate([line_start + spans.left, line_start + spans.right])
    order = radix_argsort(ends)
    ends = ends.take(order)
    is_new = starts_a_run(ends)
    cuts = ends.take(is_new.nonzero()[0])  # Piece n runs from cut n to cut n + 1.
    cut_of_end = np.empty(2 * count, np.int64)
    cut_of_end[order] = is_new.astype(np.int64).cumsum() - 1
    pieces = cut_of_end[count:] - cut_of_end[:count]

    # Each span is depth-tested at both ends of each of its pieces. 1/depth is linear in between.
    span_number = np.arange(count).repeat(pieces)
    piece = (cut_of_end[count:] - pieces.cumsum()).take(span_number) + np.arange(len(span_number))
    nearness = spans.nearness.take(span_number)
    slope = spans.slope.take(span_number)
    x = (cuts & (1 << x_bits) - 1).astype(np.float64)
    winners = np.zeros((2, len(cuts)), np.int64)
    span_number += 1  # The number 0 is reserved for a piece that no span covers.
    for best, end_x in zip(winners, (x, x[1:]), strict=True):
        # Positive floats sort in the same order as their bits, so the lowest bits can hold the span's number.
        depth_key = np.abs(slope * end_x.take(piece) + nearness).view(np.int64)
        depth_key &= -1 << _SPAN_BITS
        depth_key |= span_number
        np.maximum.at(best, piece, depth_key)
    winners &= (1 << _SPAN_BITS) - 1
    at_left, at_right = winners
    face_of = np.concatenate(([NO_FACE], spans.face))

    faces_cross = at_left != at_right
    (crossed,) = faces_cross.nonzero()
    one = at_left.take(crossed) - 1
    other = at_right.take(crossed) - 1
    closing = spans.slope.take(other) - spans.slope.take(one)
    meet_x = (spans.nearness.take(one) - spans.nearness.take(other)) / np.where(closing == 0, 1e-30, closing)
    start_x = x.take(crossed)
    meet_x = np.minimum(np.maximum(meet_x, start_x), x.take(crossed + 1))
    meeting = cuts.take(crossed) + (meet_x - start_x).astype(np.int64)
    copies = 1 + faces_cross
    position = cuts.repeat(copies)
    face = face_of.take(at_left).repeat(copies)
    second = crossed + np.arange(1, len(crossed) + 1)
    position[second] = meeting
    face[second] = spans.face.take(other)
    return position, face
