"""What a translated session says, and what stays in English for programs."""

import math
import re
import runpy
from pathlib import Path

import pytest

import tutor
from class_work import RUBRIC, work
from demos import ROOT
from event_files import scalars, write_events
from tutor import locales
from tutor.checks.diagnose.findings import CODES
from tutor.checks.diagnose.titles import TITLES
from tutor.locales import phrase, say, sentences, shown, speaking
from tutor.text import some
from tutor.views.inspection import as_json

HANGUL = re.compile("[가-힣]")
LOSSES = {
    "exploding": scalars("loss", [3, 2, 40, 900, 254078]),
    "non-finite": scalars("other", [1, math.nan]),
    "not-learning": scalars("loss", [2.3, 2.31, 2.3, 2.31, 2.3, 2.31, 2.3, 2.31]),
    "steps-go-back": scalars("other", [1, 2, 3]) + scalars("other", [1, 2, 3]),
    "empty-run": [],
}


@pytest.fixture(params=["stand-in", "real"])
def korean(request, monkeypatch, tmp_path):
    """The stand-in catalogue marks each message that the translators would be given."""
    if request.param == "stand-in":
        monkeypatch.syspath_prepend(ROOT / "tools")
        tool = runpy.run_path(ROOT / "tools" / "translations.py")
        texts = [text.english for text in [*tool["in_code"](), *tool["in_findings"]()]]
        marked = {text: f"가{text}" for text in texts}
        monkeypatch.setattr(locales, "_read", lambda path: marked)
    monkeypatch.chdir(tmp_path)
    with speaking("ko"):
        yield


def test_a_phrase_is_english_until_it_is_shown(monkeypatch):
    words = {"See {x}.": "Mira {x}.", "{names} and {number:,} more": "{names} y {number:,} más"}
    monkeypatch.setattr(locales, "_read", lambda path: words)
    with speaking("es"):
        text = sentences(phrase("See {x}.", x=some("abc", 1)), "", phrase("New."))
        assert (text, shown(text)) == ("See a and 2 more. New.", "Mira a y 2 más. New.")
        assert say("See {x}.", x=some("abc", 1)) == "Mira a y 2 más."
    assert shown(phrase("See {x}.", x="{1}")) == "See {1}."


def test_each_code_has_a_title():
    assert set(TITLES) == set(CODES)


@pytest.mark.parametrize("code", LOSSES)
def test_inspect_translates_the_headline_the_title_and_the_fix(korean, code):
    write_events(Path("log"), LOSSES[code])
    result = tutor.inspect_log("log")
    lines = str(result).splitlines()
    assert HANGUL.search(lines[0])
    assert any(HANGUL.search(line.partition(f": {code}, ")[2].split(" (")[0]) for line in lines)
    for finding in result.findings:
        assert HANGUL.search(shown(finding.fix))
        assert " ".join(shown(finding.fix).split()) in " ".join(str(result).split())


@pytest.mark.parametrize("code", LOSSES)
def test_json_and_reports_stay_in_english(korean, code):
    write_events(Path("log"), LOSSES[code])
    result = as_json(tutor.inspect_log("log"))
    assert not HANGUL.search(tutor.write_report("log", "report.html").read_text("utf-8"))
    with speaking(None):
        assert result == as_json(tutor.inspect_log("log"))


def test_a_translated_number_has_no_comma_between_its_thousands(korean):
    write_events("log", LOSSES["exploding"])
    inspection = tutor.inspect_log("log")
    assert "254,078" in inspection.findings[0].message
    assert "254\N{NO-BREAK SPACE}078" in str(inspection)


def test_hand_in_says_every_line_in_korean(korean, tmp_path):
    Path("r.yml").write_text(RUBRIC)
    assert HANGUL.search(str(tutor.hand_in(9, rubric="r.yml")))
    work(tmp_path, answer=0)
    result = tutor.hand_in(9, rubric="r.yml")
    assert result.passed == {"9.1": True, "9.10": False}
    assert all(map(HANGUL.search, str(result).splitlines()))
    assert all(map(HANGUL.search, result._repr_html_().split("<br>")))


@pytest.mark.parametrize("options", [{"log_dir": "lgos"}, {"notebook": "no.ipynb"}, {}])
def test_hand_in_explains_its_errors_in_korean(korean, tmp_path, options):
    Path("r.yml").write_text(RUBRIC)
    Path("lesson-9.zip").write_text("my own")
    work(tmp_path)
    with pytest.raises(tutor.TutorError, match=HANGUL):
        tutor.hand_in(9, rubric="r.yml", **options)


@pytest.mark.slow
def test_try_fixes_concludes_in_korean(korean):
    from tutor.trials import conclusion
    from tutor.trials.verdicts import Results

    results = Results([], is_trained=False, stopped="You stopped the trials.")
    assert all(map(HANGUL.search, conclusion._about_none(results)))


def test_a_check_says_every_line_in_korean(korean):
    write_events("logs/8.2", scalars("loss", [2, 1] * 50, [0] * 100))
    result = tutor.check_exercise("8.2", "logs/8.2")
    first, _, found, *_, hint, age = str(result).splitlines()
    assert all(HANGUL.search(line) for line in (first, found, hint, age))


@pytest.mark.slow
def test_grading_stays_in_english(korean, tmp_path):
    write_events("class/one/logs/8.2", scalars("loss", [2, 1]))
    tutor.grade_submissions("class", lesson=8, output="out/grades.csv")
    pages = [path.read_text("utf-8") for path in Path("out").rglob("*.html")]
    assert any("no log to check" in page for page in pages)
    assert not any(HANGUL.search(page) for page in pages)
