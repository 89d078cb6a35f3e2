"""This module tests `outputs.sha256`, the list of outputs that a command may replace."""

import shutil

import pytest
from places import DATA

from game.core.errors import InputError
from game.core.saving import save_output

SAMPLE = DATA / "format-1" / "outputs.sha256"
ABC_DIGEST = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"  # This is from FIPS 180-2.


def test_a_new_list_is_written_as_the_sample_is(home, tmp_path):
    save_output(tmp_path / "a.txt", b"abc")
    save_output(tmp_path / "b.txt", b"A report.\n")
    assert (home / "outputs.sha256").read_text() == SAMPLE.read_text()


def test_the_sample_lets_its_outputs_be_replaced_and_no_others(home, tmp_path):
    home.mkdir()
    shutil.copy(SAMPLE, home)
    path = tmp_path / "a.txt"
    path.write_bytes(b"abc")
    save_output(path, b"new")
    assert path.read_bytes() == b"new"
    path.write_bytes(b"abcd")
    with pytest.raises(InputError, match="exists"):
        save_output(path, b"new")


def test_a_list_in_a_later_format_is_neither_used_nor_changed(home, tmp_path):
    home.mkdir()
    later = f"format 2\n{ABC_DIGEST}\n"
    (home / "outputs.sha256").write_text(later)
    (tmp_path / "a.txt").write_bytes(b"abc")
    with pytest.raises(InputError, match="exists"):
        save_output(tmp_path / "a.txt", b"new")
    save_output(tmp_path / "b.txt", b"new")
    assert (home / "outputs.sha256").read_text() == later


@pytest.mark.parametrize("damaged", [b"", b"\n", b"\xff\x00", b"\nrubbish\n"])
def test_a_damaged_list_is_started_again(home, tmp_path, damaged):
    home.mkdir()
    (home / "outputs.sha256").write_bytes(damaged)
    save_output(tmp_path / "a.txt", b"abc")
    assert (home / "outputs.sha256").read_text() == f"format 1\n{ABC_DIGEST}\n"
