"""This module builds the document and the JSON data of the advice for one simulator."""

from collections.abc import Iterator
from functools import partial

from ...documents.model import (
    ByFormat,
    Card,
    DataColumn,
    DataTable,
    Definitions,
    Document,
    Gallery,
    Group,
    Heading,
    Paragraph,
    ShareBar,
    Thumbnail,
)
from ...models.model import Model
from ...optics.screen import DEFAULT_SIZE_PX
from ...ui.close_up import CLOSE_ARCMIN, make_close_up
from ...visibility.phrases import BACKGROUND_PHRASES, EYE_CAVEAT, percent_text
from ...visibility.target import BackgroundKind, ground_of
from . import sim_text
from .sim_advice import Advice, ScreenChange


def advice_document(advice: Advice) -> Document:
    """Return the finished advice as a document. The tips come before the ranges in HTML, and after them in text."""
    title = sim_text.title(advice)
    tips = Definitions(sim_text.tips(advice), boxed=False)
    return Document(
        title=f"Tally advice · {title}",
        theme="poster",
        header=[
            Group(
                Paragraph(ByFormat(text=title, html=f"Tally · {title}"), style="brand"),
                Heading(sim_text.headline(advice), 1),
            ),
            ByFormat(html=tips),
        ],
        body=[*(_ranges(advice, background) for background in advice.backgrounds), ByFormat(text=tips), _notes(advice)],
    )


def advice_data(advice: Advice) -> dict[str, object]:
    """Return the advice as a dict for JSON. A model of None stands for the real pilot."""

    def change_data(change: ScreenChange) -> dict[str, object]:
        screen = change.screen
        return {"size_px": screen.size_px, "distance_m": screen.monitor.distance_m, **change.ranges.by_name()}

    return {
        "sim": advice.sim.id,
        "imitation": bool(advice.sim.aids) and not advice.sim.formula_is_published,
        "headline": sim_text.headline(advice),
        "model": advice.best.id,
        "ranges": [
            {
                "background": background,
                "surface": ground_of(background),
                "model": model and model.id,
                **row.ranges.by_name(),
            }
            for (background, model), row in advice.rows.items()
        ],
        "search_fov_deg": advice.search_fov_deg,
        "identify_fov_deg": advice.identify_fov_deg,
        "fovs": [{"fov_deg": fov_deg, **ranges.by_name()} for fov_deg, ranges in advice.ranges_by_fov.items()],
        "closer": advice.closer and change_data(advice.closer),
        "resolutions": [change_data(each) for each in advice.resolutions],
    }


def _ranges(advice: Advice, background: BackgroundKind) -> ByFormat[DataTable[Model | None] | Group]:
    """Return every viewer's ranges against one background, as a table in text and as cards with pictures in HTML."""
    heading = BACKGROUND_PHRASES[background].capitalize()
    viewers = sim_text.viewer_labels(advice)

    def name_cell(model: Model | None) -> str:
        name, note = viewers[model]
        return f"{name} ({note})" if note else name

    def range_cell(index: int, model: Model | None) -> ShareBar:
        _, range_text, share = sim_text.task_ranges(advice, background, model)[index]
        return _share_bar(range_text, share, model)

    def draw_cards() -> Iterator[Card]:
        for model, (name, note) in viewers.items():
            surface = make_close_up(advice.rows[background, model].picture, CLOSE_ARCMIN).surface
            bars = (
                _share_bar(f"{task} at {range_text}", share, model)
                for task, range_text, share in sim_text.task_ranges(advice, background, model)
            )
            yield Card(name, [Thumbnail(surface, f"{name}, {BACKGROUND_PHRASES[background]}"), *bars], note)

    columns = [
        DataColumn(heading, name_cell, align_left=True),
        *(DataColumn(task, partial(range_cell, index)) for index, task in enumerate(sim_text.TASKS)),
    ]
    return ByFormat(text=DataTable(columns, list(viewers)), html=Group(Heading(heading, 3), Gallery(draw_cards)))


def _share_bar(label: str, share: float | None, model: Model | None) -> ShareBar:
    """Return a range with its share. The real pilot, whose model is None, has no share."""
    return ShareBar(label, share, percent_text(share)) if model else ShareBar(label)


def _notes(advice: Advice) -> ByFormat[Paragraph | Group]:
    """Return the small print. Text adds a hint about --size, and HTML explains the pictures and the bars."""
    screen = advice.case.screen
    text_notes = sim_text.footnotes(advice, has_pictures=False)
    if screen.size_px == DEFAULT_SIZE_PX and not screen.monitor.size_px:
        text_notes.insert(0, f"{screen.size_text} is the default resolution. Give yours with --size.")
    return ByFormat(
        text=Paragraph(*text_notes),
        html=Group(
            Heading("How to read this", 3),
            Paragraph(*sim_text.footnotes(advice), "The line across each bar is a real pilot."),
            Paragraph(EYE_CAVEAT, style="caveat"),
        ),
    )
