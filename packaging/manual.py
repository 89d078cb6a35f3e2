"""This script converts the manual to HTML, since Windows has no program that shows Markdown.

Usage: python packaging/manual.py FOLDER
"""

import html
import re
import shutil
import sys
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

ROOT = Path(__file__).resolve().parents[1]
_STYLE = (
    "body{font:16px/1.5 system-ui,sans-serif;max-width:56em;margin:2em auto;padding:0 1em}img{max-width:100%}"
    "table{border-collapse:collapse}td,th{border:1px solid #ccd;padding:.3em .6em;text-align:left;vertical-align:top}"
    "pre{background:#f2f3f7;padding:.8em;overflow:auto}"
)
# Links to these files go to the copies in the zip's folder of licences.
_LICENCE_LINKS = {"LICENSE": "Licences/Tally/LICENSE.txt", "game/fonts/OFL.txt": "Licences/Inter/OFL.txt"}


def write_manual(folder: Path) -> None:
    """Write the README as Manual.html in `folder`, with the changelog and the folder `docs` beside it."""
    shutil.copytree(ROOT / "docs", folder / "docs", ignore=shutil.ignore_patterns("*.md", "__pycache__"))
    converter = MarkdownIt().enable("table").use(anchors_plugin, max_level=4)
    for source in (ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").rglob("*.md")):
        text = source.read_text(encoding="utf-8")
        body = re.sub(r'(?<=href=")[^"#:]+(?=["#])', lambda link: _new_name(link[0]), converter.render(text))
        title = html.escape(text.partition("\n")[0].lstrip("# "))
        page = f'<!doctype html><meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>\n{body}'
        (folder / _new_name(source.relative_to(ROOT).as_posix())).write_text(page, encoding="utf-8")


def _new_name(path: str) -> str:
    """Return the path that a file of the checkout has in the zip."""
    path = re.sub(r"^((?:\.\./)+)(game/|(?=levels/|sprites/))", r"\1python/Lib/site-packages/tallysim/", path)
    return _LICENCE_LINKS.get(path) or re.sub(r"\.md$", ".html", path.replace("README.md", "Manual.md"))


if __name__ == "__main__":
    write_manual(Path(sys.argv[1]))
