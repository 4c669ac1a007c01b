"""Translates prose from gettext catalogues, whose keys are the English paragraphs.

A paragraph that the catalogue lacks, because it is new or has changed, stays in English.
"""

import re
import unicodedata
from dataclasses import replace

from tutor.classroom.lessons.source import Block, Lesson
from tutor.locales import catalogue

PAGES = ("glossary.md", "getting-started-python.md", "getting-started-r.md")
NOTICE = (
    "*This text is model-translated from English, and no native speaker has reviewed it. "
    "Code, tags, TensorBoard's labels and most messages stay in English.*"
)
# Fenced code, which is never translated, or else lines up to an empty one.
_PIECE = re.compile(r"(?s:^(```|~~~).*?^\1$)|(?P<prose>^.*\S.*(\n(?!```|~~~).*\S.*)*)", re.M)


def key(paragraph: str) -> str:
    """Wrapping the lines anew does not change a paragraph. Each list item or row keeps its line."""
    return re.sub(r"\s*\n\s*(?!\s|[-|] |\|-|\d+\. )", " ", paragraph.strip())


def paragraphs(markdown: str) -> list[str]:
    return [key(piece[0]) for piece in _PIECE.finditer(markdown) if piece["prose"]]


class Translator:
    def __init__(self, locale: str) -> None:
        self._texts = catalogue(locale)
        self.locale = locale
        self.missing: set[str] = set()  # what was asked for, and stayed in English

    def paragraph(self, english: str) -> str:
        if english and key(english) not in self._texts:
            self.missing.add(key(english))
        return self._texts.get(key(english), english)

    def markdown(self, text: str) -> str:
        return _PIECE.sub(lambda it: self.paragraph(it[0]) if it["prose"] else it[0], text)

    def with_notice(self, text: str) -> str:
        """The translation of a whole text, with the notice under its title."""
        title, *rest = self.markdown(text).rstrip("\n").split("\n\n")
        if text.startswith("# Glossary"):  # after its introduction, in the new alphabet's order
            rest[1:] = sorted(rest[1:], key=lambda it: unicodedata.normalize("NFD", it.casefold()))
        return "\n\n".join([title, self.paragraph(NOTICE), *rest])

    def page(self, text: str) -> str:
        """A page to hand out. Its links into the manual become words, as that stays behind."""
        return re.sub(r"\[([^]]*)\]\((?!\w+:)[^)]*\)", r"\1", self.with_notice(text)) + "\n"

    def lesson(self, lesson: Lesson) -> Lesson:
        def translated(block: Block) -> Block:
            translate = self.with_notice if block is lesson.blocks[0] else self.markdown
            return block if block.is_code else replace(block, text=translate(block.text))

        return replace(lesson, blocks=[translated(block) for block in lesson.blocks])
