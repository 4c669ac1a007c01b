"""The catalogues, and what a reader gets from them."""

import json
import runpy

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tutor
from demos import ROOT
from event_files import scalars, write_events
from tutor import bundled
from tutor.classroom.lessons.translation import LOCALES, NOTICE, PAGES, Translator, key, paragraphs
from tutor.cli import main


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
    for english in (ROOT / "notebooks" / "python").glob("*.ipynb"):
        translated = tmp_path / "python" / english.name
        assert notice in cells(translated, "markdown")[0]
        assert not any("{{" in text for text in cells(translated, "markdown"))
        code = [text.replace(f', locale="{locale}"', "") for text in cells(translated, "code")]
        assert code == cells(english, "code") != cells(translated, "code")


def test_a_hint_is_translated(tmp_path):
    write_events(tmp_path, scalars("loss", [1]))
    english, korean = (tutor.check_exercise("2.1", tmp_path, locale=it) for it in (None, "ko"))
    assert korean.hint == Translator("ko").paragraph(english.hint) != english.hint
    with pytest.raises(tutor.TutorError, match="Choose ko, ru, es"):
        tutor.copy_lessons(tmp_path, locale="de")
