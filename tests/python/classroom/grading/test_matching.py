"""Whose work is whose, in the folders and zips that instructors really get.

A name with `?` has the hand-in in its row, and is asked about. With `?` alone, nobody has it.
"""

import unicodedata

import pytest

from class_work import edit, files_of, lay_out, packed, run_grading, table, zipped
from tutor import TutorError

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
    '"One, Student",1001,20270001,one,A\n"Two, Student",1002,20270002,two,A\n'
    '"Two, Student",7,20270003,three,B\n"Student, Test",1004,,x,A\n'
)
OWN = "name,id,team\nStudent One,20270001,Red\nStudent Two,20270002,Red\nStudent Three,20270003,B\n"


def whose(path, out, **options):
    found, *_ = run_grading(path, out, match_only=True, **options)
    columns = zip(found["hand_in"], found["student"], found["found"], found["why"], strict=True)
    return {
        where.rpartition("/")[2]: student or guess or ("" if why.startswith("left out") else "?")
        for where, student, guess, why in columns
    }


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
            "onestudent_1001_5002_lesson_3_2027_notes.ipynb": None,  # the same hand-in
            "onestudent_2_5003_lesson-3-1.zip": "onestudent (2)",
            "twostudent_LATE_1003_5004_lesson-3.zip": "twostudent",
            "Student Two-lesson-3.zip": "twostudent",
            "Student One-lesson-3.zip": "?",
            "छात्रएक_1004_text.html": "छात्रएक",
            "LATE_anon_x7Kq2_5006_lesson-3.zip": "anon_x7Kq2",
            "Студент Два_12_assignsubmission_file/": "Студент Два",
            "Student Five_13_assignsubmission_file_lesson-3.zip": "Student Five",
            "Lab_3_student_06_attempt_2026-03-03-11-00-00_lesson-3.zip": "student_06",
            "Lab_3_student_07_attempt_2026-03-03-11-00-00_lesson-3.zip": "student_07",
        }
    )


def test_copies_are_attempts_and_neighbours_are_not(check):
    copies = ["x.zip", "x (1).zip", "x-1.zip", "x - Copy.zip", "x_fixed.zip", "X-lesson-3.ZIP"]
    others = {f"{name}.zip": name for name in ("x2", "y-1", "y-2", "z_1_1", "z_11")}
    nameless = {"lesson-3.zip": "?", "lesson-3 (1).zip": "?", "syllabus.pdf": ""}
    own = dict.fromkeys(["roster.csv", "old.csv", "old.html", "old-feedback/x.html", "Thumbs.db"])
    check(dict.fromkeys(copies, "x") | others | nameless | own)


@pytest.mark.parametrize("roster", [None, OWN])
def test_a_scheme_that_only_resembles_canvas(check, roster):
    names = ["Student One", "Student Two"] if roster else ["cs_101_20270001", "cs_101_20270002"]
    files = {f"cs_101_2027000{n + 1}_lesson-3.zip": name for n, name in enumerate(names)}
    check(files | {"notes.pdf": "", "visitor.zip": "?" if roster else "visitor"}, roster=roster)


@pytest.mark.parametrize("has_roster", [False, True])
def test_such_a_scheme_beside_canvas_and_across_sections(check, has_roster):
    roster = CANVAS.replace("1001", "101") if has_roster else None
    files = ["onestudent_101_51_a.zip", "A/cs_101_20270002_a.zip", "B/cs_101_20270003_b.zip"]
    names = ["onestudent", "cs_101_20270002_a", "cs_101_20270003_b"]
    if has_roster:
        names = ["One, Student", "Two, Student (1002)", "Two, Student (7)"]
    check(dict(zip(files, names, strict=True)), roster=roster)


def test_one_student_in_two_downloads_and_two_systems(check):
    files = ["A/onestudent_11_51_a.zip", "B/onestudent_11_59_a.zip"]
    files += ["Student One_3_assignsubmission_file/"]
    check(dict.fromkeys(files, "onestudent") | {"A/other_12_52_a.zip": "other"})


