"""The results file, and the command that lists it."""

import codecs
import csv
import errno
import io
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from msgspec.structs import replace
from test_staircase import simulate

from game.cli.main import main
from game.study.answers import Recorder, answers_path, read_answers
from game.study.results import gather, personal_bests, streaks

VERSION_1 = Path(__file__).parent / "data" / "drill-format-1.jsonl"  # by a simulated player; never regenerate it


@pytest.fixture(scope="module")
def answers():
    return simulate([4000], trials=24)[0].answers


def record(answers):
    recorder = Recorder()
    for answer in answers:
        recorder.add(answer)
    return recorder


def listed(capsys, *options):
    assert main(["results", *options]) == 0
    return capsys.readouterr()


def test_format_1_stays_readable(home, capsys):
    home.mkdir()
    shutil.copy(VERSION_1, answers_path())
    out, err = listed(capsys, "--format", "json")
    whole, killed = json.loads(out)
    assert not err
    assert [whole[key] for key in ("task", "model", "trials", "finished", "best")] == ["detect", "none", 20, True, True]
    assert whole["threshold_m"] == pytest.approx(4000, rel=0.15)
    assert (whole["width_px"], whole["fov_deg"], whole["distance_m"]) == (1366, 60, 0.55)
    assert [killed[key] for key in ("trials", "finished", "best", "verdict")] == [3, False, False, "few"]


def test_a_line_torn_anywhere_harms_no_other(answers):
    record(answers[:2])
    whole = answers_path().read_bytes()
    for cut in range(whole.index(b"\n") + 2, len(whole) - 1, 23):
        answers_path().write_bytes(whole[:cut])
        record(answers[2:3])
        told = []
        assert read_answers(told.append) == [answers[0], answers[2]]
        assert "skipped 1 line " in told[0]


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
    told = []
    assert read_answers(told.append) == answers
    assert f"skipped {len(junk)} lines" in told[0]


def test_a_newer_format_is_left_alone(home, answers, capsys):
    home.mkdir()
    answers_path().write_bytes(newer := b'{"format": 2, "trial": {"of": "another shape"}}\n')
    record(answers)
    out, err = listed(capsys, "--format", "json")
    assert "1 line from a newer Tally" in err
    assert json.loads(out)[0]["trials"] == len(answers)
    assert answers_path().read_bytes().startswith(newer)


def test_two_games_at_once(answers):
    rounds = [[replace(answer, round=name) for answer in answers] for name in "ab"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(record, rounds))
    results = gather(read_answers(pytest.fail))
    assert sorted((each.answers for each in results), key=lambda each: each[0].round) == rounds


def test_answers_wait_out_a_full_disk(answers, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    recorder = record(answers[:1])
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        recorder.add(answers[1])
    assert "No space left" in recorder.problem
    recorder.add(answers[2])
    assert recorder.problem is None
    assert read_answers(pytest.fail) == answers[:3]


@pytest.mark.parametrize(
    "change", [{"size_px": (800, 600)}, {"fov_deg": 90}, {"distance_m": 1}, {"desktop_px": (9, 9)}]
)
def test_screens_are_never_mixed(answers, change):
    assert len(gather([*answers[:9], *(replace(answer, **change) for answer in answers[9:])])) == 2


def test_only_a_finished_measurement_is_a_best():
    (fair,), (short,), (guess,), (far,) = (
        simulate([range_m], trials=trials) for range_m, trials in ((3000, 40), (9000, 12), (0, 40), (9000, 40))
    )
    (stopped,) = gather(far.answers[:-1])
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
