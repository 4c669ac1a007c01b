"""Keep other students' names off a feedback page. A copied log may hold one as a run's name."""

import re
from dataclasses import replace

from tutor.classroom.grading.students import Student, key, words
from tutor.classroom.rubric.reading import Rubric
from tutor.classroom.rubric.result import ExerciseResult

HIDDEN = "[name]"
_TOKEN = re.compile(r"\d+|[A-Z]*[^\s\d!-`{-~]+|[A-Z]+")  # MyRun2 is My, Run and 2
_LONGEST = 8  # tokens in a name
_TELLING = 7  # bytes; so long a name lies inside no other word by chance


class Privacy:
    def __init__(self, students: list[Student], rubric: Rubric) -> None:
        self._public = set(words(rubric.text))
        self._whole = {k for one in students for k in _keys(one)}
        self._long = {k for k in self._whole if len(k.encode()) >= _TELLING and not k.isdigit()}
        self._parts = {word for one in students for word in words(one.name) if word.isalpha()}

    def shown_to(self, student: Student, result: ExerciseResult) -> ExerciseResult:
        lines = [
            line if line.by_hand else replace(line, found=self._hidden(line.found, student))
            for line in result.lines
        ]
        return replace(result, lines=lines)

    def _hidden(self, text: str, reader: Student) -> str:
        own = _keys(reader) | set(words(reader.name))
        tokens, spans, start = list(_TOKEN.finditer(text)), [], 0
        while start < len(tokens):
            end = start + 1
            for stop in range(min(len(tokens), start + _LONGEST), start, -1):
                left, right = tokens[start].start(), tokens[stop - 1].end()
                if self._is_name(text, left, right):
                    if key(text[left:right]) not in own:
                        spans.append((left, right))
                    end = stop
                    break
            start = end
        for left, right in reversed(spans):
            text = text[:left] + HIDDEN + text[right:]
        return text

    def _is_name(self, text: str, left: int, right: int) -> bool:
        k = key(text[left:right])
        if k in self._public or (k.isascii() and len(k) < 3):
            return False
        if k.isdigit():
            return len(k) > 4 and k in self._whole and text[left - 1 : left] != "."
        is_token = _TOKEN.fullmatch(text, left, right)
        if k in self._whole or (is_token and not self._long.isdisjoint(_pieces(k))):
            return True
        # One word of a name may also be a word of our sentence, such as max or long.
        is_in_path = re.search(r"(run |[:,] |\S)$", text[:left]) or text[right : right + 1] != " "
        return bool(k in self._parts and is_in_path)


def _keys(student: Student) -> set[str]:
    return {*student.names, *student.ids, key(student.name), key(student.id)} - {""}


def _pieces(text: str) -> set[str]:
    return {text[start:end] for end in range(len(text) + 1) for start in range(end)}
