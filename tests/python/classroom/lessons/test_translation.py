"""The catalogues, and what a reader gets from them."""

import ast
import json
import re
import runpy

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tutor
from demos import ROOT
from event_files import scalars, write_events
from tutor import bundled
from tutor.classroom.lessons.translation import NOTICE, PAGES, Translator, key, paragraphs
from tutor.cli import main
from tutor.locales import LOCALES, catalogue


@pytest.fixture
def tool(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    return runpy.run_path(ROOT / "tools" / "translations.py")


def cells(path, kind):
    found = json.loads(path.read_text("utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in found if cell["cell_type"] == kind]


def test_a_changed_paragraph_stays_english_and_is_reported(tmp_path, monkeypatch):
    (tmp_path / "locales").mkdir()
    entries = ['msgid "One two."\nmsgstr "Uno dos."', '#, fuzzy\nmsgid "Four."\nmsgstr "Cuatro."']
    (tmp_path / "locales" / "es.po").write_text("\n\n".join(entries) + "\n")
    monkeypatch.setattr(bundled, "NOTEBOOKS", tmp_path)
    translator = Translator("es")
    code = "~~~\n\nOne two.\n\n~~~"
    text = f"One\ntwo.\n\n{code}\n\nOne two, three.\n\nFour."
    assert translator.markdown(text) == f"Uno dos.\n\n{code}\n\nOne two, three.\n\nFour."
    assert translator.missing == {"One two, three.", "Four."}


@given(st.lists(st.sampled_from(["", "a b", "- c", "  d", "| e |", "|---|", "1. f", "~~~"])))
def test_keys_are_stable_and_lose_no_word(lines):
    text = "\n".join(lines)
    assert all(key(each) == each for each in paragraphs(text))
    if "~~~" not in lines:
        assert " ".join(paragraphs(text)).split() == text.split()


@pytest.mark.parametrize("locale", LOCALES)
def test_translations_keep_code_links_and_lists(tool, locale):
    done = [message for message in tool["catalogue"](locale) if message.id and message.string]
    assert len(done) > 800
    assert {
        m.id: tool["faults"](m.id, m.string) for m in done if tool["faults"](m.id, m.string)
    } == {}


@pytest.mark.parametrize("locale", LOCALES)
def test_no_message_is_left_in_english(tool, locale):
    """`python tools/translations.py` adds what is new to the catalogues."""
    messages = {text.english for text in [*tool["in_code"](), *tool["in_findings"]()]}
    assert sorted(messages - set(catalogue(locale))) == []


def test_each_literal_in_the_code_is_collected(tool):
    """Babel cannot collect an f-string, and a variable called `later` can lead it astray."""
    literals = set()
    for path in (ROOT / "python" / "tutor").rglob("*.py"):
        source = path.read_text("utf-8")
        for node in ast.walk(ast.parse(source)) if "tutor.locales" in source else []:
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in tool["MARKERS"]:
                assert not isinstance(node.args[0], ast.JoinedStr), (path, node.lineno)
                if isinstance(node.args[0], ast.Constant):
                    literals.add(node.args[0].value)
    assert {text.english for text in tool["in_code"]()} == literals


def test_the_hints_of_mistakes_are_collected(tool):
    mistake = {"when": {"runs": "a"}, "hint": "Not\na."}
    exercise = {"title": "T", "checks": [{"runs": "b", "says": "S", "mistakes": [mistake]}]}
    assert list(tool["hints"](exercise)) == ["T", "S", "Not a."]


def test_a_changed_placeholder_is_named(tool):
    faults = tool["faults"]
    assert faults("{a} is {b:.2f}", "{b:.2f}: {a}, {a}") == []
    assert faults("{a} is {b:.2f}", "{가} {b:.2f}") == ["lacks {a}", "adds {가}"]
    assert faults("{a} is {b:.2f}", "{a} {b} {") == ["lacks {b:.2f}", "adds {b}", "adds {"]


def test_a_bad_translation_is_named(tool):
    assert tool["faults"]("Use `a`.", "**나(b)**는 `b`") == [
        "lacks `a`",
        "adds `b`",
        "needs a space after **나(b)**",
    ]


@pytest.mark.parametrize("locale", LOCALES)
def test_the_hand_out_has_translated_prose_and_the_same_code(tmp_path, locale):
    assert main(["lessons", str(tmp_path), "--locale", locale, "--language", "python"]) == 0
    notice = Translator(locale).paragraph(NOTICE)
    assert notice != NOTICE
    assert all(notice in (tmp_path / name).read_text("utf-8") for name in PAGES)
    for english in tutor.copy_lessons(tmp_path / "english", language="python"):
        translated = tmp_path / "python" / english.name
        assert notice in cells(translated, "markdown")[0]
        assert not any("{{" in text for text in cells(translated, "markdown"))
        set_up, *rest = cells(english, "code")
        assert cells(translated, "code") == [f'{set_up}\ntutor.set_locale("{locale}")', *rest]


@pytest.mark.parametrize(
    ("language", "loads", "call"),
    [("python", "import tutor", "tutor.set_locale"), ("r", "library(tutor)", "set_locale")],
)
def test_the_locale_is_set_after_the_install_and_before_any_message(
    tmp_path, language, loads, call
):
    options = {"format": "qmd", "locale": "ko", "install_from": "https://example.org/tutor.zip"}
    tutor.copy_lessons(tmp_path, language=language, **options)
    for path in (tmp_path / language).iterdir():
        colab, set_up, *_ = re.findall(r"(?ms)^```\{\w+\}\n(.*?)\n```$", path.read_text("utf-8"))
        assert "Colab" in colab
        assert loads in set_up.splitlines()
        assert set_up.endswith(f'\n{call}("ko")')
        assert not re.search("check_exercise|inspect_log|hand_in|try_fixes", set_up)


def test_a_hint_is_translated(tmp_path):
    write_events(tmp_path, scalars("loss", [1]))
    english, korean = (tutor.check_exercise("2.1", tmp_path, locale=it) for it in (None, "ko"))
    assert korean.hint == Translator("ko").paragraph(english.hint) != english.hint
    with pytest.raises(tutor.TutorError, match="Choose ko, ru, es"):
        tutor.copy_lessons(tmp_path, locale="de")
