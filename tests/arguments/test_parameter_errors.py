"""This module tests that one error names a parameter in the API and its option on the command line."""

import pickle

import pytest
from places import ROOT

import game as tallysim
from game.cli import main
from game.core.errors import InputError, Parameter, prefix_errors


def command_line_error(capsys, *words):
    assert main(words) == 2
    return capsys.readouterr().err.removeprefix("tallysim: ").rstrip("\n")


def test_one_mistake_is_worded_for_each_reader(capsys):
    message = "{}: 40° is off the screen, whose edge is 30° from its centre. Give less, or a wider {}."
    with pytest.raises(InputError) as caught:
        tallysim.predict("none", off_axis_deg=40)
    assert caught.value.args == (message.format("`off_axis_deg`", "`fov_deg`"),)
    assert command_line_error(capsys, "report", "--off-axis", "40") == message.format("--off-axis", "--fov")


def test_an_example_is_written_for_each_reader(capsys):
    with pytest.raises(InputError) as caught:
        tallysim.describe_screen(diagonal_m=0.6858, size_px=(7680, 1440))
    assert str(caught.value).endswith("as in `across=3, diagonal_m=27 * 0.0254`.")
    error = command_line_error(capsys, "report", "--screen", "27in", "--size", "7680x1440")
    assert error.startswith("--screen: 27 in") and error.endswith("as in --screen 3x27in.")


def test_an_error_raised_while_parsing_an_option_names_options(capsys):
    error = command_line_error(capsys, "table", "--model", str(ROOT / "docs" / "examples" / "missing.acmi"))
    assert error.endswith("is a recording. Give it to play, shot, debrief or check.")


@pytest.mark.parametrize("option", ["--select", "--view", "--model"])
def test_a_users_own_backticks_are_left_alone(capsys, tmp_path, option):
    error = command_line_error(capsys, "shot", "--out", str(tmp_path / "a.png"), option, "`fov_deg`")
    assert error.startswith(f"{option}: ") and '"`fov_deg`"' in error


def test_parameters_survive_a_prefix_and_pickling():
    with pytest.raises(InputError) as caught, prefix_errors("a.acmi"), prefix_errors(Parameter("own", "--from")):
        raise InputError("give ", Parameter("time_s", "--time"), " or ", Parameter("verdict"), ".")
    error = pickle.loads(pickle.dumps(caught.value))
    assert str(error) == "a.acmi: `own`: give `time_s` or `verdict`."
    assert error.command_line_message == "a.acmi: --from: give --time or `verdict`."
