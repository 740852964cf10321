"""Whether a page that Rust Mnemosyne rendered still shows the store's entries and section ids."""

import re

from mnemo.core.model.ordering import natural_order
from mnemo.features.store.loading import ENTRIES, SECTIONS, Json
from mnemo.features.store.publishable import published

HEADER = "# GENERATED.md"
_CHANGELOG = "\n## Changelog (atomic ledger)\n"
# The id in `## §2.1. Venting`.
_SECTION_HEADING = r"(?m)^#{2,3} §(\S+?)\.?(?: |$)"
_LISTS = {
    "changes_bullets": "Changes",
    "verification_bullets": "Verification",
    "impact_refs": "Impact",
    "carry_forward_bullets": "Carry forward",
}


def agrees(page: str, store: Json) -> bool:
    """Tell whether a page that Rust Mnemosyne rendered is still up to date with the store.

    It must have the same section ids, and the same text for every entry apart from white space.
    """
    above_changelog, _, changelog = page.partition(_CHANGELOG)
    section_ids = set(re.findall(_SECTION_HEADING, above_changelog))
    if section_ids != store.get(SECTIONS, {}).keys():
        return False
    # That template escapes nothing, so the entries are compared by rendering them as it does.
    words = changelog.split() if "### " in changelog else []
    entries = store.get(ENTRIES, {})
    # Either order is accepted: `Round 10` before `Round 9`, or after it.
    for keys in (sorted(entries), sorted(entries, key=natural_order)):
        rendered = " ".join(_render_entry(key, published(entries[key])) for key in keys)
        if words == rendered.split():
            return True
    return False


def _render_entry(key: str, record: Json) -> str:
    """Render a changelog entry as Rust Mnemosyne, mnemo's predecessor, did in its GENERATED.md.

    The caller compares this with such a file word by word, to tell whether the file is up to date.
    Line breaks do not matter for that, so it is one line: `### Round 5 — Why **Changes**: - a`.
    """
    parts = [f"### {key} — {record.get('decision_summary') or ''}"]
    for field, label in _LISTS.items():
        items = record.get(field)
        if not items:
            continue
        if field == "impact_refs":
            listed = ", ".join(f"§{item}" for item in items)
        else:
            listed = " ".join(f"- {item}" for item in items)
        parts.append(f"**{label}**: {listed}")
    return " ".join(parts)
