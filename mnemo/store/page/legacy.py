"""Whether a page that Rust Mnemosyne rendered still shows the store's entries and section ids."""

import re

from mnemo.extract.formats.publishable import published
from mnemo.extract.formats.store import ENTRIES, SECTIONS, Json
from mnemo.extract.scanners.references import natural_order

HEADER = "# GENERATED.md"
_CHANGELOG = "\n## Changelog (atomic ledger)\n"
_LISTS = {
    "changes_bullets": "Changes",
    "verification_bullets": "Verification",
    "impact_refs": "Impact",
    "carry_forward_bullets": "Carry forward",
}


def agrees(page: str, store: Json) -> bool:
    above, _, changelog = page.partition(_CHANGELOG)
    ids = set(re.findall(r"(?m)^#{2,3} §(\S+?)\.?(?: |$)", above))
    entries = store.get(ENTRIES, {})
    # That template escapes nothing, so the entries are compared by rendering them as it does.
    words = changelog.split() if "### " in changelog else []
    orders = (sorted(entries), sorted(entries, key=natural_order))
    return ids == store.get(SECTIONS, {}).keys() and any(
        words == " ".join(_entry(key, published(entries[key])) for key in order).split()
        for order in orders
    )


def _entry(key: str, record: Json) -> str:
    parts = [f"### {key} — {record.get('decision_summary') or ''}"]
    for field, label in _LISTS.items():
        if items := record.get(field):
            marker, joiner = ("§", ", ") if field == "impact_refs" else ("- ", " ")
            parts.append(f"**{label}**: " + joiner.join(f"{marker}{item}" for item in items))
    return " ".join(parts)
