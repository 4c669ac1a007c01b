"""Who is in the class, and the names and ids by which each of them can be found."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from tutor.text import printable

_PLAIN_LETTERS = str.maketrans("łøđı", "lodi")  # Unicode does not split these from their marks
_LONG_ID = re.compile(r"(?=.*\d).{5,}")  # a shorter id may be any number in a file's name
_MOST_WORDS = 24  # of a name
_MOST_SUGGESTED = 3


def words(text: str) -> list[str]:
    """Without case, accents and punctuation. The vowel signs of Indian scripts and Thai stay."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters)
    return re.findall(r"\d{5,}|(?:(?!\d{5})[!-~])+|[^ -~]+", spaced.translate(_PLAIN_LETTERS))


def key(text: str) -> str:
    """What is left of a name or an id, whichever system or person spelled it."""
    joined = re.sub(r"(?<=\d) (?=\d)", ".", " ".join(words(text))).replace(" ", "")
    if joined.isdigit():
        return joined.lstrip("0") or "0"  # Excel drops zeros
    return joined


def name_keys(name: str) -> set[str]:
    """The family name may stand first, as in Canvas, or last, as in Moodle."""
    parts = words(name)[:_MOST_WORDS]
    return {key(" ".join(parts[start:] + parts[:start])) for start in range(len(parts))}


@dataclass(eq=False)
class Student:
    name: str
    id: str = ""
    names: set[str] = field(default_factory=set)  # as keys
    ids: set[str] = field(default_factory=set)  # as keys, with the logins
    accounts: dict[str, str] = field(default_factory=dict)  # by course system
    group: str = ""
    team: str = ""  # a group that hands in together, by Moodle's worksheet
    is_late: bool = False  # by Moodle's worksheet
    origin: str = ""  # tells namesakes apart: their order, or what named them in a hand-in
    label: str = ""  # what the grades call them, which nobody else is called

    def is_called(self, name: str) -> bool:
        """By a course system. Moodle may put the group's name in front, or hide all names."""
        if not self.names:
            return key(name) in key(self.name)  # Participant, in Participant 12
        return any(own in key(name) for own in self.names)

    def has_another_id(self, text: str) -> bool:
        """Whether they have an id that is written like this one, but is not this one."""
        forms = {re.sub(r"\d", "0", own) for own in self.ids}
        return key(text) not in self.ids and re.sub(r"\d", "0", key(text)) in forms


class Roster:
    def __init__(self, students: Iterable[Student]) -> None:
        self.students = list(students)
        self._index: dict[tuple[str, str], list[Student]] = defaultdict(list)
        names = Counter(one.name.casefold() for one in self.students)
        ids = Counter((one.name.casefold(), one.id) for one in self.students)
        for one in self.students:
            name = one.name.casefold()
            which = one.id if one.id and ids[name, one.id] == 1 else one.origin
            one.label = printable(f"{one.name} ({which})" if names[name] > 1 else one.name)
            entries = {("label", one.label), ("main id", key(one.id)), *one.accounts.items()}
            entries |= {("name", text) for text in one.names}
            entries |= {("id", text) for text in one.ids}
            entries |= {("word", word) for word in words(one.name)}
            if one.group:
                entries |= {("group", key(start + one.group)) for start in ("", "group ", "team ")}
            for entry in entries:
                self._index[entry].append(one)

    def _find(self, kind: str, text: str) -> list[Student]:
        return self._index.get((kind, text), []) if text else []

    def with_id(self, text: str) -> list[Student]:
        """A login is an id too."""
        return self._find("id", key(text))

    def with_name(self, text: str) -> list[Student]:
        return self._find("name", key(text))

    def with_account(self, system: str, account: str) -> list[Student]:
        return self._find(system, account)

    def in_group(self, text: str) -> list[Student]:
        return self._find("group", key(text))

    def called(self, text: str) -> list[Student]:
        """Whom the instructor may mean by a name or an id."""
        shown = self._find("label", text) or self._find("main id", key(text))
        return shown or self.with_id(text) or self.with_name(text)

    def long_ids_in(self, text: str) -> list[list[Student]]:
        """For each long id among the words of a text, who has it."""
        phrases = (phrase for phrase in _phrases(text) if _LONG_ID.fullmatch(key(phrase)))
        return list(filter(None, map(self.with_id, phrases)))

    def names_in(self, text: str) -> list[list[Student]]:
        """For each whole name among the words of a text, who has it."""
        return list(filter(None, map(self.with_name, _phrases(text))))

    def near(self, text: str) -> list[Student]:
        """Those whose name has a rare word of this text. It is a suggestion, and never a match."""
        sharing = [*self.names_in(text), *(self._find("word", word) for word in words(text))]
        rare = [one for found in sharing if len(found) == 1 for one in found]
        return list(dict.fromkeys(rare))[:_MOST_SUGGESTED]


def _phrases(text: str) -> list[str]:
    """Each row of neighbouring words."""
    parts = words(text)[:_MOST_WORDS]
    ends = range(len(parts) + 1)
    return [" ".join(parts[start:end]) for start in ends for end in ends if start < end]
