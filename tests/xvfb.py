"""This module runs the game in a real window under Xvfb, and controls it with real key presses."""

import os
import shutil
import subprocess
import sys
import time

import pygame
import pytest
from places import ROOT

TOOLS = ("Xvfb", "xdotool", "openbox")


def need(*tools):
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {', '.join(missing)}")


def wait_for(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


class Display:
    def __init__(self, number, home):
        self.home = home
        self.env = {
            key: value for key, value in os.environ.items() if key not in ("SDL_VIDEODRIVER", "WAYLAND_DISPLAY")
        }
        self.env["DISPLAY"] = f":{number}"
        self.processes = []

    def start(self, *command, **options):
        self.processes.append(subprocess.Popen(command, env=self.env, cwd=ROOT, text=True, **options))
        return self.processes[-1]

    def run(self, *command):
        need(command[0])
        return subprocess.run(
            command, env=self.env, cwd=ROOT, capture_output=True, text=True, timeout=60, check=True
        ).stdout

    def launch(self, *arguments):
        """Start the game. Return its process and window, once the window has drawn a frame and has the keyboard."""
        game = self.start(sys.executable, "run.py", *arguments, stderr=subprocess.PIPE)
        (window,) = wait_for(self.windows)
        self.focus(window)
        return game, window

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=20).stdout.strip()

    def windows(self):
        """Return the windows that have drawn a frame, which is when they get their full title."""
        found = self.xdotool("search", "--onlyvisible", "--class", "tallysim").split()
        return [window for window in found if "·" in self.xdotool("getwindowname", window)]

    def focus(self, window):
        self.xdotool("windowactivate", "--sync", window)

    def keys(self, *keys):
        self.xdotool("key", "--delay", "40", *keys)

    def wait_for_title(self, window, text):
        wait_for(lambda: text in self.xdotool("getwindowname", window))

    def screenshot(self):
        """Take a screenshot by pressing F12."""
        folder = self.home / "screenshots"
        before = set(folder.glob("tally*.png"))
        self.keys("F12")
        (path,) = wait_for(lambda: set(folder.glob("tally*.png")) - before)
        wait_for(lambda: path.stat().st_size)  # The game claims the name with an empty file, and then replaces it.
        return pygame.image.load(path)


@pytest.fixture
def display(home):
    need(*TOOLS)
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        desktop = Display(server.stdout.readline().strip(), home)
        try:
            desktop.start("openbox", stderr=subprocess.DEVNULL)
            wait_for(lambda: desktop.xdotool("get_num_desktops"))
            yield desktop
        finally:
            for process in reversed(desktop.processes):
                process.kill()
                process.communicate()
            server.terminate()
