"""Flags for files that two students share, and none for honest work."""

import random

import pytest

from class_work import (
    graded,
    lay_out,
    packed,
)
from event_files import read_events, scalars, write_events
from tutor.classroom.grading.copies import Trace, as_one, shifted_copies

slow = pytest.mark.slow


@slow
def test_shifted_times_are_flagged_and_equal_values_are_not(tmp_path):
    clock = random.Random(0)
    for name in ("honest", "source"):
        events, now = scalars("loss", [1 / step for step in range(1, 13)]), 1.7e9
        for event in events:
            event.wall_time = now = now + clock.uniform(0.01, 0.012)
        file = write_events(tmp_path / "class" / name / "9.1/train", events)
    events = read_events(file)
    for event in events:
        event.wall_time += 86_400.123
    write_events(tmp_path / "class/copier/9.1/train", events, version=None, time=5)
    rows = graded(tmp_path / "class", tmp_path / "out")
    assert rows["honest"]["problem"] == ""
    assert "source" in rows["copier"]["problem"]
    assert "copier" in rows["source"]["problem"]


def test_short_logs_tell_together():
    def hand_in(digest, start, between):
        starts = [start + seconds for seconds in (0, 2.345678, 5.123456, between)]
        return as_one([Trace("", f"{digest}{at}", [0.0003], at) for at in starts])

    traces = [hand_in("a", 1.7e9, 9.87654), hand_in("b", 1.8e9, 9.87654), hand_in("c", 1e9, 9.9)]
    assert [sorted(pair) for pair in shifted_copies(traces)] == [traces[:2]]


@pytest.mark.parametrize("tick", [1e-6, 1 / 64, 1])
def test_a_large_honest_class_on_equal_machines_is_not_flagged(tick):
    clock, usual = random.Random(0), [2e-5, 3e-4, 3e-4, 0.02, 0.5] * 4

    def gaps(length):
        return [round(gap * clock.gauss(1, 0.02) / tick) * tick for gap in usual[:length]]

    traces = [Trace("", str(n), gaps(clock.choice([2, 5, 20]))) for n in range(1000)]
    assert not list(shifted_copies(traces))


@slow
@pytest.mark.parametrize(("column", "is_flagged"), [("Status", True), ("Group", False)])
def test_only_a_group_that_hands_in_together_may_share_files(tmp_path, column, is_flagged):
    roster = "name,groups\nOne,Tuesday lab\nTwo,Tuesday lab\n"
    worksheet = f"Identifier,Full name,{column},Grade,Maximum grade\n"
    worksheet += "Participant 1,One,Red,,3.00\nParticipant 2,Two,Red,,3.00\n"
    names = ["One_1_assignsubmission_file/a.zip", "Two_2_assignsubmission_file/a.zip"]
    folder = lay_out(tmp_path / "class", dict.fromkeys(names, packed()))
    rows = graded(folder, tmp_path / "out", roster=roster, gradebook=worksheet)
    assert ("Shares 2 event files with Two" in rows["One"]["problem"]) == is_flagged


@slow
def test_a_file_that_everyone_has_names_a_few(tmp_path):
    folder = lay_out(tmp_path / "class", dict.fromkeys((f"s{n}.zip" for n in range(9)), packed()))
    problem = graded(folder, tmp_path / "out")["s1"]["problem"]
    assert problem.startswith("Shares 2 event files with s0, s2, s3, s4, s5 and 3 more (in ")


@slow
def test_nobody_is_flagged_for_what_may_be_their_own_second_copy(tmp_path):
    folder = lay_out(tmp_path / "class", dict.fromkeys(["One.zip", "One final.zip"], packed()))
    rows = graded(folder, tmp_path / "out", roster="One\n")
    assert [row["problem"].count("Shares") for row in rows.values()] == [0, 0]
