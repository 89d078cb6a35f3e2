"""These tests check the error for a TOML file that gives a key twice."""

import pytest

from game.core.errors import InputError
from game.core.toml_files import parse_toml


@pytest.mark.parametrize(
    ("text", "key", "line"),
    [
        ('title = "a"\ntitle = "b"', "title", 2),
        ('[[flight]]\r\ncount = 1\r\n  "count"=2 # more\r\nname = "a"\r\n', "count", 3),
        ("position = [1, 2]\nposition = [\n3,\n4,\n]\n", "position", 2),
        ("[camera]\nfov = 5\n[camera]\n", "camera", 3),
        ("[flight]\n[[flight]]\n", "flight", 2),
        ("where = {a = 1, a = 2}\n", "a", 1),
    ],
)
def test_it_is_named_with_its_line(text, key, line):
    with pytest.raises(InputError, match=f'"{key}" is given twice, the second time on line {line}. Keep one'):
        parse_toml(text)
