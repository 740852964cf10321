"""Whether a release has shipped, going by its heading, its date, its package and git's tags."""

import re
from collections.abc import Callable
from datetime import date
from functools import cache

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import Entry
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.roles import DOC_ROLES
from mnemo.core.snapshot.dates import last_day_of_change
from mnemo.features.ledger.tags import is_tagged
from mnemo.prose.dates import DATE, WEEKDAY, possible_days
from mnemo.prose.entries import RELEASE

# What stands in place of the date of a version that has not shipped.
_NO_DATE = (
    r"(?:unreleased|not (?:yet )?released(?: yet)?|upcoming|in (?:development|progress)"
    r"|(?:release date )?to be (?:announced|decided|determined)"
    r"|tb[ad]|(?<=\()\.\.\.|(?:yyyy|[0-9]{4})-(?:mm-dd|xx-xx|\?\?-\?\?))"
)
# `1.2.0 (unreleased)` or `1.2.0-dev`; and a first line such as `Release date: TBA`.
_PENDING_HEADING = rf"(?i)[0-9x\])]\W+{_NO_DATE}\W*\Z|[0-9][-.](?:dev[0-9]*|snapshot)\W*\Z"
_DATE_LABEL = r"\W*(?i:(?:release )?date\W+|released(?: on)?\W+|\w+ release, )?"
_PENDING_LINE = rf"{_DATE_LABEL}(?i:{_NO_DATE})\W*\Z"
# Right after the version, more may follow: Debian's `UNRELEASED; urgency=low`, or a row's cells.
_PENDING_REMARK = rf"(?i)\W+{_NO_DATE} *[,;)|]"
_DATE_LINE = rf"{_DATE_LABEL}{WEEKDAY}?{DATE}\W*\Z"
# The address in a heading such as `[1.1.0](https://host/compare/v1.0.0...v1.1.0)`.
_ADDRESS = r"\]\([^\s)]*\)|\]\[[^\]]*\]|<[^>]*>|\{[^}]*\}"
_ANY_PRE_RELEASE = r"[0-9]+(?:\.[0-9]+)+[-.]?(?i:dev|snapshot|alpha|beta|rc|pre)[\w.]*"
# A project tags its releases if one of its newest few has a tag.
_TAGS_SOUGHT = 5


def heading_of(text: bytes, release: Entry) -> str:
    """Return a release's heading as it is written, less any address in it."""
    return re.sub(_ADDRESS, "]", text[release.start : release.end].decode())


def days_of(text: bytes, release: Entry) -> set[date]:
    """Return the days that a release's date may mean. It is in the heading or the first line."""
    after_version = heading_of(text, release).replace(release.id, "", 1)
    if days := possible_days(after_version):
        return days
    if release.items and re.match(_DATE_LINE, release.items[0]):
        return possible_days(release.items[0])
    return set()


def is_marked_pending(text: bytes, release: Entry) -> bool:
    """Tell whether a release's heading or first line says that it has not shipped."""
    heading = heading_of(text, release)
    _, _, remark = heading.partition(release.id)
    if re.search(_PENDING_HEADING, heading) or re.match(_PENDING_REMARK, remark):
        return True
    return bool(release.items and re.match(_PENDING_LINE, release.items[0]))


def pending_in(change: Change, workspace: Workspace) -> Callable[[Located], bool]:
    """Return a test of whether an entry, on one side of a change, is a release yet to ship.

    Such a release is marked so, or is dated after the change.
    """
    text_of = cache(workspace.text)
    last_day = last_day_of_change(change.before.snapshot, change.after.snapshot)

    def is_pending(located: Located) -> bool:
        path, entry = located
        if entry.kind != RELEASE:
            return False
        if is_marked_pending(text_of(path), entry):
            return True
        return min(days_of(text_of(path), entry), default=last_day) > last_day

    return is_pending


def is_withdrawn(change: Change, old: Located, shipped: list[Entry]) -> bool:
    """Tell whether a release that is gone never went out. `shipped` are its file's, top first.

    It must be the newest and have no tag, and the change must take its package's version back.
    """
    if old.entry not in (shipped[0], shipped[-1]):
        return False
    if version_order(shipped[0].id) < version_order(shipped[-1].id):
        shipped = shipped[::-1]
    newest, *older = shipped
    if newest != old.entry:
        return False
    previous = older[0].id if older else ""
    is_taken_back = any(_takes_back(change, path, newest.id, previous) for path in change.paths)
    return is_taken_back and not is_tagged(change, old)


def awaits_its_tag(change: Change, old: Located, shipped: list[Entry]) -> bool:
    """Tell whether the top release of a file has no tag, in a project that tags its releases."""
    if not shipped or shipped[0] != old.entry or is_tagged(change, old):
        return False
    return any(is_tagged(change, Located(old.path, older)) for older in shipped[1:_TAGS_SOUGHT])


def is_numbered_afresh(change: Change, new: Located, shipped: list[Entry]) -> bool:
    """Tell whether a package goes back to a low version on purpose, as a renamed one may."""
    version = new.entry.id
    if all(version_order(release.id) <= version_order(version) for release in shipped):
        return False
    return any(_gained(change, path, re.escape(version)) > 0 for path in change.paths)


def version_order(version: str) -> tuple[list[tuple[int, str]], bool, list[tuple[int, str]]]:
    """Give a key by which `1.0.0-beta.2` comes after `1.0.0-beta.1`, and before `1.0.0`."""
    numbers = re.split(r"\.?[^0-9.]", version)[0]
    is_final = numbers == version
    return natural_order(numbers), is_final, natural_order(version)


def _takes_back(change: Change, path: str, version: str, previous: str) -> bool:
    """Tell whether a file that is no doc goes from `version` to `previous`, or to a pre-release."""
    if _gained(change, path, re.escape(version)) >= 0:
        return False
    if not previous or _gained(change, path, re.escape(previous)) > 0:
        return True
    return _gained(change, path, _ANY_PRE_RELEASE) > 0


def _gained(change: Change, path: str, version_pattern: str) -> int:
    """Count how many more times a file that is no doc has a version after a change."""
    if change.before.roles(path) & DOC_ROLES or not change.after.snapshot.is_file(path):
        return 0
    whole = rf"(?<![0-9.]){version_pattern}(?![\w+-]|\.\w)".encode()
    old_text, new_text = change.before.text(path), change.after.text(path)
    return len(re.findall(whole, new_text)) - len(re.findall(whole, old_text))
