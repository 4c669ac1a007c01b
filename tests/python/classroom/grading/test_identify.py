"""Whose work is whose, in the folders and zips that instructors really get.

A name with `?` has the hand-in in its row, and is asked about. With `?` alone, nobody has it.
"""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from class_work import CANVAS_ROSTER as CANVAS
from class_work import OWN_ROSTER as OWN
from class_work import files_of, lay_out, packed, run_grading, whose, zipped
from tutor import TutorError


@pytest.fixture(params=["folder", "wrapped zip"])
def check(request, tmp_path):
    """Takes the expected student of each path, or that and the file's bytes."""

    def check(expected, **options):
        pairs = {k: v if isinstance(v, tuple) else (v, None) for k, v in expected.items()}
        path = lay_out(tmp_path / "class", {name: data for name, (_, data) in pairs.items()})
        if "zip" in request.param:
            files = {f"week 3/{name}": data for name, data in files_of(path).items()}
            path = tmp_path / "class.zip"
            path.write_bytes(zipped(files | {"__MACOSX/._x": b""}))
        wanted = {
            name.rstrip("/").rpartition("/")[2]: student
            for name, (student, _) in pairs.items()
            if student is not None
        }
        assert whose(path, tmp_path / "out", **options) == wanted

    return check


def test_course_systems_without_a_roster(check):
    check(
        {
            "onestudent_1001_5001_lesson-3.zip": "onestudent (1001)",
            "onestudent_1001_5002_lesson_3_2027_notes.ipynb": "onestudent (1001)",
            "onestudent_2_5003_lesson-3-1.zip": "onestudent (2)",
            "twostudent_LATE_1003_5004_lesson-3.zip": "twostudent",
            "Student Two-lesson-3.zip": "Student Two?",
            "छात्रएक_1004_text.html": "छात्रएक",
            "LATE_anon_x7Kq2_5006_lesson-3.zip": "anon_x7Kq2",
            "Студент Два_12_assignsubmission_file/": "Студент Два",
            "Student Five_13_assignsubmission_file_lesson-3.zip": "Student Five",
            "Lab 3_student_06_attempt_2026-03-03-11-00-00_lesson-3.zip": "student_06",
        }
    )


def test_only_what_a_program_added_is_taken_off_a_name(check):
    copies = ["x.zip", "x (1).zip", "x-lesson-3.ZIP", "x-lesson-3-1.zip", "x-rubric (2).zip"]
    others = {f"{name}.zip": name for name in ("x2", "x-1", "x_fixed", "z_1_1", "z_11")}
    nameless = {"lesson-3.zip": "?", "lesson-3 (1).zip": "?", "syllabus.pdf": ""}
    own = dict.fromkeys(["roster.csv", "old.csv", "old.html", "old-feedback/x.html", "Thumbs.db"])
    check(dict.fromkeys(copies, "x") | others | nameless | own)


def test_no_word_beside_a_name_is_passed_over(check):
    files = ["Student One Extra.zip", "Other Extra.zip", "Student Two final.zip"]
    check(dict.fromkeys(files, "?") | {"one student.zip": "Student One"}, roster=OWN)


def test_a_long_id_counts_anywhere_in_a_name(check):
    files = {"cs_101_20270001_lesson-3.zip": "Student One", "lab20270002.zip": "Student Two"}
    files |= {"20270001+20270002.zip": "?", "Student Three 20270001.zip": "Student One?"}
    check(files | {"notes.pdf": "", "visitor.zip": "?"}, roster=OWN)


@pytest.mark.parametrize("roster", [None, "name,id\nOne,7\nTwo,8\n"])
def test_a_pattern_reads_unusual_names(check, roster):
    files = {"A/cs_101_7_One.zip": "One", "A/CS_101_8_Two (1).zip": "Two", "cs_102_7_One/": "One"}
    check(files, roster=roster, pattern="cs_*_{id}_{name}")


@pytest.mark.parametrize("pattern", ["hw_*", "{nmae}", "{id}_{id}", "*a*b*c*d{id}", ""])
def test_a_pattern_that_cannot_be_used(tmp_path, pattern):
    with pytest.raises(TutorError, match="Write {id}, {name} or both"):
        whose(lay_out(tmp_path / "class", {"a.zip": None}), tmp_path, pattern=pattern)


def test_a_turned_name_is_another_student_without_a_roster(check):
    check({"Alpha Beta.zip": "Alpha Beta", "Beta Alpha.zip": "Beta Alpha"})


def test_a_doubt_that_no_id_settles_credits_nobody(check):
    files = {"Student One and Student Two.zip": "?"}
    files["Visitor_9_assignsubmission_file_a.zip"] = ("?", packed(name="Student Three"))
    check(files, roster=OWN)


def test_an_id_beats_a_name(check):
    one, two, three = "One, Student", "Two, Student (1002)", "Two, Student (7)"
    check(
        {
            "onestudent_1002_5001_a.zip": f"{two}?",
            "twostudent_7_5002_a.zip": three,
            "onestudent_9999_5003_a.zip": "?",
            "onestudent_1001_5004_a.zip": (f"{one}?", packed(id="20270002")),
            "Student Two-lesson-3.zip": "?",
            "Student Two-lesson-3 (1).zip": (three, packed(name="Student Two", id="20270003")),
            "Student One-lesson-3.zip": ("?", packed(name="Student One", id="20279999")),
            "Student One 20279999.zip": "?",
            "Student One Junior.zip": "?",
            "three.zip": three,
            "Student One.zip": (f"{two}?", packed(id="20270002")),
        },
        roster=CANVAS,
    )


