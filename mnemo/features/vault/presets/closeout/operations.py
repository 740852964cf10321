"""The edits that a patch proposal can make to a note."""

import json
import re
from collections.abc import Callable

from mnemo.core.model.errors import RefusedError
from mnemo.features.vault.layout import casefold_nfc
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.formats.obsidian.wikilinks import WIKILINK_PATTERN, split_wikilink

APPEND = "append_to_section"
UPDATE_FIELD = "update_frontmatter_field"
ADD_LINK = "add_wikilink"
CHANGE_HEADING = "Proposed change"
_LINKS_HEADING = "Links"
# By the shape of a field, how to write a whole new value for it.
_HOW_TO_WRITE = {"list": "bullets or `[a, b]`", "map": "`{a: 1, b: 2}`"}

_CODE_BLOCK = re.compile(r"(?s)(?P<fence>`{3,})\w*\n(?P<code>.*)\n(?P=fence)")
_CODE_SPAN = re.compile(r"`(?P<code>[^`]+)`")
# Text that YAML would read as something else: `Note: hot`, `cone #6`, or `*urgent*`.
_MISREAD_AS_YAML = re.compile(r"[^\"'\[{].*(?:: | #)|[#*&!|>%@]")
# `"text"` with no escapes in it, or `'text'`.
_SIMPLY_QUOTED = re.compile(r"\"[^\"\\]*\"|'[^']*'")
# A quoted text, or a wikilink that is an item of `[a, [[Gas]]]`.
_QUOTED_OR_LINK_ITEM = r"(?P<quoted>\"[^\"]*\"|'[^']*')|(?<=[\[, ])\[\[[^\[\]]+\]\](?= *[,\]])"
# `### Gas`, but not the tag `#gas`.
_HEADING_START = re.compile(r"#+[ \t]")
_LEADING_BULLET = re.compile(r"\A[-*+] ")


def change_in(proposal: NoteFile) -> str:
    """Return the text under a proposal's "Proposed change" heading, or "" if there is none."""
    section = proposal.section(CHANGE_HEADING)
    if section is None:
        return ""
    return "\n".join(proposal.lines[section.start : section.end]).lstrip("\n").rstrip()


def proposed_change(proposal: NoteFile) -> str:
    """Return a proposal's change. Raise if it has none."""
    change = change_in(proposal)
    if not change:
        raise RefusedError(f"{proposal.name} has no text under `## {CHANGE_HEADING}`")
    return change


def _unfenced(change: str) -> str:
    """Strip the code fence or backticks, if any, that wrap the whole of a proposed edit.

    `change` is the Markdown under "Proposed change" in a note that proposes an edit to another. Its
    author may have formatted a new value such as `status: done` as code, and the backticks must not
    end up in the edited note.
    """
    text = change.strip()
    wrapped = _CODE_BLOCK.fullmatch(text) or _CODE_SPAN.fullmatch(text)
    if wrapped is None:
        return text
    if not wrapped["code"]:
        raise RefusedError("the proposed change is an empty code block")
    return wrapped["code"].strip()


def _required_field(proposal: NoteFile, key: str) -> str:
    value = proposal.front_matter.text(key)
    if not value:
        raise RefusedError(f"{proposal.name}: `{key}` is missing")
    return value


def _append(note: NoteFile, title: str, change: str) -> None:
    """Add text at the end of a note's section. Raise if that would alter the outline around it."""
    section = note.section(title)
    if section is None:
        raise RefusedError(f"{note.name} has no section `{title}`")

    def outline() -> list[str]:
        return [heading.title for heading in note.sections() if heading.level <= section.level]

    outline_before = outline()
    # A new subsection goes after the existing ones, and plain text before them.
    line = section.end if _HEADING_START.match(change) else section.own_end
    note.insert(line, change.split("\n"))
    if outline() != outline_before:
        raise RefusedError(f"the change would not stay inside the section `{title}` of {note.name}")


