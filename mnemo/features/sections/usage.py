"""How each file uses the § sign, and which files mean something else by it."""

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
    # How many of the dangling name no doc, but match a section of a doc that is not searched.
    elsewhere: int = 0

    def plus(self, more: "Usage") -> "Usage":
        return Usage(
            self.resolved + more.resolved,
            self.dangling + more.dangling,
            self.elsewhere + more.elsewhere,
        )

    @property
    def means_something_else(self) -> bool:
        """Whether so many references dangle that § must refer to some other document here.

        A single dangling one is taken for a mistake, unless another doc has that section.
        """
        if self.dangling <= 1 and not self.elsewhere:
            return False
        return self.resolved / (self.resolved + self.dangling) < MIN_RESOLVED


def section_usage(workspace: Workspace) -> dict[str, Usage]:
    """Count the resolved and the dangling § references of each checked file, by path.

    Comments count only if there is a store or a default doc for them to cite.
    """
    checked_roles = {Role.SECTIONS}
    if workspace.scope.record_stores or workspace.inputs.files.default_doc:
        checked_roles.add(Role.CODE)
    usage = {}
    for path in sorted(workspace.snapshot.walk(workspace.inputs.root)):
        if checked_roles & workspace.roles(path):
            usage[path] = _usage_of_file(workspace, path)
    return usage


def _usage_of_file(workspace: Workspace, path: str) -> Usage:
    """Count a file's resolved and dangling § references, so that `init` can decide on excluding it.

    `elsewhere` counts the dangling bare ones whose section some other doc has, which suggests that
    § means that doc here. One that is not checked, as in `RFC 793 §3`, is not counted at all.
    """
    resolved = dangling = elsewhere = 0
    for _, ref, resolution in outbound(workspace, path, SECTION):
        if resolution.dangles:
            dangling += 1
            # A dangling reference has no target if it names no doc.
            if not resolution.targets and exists_anywhere(workspace, ref.text):
                elsewhere += 1
        # A target's name is the section's id. A guess that found only a doc proves nothing.
        elif any(target.name for target in resolution.targets):
            resolved += 1
    return Usage(resolved, dangling, elsewhere)


def files_to_exclude(workspace: Workspace, usage: dict[str, Usage]) -> list[str]:
    """Give the files for `init` to exclude, because a bare § in them means something else.

    The sign of that is that too many of their references dangle. A file that other checks need is
    kept.
    """
    # One source file has too few references to tell by, so its folder is asked too.
    code_usage_by_folder: defaultdict[str, Usage] = defaultdict(Usage)
    for path, file_usage in usage.items():
        if Role.CODE in workspace.roles(path):
            folder = paths.parent(path)
            code_usage_by_folder[folder] = code_usage_by_folder[folder].plus(file_usage)

    to_exclude = []
    for path, file_usage in usage.items():
        if not file_usage.dangling:
            continue
        means_something_else = file_usage.means_something_else
        if not means_something_else and Role.CODE in workspace.roles(path):
            means_something_else = code_usage_by_folder[paths.parent(path)].means_something_else
        if means_something_else and not _is_needed(workspace, path):
            to_exclude.append(path)
    return to_exclude


def _is_needed(workspace: Workspace, path: str) -> bool:
    """Tell whether a file must not be excluded, because other checks depend on it.

    Code is needed if it cites a decision, or a section lists it as its implementation. A doc is
    needed if it is a decision, a record of history or the default doc.
    """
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
    """Give those of `excluded_docs` that `init` must not exclude, as their sections are cited.

    `before` is the workspace with those docs, `usage` counts its references, and `after` is the
    workspace without them. A doc is needed if a store's record lists a section that would be lost.
    """
    usage_after = section_usage(after)
    # A loose `§8.B` is accepted if any doc has a section 8, without saying which. So if more
    # references dangle now, every doc with a numbered section that would be lost is kept.
    more_dangle = any(usage_after[path].dangling > usage[path].dangling for path in usage_after)
    stores = record_store_contents(before)
    needed = set()
    for path in excluded_docs:
        for section, name in _lost_names(before, after, path):
            may_be_cited = more_dangle and section.number
            if may_be_cited or any(store.lists_as_affected(name) for store in stores):
                needed.add(path)
    return needed


def _lost_names(before: Workspace, after: Workspace, doc: str) -> Iterator[tuple[Section, str]]:
    """Yield the section ids and numbers of `doc` that exist nowhere once it is excluded.

    `before` is the workspace with the doc, and `after` without it. Each comes with its section.
    """
    for section in before.doc(doc).sections:
        for name in (section.id, section.number):
            if name and not exists_anywhere(after, name):
                yield section, name


def exclusions(workspace: Workspace, files: list[str]) -> tuple[str, ...]:
    """Give the paths for `workspace.exclude` that leave out `files`.

    A folder that holds several of them, and nothing else to check, will gain more. So the outermost
    such folder is listed in place of its files.
    """
    if not files:
        return ()
    kept_folders = _folders_to_keep(workspace, set(files))
    count_by_folder = Counter[str]()
    for path in files:
        count_by_folder.update(paths.ancestors(path))

    entries = []
    for path in files:
        entry = workspace.show(path)
        for folder in paths.ancestors(path):
            if folder not in kept_folders and count_by_folder[folder] > 1:
                entry = f"{workspace.show(folder)}/"
        entries.append(entry)
    return tuple(dict.fromkeys(entries))


def _folders_to_keep(workspace: Workspace, excluded: set[str]) -> set[str]:
    """Give the folders that must not be excluded whole.

    Those are the root, the folders above it, and any that holds a checked file not in `excluded`.
    """
    root = workspace.inputs.root
    folders = {root, *paths.ancestors(root)}
    for path in workspace.snapshot.walk(root):
        if path not in excluded and workspace.roles(path):
            folders.update(paths.ancestors(path))
    return folders
