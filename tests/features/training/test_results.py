"""These tests check the results file, and the command that lists it."""

import codecs
import csv
import errno
import io
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from msgspec.structs import replace
from places import DATA
from simulated_drill import simulate

from game.cli import main
from game.features.training.answers import AnswerWriter, answers_path, read_answers
from game.features.training.drill.results import DrillResult
from game.features.training.round import personal_bests, streaks


@pytest.fixture(scope="module")
def answers():
    return simulate([4000], trials=24)[0].answers


def record(answers):
    writer = AnswerWriter()
    for answer in answers:
        writer.add(answer)
    return writer


def listed(capsys, *options):
    assert main(["results", *options]) == 0
    return capsys.readouterr()


def test_format_1_stays_readable(home, capsys):
    home.mkdir()
    shutil.copy(DATA / "format-1" / "drill.jsonl", answers_path())
    out, err = listed(capsys, "--format", "json")
    whole, killed, *_ = json.loads(out)
    assert not err
    assert [whole[key] for key in ("task", "model", "trials", "finished", "best")] == ["detect", "none", 20, True, True]
    assert whole["threshold_m"] == pytest.approx(4000, rel=0.15)
    assert (whole["width_px"], whole["fov_deg"], whole["distance_m"]) == (1366, 60, 0.55)
    assert [killed[key] for key in ("trials", "finished", "best", "verdict")] == [3, False, False, "few"]


@pytest.mark.parametrize("number", [1, 2])
def test_every_stored_value_is_read(home, number):
    home.mkdir()
    shutil.copy(DATA / f"format-{number}" / "drill.jsonl", answers_path())
    lines = [json.loads(line) for line in answers_path().read_bytes().splitlines()]
    assert {line["format"] for line in lines} == {number}
    for line, answer in zip(lines, read_answers(pytest.fail), strict=True):
        assert json.loads(msgspec.json.encode(answer)).items() >= (line | {"format": 2}).items()
        assert (answer.model_fingerprint is None) == (number == 1 and line["model_file"] is not None)


def test_built_in_bests_carry_on_from_format_1_and_own_ones_are_kept_apart(home, capsys):
    home.mkdir()
    answers_path().write_bytes(b"".join((DATA / f"format-{n}" / "drill.jsonl").read_bytes() for n in (1, 2)))
    rows = [row for row in json.loads(listed(capsys, "--format", "json").out) if row["finished"]]
    assert [row["best"] for row in rows if row["model"] == "none"] == [True, False, False]
    own = [(row["fingerprint"] is None, row["best"]) for row in rows if row["model"] == "a/m.toml"]
    assert own == [(True, False), (False, True)]
    assert listed(capsys).out.count("unknown") == 2


def test_a_built_in_that_a_release_changes(answers, capsys):
    record([*(replace(answer, round="old", model_fingerprint="0123456789") for answer in answers), *answers])
    rows = json.loads(listed(capsys, "--format", "json").out)
    assert [(row["best"], row["current"]) for row in rows] == [(True, False), (True, True)]
    _, old, new = listed(capsys).out.splitlines()
    assert "0123456789" in old and "earlier formula" in old and "earlier" not in new


@pytest.mark.parametrize(
    ("verdict", "range_m", "trials"),
    [("guessing", 0, 40), ("few", 4000, 5), ("farther", 1e6, 40), ("short", 4000, 15), ("measured", 4000, 40)],
)
def test_figures_are_exported_only_where_the_verdict_gives_one(capsys, verdict, range_m, trials):
    record(simulate([range_m], trials=trials)[0].answers)
    (entry,) = json.loads(listed(capsys, "--format", "json").out)
    (row,) = csv.DictReader(io.StringIO(listed(capsys, "--format", "csv").out))
    assert entry["verdict"] == verdict
    for key in ("threshold_m", "low_m", "high_m"):
        assert (entry[key] is None) == (row[key] == "") == (verdict not in ("short", "measured"))


def test_a_line_torn_anywhere_harms_no_other(answers):
    record(answers[:2])
    whole = answers_path().read_bytes()
    for cut in range(whole.index(b"\n") + 2, len(whole) - 1, 23):
        answers_path().write_bytes(whole[:cut])
        record(answers[2:3])
        warnings = []
        assert read_answers(warnings.append) == [answers[0], answers[2]]
        assert "skipped 1 line " in warnings[0]