def test_a_roster_whose_ids_are_not_the_systems(check):
    check(
        {
            "onestudent_2_5001_a.zip": "Student One",
            "twostudent_3_5002_a.zip": "Student Two",
            "threestudent_1_5003_a.zip": "Student Three",
            "Student Four_1_assignsubmission_file/": "Student Four",
            "Someone Else_2_assignsubmission_file/": "?",
        },
        roster="id,name\n1,Student One\n2,Student Two\n3,Student Three\n4,Student Four\n",
    )


def test_groups(check):
    both = "Student One + Student Two"
    files = ["red_1001_5001_a.zip", "Red_3_assignsubmission_file/", "team red.zip"]
    check(dict.fromkeys(files, both) | {"student_one.zip": "Student One"}, roster=OWN)


def test_a_group_that_the_roster_lacks_is_asked_about(check):
    check({"teamred_1001_5001_a.zip": "One, Student?"}, roster=CANVAS)


def test_a_moodle_groups_number_is_no_participants(check):
    roster = "Identifier,Full name\nParticipant 11,Student One\nParticipant 12,Student Two\n"
    files = {"Red_11_assignsubmission_file/": "?"}
    check(files | {"Red-Student Two_12_assignsubmission_file/": "Student Two"}, roster=roster)


def test_other_scripts(check):
    roster = "name\nछात्र राम\nछात्र रमा\nนักเรียน หนึ่ง\nÉtudiant Un\n학생 하나\n"
    check(
        {
            "रामछात्र_1_51_a.zip": "छात्र राम",
            "रमाछात्र_2_52_a.zip": "छात्र रमा",
            "หนึ่งนักเรียน_3_53_a.zip": "นักเรียน หนึ่ง",
            "un_etudiant.zip": "Étudiant Un",
            unicodedata.normalize("NFC", "학생하나-lesson-3.zip"): "학생 하나",
        },
        roster=roster,
    )


def test_blackboard_and_github_classroom(check):
    roster = "identifier,github_username,github_id,name\ns01,octo,11,One\ns_02,octo-cat,12,Two\n"
    check(
        {
            "Lab 3_s01_attempt_2026-03-03-11-00-00_a.zip": "One",
            "Lab 3_s01_attempt_2026-03-03-11-00-00.txt": None,
            "Lab 3_s_02_attempt_2026-03-03-11-00-00_a.zip": "Two",
            "Lab 3_s03_attempt_2026-03-03-11-00-00_a.zip": "?",
            "cnn-3-octo/": "One",
            "cnn-3-octo-cat/": "Two",
            "cnn-3-octo2/": "?",
        },
        roster=roster,
    )


def test_a_worksheet_with_hidden_names(check):
    files = {"Participant_12_assignsubmission_file/": "Participant 12"}
    check(files, roster="Identifier,Status\nParticipant 11,x\nParticipant 12,x\n")


def test_a_manifest_that_cannot_be_read_is_asked_about(check):
    check({"a.zip": ("a?", packed(version=2, name="b")), "c.zip": ("c?", packed(version="x"))})


def test_a_folder_with_a_groups_name_may_be_a_section(check):
    check({"Red/x.zip": None, "Red/": "?"}, roster=OWN)


WORDS = ["Student", "One", "Two", "Three", "Extra", "Other", "Red", "20270001", "1002", "7", "one"]
NAMES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3)
FILES = st.one_of(
    NAMES.map(lambda words: " ".join(words) + ".zip"),
    NAMES.map(lambda words: "_".join(words) + "/draft.zip"),
    NAMES.map(lambda words: "Monday/" + " ".join(words) + "-lesson-3.zip"),
    NAMES.map(lambda words: "Friday/" + " ".join(words) + ".zip"),
    st.builds("{}_{}_51_a.zip".format, NAMES.map("".join), st.sampled_from([7, 1001, 20270002])),
    st.builds("{}_{}_assignsubmission_file/a.zip".format, NAMES.map(" ".join), st.integers(1, 7)),
)
MANIFESTS = st.fixed_dictionaries(
    {}, optional={"name": NAMES.map(" ".join), "id": st.sampled_from(["20270001", "7", "20279999"])}
)


@settings(max_examples=40)
@given(st.dictionaries(FILES, MANIFESTS, min_size=2, max_size=6), st.sampled_from([CANVAS, OWN]))
def test_other_hand_ins_never_change_a_match(tmp_path_factory, files, roster):
    def matches(names):
        folder = tmp_path_factory.mktemp("class")
        (folder / "in.zip").write_bytes(
            zipped({name: data[name] for name in names} | {"z.rar": ""})
        )
        found, *_ = run_grading(folder / "in.zip", folder, roster=roster, match_only=True)
        rows = zip(*found.values(), strict=True)
        # A section is one hand-in in question for as long as nothing in it is known.
        return {row for row in rows if row[1] or not row[0].startswith("Friday")}

    data = {name: packed(**manifest) for name, manifest in files.items()}
    together = matches(files)
    assert matches(reversed(files)) == together
    assert set().union(*(matches([name]) for name in files)) == together


def test_with_hidden_names_another_name_is_still_asked_about(check):
    roster = "Identifier,Status\nParticipant 11,x\nParticipant 12,x\n"
    check({"Blu_11_assignsubmission_file/": "?"}, roster=roster)
