"""How each file uses the § sign, and which files mean something else by it."""

from collections import Counter, defaultdict
from typing import NamedTuple

from mnemo.core.index.contents import shared_contents
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import DECISION, SECTION
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.refs.graph import outbound
from mnemo.features.sections.ids import exists_anywhere, sections_in

# § references are checked only where nearly all of them already resolve. Elsewhere the sign
# is used for something else, and checking it would reject good commits.
MIN_RESOLVED = 0.9


class Usage(NamedTuple):
    """How one file's § references fare."""

    resolved: int
    dangling: int
    # Those of the dangling that are bare, and that some doc which is not searched has.
    elsewhere: int

    @property
    def means_something_else(self) -> bool:
        share = self.resolved / (self.resolved + self.dangling or 1)
        return (self.elsewhere > 0 or self.dangling > 1) and share < MIN_RESOLVED


def section_usage(workspace: Workspace) -> dict[str, Usage]:
    """The files whose § references are checked under a trial configuration."""
    in_code = bool(workspace.scope.shared_sources or workspace.inputs.files.default_doc)
    read = {Role.SECTIONS, Role.CODE} if in_code else {Role.SECTIONS}
    files = sorted(workspace.snapshot.walk(workspace.inputs.root))
    return {path: _usage(workspace, path) for path in files if read & workspace.roles(path)}


def _usage(workspace: Workspace, path: str) -> Usage:
    resolved = dangling = elsewhere = 0
    for _, ref, to in outbound(workspace, path, SECTION):
        # A reference that is none of our business is no evidence either way.
        resolved += any(target.name for target in to.found)
        dangling += to.dangles
        elsewhere += to.dangles and not to.targets and exists_anywhere(workspace, ref.text)
    return Usage(resolved, dangling, elsewhere)


def stray_files(workspace: Workspace, usage: dict[str, Usage]) -> list[str]:
    """The files in which a bare § means something else, and that can be spared."""
    # One source file has too few references to tell by, so its folder is asked too.
    code = {path for path in usage if Role.CODE in workspace.roles(path)}
    members = defaultdict(list)
    for path in code:
        members[paths.parent(path)].append(usage[path])
    folders = {
        folder
        for folder, uses in members.items()
        if Usage(*map(sum, zip(*uses, strict=True))).means_something_else
    }
    return [
        path
        for path, use in usage.items()
        if use.dangling
        and (use.means_something_else or (path in code and paths.parent(path) in folders))
        and not _is_needed(workspace, path)
    ]


def _is_needed(workspace: Workspace, path: str) -> bool:
    """Whether to exclude the file would leave history, decisions or a binding unguarded."""
    roles = workspace.roles(path)
    if Role.CODE not in roles:
        return (
            bool(roles & {Role.DECISION, Role.RELEASES, Role.DIGEST})
            or workspace.doc(path).has_frozen_text
            or path == workspace.inputs.files.default_doc
        )
    targets = (target for edge in outbound(workspace, path, SECTION) for target in edge.to.found)
    is_bound = any(
        nfc(path) in (s.files or ()) for to in targets for s in sections_in(workspace, *to)
    )
    return is_bound or any(ref.kind == DECISION for ref in workspace.refs(path))


def relied_on(
    before: Workspace, after: Workspace, usage: dict[str, Usage], docs: set[str]
) -> set[str]:
    """Those of the excluded `docs` that others need: the store's ids and tails reach any doc."""
    broke = any(use.dangling > usage[path].dangling for path, use in section_usage(after).items())
    return {
        path
        for path in docs
        for section in before.doc(path).sections
        for name in filter(None, (section.id, section.number))
        if not exists_anywhere(after, name)
        and (
            (broke and section.number)
            or any(c.names_section(name) for c in shared_contents(before))
        )
    }


def exclusions(workspace: Workspace, strays: list[str]) -> tuple[str, ...]:
    """A folder that holds several strays, and nothing else to check, will gain more of them."""
    root, chosen = workspace.inputs.root, set(strays)
    files = workspace.snapshot.walk(root) if strays else ()
    others = (path for path in files if path not in chosen and workspace.roles(path))
    mixed = {root, *(folder for path in (root, *others) for folder in paths.ancestors(path))}
    counts = Counter(folder for path in strays for folder in paths.ancestors(path))
    found = []
    for path in strays:
        whole = [each for each in paths.ancestors(path) if each not in mixed and counts[each] > 1]
        found.append(workspace.show(whole[-1]) + "/" if whole else workspace.show(path))
    return tuple(dict.fromkeys(found))
