"""How each file uses the § sign, and which files, the strays, mean something else by it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.index.contents import record_store_contents
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import Section
from mnemo.core.model.refs import DECISION, SECTION
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.refs.graph import outbound
from mnemo.features.sections.ids import exists_anywhere, sections_in

# § references are checked only where nearly all of them already resolve. Elsewhere the sign
# is used for something else, and checking it would reject good commits.
MIN_RESOLVED = 0.9


class Usage(NamedTuple):
    """How the § references of one file, or of one folder, fare."""

    resolved: int = 0
    dangling: int = 0
    # Those of the dangling that are bare, and that some doc which is not searched has.
    elsewhere: int = 0

    def plus(self, more: "Usage") -> "Usage":
        return Usage(
            self.resolved + more.resolved,
            self.dangling + more.dangling,
            self.elsewhere + more.elsewhere,
        )

    @property
    def means_something_else(self) -> bool:
        """Whether too few references resolve for the others to be slips.

        A single one that dangles is taken for a slip, unless another doc has its section.
        """
        if self.dangling <= 1 and not self.elsewhere:
            return False
        return self.resolved / (self.resolved + self.dangling) < MIN_RESOLVED


def section_usage(workspace: Workspace) -> dict[str, Usage]:
    """Give the usage of each file whose § references this workspace checks, in sorted order."""
    checked_roles = {Role.SECTIONS}
    if workspace.scope.record_stores or workspace.inputs.files.default_doc:
        checked_roles.add(Role.CODE)
    usage = {}
    for path in sorted(workspace.snapshot.walk(workspace.inputs.root)):
        if checked_roles & workspace.roles(path):
            usage[path] = _usage_of_file(workspace, path)
    return usage


def _usage_of_file(workspace: Workspace, path: str) -> Usage:
    """Count a file's § references. One that is none of our business is no evidence either way."""
    resolved = dangling = elsewhere = 0
    for _, ref, resolution in outbound(workspace, path, SECTION):
        if resolution.dangles:
            dangling += 1
            if not resolution.targets and exists_anywhere(workspace, ref.text):
                elsewhere += 1
        elif any(target.name for target in resolution.targets):
            resolved += 1
    return Usage(resolved, dangling, elsewhere)


def stray_files(workspace: Workspace, usage: dict[str, Usage]) -> list[str]:
    """Give the files in which a bare § means something else, and that can be spared."""
    # One source file has too few references to tell by, so its folder is asked too.
    code_usage_by_folder: defaultdict[str, Usage] = defaultdict(Usage)
    for path, file_usage in usage.items():
        if Role.CODE in workspace.roles(path):
            folder = paths.parent(path)
            code_usage_by_folder[folder] = code_usage_by_folder[folder].plus(file_usage)

    strays = []
    for path, file_usage in usage.items():
        if not file_usage.dangling:
            continue
        is_stray = file_usage.means_something_else
        if not is_stray and Role.CODE in workspace.roles(path):
            is_stray = code_usage_by_folder[paths.parent(path)].means_something_else
        if is_stray and not _is_needed(workspace, path):
            strays.append(path)
    return strays


def _is_needed(workspace: Workspace, path: str) -> bool:
    """Tell whether to exclude the file would leave history, decisions or a binding unguarded."""
    roles = workspace.roles(path)
    if Role.CODE in roles:
        cites_decision = any(ref.kind == DECISION for ref in workspace.refs(path))
        return cites_decision or _is_bound(workspace, path)
    if roles & {Role.DECISION, Role.RELEASES, Role.DIGEST}:
        return True
    return workspace.doc(path).has_frozen_text or path == workspace.inputs.files.default_doc


def _is_bound(workspace: Workspace, path: str) -> bool:
    """Tell whether a source file cites a section that lists it as an implementation."""
    for edge in outbound(workspace, path, SECTION):
        for target in edge.to.found:
            for section in sections_in(workspace, target.path, target.name):
                if section.files and nfc(path) in section.files:
                    return True
    return False


def relied_on(
    before: Workspace, after: Workspace, usage: dict[str, Usage], excluded_docs: set[str]
) -> set[str]:
    """Give those of the excluded docs whose sections other files need.

    `before` has the docs, `usage` is its usage, and `after` excludes them. An id in a shared
    source, and a reference with a tail such as `§8.B`, may mean a section of any doc.
    """
    usage_after = section_usage(after)
    more_dangle = any(usage_after[path].dangling > usage[path].dangling for path in usage_after)
    shared_sources = record_store_contents(before)
    needed = set()
    for path in excluded_docs:
        for section, name in _lost_names(before, after, path):
            may_be_cited = more_dangle and section.number
            if may_be_cited or any(source.names_section(name) for source in shared_sources):
                needed.add(path)
    return needed


def _lost_names(before: Workspace, after: Workspace, doc: str) -> Iterator[tuple[Section, str]]:
    """Yield each id and number, with its section, that a doc has `before` and none has `after`."""
    for section in before.doc(doc).sections:
        for name in (section.id, section.number):
            if name and not exists_anywhere(after, name):
                yield section, name


def exclusions(workspace: Workspace, strays: list[str]) -> tuple[str, ...]:
    """Give the paths that `exclude` is to list in order to leave the strays out.

    A folder that holds several strays, and nothing else to check, will gain more of them. So the
    outermost such folder is listed in place of its files.
    """
    if not strays:
        return ()
    kept_folders = _folders_to_keep(workspace, set(strays))
    stray_counts = Counter[str]()
    for path in strays:
        stray_counts.update(paths.ancestors(path))

    entries = []
    for path in strays:
        entry = workspace.show(path)
        for folder in paths.ancestors(path):
            if folder not in kept_folders and stray_counts[folder] > 1:
                entry = f"{workspace.show(folder)}/"
        entries.append(entry)
    return tuple(dict.fromkeys(entries))


def _folders_to_keep(workspace: Workspace, strays: set[str]) -> set[str]:
    """Give the root, the folders above it, and those that hold a checked file that is no stray."""
    root = workspace.inputs.root
    folders = {root, *paths.ancestors(root)}
    for path in workspace.snapshot.walk(root):
        if path not in strays and workspace.roles(path):
            folders.update(paths.ancestors(path))
    return folders
