"""The debrief as one page that needs no other file, no script and no network."""

from dataclasses import replace
from html import escape

import pygame

from ...core.errors import printable
from ...core.formatting import clock_text
from ...core.units import range_text
from ...documents.html import definitions, document, figure, image
from ...documents.text import aligned, defined, wrapped
from ...render.pixels import pixels_of
from ...render.renderer import Renderer
from ...ui.close_up import SIDE_PX, enlarged
from ...ui.text import NAVY, line_height
from ...visibility.stimulus import Picture
from ...visibility.viewer import coarsening, lens, widths_px
from .contact import Contact
from .findings import LOSSES_KEY, STRIP_HEADINGS, Findings, strip_cells
from .strip import SEEN, Strip
from .summary import delay_text, losses_text, sightings_text, state_text, viewer_name
from .timeline import COLOURS, Span, Timeline

MOST_IN_FULL = 24  # contacts; the rest get their summary alone, so that the page stays small enough to post
# shown at half size, to stay sharp on dense screens
_WIDTH_PX = 2080
_TEXT_PX = 26
_MARGIN_S = 20.0
_CLOSE_UP_S = 240.0
_OWN_STYLE = """
.chart { margin-bottom: 12px }
.key { display: flex; flex-wrap: wrap; gap: 4px 18px; max-width: none; margin-top: 20px; font-size: 14px }
.key i { display: inline-block; width: 18px; height: 12px; margin-right: 6px; border-radius: 2px }
.gallery { grid-template-columns: repeat(auto-fill, minmax(min(240px, 100%), 1fr)) }
.gallery small { width: 100%; text-align: center }
.gallery figure { margin: 0 auto }
figcaption { text-align: center }
"""


def debrief_html(findings: Findings) -> str:
    in_full = sorted(findings.contacts, key=lambda contact: not findings.sighted(contact))[:MOST_IN_FULL]
    rest = "".join(
        f"<h3>{escape(findings.name(each))}</h3><p>{escape(findings.about(each))} {_summary(findings, each)}</p>"
        for each in findings.contacts
        if each not in in_full
    )
    key = "".join(f'<span><i style="background:rgb{COLOURS[each]}"></i>{state_text(each)}</span>' for each in COLOURS)
    how = (
        f'<p class="key">{key}</p><p>The pictures are what the observer was shown at each first sighting, with each '
        f"pixel enlarged to a block, so they are plainer here than in flight. {LOSSES_KEY}</p>"
    )
    header = f"""<p class="brand">Tally · why did I lose him?</p>
<h1>{escape(findings.headline)}</h1>
{definitions(findings.conditions)}
<p class="caveat">{escape(" ".join(findings.caveats))}</p>
{how * bool(in_full)}"""
    sections = "".join(_section(findings, contact) for contact in in_full)
    others = rest and f"<h2>The other aircraft</h2>{rest}"
    return document(f"Tally debrief · {findings.recording.title}", header, sections + others, _OWN_STYLE)


def _summary(findings: Findings, contact: Contact) -> str:
    real, *yours = findings.strips(contact)
    return escape(sightings_text(real, yours))


def _section(findings: Findings, contact: Contact) -> str:
    strips = findings.strips(contact)
    seen = [each for strip in strips for each in strip.stretches if each.state in SEEN]
    shown = seen or strips[0].stretches
    spans = [_within(contact, min(each.start_s for each in shown), max(each.end_s for each in shown))]
    if seen and spans[0].length_s > 2 * _CLOSE_UP_S:
        spans.append(_within(contact, contact.nearest_s - _CLOSE_UP_S / 2, contact.nearest_s + _CLOSE_UP_S / 2))
    return f"""<h2>{escape(findings.name(contact))}</h2>
<p>{escape(findings.about(contact))}</p>
<p class="verdict">{_summary(findings, contact)}</p>
{"".join(_timeline(findings, contact, span) for span in spans)}
<div class="gallery">{"".join(_card(strip, contact) for strip in strips if seen)}</div>
"""


def _within(contact: Contact, from_s: float, to_s: float) -> Span:
    return Span(max(from_s - _MARGIN_S, contact.pair.start_s), min(to_s + _MARGIN_S, contact.pair.end_s))


def _timeline(findings: Findings, contact: Contact, span: Span) -> str:
    count = len(findings.viewers)
    surface = pygame.Surface((_WIDTH_PX, (count + 8) * line_height(_TEXT_PX)))
    surface.fill(NAVY)
    area = surface.get_rect().inflate(-2 * _TEXT_PX, -_TEXT_PX)
    Timeline(area, findings.viewers, span, _TEXT_PX).draw(surface, contact)
    return figure(surface, "chart", "Range and sight from {} to {}".format(*map(clock_text, span)))


def _card(strip: Strip, contact: Contact) -> str:
    name = escape(viewer_name(strip.viewer))
    whys = (delay_text(strip), losses_text(strip))
    why = "".join(f"<small>{lead} {text}</small>" for lead, text in zip(STRIP_HEADINGS[-2:], whys, strict=True) if text)
    if (first := strip.sighting) is None:
        return f"<section><h4>{name}</h4><small>Never seen</small>{why}</section>\n"
    shown, coarser = _shown(strip, first.time_s, contact.pair.other, contact.renderer)
    surface, factor = enlarged(shown)
    caption = f"{range_text(first.range_m)}, at {clock_text(first.time_s)}"
    size = f"enlarged {factor / coarser:g}×" if factor >= coarser else f"reduced {coarser / factor:g}×"
    return (
        f"<section><h4>{name}</h4><figure>{image(surface, f'{name}: {caption}')}"
        f"<figcaption>{caption}<small>{size}</small></figcaption></figure>{why}</section>\n"
    )


def _shown(strip: Strip, time_s: float, other: int, renderer: Renderer) -> tuple[Picture, int]:
    """The middle of the picture that was judged, and how many times coarser it had to be to hold the aircraft."""
    drawn = strip.projection(time_s).draw_list
    coarser = coarsening(2 * float(widths_px(drawn)[other]))
    drawn = replace(drawn, screen=lens(drawn.screen.focal_px / coarser))
    box = pygame.Rect(0, 0, SIDE_PX, SIDE_PX).move_to(center=pygame.Vector2(drawn.screen.size_px) / 2)
    quality = replace(strip.quality, draft=False)
    pixels, without = (
        pixels_of(renderer.draw([(each, box)], quality)[0]).copy() for each in (drawn, drawn.without(other))
    )
    return Picture(pixels, without, strip.viewer.pixel_arcmin * coarser), coarser


def debrief_text(findings: Findings) -> str:
    sections = [
        wrapped(findings.headline),
        defined(findings.conditions),
        wrapped(*findings.caveats),
    ]
    for contact in findings.contacts:
        real, *yours = strips = findings.strips(contact)
        section = wrapped(f"{findings.name(contact)}: {findings.about(contact)}", sightings_text(real, yours))
        if findings.sighted(contact):
            rows = [STRIP_HEADINGS, *map(strip_cells, strips)]
            section += aligned([["", *row] for row in rows], left=(1, 4, 5))
        sections.append(section)
    if any(map(findings.sighted, findings.contacts)):
        sections.append(wrapped(LOSSES_KEY))
    return "\n".join(map(printable, "\n".join(sections).split("\n")))
