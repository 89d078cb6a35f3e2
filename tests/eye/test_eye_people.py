"""These tests check the observer against measurements on people, and its formulas against their worked examples."""

import doctest

import pytest
from against_people import CHECKS, main, rms

from game.eye import aspect, background, search, sensitivity, stimulus


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.name)
def test_it_agrees_with_people(check):
    assert rms(check.errors_db()) <= check.limit_db


@pytest.mark.slow
def test_each_printed_line_says_whether_it_is_a_fit_or_a_test(capsys):
    main()
    lines = capsys.readouterr().out.splitlines()[1:]
    assert len(lines) == len(CHECKS)
    assert all("  fit" in line or "  test" in line for line in lines)


@pytest.mark.parametrize("module", [aspect, background, search, sensitivity, stimulus])
def test_the_worked_examples(module):
    failed, tried = doctest.testmod(module)
    assert tried and not failed
