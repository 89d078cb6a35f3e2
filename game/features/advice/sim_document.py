"""The advice for one sim, as text, as data and as one page to post."""

from html import escape

from ...documents.html import document, image, share_bar
from ...documents.text import aligned, defined, glued, wrapped
from ...models.model import Model
from ...optics.screen import DEFAULT_SIZE_PX
from ...ui.close_up import CLOSE_ARCMIN, enlarged
from ...visibility.phrases import BEHIND, EYE_CAVEAT, percent
from ...visibility.target import Background
from . import sim_text
from .sim_advice import Advice, Change

_STYLE = """
h1 { font-size: clamp(20px, 3vw, 28px); line-height: 1.25 }
dl { grid-template-columns: max-content 1fr; gap: 6px 20px }
dt, dd { margin: 0; font-size: 16px; letter-spacing: 0; text-transform: none }
dt { color: var(--amber) }
.gallery { grid-template-columns: repeat(auto-fit, minmax(168px, 1fr)) }
.gallery section { display: grid; grid-row: span 4; grid-template: subgrid / 100%; justify-content: stretch }
.gallery img { margin: auto }
"""


def advice_text(advice: Advice) -> str:
    tables = []
    for background in advice.backgrounds:
        rows = [[BEHIND[background].capitalize(), "See", "", "Identify", ""]]
        for model, (name, about) in sim_text.viewers(advice).items():
            cells = (
                each
                for _, reach, share in sim_text.cell(advice, background, model)
                for each in (reach, percent(share) if model else "")
            )
            rows.append([f"{name} ({about})" if about else name, *cells])
        tables.append(aligned(rows))
    screen = advice.case.screen
    guessed = screen.size_px == DEFAULT_SIZE_PX and not screen.monitor.size_px
    resolution = [f"{screen.size_text} is the default resolution. Give yours with --size."] * guessed
    notes = wrapped(*resolution, *sim_text.small_print(advice, pictured=False))
    return "\n".join(
        [wrapped(sim_text.title(advice), sim_text.headline(advice)), *tables, defined(sim_text.tips(advice)), notes]
    )


def advice_data(advice: Advice) -> dict[str, object]:
    def changed(change: Change) -> dict[str, object]:
        screen = change.screen
        return {"size_px": screen.size_px, "distance_m": screen.monitor.distance_m, **change.ranges.by_name()}

    return {
        "sim": advice.sim.id,
        "imitation": bool(advice.sim.aids) and not advice.sim.formula_is_published,
        "headline": sim_text.headline(advice),
        "model": advice.best.id,
        "ranges": [
            {"background": background, "model": model and model.id, **row.ranges.by_name()}
            for (background, model), row in advice.rows.items()
        ],
        "search_fov_deg": advice.search_fov_deg,
        "identify_fov_deg": advice.identify_fov_deg,
        "fovs": [{"fov_deg": fov_deg, **ranges.by_name()} for fov_deg, ranges in advice.by_fov.items()],
        "closer": advice.closer and changed(advice.closer),
        "resolutions": [changed(each) for each in advice.resolutions],
    }


def advice_html(advice: Advice) -> str:
    galleries = "".join(
        f"<h3>{BEHIND[background].capitalize()}</h3>"
        f'<div class="gallery">{"".join(_card(advice, background, model) for model in sim_text.viewers(advice))}</div>'
        for background in advice.backgrounds
    )
    tips = "".join(f"<dt>{heading}</dt><dd>{glued(tip)}</dd>" for heading, tip in sim_text.tips(advice).items())
    header = (
        f'<p class="brand">Tally · {escape(sim_text.title(advice))}</p><h1>{escape(sim_text.headline(advice))}</h1>'
        f"<dl>{tips}</dl>"
    )
    notes = escape(" ".join([*sim_text.small_print(advice), "The line across each bar is a real pilot."]))
    main = f'{galleries}<h3>How to read this</h3><p>{notes}</p><p class="caveat">{escape(EYE_CAVEAT)}</p>'
    return document(f"Tally advice · {sim_text.title(advice)}", header, main, _STYLE)


def _card(advice: Advice, background: Background, model: Model | None) -> str:
    name, about = sim_text.viewers(advice)[model]
    surface = enlarged(advice.rows[background, model].picture, CLOSE_ARCMIN).surface
    figures = "".join(
        share_bar(f"{task} at {reach}", share) if model else f'<div class="figures">{task} at {reach}</div>'
        for task, reach, share in sim_text.cell(advice, background, model)
    )
    picture = image(surface, escape(f"{name}, {BEHIND[background]}"))
    return f"<section><h4>{escape(name)}<small>{about}</small></h4><figure>{picture}</figure>{figures}</section>"
