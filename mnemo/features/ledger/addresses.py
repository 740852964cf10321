"""Telling the repair of a link in frozen text from pointing it at something else."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple
from urllib.parse import unquote

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.model.refs import LINK, Reach, Ref
from mnemo.core.refs.kind import resolve
from mnemo.features.ledger.comparison import comparable, unmatched_items
from mnemo.formats.markdown.outline import is_local

_URL = r"""\b[a-z][a-z0-9+]*://[^\s<>()`"']*[^\s<>()`"'.,;:!?]"""
# What a site adds to a page's name, or takes off it.
_PAGE_SUFFIX = r"(?:/index|/README)?\.(?:html?|mdx?|rst)\Z"


class Relinked(NamedTuple):
    was: str
    # Empty if the words are no link any more.
    now: str


def relinked(
    change: Change, old_path: str, new_path: str, was: Sequence[str], now: Sequence[str]
) -> Iterator[Relinked]:
    """Yield the links of one item that lead to something else, by their old and new addresses."""
    if len(was) != len(now):
        # Words may be made a link, so only the addresses that are gone are lined up.
        endings = set(map(_ending, now))
        now = [address for address in now if address not in was]
        was = [address for address in was if _ending(address) not in endings]
    for old, new in zip_longest(was, now[: len(was)], fillvalue=""):
        if _ending(old) == _ending(new):
            continue
        if not _needed_repair(change, old_path, new_path, old, new):
            yield Relinked(old, new)


def _ending(address: str) -> str:
    """Return the end of an address, which stays when a site moves or a repository is renamed."""
    page = re.split("[?#]", address)[0]
    name = re.sub(_PAGE_SUFFIX, "", page).rstrip("/").rpartition("/")[2]
    return unquote(name + address.removeprefix(page)).casefold()


def _needed_repair(change: Change, old_path: str, new_path: str, old: str, new: str) -> bool:
    """Tell whether a link into the repository was dead, or its target has moved or is gone."""
    if not is_local(old):
        return False
    link = Ref(LINK, old, start=0, end=0)
    was, still = resolve(change.before, old_path, link), resolve(change.after, old_path, link)
    if was.reach != Reach.FOUND or still.reach != Reach.FOUND:
        return True
    if not is_local(new):
        return False
    # The old address still leads somewhere, but its heading or its name may have passed to another.
    now = resolve(change.after, new_path, link._replace(text=new))
    if now.found == still.found:
        return True
    return was.file in change.touched and now.file == change.new_path(was.file or "") and "#" in old


def leads_to_a_deleted_file(change: Change, old_path: str, address: str) -> bool:
    """Tell whether a link led to a file that the change deletes, so that nothing can repair it."""
    if not is_local(address):
        return False
    file = resolve(change.before, old_path, Ref(LINK, address, start=0, end=0)).file
    return file is not None and not change.after.find(change.new_path(file))


def with_urls_repaired(old: Located, new: Located) -> Located:
    """Return the old entry, with the new text for each item in which only URLs were repaired.

    That is for a URL that is written out. It is repaired if it still ends as before.
    """
    repaired = {}
    for index in unmatched_items(new.entry, old.entry):
        if "://" in new.entry.items[index]:
            repaired[_with_endings_only(new.entry.items[index])] = new.entry.items[index]
    if not repaired:
        return old
    items = list(old.entry.items)
    for index in unmatched_items(old.entry, new.entry):
        items[index] = repaired.get(_with_endings_only(items[index]), items[index])
    return Located(old.path, old.entry._replace(items=tuple(items)))


def _with_endings_only(item: str) -> str:
    return re.sub(_URL, lambda url: f"://{_ending(url[0])}", comparable(item))
