"""Say whose each hand-in is. The roster is the truth, an id beats a name, and doubt is asked."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from tutor.classroom.grading.clues import BY_ID, BY_NAME, BY_SYSTEM, Clue, has_other_id, read_label
from tutor.classroom.grading.hand_ins import NAMELESS, Match, Submission
from tutor.classroom.grading.names import Uploader, core, key, words
from tutor.classroom.grading.roster import Roster, Student
from tutor.classroom.rubric.check import listing

_NAMING = ("Canvas", "Moodle")  # the systems that write a name into the file's
FEW = 3  # so many ids that all miss are ids of another kind than the roster's


class Matcher:
    def __init__(self, roster: Roster, found: list[Submission], filler: Collection[str]) -> None:
        self.roster, self.found = roster, found
        labels = {one.label for one in found if not one.uploader}
        seen = Counter(word for label in labels for word in set(words(label)))
        # A word in most files' names, and in no student's, is the course's or the assignment's.
        common = {word for word, times in seen.items() if times > max(1, len(labels) / 4)}
        self.filler = {*filler, *common} - roster.by_word.keys()
        uploaders = {one.uploader[:3] for one in found if one.uploader}
        self.trusted = {
            system
            for system, *_ in uploaders
            if self._shares_ids([Uploader(*who) for who in uploaders if who[0] == system])
        }
        self.hit = {who[0] for who in uploaders if self._numbered(Uploader(*who))}
        claimed = {key(claim.id) for one in found for claim in one.claims if claim.id}
        self.claims_count = len(claimed) < FEW or bool(claimed & roster.by_id.keys())

    def match_all(self) -> list[Match]:
        matches = [self._match(one) for one in self.found]
        self._ask_about_namesakes(matches)
        absent = set(self.roster.students) - {one for match in matches for one in match.students}
        for index, match in enumerate(matches):
            who = match.submission.uploader
            if who and len(match.students) == 1 and self._is_stranger(who, match):
                why = f"{who.system} calls it {who.name}. If that is a group, name all its members."
                if who.system == "Moodle":  # a group's number may be any participant's too
                    matches[index] = _ask(match.submission, why, match.students)
                elif absent:
                    match.question = match.question or why
        return matches

    def _match(self, one: Submission) -> Match:
        clues = [clue for clue in self._clues(one) if clue.students or clue.rank == BY_SYSTEM]
        clues.sort(key=lambda clue: (clue.rank, not clue.is_sure))
        if not clues or not clues[0].students:
            if not one.is_work:
                return Match(one, [], "left out: it is no log, zip or notebook")
            text = one.uploader.name if one.uploader else one.label
            text = next((claim.name for claim in one.claims if claim.name), text)
            maybe = [s for clue in clues for s in clue.students] or self.roster.near(text)
            is_named = (
                one.uploader or core(text, self.filler) or any(c.name or c.id for c in one.claims)
            )
            return _ask(one, "Not on the roster." if is_named else NAMELESS, maybe)
        best, *others = clues
        if not best.is_sure:
            within = (c for c in others if c.is_sure and set(c.students) <= set(best.students))
            if best.doubt and best.rank == BY_SYSTEM:
                return _ask(one, best.doubt, best.students)
            if not (narrower := next(within, None)):
                several = len(best.students) > 1 and not best.is_group
                why = "It fits several students." if several else "It fits only in part."
                return _ask(one, why, [s for clue in clues for s in clue.students])
            best = narrower
        numbers = [claim.id for claim in one.claims if claim.id and self.claims_count]
        strange = [n for n in numbers if key(n) not in self.roster.by_id]
        if best.rank > BY_ID and any(has_other_id(s, n) for s in best.students for n in strange):
            return _ask(one, f"Its id {strange[0]} is not on the roster.", best.students)
        doubts, maybe = [best.doubt], list(best.students)
        for clue in others:
            besides = [s for s in clue.students if s not in best.students]
            if besides and (clue.is_sure or besides == clue.students) and not clue.is_group:
                if clue.rank == best.rank and clue.is_sure and besides == clue.students:
                    return _ask(one, "It names two different students.", best.students + besides)
                doubts.append(f"It also names {besides[0].label}.")
                maybe += besides
        who = one.uploader
        if who and who.system in _NAMING and clues[0].rank == BY_NAME:
            doubts.append(f"{who.system} calls it {who.name}, who is not on the roster.")
        question = " ".join(dict.fromkeys(filter(None, doubts)))
        if not question or best.rank == BY_SYSTEM:  # the account is sure, whatever else is odd
            return Match(one, best.students, best.what, question)
        if best.rank == BY_ID and len(best.students) == 1:  # it beats a name, but may be mistyped
            return Match(one, best.students, best.what, question, maybe)
        return _ask(one, question, maybe)

    def _clues(self, one: Submission) -> Iterator[Clue]:
        if one.uploader:
            yield self._uploader_clue(one.uploader)
        else:
            yield read_label(one.label, self.roster, self.filler)
        for claim in one.claims:
            if found := self.roster.by_id.get(key(claim.id)):
                yield Clue(found, len(found) == 1, BY_ID, "the id given to hand_in()")
            for text in (claim.name, "" if found else claim.id):
                clue = read_label(text, self.roster, self.filler)
                yield replace(clue, what="the name given to hand_in()")

    def _uploader_clue(self, who: Uploader) -> Clue:
        numbered = self._numbered(who) if who.system in self.trusted else []
        named = self.roster.by_name.get(key(who.name), [])
        group = self.roster.by_group.get(key(who.name), [])
        # Canvas files a group under one member's id, and Moodle under the group's own.
        if group and not named and (who.system == "Moodle" or set(numbered) <= set(group)):
            return Clue(group, True, BY_SYSTEM, f"its {who.system} group", is_group=True)
        if numbered:
            numbered = [one for one in numbered if one in named] or numbered
            clue = Clue(numbered, len(numbered) == 1, BY_SYSTEM, f"its {who.system} id")
            if named and numbered[0] not in named:
                clue.doubt = f"Its name fits {named[0].label}, but its id counts."
            return clue
        listed = [one for one in named or self.roster.students if self._has_id(one, who)]
        if listed and len(listed) == len(named or self.roster.students):
            doubt = f"Its {who.system} id {who.id} is not on the roster."
            return Clue(named, False, BY_SYSTEM, doubt=doubt)
        named = [one for one in named if one not in listed]
        named = [one for one in named if one.name == who.name] or named
        what = f"its {who.system} name"
        return Clue(named, len(named) == 1, BY_SYSTEM, what) if named else Clue()

    def _has_id(self, student: Student, who: Uploader) -> bool:
        """Whether the roster has this student's id in the uploader's system."""
        if not who.id or who.system not in self.trusted:
            return False
        if who.system in self.roster.numbered:
            return who.system in student.numbers
        return bool(student.ids) if who.system in self.hit else has_other_id(student, who.id)

    def _numbered(self, who: Uploader) -> list[Student]:
        if who.system == "Blackboard":
            parts = who.id.split("_")
            tails = [key("_".join(parts[start:])) for start in range(1, len(parts))]
            found = (self.roster.by_id.get(k) or self.roster.by_name.get(k) for k in tails)
            return next(filter(None, found), [])
        if who.system in self.roster.numbered:
            return self.roster.numbered[who.system].get(who.id, [])
        return self.roster.by_id.get(key(who.id), [])

    def _shares_ids(self, uploaders: list[Uploader]) -> bool:
        """Whether the roster's ids are this system's, and not numbers that meet them by chance."""
        system = uploaders[0].system
        if system in self.roster.numbered:
            return True
        pairs = [(self._numbered(who), self.roster.by_name.get(key(who.name))) for who in uploaders]
        verdicts = [
            bool(set(by_id) & set(by_name)) for by_id, by_name in pairs if by_id and by_name
        ]
        agree, hits = sum(verdicts), any(by_id for by_id, _ in pairs)
        if system == "Canvas":
            is_chance = len(verdicts) >= FEW and agree * 2 < len(verdicts)
            return not is_chance and (hits or len(uploaders) < FEW)
        return hits if system == "Blackboard" else agree * 2 > len(verdicts)

    def _is_stranger(self, who: Uploader, match: Match) -> bool:
        """Whether only the id fits, where a name should."""
        student = match.students[0]
        has_names = bool(who.name and student.names) and who.system in _NAMING
        is_named = any(name in key(who.name) for name in student.names)
        is_group = key(who.name) in self.roster.by_group
        return has_names and not (is_named or is_group or key(who.name) in self.roster.by_name)

    def _ask_about_namesakes(self, matches: list[Match]) -> None:
        """Two accounts are two people, even if the roster has only one of that name."""
        accounts: dict[tuple[Student, str], dict[int, str]] = defaultdict(dict)
        for index, match in enumerate(matches):
            who = match.submission.uploader
            if who and who.id and len(match.students) == 1:
                account = "" if self._numbered(who) == match.students else who.id
                accounts[match.students[0], who.system][index] = account
        for (student, system), ids in accounts.items():
            if len(set(ids.values())) > 1:
                for index in (index for index, account in ids.items() if account):
                    why = f"Several {system} accounts fit one student."
                    matches[index] = _ask(matches[index].submission, why, [student])


def _ask(one: Submission, why: str, maybe: list[Student]) -> Match:
    maybe = list(dict.fromkeys(maybe))
    guess = f" It may belong to {listing((s.label for s in maybe), 4)}." if maybe else ""
    return Match(one, [], "", why + guess, maybe)
