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
    Lines,
    Paragraph,
    ShareBar,
    Thumbnail,
)
from ...models.sims import is_imitation
from ...optics.screen import DEFAULT_SIZE_PX
from ...ui.close_up import CLOSE_ARCMIN, make_close_up
from ...visibility.phrases import BACKGROUND_PHRASES, EYE_CAVEAT
from ...visibility.ranges import Ranges
from ...visibility.target import BackgroundKind, ground_of
from . import sim_text
from .sim_advice import Advice, RangesByModel, ScreenChange
from .sim_settings import SpottingOption
from .sim_steps import recommendation


def advice_document(advice: Advice) -> Document:
    """Return the finished advice as a document: what to set, and then the figures."""
    title = sim_text.title(advice)
    recommended = recommendation(advice)
    return Document(
        title=f"Tally advice · {title}",
        theme="poster",
        header=[
            Group(
                Paragraph(ByFormat(text=title, html=f"Tally · {title}"), style="brand"),
                Heading(recommended.headline, 1),
            ),
            Definitions(recommended.steps, boxed=False),
            *([Lines(*recommended.config_lines)] if recommended.config_lines else []),
        ],
        body=[
            *(_ranges_block(advice, background) for background in advice.backgrounds),
            Definitions(sim_text.screen_tips(advice), boxed=False),
            _notes_block(advice),
        ],
    )


def advice_data(advice: Advice) -> dict[str, object]:
    """Return the advice as a dict for JSON. A model of None stands for the real pilot."""

    def ranges_data(ranges: RangesByModel) -> dict[str, object]:
        least = Ranges(*map(min, zip(*ranges, strict=True)))
        return {**ranges[-1].by_name(), "least": least.by_name()}

    def change_data(change: ScreenChange) -> dict[str, object]:
        screen = change.screen
        return {"size_px": screen.size_px, "distance_m": screen.monitor.distance_m, **ranges_data(change.ranges)}

    return {
        "sim": advice.sim.id,
        "imitation": is_imitation(advice.sim.model),
        **recommendation(advice)._asdict(),
        "model": advice.best.model.id,
        "options": [
            {
                "label": option.label,
                "note": option.note,
                "models": [model.id for model in option.bounding_models],
                "recommended": option is advice.best,
            }
            for option in advice.settings.options
        ],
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
        "identify_fov_deg": advice.aspect_fov_deg,
        "fovs": [{"fov_deg": fov_deg, **ranges_data(ranges)} for fov_deg, ranges in advice.ranges_by_fov.items()],
        "closer": advice.closer and change_data(advice.closer),
        "resolutions": [change_data(each) for each in advice.resolutions],
    }


def _ranges_block(advice: Advice, background: BackgroundKind) -> ByFormat[DataTable[SpottingOption | None] | Group]:
    """Return every viewer's ranges against one background, as a table in text and as cards with pictures in HTML."""
    heading = BACKGROUND_PHRASES[background].capitalize()
    viewers = sim_text.viewer_labels(advice)

    def name_cell(option: SpottingOption | None) -> str:
        name, note = viewers[option]
        return f"{name} ({note})" if note else name

    def range_cell(index: int, option: SpottingOption | None) -> ShareBar:
        _, range_text, shares = sim_text.task_ranges(advice, background, option)[index]
        return _share_bar(range_text, shares)

    def draw_cards() -> Iterator[Card]:
        for option, (name, note) in viewers.items():
            row = advice.rows[background, option.model if option else None]
            surface = make_close_up(row.picture, CLOSE_ARCMIN).surface
            bars = (
                _share_bar(f"{task} {range_text}", shares)
                for task, range_text, shares in sim_text.task_ranges(advice, background, option)
            )
            yield Card(name, [Thumbnail(surface, f"{name}, {BACKGROUND_PHRASES[background]}"), *bars], note)

    columns = [
        DataColumn(heading, name_cell, align_left=True),
        *(DataColumn(task, partial(range_cell, index)) for index, task in enumerate(sim_text.TASKS)),
    ]
    return ByFormat(text=DataTable(columns, list(viewers)), html=Group(Heading(heading, 3), Gallery(draw_cards)))


def _share_bar(label: str, shares: tuple[float, ...]) -> ShareBar:
    """Return a range with a bar for the share that is farthest from 1. The real pilot has no shares, and no bar."""
    if not shares:
        return ShareBar(label)
    return ShareBar(label, max(shares, key=lambda share: abs(share - 1)), sim_text.shares_text(shares))


def _notes_block(advice: Advice) -> ByFormat[Paragraph | Group]:
    """Return the small print. Text adds a hint about --size, and HTML explains the pictures and the bars."""
    screen = advice.case.screen
    text_notes = [*sim_text.assumptions(advice), *sim_text.table_notes(advice, has_pictures=False)]
    if screen.size_px == DEFAULT_SIZE_PX and not screen.monitor.size_px:
        text_notes.insert(0, f"{screen.size_text} is the default resolution. Give yours with --size.")
    return ByFormat(
        text=Paragraph(*text_notes),
        html=Group(
            Heading("How to read this", 3),
            Paragraph(
                *sim_text.assumptions(advice),
                *sim_text.table_notes(advice),
                "The line across each bar is a real pilot, and the bar shows the figure that is farthest from it.",
            ),
            Paragraph(EYE_CAVEAT, style="caveat"),
        ),
    )
