"""These tests keep the manual whole: its links lead somewhere, and its commands are ones that Tally accepts."""

import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest

from game.arguments.parser import parse_options
from game.cli import COMMANDS

ROOT = Path(__file__).resolve().parent.parent
README = ROOT / "README.md"
PAGES = {path: path.read_text(encoding="utf-8") for path in (README, ROOT / "CHANGELOG.md", *ROOT.glob("docs/**/*.md"))}


def links_from(page):
    """Return the file and the anchor of each link that stays within the project."""
    targets = re.findall(r"\]\(([^):]+)\)", PAGES[page])
    parts = (target.partition("#") for target in targets)
    return [((page.parent / file).resolve() if file else page, anchor) for file, _, anchor in parts]


def anchors_of(page):
    """Return the anchor that GitHub gives to each heading."""
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?s)```.*?```", "", PAGES[page]))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.name} links to {file}#{anchor}"
        for page in PAGES
        for file, anchor in links_from(page)
        if not file.exists() or (anchor and anchor not in anchors_of(file))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {file for file, _ in links_from(README)} == {README}


def test_every_picture_is_on_a_page():
    assert set(ROOT.glob("docs/pictures/*")) <= {file for page in PAGES for file, _ in links_from(page)}


def test_every_page_that_the_code_names_exists():
    sources = [*ROOT.glob("game/**/*.py"), *ROOT.glob("game/**/*.toml"), *ROOT.glob("sprites/*.toml")]
    named = {name for path in sources for name in re.findall(r"docs/[\w/-]+\.md", path.read_text(encoding="utf-8"))}
    assert named
    assert [name for name in named if ROOT / name not in PAGES] == []


def example_commands():
    """Return the words of each `tallysim` line in the manual's shell examples."""
    blocks = [block for text in PAGES.values() for block in re.findall(r"(?s)```sh\n(.*?)```", text)]
    lines = re.findall(r"(?m)^ *tallysim (.*)", "".join(blocks).replace("\\\n", ""))
    return [shlex.split(line, comments=True) for line in lines]


@pytest.mark.parametrize("words", example_commands(), ids=" ".join)
def test_each_example_command_has_only_options_that_exist(words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs" / "examples").mkdir(parents=True)
    for name in "mine.toml", "my-model.toml", "docs/examples/my-model.toml":
        (tmp_path / name).write_text('scale = "2"', encoding="utf-8")
    name, options = (words[0], words[1:]) if words[0] in COMMANDS else ("play", words)
    command = import_module(f"game.features.{COMMANDS[name].module}")
    assert parse_options(name, COMMANDS[name].summary, command.configure, options)