def test_a_file_saved_by_a_windows_editor(answers):
    record(answers[:3])
    answers_path().write_bytes(codecs.BOM_UTF8 + answers_path().read_bytes().replace(b"\n", b"\r\n").rstrip())
    record(answers[3:])
    assert read_answers(pytest.fail) == answers


def test_nonsense_is_skipped(answers):
    record(answers[:1])
    good = json.loads(answers_path().read_bytes())
    edits = ({"range_m": 0}, {"range_m": float("nan")}, {"task": "fly"}, {"size_px": [0, 0]}, {"format": "one"})
    junk = [b"\0" * 99, b"\xff\xfe", b"[]", b'{"x":' + b"[" * 100_000, *(json.dumps(good | e).encode() for e in edits)]
    answers_path().write_bytes(b"\n".join(junk))
    record(answers)
    warnings = []
    assert read_answers(warnings.append) == answers
    assert f"skipped {len(junk)} lines" in warnings[0]


def test_a_newer_format_is_left_alone(home, answers, capsys):
    home.mkdir()
    answers_path().write_bytes(newer := b'{"format": 3, "trial": {"of": "another shape"}}\n')
    record(answers)
    out, err = listed(capsys, "--format", "json")
    assert "1 line from a newer Tally" in err
    assert json.loads(out)[0]["trials"] == len(answers)
    assert answers_path().read_bytes().startswith(newer)


def test_two_games_at_once(answers):
    rounds = [[replace(answer, round=name) for answer in answers] for name in "ab"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(record, rounds))
    results = DrillResult.from_answers(read_answers(pytest.fail))
    assert sorted((each.answers for each in results), key=lambda each: each[0].round) == rounds


def test_answers_wait_out_a_full_disk(answers, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    writer = record(answers[:1])
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        writer.add(answers[1])
    assert "No space left" in writer.problem
    writer.add(answers[2])
    assert writer.problem is None
    assert read_answers(pytest.fail) == answers[:3]


@pytest.mark.parametrize(
    "change", [{"size_px": (800, 600)}, {"fov_deg": 90}, {"distance_m": 1}, {"desktop_px": (9, 9)}]
)
def test_screens_are_never_mixed(answers, change):
    assert len(DrillResult.from_answers([*answers[:9], *(replace(answer, **change) for answer in answers[9:])])) == 2


def test_only_a_finished_measurement_is_a_best():
    (fair,), (short,), (guess,), (far,) = (
        simulate([range_m], trials=trials) for range_m, trials in ((3000, 40), (9000, 12), (0, 40), (9000, 40))
    )
    (stopped,) = DrillResult.from_answers(far.answers[:-1])
    assert list(personal_bests([short, guess, fair, stopped]).values()) == [fair]
    assert list(personal_bests([far, fair]).values()) == [far]


def test_a_streak_ends_with_its_round(answers):
    right = [replace(answer, answer=answer.target, round="ab"[answer.trial % 2]) for answer in answers[:6]]
    assert streaks(right) == [3, 3]


def test_text_csv_and_out(answers, capsys, tmp_path):
    record([*answers, *simulate([0])[0].answers[:30]])
    _, best, guess = listed(capsys).out.splitlines()
    assert "24/24" in best and best.endswith("best")
    assert "guessing" in guess and guess.endswith("unfinished") and " nm" not in guess
    table = listed(capsys, "--format", "csv").out
    assert [row["trials"] for row in csv.DictReader(io.StringIO(table))] == ["24", "30"]
    assert listed(capsys, "--out", str(tmp_path / "a.csv")).out == ""
    assert (tmp_path / "a.csv").read_text() == table


def test_out_never_replaces_the_history(answers):
    record(answers)
    assert main(["results", "--out", str(answers_path())]) == 2
    assert read_answers(pytest.fail) == answers


def test_no_history(home, capsys):
    out, err = listed(capsys, "--format", "json")
    assert json.loads(out) == [] and "no results yet" in err
    assert not home.exists()
    answers_path().mkdir(parents=True)
    assert main(["results"]) == 2
