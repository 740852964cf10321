"""A new entry in a list of the project's functions that names none."""

import re
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import SYMBOL, Ref
from mnemo.features.mentions.definitions import COMPOUND_NAME, unused_names
from mnemo.features.mentions.drift import checked_mentions
from mnemo.features.mentions.lists.candidates import LISTED_CALL
from mnemo.features.mentions.unknown_names import RULE, UNDERSTOOD, is_placeholder
from mnemo.features.mentions.voice import is_defined_by_its_doc, is_supposed

# The fewest other entries that show what a list is of, and the most that are looked up.
_MIN_PEERS = 5
_MAX_NAMES = 20


def unknown_entries(change: Change, doc: str) -> Iterator[Problem]:
    """Report a new "- `fire_kiln()`" that no code has, where it has the doc's earlier entries."""
    after = change.after
    earlier = list(dict.fromkeys(_listed(change.before.text(change.old_path(doc))).values()))
    if len(earlier) < _MIN_PEERS:
        return
    listed = _listed(after.text(doc))
    new: dict[str, Ref] = {}
    for ref in checked_mentions(after, doc, SYMBOL):
        if listed.get(ref.start) == ref.text and ref.text not in earlier and len(new) < _MAX_NAMES:
            new.setdefault(ref.text, ref)
    unknown = unused_names(after, set(new))
    peers = set(earlier[:_MAX_NAMES])
    if not unknown or len(unused_names(change.before, peers)) > (1 - UNDERSTOOD) * len(peers):
        return
    for name in sorted(unknown):
        ref = new[name]
        is_made_up = is_placeholder(name) or is_defined_by_its_doc(after, doc, name)
        if not is_made_up and not is_supposed(after, doc, ref):
            message = f"the other functions of this list are in the source, but `{name}` is not"
            hint = "correct it; if it is only planned, say so"
            yield Problem(RULE, Place(doc, ref.start, ref.end), name, message, hint)


def _listed(text: bytes) -> dict[int, str]:
    """Map the offset of each distinctive name that opens an entry as a call, to that name."""
    names = {call.start(1): call[1].decode() for call in re.finditer(LISTED_CALL, text)}
    return {start: name for start, name in names.items() if re.fullmatch(COMPOUND_NAME, name)}
