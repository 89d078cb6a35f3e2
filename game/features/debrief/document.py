"""This module builds the document of a debrief, which says when each aircraft in a recording could be seen."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pygame

from ...core.formatting import clock_text
from ...documents.model import (
    ByFormat,
    Card,
    DataColumn,
    DataTable,
    Definitions,
    Document,
    DocumentSection,
    Figure,
    Gallery,
    Group,
    Heading,
    Legend,
    Paragraph,
    Swatch,
    Thumbnail,
)
from ...render.pixels import pixels_of
from ...render.renderer import Renderer
from ...ui.close_up import SIDE_PX, make_close_up
from ...ui.text import NAVY, line_height
from ...visibility.stimulus import Picture
from ...visibility.viewer import aircraft_widths_px, downsampling_for, screen_with_focal_length
from .findings import Findings
from .judging import SEEN
from .pair_visibility import PairVisibility
from .summary import condition_text, delay_text, first_range_text, losses_text, state_text, viewer_name
from .timeline_plot import ATTENTION_COLOURS, STATE_COLOURS, UNKNOWN_COLOUR, TimelinePlot, TimeSpan
from .unknowns import UNKNOWN
from .visibility_timeline import VisibilityTimeline

# Only this many aircraft get pictures. The rest get a summary, so that the HTML page stays small enough to post.
_MAX_ILLUSTRATED_CONTACTS = 24
# A timeline is shown at half this size, so that it stays sharp on dense screens.
_TIMELINE_WIDTH_PX = 2080
_TIMELINE_TEXT_PX = 26
_TIMELINE_PADDING_S = 20.0
# This many losses of sight are listed for each aircraft, unless the user asked for that aircraft.
_MAX_LOSSES = 8
_MAX_LOSSES_IN_CROWD = 2
_CLOSE_UP_S = 240.0  # A long encounter gets a second timeline of this length, round the closest approach.

# These describe why a viewer did not see the aircraft. Each is a column in text, and a line on a card in HTML.
_CAUSES = {"Delayed by": delay_text, "Then lost to": losses_text}
_CAUSES_KEY = (
    "“Delayed by” is what hid him longest before the first sighting, while he was near enough to see. "
    "“Then lost to” adds up the gaps between that sighting and the last."
)


def _cause_column(heading: str) -> DataColumn[VisibilityTimeline]:
    return DataColumn(heading, lambda timeline: _CAUSES[heading](timeline) or "–", align_left=True)


# Each other aircraft has a table with a row for each viewer. The empty first column indents the table.
_COLUMNS: tuple[DataColumn[VisibilityTimeline], ...] = (
    DataColumn("", lambda timeline: ""),
    DataColumn("", lambda timeline: viewer_name(timeline.viewer), align_left=True),
    DataColumn("First seen", first_range_text),
    DataColumn("At", lambda timeline: clock_text(timeline.first_sighting.time_s) if timeline.first_sighting else "–"),
    *map(_cause_column, _CAUSES),
)


def debrief_document(findings: Findings) -> Document:
    """Return the debrief as a document.

    Text gives each other aircraft a table, in the order of `findings.contacts`. HTML gives it timelines and pictures
    instead, and puts the aircraft that somebody saw first.
    """
    known = [Swatch(colour, state_text(state)) for state, colour in STATE_COLOURS.items() if state not in UNKNOWN]
    if findings.gaze:
        known.append(Swatch(ATTENTION_COLOURS["looked away"], "looked away (the other strips are then darker)"))
    key = Group(
        Legend([*known, Swatch(UNKNOWN_COLOUR, "hatched: Tally cannot tell")]),
        Paragraph(
            "The pictures are what the observer was shown at each first sighting, with each pixel enlarged to a "
            "block, so they are plainer here than in flight.",
            _CAUSES_KEY,
        ),
    )
    return Document(
        title=f"Tally debrief · {findings.recording.title}",
        theme="timelines",
        header=[
            ByFormat(html=Paragraph("Tally · why did I lose him?", style="brand")),
            Heading(findings.headline, 1),
            Definitions(findings.conditions),
            Paragraph(*findings.caveats, style="caveat"),
            ByFormat(html=key if findings.contacts else None),
        ],
        body=[
            ByFormat(
                text=DocumentSection(None, *_contact_tables(findings)),
                html=DocumentSection(None, *_contact_sections(findings)),
            )
        ],
    )


def _contact_tables(findings: Findings) -> Iterator[Group | Paragraph]:
    """Yield each other aircraft's summary, with a table if any viewer saw it, and then the key to the tables."""
    for contact in findings.detailed:
        summary = Paragraph(f"{findings.name(contact)}: {findings.describe(contact)}", findings.verdict(contact))
        table = DataTable(_COLUMNS, findings.timelines(contact))
        yield Group(summary, table, *_loss_paragraphs(findings, contact)) if findings.was_seen(contact) else summary
    if findings.distant:
        yield Paragraph(findings.distant_text)
    if any(map(findings.was_seen, findings.contacts)):
        yield Paragraph(_CAUSES_KEY)


def _loss_paragraphs(findings: Findings, contact: PairVisibility) -> list[Paragraph]:
    """Return a paragraph that lists the player's losses of one aircraft, or an empty list if there were none.

    If there were many, only the longest are listed.
    """
    if not (losses := findings.attention(contact).losses):
        return []
    limit = len(losses) if findings.chosen else _MAX_LOSSES_IN_CROWD if findings.crowded else _MAX_LOSSES
    longest = sorted(losses, key=lambda loss: loss.from_s - (loss.back_s or contact.pair.end_s))[:limit]
    heading = f"Where you lost him, {condition_text(findings.you)}"
    if len(longest) < len(losses):
        heading += f". --contact lists all {len(losses)} times, and these are the longest"
    return [Paragraph(f"{heading}:", *(loss.text for loss in losses if loss in longest))]