@pytest.mark.parametrize("ending", ["/", ".zip", "-lesson-3.zip"])
@pytest.mark.parametrize("has_roster", [False, True])
def test_sections(check, ending, has_roster):
    paths = ["A/s_01", "A/s_02", "B/s_03", "B/s_04", "C/s_05", "s_06"]
    roster = "".join(f"{path[-4:]}\n" for path in paths) if has_roster else None
    check({path + ending: path[-4:] for path in paths}, roster=roster)


def test_sections_and_downloads_under_any_name(tmp_path):
    files = dict.fromkeys(["Montag/s1.zip", "Montag/s2.zip", "Montag/s3.zip", "s5.zip"])
    files |= dict.fromkeys(f"Freitag/t{n}/" for n in range(6))
    files["Abgaben.zip"] = zipped({"s6.zip": packed(), "cs_101_20270007.zip": packed()})
    found = whose(lay_out(tmp_path / "class", files | {"20270007.zip": None}), tmp_path / "out")
    others = {f"t{n}" for n in range(6)}
    assert set(found.values()) == {"s1", "s2", "s3", "s5", "s6", "20270007"} | others


def test_a_few_folders_with_names_never_replace_their_student(tmp_path):
    paths = ["s1/baseline/", "s1/tuned/", "s2/mine/", "s3/notebook/"]
    found = whose(lay_out(tmp_path / "class", dict.fromkeys(paths)), tmp_path / "out")
    assert found == {"s1": "s1?", "s2": "s2", "s3": "s3"}


def test_sections_of_one(check):
    check({"A/s1.zip": "s1", "B/s2.zip": "s2", "C/": "C"})


def test_a_folder_of_one_beside_a_section_is_asked_about(tmp_path):
    paths = ["early/s1.zip", "early/s2.zip", "early/s3.zip", "evening/s4.zip"]
    found = whose(lay_out(tmp_path / "class", dict.fromkeys(paths)), tmp_path / "out")
    assert set(found.values()) == {"s1", "s2", "s3", "evening?"}


def test_a_turned_name_is_another_student_without_a_roster(check):
    check({"Alpha Beta.zip": "Alpha Beta", "Beta Alpha.zip": "Beta Alpha"})


def test_a_doubt_that_no_id_settles_credits_nobody(check):
    files = {"Student One and Student Two.zip": "?"}
    files["Visitor_9_assignsubmission_file_a.zip"] = ("?", packed(name="Student Three"))
    check(files, roster=OWN)


def test_folders_of_runs_and_tries_are_no_sections(tmp_path):
    paths = ["s1/adam/", "s1/sgd/", "s2/adam/", "s2/sgd/", "s3/old/", "s3/new/", "s4/mine/"]
    found = whose(lay_out(tmp_path / "class", dict.fromkeys(paths)), tmp_path / "out")
    assert found == {name: name for name in ("s1", "s2", "s3", "s4")}


def test_a_folder_that_may_be_a_section_is_asked_about(tmp_path):
    folder, out = tmp_path / "class", tmp_path / "out"
    lay_out(folder, dict.fromkeys(["s1/", "s2/", "evening/s3/", "evening/s4/"]))
    assert whose(folder, out)["evening"] == "evening?"
    edit(out / "grades-matching.csv", "student", "several", hand_in="evening")
    for _ in range(2):
        assert {"s1", "s2", "s3", "s4"} <= set(whose(folder, out).values())


def test_namesakes_in_two_sections_keep_their_rows(tmp_path):
    lay_out(tmp_path / "class", dict.fromkeys(["A/x.zip", "A/y.zip", "B/x.zip", "B/z.zip"]))
    found, is_well, _ = run_grading(tmp_path / "class", tmp_path, match_only=True)
    assert (sorted(found["found"]), is_well) == (["x (A)", "x (B)?", "y", "z"], False)


