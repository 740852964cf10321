"""The report's table of what code can cite, each with its status and the files that cite it."""

import re
from collections import defaultdict
from typing import Any

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Citable, lookups_of
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.refs import Target
from mnemo.core.model.roles import DOC_ROLES
from mnemo.core.refs.graph import outbound
from mnemo.features.decisions.members import member_at
from mnemo.prose.members import FILE, member_key, split_id
from mnemo.views.headlines import without_opening

# The bits of a file's state in a row, as the page's script reads them.
_CITES, _IS_BOUND = 1, 2
_SECTION_SIGN = "§"


def coverage(workspace: Workspace) -> list[dict[str, Any]]:
    """Return the HTML report's table of the sections, decisions and ids that code can cite.

    Each row names the files that cite or implement one. Rows are sorted by doc, then by name.
    """
    citables: list[Citable] = []
    for lookup in lookups_of(workspace):
        citables += lookup.citables(workspace)
    citables.sort(key=lambda citable: natural_order(f"{citable.path} {citable.name}"))
    citing_docs = _citing_docs(workspace)
    rows = []
    for citable in citables:
        docs = citing_docs[_target_of(workspace, citable)]
        rows.append(_row(workspace, citable, docs))
    return rows


def _citing_docs(workspace: Workspace) -> defaultdict[Target, set[str]]:
    """Return, for each file and for each name in one, the other docs that refer to it."""
    docs = defaultdict(set)
    for path in workspace.files_with(*DOC_ROLES):
        for edge in outbound(workspace, path):
            for target in edge.to.found:
                if target.path != path:
                    docs[target].add(workspace.show(path))
                    docs[Target(target.path)].add(workspace.show(path))
    return docs


def _target_of(workspace: Workspace, citable: Citable) -> Target:
    """Return what a reference to a row leads to. If it has a file to itself, a link there does."""
    if citable.name.startswith(_SECTION_SIGN):
        return Target(citable.path, citable.name.removeprefix(_SECTION_SIGN))
    target = Target(citable.path, member_key(citable.name))
    member = member_at(workspace, target)
    if member and member.form != FILE:
        return target
    return Target(citable.path)


def _row(workspace: Workspace, citable: Citable, docs: set[str]) -> dict[str, Any]:
    """Return the HTML report's row for a section or an id, with the code and docs that cite it.

    Each file has bit flags: it cites the section, the section lists it as its implementation
    (`_IS_BOUND`), or both.
    """
    files = dict.fromkeys(citable.cited_by, _CITES)
    for file in citable.bound_to:
        files[file] = files.get(file, 0) | _IS_BOUND
    return {
        "name": citable.name,
        "doc": workspace.show(citable.path),
        "files": files,
        "docs": sorted(docs - files.keys()),
        "title": _title_of(citable),
        "status": citable.status,
        "successors": list(citable.successors),
    }


def _title_of(citable: Citable) -> str:
    """Return a title less its own id: `Use gas` for ADR-0007's `7. Use gas` or `ADR 7: Use gas`."""
    if citable.name.startswith(_SECTION_SIGN):
        return citable.title
    prefix, number = map(re.escape, split_id(member_key(citable.name)))
    own_id = rf"(?i)\A\[?(?:{prefix}[ _-]?)?0*{number}\]?(?=[.:]?\s|[—–]|\Z)"
    return without_opening(own_id, citable.title)
