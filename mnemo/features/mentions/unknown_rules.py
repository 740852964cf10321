"""The rules for names that the program does not have. `unknown_names.py` does the work."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Problem
from mnemo.core.model.roles import Role
from mnemo.core.rules import on_audit, on_change
from mnemo.core.snapshot.repository import Repository
from mnemo.features.mentions.edits import edit_of
from mnemo.features.mentions.names import MENTIONED
from mnemo.features.mentions.scanning.words import HAS_SNIPPETS
from mnemo.features.mentions.settings import MentionPaths
from mnemo.formats import DOC_LANGUAGES
from mnemo.prose.living import mention_language


@on_change
def newly_unknown(change: Change) -> Iterator[Problem]:
    """Report the flags, commands and imports that a change writes, and that do not exist."""
    if not (change.before.inputs.has(MentionPaths) and change.after.inputs.has(MentionPaths)):
        return
    if docs := [path for path in change.paths if _may_gain_a_name(change, path)]:
        from mnemo.features.mentions.unknown_names import written_by

        yield from written_by(change, docs)


def _may_gain_a_name(change: Change, path: str) -> bool:
    """Tell, without reading a doc's mentions, whether the change may add some code to it."""
    if Role.MENTIONS not in change.after.roles(path) or mention_language(path) not in DOC_LANGUAGES:
        return False
    added = edit_of(change, path).added
    if b"`" in added or b"::" in added:
        return True
    if not added.strip() or not change.after.definition_in(MENTIONED, HAS_SNIPPETS, path):
        return False
    from mnemo.features.mentions.scanning.blocks import code_blocks

    text, new_lines = change.after.text(path), set(added.split(b"\n")) - {b""}
    for block in code_blocks(text, mention_language(path)):
        if not new_lines.isdisjoint(text[block.start : block.end].split(b"\n")):
            return True
    return False


@on_audit
def long_unknown(change: Change, repository: Repository) -> Iterator[Problem]:
    """Report the names that did not exist before the uncommitted change either."""
    if change.after.inputs.has(MentionPaths):
        from mnemo.features.mentions.unknown_names import standing_in

        yield from standing_in(change, repository)
