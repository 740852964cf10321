"""Quick tests of whether a change can concern any mention. Most commits fail them all.

Each may pass for nothing, but must pass whenever the rule behind it could find something.
"""

import re

from mnemo.core.index.change import Change
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.features.links.scope import site_of
from mnemo.features.mentions.edits import edit_of
from mnemo.features.mentions.names import MENTIONED
from mnemo.features.mentions.scanning.words import HAS_SNIPPETS, with_line_suffix
from mnemo.features.mentions.settings import MentionPaths
from mnemo.formats import DOC_LANGUAGES, doc_format
from mnemo.prose.living import is_agent_file, mention_language

# A line of front matter that may give a page another route.
ROUTE_FIELD = rb"(?m)^(?:slug|id|permalink|url|path) *[:=]"
_URL_OF_A_FILE = rb"/(?:blob|tree|raw|edit|branch)/|raw\.githubusercontent"


def is_checked(change: Change) -> bool:
    """Tell whether `[mentions]` is on before and after. The change that turns it on is spared."""
    return change.before.inputs.has(MentionPaths) and change.after.inputs.has(MentionPaths)


def may_lose_something_named(change: Change, path: str) -> bool:
    """Tell whether a change may take away a file, or a name, a line or a route of it."""
    if change.before.snapshot.node(path) is None:
        return False
    if not change.after.snapshot.is_file(path):
        return True
    word, index = paths.index_word(path), change.after
    if index.is_defined(MENTIONED, with_line_suffix(word)):
        return True
    if doc_format(path):
        if not site_of(change.before.scope, path):
            return False
        return bool(re.search(ROUTE_FIELD, b"\n".join(edit_of(change, path))))
    # A block may quote the file, and a new line within what it quotes makes it stale too.
    for doc, _ in index.iter_files_defining(MENTIONED, word):
        if index.definition_in(MENTIONED, HAS_SNIPPETS, doc):
            return True
    from mnemo.features.mentions.losses import may_lose_a_definition

    return may_lose_a_definition(change, path)


def may_gain_a_path(change: Change, path: str) -> bool:
    """Tell whether a file may gain a path that must exist: an agent's, or one in a URL."""
    if Role.MENTIONS not in change.after.roles(path):
        return False
    return is_agent_file(path) or bool(re.search(_URL_OF_A_FILE, edit_of(change, path).added))


def may_gain_a_name(change: Change, path: str) -> bool:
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
