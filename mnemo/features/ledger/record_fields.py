"""What a frozen decision says in the parts that may change: its status and front matter."""

import re
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.wording import REVIEW, shorten
from mnemo.formats.markdown.frontmatter import parse_front_matter
from mnemo.prose.dates import DATE

# Such a field tells what has become of the record, or where a site shows it.
_CHANGING_KEY = (
    r"(?i)stat|super[sc]ed|amend|replac|relat|link|updat|modif|review|tag|slug|nav|side|parent"
    r"|layout|weight|order|alias|permalink|^(?:id|number|adr)$"
)
# As many new words in a status are more than a date and a name.
_REMARK_WORDS = 5


def record_field_problems(change: Change, old: Located, new: Located) -> Iterator[Problem]:
    """Report a frozen decision that says something else in its status or its front matter."""
    for place, edit in (*_status_remarks(change, old, new), *_rewritten_fields(change, old, new)):
        message = f"the accepted decision `{new.entry.id}` {edit}"
        hint = f"{REVIEW}, or write a new decision that supersedes it"
        yield Problem("frozen-ledger", place, new.entry.id, message, hint, at_most="warn")


def _status_remarks(change: Change, old: Located, new: Located) -> Iterator[tuple[Place, str]]:
    """Yield the status if it stays what it was, but gains or loses a remark that cites nothing."""
    was, now = change.before.doc(old.path).status, change.after.doc(new.path).status
    if not was or not now or (was.state, was.phrase) != (now.state, now.phrase):
        return
    old_text = change.before.text(old.path)[was.start : was.end].decode()
    new_text = change.after.text(new.path)[now.start : now.end].decode()
    changed_words = _words(old_text) ^ _words(new_text)
    # "Accepted, and amended by ADR-9 as to the reed" leaves the reader with a record to go to.
    if len(changed_words) >= _REMARK_WORDS and not any(map(str.isdigit, changed_words)):
        remark = shorten(" ".join(new_text.split()))
        yield Place(new.path, now.start, now.end), f"has another remark in its status: {remark}"


def _words(status: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", re.sub(DATE, "", status).casefold()))


def _rewritten_fields(change: Change, old: Located, new: Located) -> Iterator[tuple[Place, str]]:
    """Yield each field of front matter that loses words. Dates and numbers may be corrected."""
    was = parse_front_matter(change.before.text(old.path))
    now = parse_front_matter(change.after.text(new.path))
    if was is None:
        return
    # A field may move into the text, as a title does that becomes a heading.
    kept = " ".join(new.entry.items)
    for field in was.fields:
        new_field = now.field(field.key) if now else None
        new_text = " ".join(new_field.values) if new_field else kept
        lost = _words(" ".join(field.values)) - _words(new_text)
        if any(map(str.isalpha, lost)) and not re.search(_CHANGING_KEY, field.key):
            place = Place(new.path, new_field.start, new_field.end) if new_field else new.place()
            yield place, f"has lost `{field.key}: {shorten(', '.join(field.values))}`"
