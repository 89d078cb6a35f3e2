"""These tests play the file browser through the real loop, on folders that they make."""

import os
import shutil
import sys
from pathlib import Path

import pygame
import pytest

from game.core import places
from game.core.errors import InputError
from game.core.folders import user_folder
from game.core.places import list_folder
from game.shell.menus.file_browser import RECORDINGS, SCREENSHOTS, FileBrowser

ROOT = Path(__file__).parents[2]


@pytest.fixture
def person(tmp_path, monkeypatch):
    """Return a home folder with three recordings, of which b.ACMI is the newest, and one screenshot."""
    folder = tmp_path / "person"
    monkeypatch.setattr(places, "home_folder", lambda: folder)
    monkeypatch.setattr(places, "_personal_folders", lambda name: [folder / name])
    monkeypatch.setattr(places, "_bms_places", lambda _: [])
    names = ["b.ACMI", "Night Raid.zip.acmi", "a.acmi", "notes.txt", ".hidden.acmi", "old/deep.acmi"]
    paths = [folder / "Documents/Tacview" / name for name in names] + [folder / "Saved Games/DCS/Screenshots/s.png"]
    for age, path in enumerate(paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        os.utime(path, (1e9 - age, 1e9 - age))
    return folder


def browse(rig, purpose=RECORDINGS, on_pick=None):
    """Open a browser, and return it with the list of the files that it picks."""
    picked = []
    browser = FileBrowser(purpose, on_pick or picked.append, rig.game.notices.say)
    rig.desktop.open_page(rig.window, browser)
    rig.run(0.1)
    return browser, picked


def labels(browser):
    return [entry.label for entry in browser.shown]


def test_it_starts_on_the_newest_recording_and_lists_nothing_else_but_folders(play, person):
    rig = play()
    browser, picked = browse(rig)
    assert labels(browser) == ["old", "b.ACMI", "Night Raid.zip.acmi", "a.acmi"]
    rig.press("RETURN")
    assert picked == [person / "Documents/Tacview/b.ACMI"] and not rig.window.pages


def test_each_purpose_remembers_its_own_folder_while_that_exists(play, person):
    rig = play()
    browse(rig)
    rig.press("UP", "RIGHT", "RETURN")
    assert browse(rig, SCREENSHOTS)[0].folder.samefile(person / "Saved Games/DCS/Screenshots")
    rig.press("ESCAPE")
    browser, _ = browse(rig)
    assert browser.folder == person / "Documents/Tacview/old"
    rig.press("LEFT", "RETURN")  # The folder that was left is highlighted in its parent.
    assert labels(browser) == ["deep.acmi"]
    shutil.rmtree(browser.folder)
    assert browse(rig)[0].folder == person / "Documents/Tacview"


def test_the_stored_sample_opens(play, person, monkeypatch):
    user_folder().mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "tests/data/format-1/folders.json", user_folder())
    monkeypatch.chdir(person)
    assert browse(play())[0].folder.samefile(person / "Documents/Tacview/old")


def test_typing_filters_or_gives_a_path(play, person):
    rig = play()
    browser, picked = browse(rig)
    rig.send(pygame.TEXTINPUT, text="RAID ni")
    assert labels(browser) == ["Night Raid.zip.acmi"]
    rig.press("ESCAPE")
    rig.send(pygame.TEXTINPUT, text="nowhere/\0x")
    rig.press("RETURN")
    assert rig.window.pages.top is browser and not picked
    rig.press("ESCAPE")
    rig.send(pygame.TEXTINPUT, text=f'"{person / "Documents/Tacview/notes.txt"}"')
    rig.press("RETURN")
    assert picked == [person / "Documents/Tacview/notes.txt"]


def test_a_refused_file_leaves_the_browser_open(play, person):
    def refuse(path):
        raise InputError("No.")

    rig = play()
    browser, _ = browse(rig, on_pick=refuse)
    rig.press("RETURN")
    assert rig.window.pages.top is browser


def test_above_a_root_are_the_drives(play, person, monkeypatch):
    monkeypatch.setattr(places, "drives", lambda: [person, Path(person.anchor)])
    rig = play()
    browser, _ = browse(rig)
    rig.send(pygame.TEXTINPUT, text=person.anchor)
    rig.press("RETURN", "LEFT")
    assert (browser.folder, labels(browser)) == (None, [str(person), person.anchor])
    rig.press("UP", "RETURN")
    assert browser.folder == person


def test_a_folder_that_cannot_be_read_can_be_left(play, person):
    rig = play()
    browser, _ = browse(rig)
    shutil.rmtree(browser.folder)
    rig.press("LEFT", "TAB", "TAB")  # These go to Documents, to the home folder, and round to the first place.
    if sys.platform == "win32":  # There the list of drives is one more place.
        rig.press("TAB")
    assert (browser.folder, labels(browser)) == (person / "Documents/Tacview", [])
    rig.press("RETURN", "DOWN", "TAB")
    assert browser.folder == person / "Documents"


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse these names.")
def test_odd_names_are_drawn_and_picked_exactly(play, person):
    folder = person / "Documents/Tacview"
    (folder / "broken.acmi").symlink_to("nothing")
    os.mkfifo(folder / "pipe.acmi")
    odd = folder / os.fsdecode(b"\xff\x1b\n back\\slash " + "Полёт".encode() + b".acmi")
    odd.touch()
    rig = play()
    browser, picked = browse(rig)
    assert len(browser.shown) == 5
    rig.press("RETURN")
    assert picked == [odd]


def test_a_large_folder_is_read_in_slices_and_scrolls(play, person):
    folder = person / "Documents/Tacview"
    for number in range(1000):
        (folder / f"{number}.acmi").touch()
    assert len(list(list_folder(folder, (".acmi",)))) >= 10
    rig = play()
    _, picked = browse(rig)
    rig.run(1)
    rig.send(pygame.MOUSEWHEEL, y=-1000, x=0)
    rig.press("END", "UP", "RETURN")
    assert picked == [folder / "Night Raid.zip.acmi"]
