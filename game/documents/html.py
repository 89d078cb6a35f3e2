"""One page that needs no other file, no script and no network."""

import base64
import re
from html import escape

import pygame

from .. import __version__
from ..render.pixels import png_bytes
from ..ui import text
from ..visibility.phrases import percent
from ..visibility.ranking import FULL_BAR, TOLERANCE, is_match

_COLOURS = {
    "navy": text.NAVY,
    "slate": text.SLATE,
    "white": text.WHITE,
    "muted": text.MUTED,
    "amber": text.AMBER,
    "green": text.GREEN,
    "red": text.RED,
}
_RULES = """
* { box-sizing: border-box }
html { color-scheme: dark; background: var(--navy); print-color-adjust: exact }
body { max-width: 1120px; margin: 0 auto; padding: 48px 24px; color: var(--white); overflow-wrap: anywhere;
  font: 16px/1.5 system-ui, "Segoe UI", Roboto, sans-serif; font-variant-numeric: tabular-nums }
h1 { margin: 8px 0 16px; font-size: clamp(26px, 4vw, 38px); line-height: 1.15; letter-spacing: -.02em;
  text-wrap: balance }
h2 { margin: 56px 0 4px; font-size: 24px; letter-spacing: -.01em }
h3 { margin: 24px 0 8px; font-size: 18px }
p { max-width: 52em; margin: 0 0 20px; color: var(--muted) }
.brand, dt, thead th, td::before { font-size: 12px; font-weight: 600; letter-spacing: .06em; text-transform: uppercase;
  color: var(--muted) }
.brand { margin: 0; color: var(--amber) }
.verdict { margin-bottom: 12px; font-size: 18px; color: var(--white) }
.caveat { padding-left: 16px; border-left: 3px solid var(--amber); font-size: 15px }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 10px; margin: 24px 0 }
dl div { padding: 12px 14px; border-radius: 8px; background: #ffffff0d }
dd { margin: 2px 0 0; font-size: 15px }
main dd { font-size: 14px; color: var(--muted) }
main dt { color: var(--white) }
table { width: 100%; border-collapse: collapse }
tr { border-bottom: 1px solid #ffffff1a }
thead tr { border-color: var(--slate) }
th, td { padding: 10px; text-align: left; font-weight: 400 }
thead th { vertical-align: bottom; overflow-wrap: normal }
thead th:nth-child(n+6), .cost { width: 1%; text-align: right }
tbody th { font-weight: 600 }
td { white-space: nowrap }
code { display: inline-block; font-size: 12px; font-weight: 400; color: var(--muted) }
small { display: block; font-size: 13px; font-weight: 400; line-height: 1.4; color: var(--muted) }
.flaw { color: var(--red) }
.flaw::before { content: "! "; font-weight: 700 }
.real { background: #ffffff0d }
.rank { width: 1%; padding-right: 0; text-align: right; color: var(--muted) }
.range { width: 14% }
.figures { display: flex; justify-content: space-between; gap: 8px; font-size: 15px }
.match { --bar: var(--green) }
.short { --bar: #7fb2f0 }
.long { --bar: var(--amber) }
.figures b { color: var(--bar) }
.match b::before { content: "✓ " }
.bar { position: relative; height: 6px; margin: 4px 0; border-radius: 3px; background: #ffffff1a }
.bar i { display: block; height: 100%; border-radius: 3px; background: var(--bar) }
.bar::after { content: ""; position: absolute; inset: -3px auto -3px 50%; border-left: 2px solid var(--white) }
figure { margin: 0 }
img { display: block }
.gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(324px, 100%), 1fr)); gap: 10px }
.gallery section { display: flex; flex-wrap: wrap; align-content: start; justify-content: space-evenly; gap: 6px 12px;
  padding: 10px 12px; border-radius: 8px; background: #ffffff0d }
.gallery h4 { width: 100%; margin: 0; text-align: center }
.gallery figure { overflow-x: auto }
.gallery img { image-rendering: pixelated }
figcaption { width: 144px; margin-top: 4px; font-size: 14px }
figcaption small { font-size: 11px }
.chart, .sheet { overflow-x: auto; border: 1px solid var(--slate); border-radius: 8px }
.chart img, .sheet img { width: 100% }
.chart img { min-width: 760px }
.sheet img { min-width: 1060px }
footer { margin-top: 40px; font-size: 13px; color: var(--muted) }
@media (max-width: 1020px) {
  body { padding: 28px 16px }
  .verdict { font-size: 17px }
  thead, td:empty { display: none }
  tr { display: grid; position: relative; grid-template-columns: repeat(12, 1fr); gap: 8px 0; padding: 14px 0 }
  th, td, .range, .cost { width: auto; padding: 0; text-align: left }
  tbody th { grid-column: 1 / -1; padding-right: 32px }
  .rank { position: absolute; top: 14px; right: 0; width: auto }
  .range { grid-column: span 4; padding-right: 10px; white-space: normal }
  .cost { grid-column: span 3 }
  .range + .cost { grid-column: span 4 }
  .cost:last-child { grid-column: span 2 }
  .figures { flex-wrap: wrap; gap: 0 4px; font-size: 13px }
  .range small { font-size: 12px }
  .real { margin: 0 -16px; padding: 14px 16px }
  td[data-label]::before { content: attr(data-label); display: block; font-size: 11px; letter-spacing: 0;
    text-transform: none }
}
"""
STYLE = ":root {" + "".join(f" --{name}: rgb{colour};" for name, colour in _COLOURS.items()) + " }" + _RULES


def document(title: str, header: str, main: str, more_style: str = "") -> str:
    """A whole page, from a plain title, two parts of HTML and any CSS of its own."""
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{STYLE}{more_style}</style>
</head>
<body>
<header>
{header}
</header>
<main>
{main}
</main>
<footer>Made by Tally {__version__}.</footer>
</body>
</html>
"""


def definitions(meanings: dict[str, str]) -> str:
    items = (f"<div><dt>{escape(term)}</dt><dd>{escape(meaning)}</dd></div>" for term, meaning in meanings.items())
    unbroken = r'<span style="white-space: nowrap">\g<0></span>'  # or an option could break after its dashes
    return re.sub(r"--[a-z]+", unbroken, f"<dl>{''.join(items)}</dl>")


def figure(surface: pygame.Surface, kind: str, description: str) -> str:
    return f'<figure class="{kind}" tabindex="0">{image(surface, description)}</figure>'


def image(surface: pygame.Surface, description: str) -> str:
    return f'<img alt="{description}" src="data:image/png;base64,{base64.b64encode(png_bytes(surface)).decode()}">'


def share_bar(label: str, share: float | None) -> str:
    length = share or 0
    kind = "match" if is_match(length) else "short" if length < 1 - TOLERANCE else "long"
    return (
        f'<div class="{kind}"><div class="figures">{label} <b>{percent(share)}</b></div>'
        f'<div class="bar"><i style="width:{min(length / FULL_BAR, 1):.1%}"></i></div></div>'
    )