@pytest.mark.parametrize("roster", [None, CANVAS])
def test_a_late_zip_beside_the_download(tmp_path, roster):
    download = {"onestudent_1001_51_a.zip": packed(), "twostudent_1002_52_a.zip": packed()}
    files = {"submissions.zip": zipped(download), "mail.zip": packed(name="Student One")}
    found = whose(lay_out(tmp_path / "class", files), tmp_path / "out", roster=roster)
    assert found["mail.zip"] == found["onestudent_1001_51_a.zip"] != "?"
    assert len(set(found.values())) == 2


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
            "one_20270002.zip": "?",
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


def test_two_accounts_are_two_people(check):
    check({"onestudent_11_51_a.zip": "?", "onestudent_12_52_a.zip": "?"}, roster="Student One\n")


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


def test_a_class_of_one(tmp_path):
    lay_out(tmp_path / "class", {"student_01/": None, "student_01/work/x.py": b""})
    assert whose(tmp_path / "class", tmp_path / "out") == {"student_01": "student_01"}
    assert whose(tmp_path / "class/student_01", tmp_path / "out") == {"student_01": "student_01"}
    (tmp_path / "s2-lesson-3.zip").write_bytes(packed())
    assert whose(tmp_path / "s2-lesson-3.zip", tmp_path / "out") == {"s2-lesson-3.zip": "s2"}


def test_corrections_are_kept(tmp_path, snapshot):
    folder, out = tmp_path / "class", tmp_path / "out"
    file = out / "grades-matching.csv"
    lay_out(folder, dict.fromkeys(["a.zip", "studnet one.zip", "Student Two.zip", "x.zip"]))
    assert run_grading(folder, out, roster=OWN, match_only=True)[2] == snapshot
    edit(file, "student", "20270003 + student one", hand_in="a.zip")
    edit(file, "student", "Student One", hand_in="Student Two.zip")
    edit(file, "student", "skip", hand_in="x.zip")
    edit(file, "student", "Red", hand_in="studnet one.zip")
    (folder / "x.zip").rename(tmp_path / "x.zip")
    run_grading(folder, out, roster=OWN, match_only=True)
    (tmp_path / "x.zip").rename(folder / "x.zip")
    _, is_well, said = run_grading(folder, out, roster=OWN, match_only=True)
    assert (is_well, said) == (True, snapshot)
    assert {row["version"] for row in table(file)} == {"1"}
    for column, value, error in [("student", "Studnet", "not on the"), ("version", "2", "Update")]:
        edit(file, column, value, hand_in="a.zip")
        before = file.read_bytes()
        with pytest.raises(TutorError, match=rf"line \d: .*{error}"):
            run_grading(folder, out, roster=OWN)
        assert file.read_bytes() == before


def test_writing_the_guess_confirms_it(tmp_path):
    folder, out = lay_out(tmp_path / "class", {"red_1001_51_a.zip": None}), tmp_path / "out"
    assert not run_grading(folder, out, roster=CANVAS, match_only=True)[1]
    edit(out / "grades-matching.csv", "student", "One, Student")
    assert run_grading(folder, out, roster=CANVAS, match_only=True)[1]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp850", ["Étudiant Un", "Schüler Zwei"]),
        ("cp949", ["학생하나", "학생둘"]),
        ("cp866", ["Студент Один", "Студент Два"]),
        ("utf-8", ["학생하나", "Étudiant Un"]),
    ],
)
def test_names_from_windows_and_macos(tmp_path, encoding, names):
    form, slash = ("NFD", "/") if encoding == "utf-8" else ("NFC", "\\")
    files = {unicodedata.normalize(form, name) + f"{slash}logs{slash}x": b"" for name in names}
    (tmp_path / "class.zip").write_bytes(zipped(files, encoding))
    assert set(whose(tmp_path / "class.zip", tmp_path).values()) == set(names)


def test_a_class_that_cannot_be_read(tmp_path):
    (tmp_path / "class.zip").write_text("<html>Please log in</html>")
    for name in ("class.zip", "nowhere"):
        with pytest.raises(TutorError, match="Cannot read .* one folder or zip for each student"):
            whose(tmp_path / name, tmp_path / "out")