def _contact_sections(findings: Findings) -> Iterator[DocumentSection]:
    """Yield a section with pictures for each other aircraft up to a limit, and then one that lists the rest."""
    seen_first = sorted(findings.detailed, key=lambda contact: not findings.was_seen(contact))
    illustrated = seen_first[:_MAX_ILLUSTRATED_CONTACTS]
    renderer = Renderer()
    for contact in illustrated:
        yield _contact_section(findings, contact, renderer)
    others: list[Group | Paragraph] = [
        Group(Heading(findings.name(contact), 3), Paragraph(findings.describe(contact), findings.verdict(contact)))
        for contact in findings.detailed
        if contact not in illustrated
    ]
    if findings.distant:
        others.append(Paragraph(findings.distant_text))
    if others:
        yield DocumentSection("The other aircraft", *others)


def _contact_section(findings: Findings, contact: PairVisibility, renderer: Renderer) -> DocumentSection:
    """Return the section on one other aircraft: a summary, a timeline of when it was seen, and a card per viewer."""
    timelines = findings.timelines(contact)
    seen = [stretch for timeline in timelines for stretch in timeline.intervals if stretch.state in SEEN]
    shown = [*seen, *timelines[0].unknown_intervals] if seen else timelines[0].intervals
    spans = [_padded_span(contact, min(each.start_s for each in shown), max(each.end_s for each in shown))]
    if seen and (nearest := contact.nearest) and spans[0].length_s > 2 * _CLOSE_UP_S:
        spans.append(_padded_span(contact, nearest.time_s - _CLOSE_UP_S / 2, nearest.time_s + _CLOSE_UP_S / 2))
    figures = (
        Figure(
            partial(_draw_timeline, findings, contact, span),
            "Range and sight from {} to {}".format(*map(clock_text, span)),
        )
        for span in spans
    )
    return DocumentSection(
        findings.name(contact),
        Paragraph(findings.describe(contact)),
        Paragraph(findings.verdict(contact), style="verdict"),
        *figures,
        *_loss_paragraphs(findings, contact),
        Gallery(lambda: [_draw_card(timeline, contact, renderer) for timeline in timelines] if seen else []),
    )


def _padded_span(contact: PairVisibility, from_s: float, to_s: float) -> TimeSpan:
    """Return the period with padding at both ends, cut to the time in which both aircraft exist."""
    return TimeSpan(
        max(from_s - _TIMELINE_PADDING_S, contact.pair.start_s), min(to_s + _TIMELINE_PADDING_S, contact.pair.end_s)
    )


def _draw_timeline(findings: Findings, contact: PairVisibility, span: TimeSpan) -> pygame.Surface:
    height_px = (len(findings.viewers) + (findings.gaze is not None) + 8) * line_height(_TIMELINE_TEXT_PX)
    surface = pygame.Surface((_TIMELINE_WIDTH_PX, height_px))
    surface.fill(NAVY)
    area = surface.get_rect().inflate(-2 * _TIMELINE_TEXT_PX, -_TIMELINE_TEXT_PX)
    plot = TimelinePlot(area, findings.viewers, span, _TIMELINE_TEXT_PX, with_view=findings.gaze is not None)
    plot.draw(surface, contact, findings.attention(contact))
    return surface


def _draw_card(timeline: VisibilityTimeline, contact: PairVisibility, renderer: Renderer) -> Card:
    """Return a card with the picture at one viewer's first sighting, and the causes of any delay and losses."""
    name = viewer_name(timeline.viewer)
    causes = [f"{heading} {text}" for heading, describe in _CAUSES.items() if (text := describe(timeline))]
    if (sighting := timeline.first_sighting) is None:
        return Card(name, ["No sighting is known" if timeline.unknown_intervals else "Never seen", *causes])
    picture, reduction = _judged_picture(timeline, sighting.time_s, contact.pair.other, renderer)
    surface, factor = make_close_up(picture)
    caption = f"{first_range_text(timeline)}, at {clock_text(sighting.time_s)}"
    note = f"enlarged {factor / reduction:g}×" if factor >= reduction else f"reduced {reduction / factor:g}×"
    return Card(name, [Thumbnail(surface, f"{name}: {caption}", caption, note), *causes])


def _judged_picture(timeline: VisibilityTimeline, time_s: float, other: int, renderer: Renderer) -> tuple[Picture, int]:
    """Return the middle of the picture that was judged, and the factor by which it is reduced to hold the aircraft."""
    draw_list = timeline.projection(time_s).draw_list
    reduction = downsampling_for(2 * float(aircraft_widths_px(draw_list)[other]))
    draw_list = replace(draw_list, screen=screen_with_focal_length(draw_list.screen.focal_px / reduction))
    box = pygame.Rect(0, 0, SIDE_PX, SIDE_PX).move_to(center=pygame.Vector2(draw_list.screen.size_px) / 2)
    quality = replace(timeline.quality, draft=False)
    pixels, without = (
        pixels_of(renderer.draw([(each, box)], quality)[0]).copy() for each in (draw_list, draw_list.without(other))
    )
    return Picture(pixels, without, timeline.viewer.pixel_arcmin * reduction), reduction
