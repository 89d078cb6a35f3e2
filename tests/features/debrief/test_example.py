"""These tests check that the example recording shows a new player where the pilot looked."""

import json

import pytest

from game.cli import main


@pytest.mark.slow
def test_the_example_has_a_head_and_losses_of_both_kinds(capsys):
    assert main(["debrief", "first-fight", "--model=serfoss", "--format=json"]) == 0
    (contact,) = json.loads(capsys.readouterr().out)["contacts"]
    assert [each["cause"] for each in contact["losses"]] == ["looked away", "looked away", "cockpit"]
    for glance_s in (25, 37):  # The script that makes the example turns the head away at these times.
        assert not any(each["from_s"] < glance_s < each["to_s"] for each in contact["in_view"])
