"""This module holds the CSS of the HTML pages: rules that all pages share, and more rules for each theme."""

from ..ui import text
from .model import Theme

_COLOURS = {
    "navy": text.NAVY,
    "slate": text.SLATE,
    "white": text.WHITE,
    "muted": text.MUTED,
    "amber": text.AMBER,
    "green": text.GREEN,
    "red": text.RED,
}
_SHARED_RULES = """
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
_HEAT_MAP_RULES = """
.map { overflow-x: auto; margin-bottom: 12px }
.map table { border-collapse: separate; border-spacing: 2px }
.map thead { display: table-header-group }
.map tr { display: table-row }
.map th, .map td { padding: 5px 4px; font-size: 14px; text-align: center; white-space: nowrap; width: auto }
.map thead tr th { width: auto; text-align: center; font-size: 12px; letter-spacing: 0; text-transform: none }
.map thead [colspan] { font-size: 14px; color: var(--white); border-bottom: 1px solid var(--slate) }
.map thead small { font-size: 12px }
.map table tr > .name { position: sticky; left: 0; width: 190px; padding-left: 0; text-align: left; white-space: normal;
  min-width: 150px; background: var(--navy) }
.map td, .key span { border-radius: 4px; background: rgb(var(--hue, 255 255 255) / var(--heat, .05)) }
.glance td { width: 13% }
.pairs td { width: 6.5% }
.pairs td:nth-of-type(odd) { border-left: 6px solid var(--navy); border-radius: 10px 4px 4px 10px / 4px }
.under { --hue: 50 125 235 }
.over { --hue: 215 105 15 }
.even { --hue: 70 170 110; --heat: .16 }
.under::before, .over::before, .even::before { margin-right: 4px; font-size: 10px; color: inherit }
.under::before { content: "▼" }
.over::before { content: "▲" }
.even::before { content: "✓" }
.glance .over::before { content: "!"; font-size: 14px; font-weight: 700 }
.key { display: flex; flex-wrap: wrap; gap: 4px; font-size: 14px; color: var(--white) }
.key span { padding: 4px 10px }
"""
_POSTER_RULES = """
h1 { font-size: clamp(20px, 3vw, 28px); line-height: 1.25 }
dl { grid-template-columns: max-content 1fr; gap: 6px 20px }
dt, dd { margin: 0; font-size: 16px; letter-spacing: 0; text-transform: none }
dt { color: var(--amber) }
.gallery { grid-template-columns: repeat(auto-fit, minmax(168px, 1fr)) }
.gallery section { display: grid; grid-row: span 4; grid-template: subgrid / 100%; justify-content: stretch }
.gallery img { margin: auto }
"""
_TIMELINE_RULES = """
.chart { margin-bottom: 12px }
.key { display: flex; flex-wrap: wrap; gap: 4px 18px; max-width: none; margin-top: 20px; font-size: 14px }
.key i { display: inline-block; width: 18px; height: 12px; margin-right: 6px; border-radius: 2px }
.gallery { grid-template-columns: repeat(auto-fill, minmax(min(240px, 100%), 1fr)) }
.gallery small { width: 100%; text-align: center }
.gallery figure { margin: 0 auto }
figcaption { text-align: center }
"""
_THEME_RULES: dict[Theme, str] = {
    "plain": "",
    "heat maps": _HEAT_MAP_RULES,
    "poster": _POSTER_RULES,
    "timelines": _TIMELINE_RULES,
}


def stylesheet(theme: Theme) -> str:
    """Return all the CSS of a page. The colours are those of the game's own interface."""
    variables = "".join(f" --{name}: rgb{colour};" for name, colour in _COLOURS.items())
    return ":root {" + variables + " }" + _SHARED_RULES + _THEME_RULES[theme]