def _append_to_section(note: NoteFile, proposal: NoteFile, change: str) -> None:
    """Add the change to the note's section that the proposal's `section` names."""
    title = _required_field(proposal, "section").lstrip("# ")
    _append(note, title, change)


def _update_frontmatter_field(note: NoteFile, proposal: NoteFile, change: str) -> None:
    """Make the change the new value of the note's field that the proposal's `field` names.

    The field must exist, and a list or a map must remain one.
    """
    key = _required_field(proposal, "field")
    old_field = note.front_matter.field(key)
    if old_field is None:
        raise RefusedError(f"{note.name} has no front matter field `{key}`")
    shape = old_field.shape

    # The proposal may give `status: done` or only `done`.
    value = _unfenced(change).removeprefix(f"{key}:").strip()
    lines = [line.strip() for line in value.split("\n") if line.strip()]
    is_bulleted = all(line.startswith(("- ", "* ")) for line in lines)
    if shape != "scalar" and is_bulleted:
        note.set(key, [_bullet_value(line) for line in lines])
    elif "\n" in value:
        raise RefusedError(f"{proposal.name}: the new `{key}` must be on one line, or be bullets")
    elif re.fullmatch(WIKILINK_PATTERN, value) or _MISREAD_AS_YAML.match(value):
        # As YAML this would not be the text that was meant, so it is set as a string.
        note.set(key, value)
    else:
        note.set_source(key, _with_links_quoted(value))

    new_field = note.front_matter.field(key)
    if shape in _HOW_TO_WRITE and (new_field is None or new_field.shape != shape):
        raise RefusedError(
            f"{proposal.name}: `{key}` is a {shape} in {note.name}, and the change is not",
            hint=f"write all that it is to hold, as {_HOW_TO_WRITE[shape]}",
        )


def _with_links_quoted(value: str) -> str:
    """Quote the wikilinks that are whole items of a list, or YAML would take them for lists."""
    if not value.startswith("["):
        return value
    return re.sub(
        _QUOTED_OR_LINK_ITEM,
        lambda item: item["quoted"] or json.dumps(item[0], ensure_ascii=False),
        value,
    )


def _bullet_value(line: str) -> str:
    """Return a list item without its bullet and quotes: `- "clay"` gives `clay`."""
    item = _LEADING_BULLET.sub("", line).strip()
    if _SIMPLY_QUOTED.fullmatch(item):
        return item[1:-1]
    return item


def _add_wikilink(note: NoteFile, proposal: NoteFile, change: str) -> None:
    """Add the wikilink in `change` to the note's "Links", unless that links to the same target."""
    text = _LEADING_BULLET.sub("", _unfenced(change))
    new_targets = _link_targets(text)
    if len(new_targets) != 1 or "\n" in text:
        raise RefusedError(f"{proposal.name}: the change must be one line with one wikilink")
    if new_targets[0] not in _link_targets("\n".join(note.body(_LINKS_HEADING))):
        _append(note, _LINKS_HEADING, f"- {text}")
    elif re.search(r"\w", re.sub(WIKILINK_PATTERN, "", text)) and f"- {text}" not in note.lines:
        raise RefusedError(
            f"{note.name} has that link already, so the remark on it would be lost",
            hint=f"append the remark to the section `{_LINKS_HEADING}` instead",
        )


def _link_targets(text: str) -> list[str]:
    """Return the target of each wikilink in the text, folded for comparison."""
    targets = []
    for inner in re.findall(WIKILINK_PATTERN, text):
        target, _label = split_wikilink(inner)
        targets.append(casefold_nfc(target))
    return targets


# By a proposal's `operation`, a function of the note to edit, the proposal, and its change.
OPERATIONS: dict[str, Callable[[NoteFile, NoteFile, str], None]] = {
    APPEND: _append_to_section,
    UPDATE_FIELD: _update_frontmatter_field,
    ADD_LINK: _add_wikilink,
}
