"""The names by which a `§` finds a doc, and a section in any doc."""

from collections.abc import Iterator

from mnemo.core.index.contents import SECTIONS
from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.model.text import nfc

DOC_SECTIONS = NameKind("doc section", bool)
# A doc's stem and its leading words, in lower case: `loom` and `loom-spec` for `Loom-Spec.md`.
DOC_NAMES = NameKind("doc name", bool)
# The stem of any doc, in lower case, whether or not `§` can cite its sections.
DOC_STEMS = NameKind("doc stem", bool)


def doc_stems(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Give the index the name by which words such as `the README` can find this doc."""
    if Role.LINKS in workspace.roles(path):
        yield DOC_STEMS, nfc(paths.stem(path)).lower(), True


def section_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Give the index the names by which a `§` can find this doc, and its sections' ids.

    `Loom-Spec.md` is listed as `loom` and as `loom-spec`, so that `Loom §2` can find it.
    """
    if not workspace.roles(path) & DOC_ROLES or not workspace.scope.has_citable_sections(path):
        return
    words = nfc(paths.stem(path)).lower().split("-")
    for count in range(1, len(words) + 1):
        yield DOC_NAMES, "-".join(words[:count]), True
    for alias in workspace.names_in_doc(SECTIONS, path):
        yield DOC_SECTIONS, alias, True


def bare_id(written: str) -> str:
    """Return a section's id without its sign: `§2.1` gives `2.1`."""
    return nfc(written.strip().removeprefix("§"))
