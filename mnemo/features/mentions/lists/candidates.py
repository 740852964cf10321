"""Finding, by the index alone, the docs that may list a set of things."""

from collections import Counter
from collections.abc import Sequence

from mnemo.core.index.keys import path_key
from mnemo.core.index.workspace import Workspace, is_readme
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.features.mentions.names import files_mentioning
from mnemo.features.mentions.scope import MentionsPart
from mnemo.formats import DOC_LANGUAGES
from mnemo.prose.living import mention_language

RULE = "stale-list"
# A shorter list may have all of a family by chance.
MIN_MEMBERS = 4
# An item or a row that opens with a call, as "- `fire_kiln(cone)`: starts a firing" does.
LISTED_CALL = rb"(?m)^[ \t]*[-*+|] +\**`(\w+)\("
_SAMPLE_SIZE = 8
_FRONT_PAGES = ("", "/README.md", "/index.md", "/SKILL.md")


def docs_listing(workspace: Workspace, names: Sequence[str]) -> list[str]:
    """List the docs that name or link to at least half of a sample of these names or paths."""
    sample = names[:: max(1, len(names) // _SAMPLE_SIZE)][:_SAMPLE_SIZE]
    hits: Counter[str] = Counter()
    for name in sample:
        linking = workspace.files_that_looked_up(path_key(name + page) for page in _FRONT_PAGES)
        hits.update(linking | files_mentioning(workspace, [paths.index_word(name)]))
    docs = [doc for doc, count in hits.items() if 2 * count > len(sample)]
    return sorted(doc for doc in docs if may_hold_a_list(workspace, doc))


def may_hold_a_list(workspace: Workspace, path: str) -> bool:
    """Tell whether a file is a doc that is kept up. The index of a folder of records is one."""
    part, roles = workspace.scope.part(MentionsPart), workspace.roles(path)
    if part is None or mention_language(path) not in DOC_LANGUAGES:
        return False
    is_index = is_readme(path) and Role.LINKS in roles and Role.NOTE not in roles
    return Role.MENTIONS in roles or (is_index and part.may_mention(path))
