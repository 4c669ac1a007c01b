"""Join the files that a course system got from one student, unless they only look so."""

import re
from collections import defaultdict
from dataclasses import replace

from tutor.classroom.grading.hand_ins import Submission
from tutor.classroom.grading.names import Uploader, key
from tutor.classroom.grading.roster import Roster


def joined_uploads(found: list[Submission], roster: Roster | None) -> list[Submission]:
    """Files are one hand-in if they lie together, and came from one account at one time."""
    by_account = defaultdict(list)
    for one in found:
        if one.uploader and one.uploader.system == "Canvas":
            by_account[one.uploader[:3]].append(one)
    is_alone = len({name for _, name, _ in by_account}) == 1
    schemes = {
        account
        for account, files in by_account.items()
        if _is_own_scheme(Uploader(*account), files, is_alone, roster)
    }
    joined, together = [], defaultdict(list)
    for one in found:
        if (who := one.uploader) and who[:3] not in schemes:
            together[one.parts[:-1], who[:3], who.stamp].append(one)
        else:
            joined.append(replace(one, uploader=None))
    for files in together.values():
        files.sort(key=lambda one: not one.has_logs)
        addresses = [address for one in files for address in one.addresses]
        claims = [claim for one in files for claim in one.claims]
        more = [one.file for one in files[1:]]
        joined.append(replace(files[0], addresses=addresses, claims=claims, more_files=more))
    return sorted(joined, key=lambda one: one.parts)


def _is_own_scheme(
    who: Uploader, files: list[Submission], is_alone: bool, roster: Roster | None
) -> bool:
    """cs_101_20270042_work.zip looks like Canvas's, which would make a class one student."""
    uploads = {u.attachment: u.upload for one in files if (u := one.uploader) and one.has_logs}
    if roster:
        if key(who.name) in roster.by_name or key(who.name) in roster.by_group:
            return False
        accounts = roster.numbered.get("Canvas", {})
        if any(key(number) in roster.by_id and number not in accounts for number in uploads):
            return True
    is_listed = roster and key(who.id) in roster.by_id
    if not is_listed and any(
        re.fullmatch(r"[A-Za-z]{2,4} \d{3} \d{7,}", f"{who.name} {who.id} {n}") for n in uploads
    ):
        return True  # a course's code, and a student's number
    if len({claim[:2] for one in files for claim in one.claims if claim.name or claim.id}) > 1:
        return is_alone
    repeats = len(uploads) - len(set(uploads.values()))  # Canvas would rename these
    return repeats > 1 or (is_alone and (repeats > 0 or len(uploads) > 2))
