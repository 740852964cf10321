"""Counting how a reference's peers fare: the committed references of the same form near it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from mnemo.core.index.keys import path_key
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import LOOSE, Reach, Ref, Resolution
from mnemo.core.refs.kind import Form
from mnemo.formats import doc_format

# Fewer peers than this may resolve, or fail, by chance.
ENOUGH_PEERS = 5
# The share of peers that must resolve to prove a reading, and that must fail to make a herd.
PROVEN_SHARE = 0.9
HERD_SHARE = 0.5
# A larger folder is sampled, so that one bad link never costs a reading of the whole tree.
_MAX_FILES = 400


class Peers(NamedTuple):
    """How some references fare."""

    resolved: int = 0
    missing: int = 0
    # The file or folder that holds them or, if `is_destination`, that they lead into.
    where: str = ""
    is_destination: bool = False
    # How many more are left out, since they fail with the other links to their destination. They
    # would hide a sound reading.
    set_aside: int = 0
    # Only some of the folder's files were read.
    is_sample: bool = False

    @property
    def total(self) -> int:
        return self.resolved + self.missing

    @property
    def are_enough(self) -> bool:
        return self.total >= ENOUGH_PEERS

    @property
    def prove_the_reading(self) -> bool:
        return self.are_enough and self.resolved >= PROVEN_SHARE * self.total

    @property
    def are_a_herd(self) -> bool:
        return self.are_enough and self.missing >= HERD_SHARE * self.total

    def place(self, workspace: Workspace, seen_from: str) -> str:
        """Say where they are, to a reader of the file `seen_from`: `in docs/` or `into api/`."""
        if self.where == seen_from:
            shown = "this file"
        elif workspace.snapshot.is_file(self.where):
            shown = workspace.show(self.where)
        elif paths.is_within(workspace.inputs.root, self.where):
            shown = "the workspace"
        else:
            shown = f"{workspace.show(self.where)}/"
        if self.is_destination:
            return f"into {shown}"
        if self.is_sample:
            return f"in a sample of {shown}"
        return f"in {shown}"


class Census:
    """The references of one snapshot, counted only where they are asked for."""

    def __init__(self, workspace: Workspace, problems: Iterable[Problem]) -> None:
        """`problems` are the snapshot's own, which tell where its dangling references lead."""
        self._workspace = workspace
        self._problems = []
        # The user has said that these are no faults, or no concern, so they are no evidence.
        self._waived: set[Place] = set()
        for problem in problems:
            if problem.waived:
                self._waived.add(problem.place)
            else:
                self._problems.append(problem)
        self._counts: dict[tuple[str, str, Form], Peers] = {}
        self._into: dict[str, Peers] = {}
        self._files: dict[str, list[str]] = {}

    def nearest(self, path: str, kind: str, form: Form) -> Peers:
        """Count the references of this form in the file, or the nearest folder with enough."""
        peers = Peers()
        for where in (path, *paths.ancestors(path)):
            peers = self._within(where, kind, form)
            if peers.missing > max(peers.resolved, 1):
                # The others fail too, so those that were set aside are more of the same.
                peers = peers._replace(missing=peers.missing + peers.set_aside, set_aside=0)
            if peers.are_enough:
                break
        return peers

    def bound_for(self, destination: str) -> Peers:
        """Count the links into one missing folder, or to the anchors of one page."""
        if destination not in self._into:
            missing = self._missing_by_destination[destination]
            resolved = 0
            if missing >= ENOUGH_PEERS:
                resolved = self._count_anchors_into(destination)
            self._into[destination] = Peers(resolved, missing, destination, True)
        return self._into[destination]

    def is_herd_bound_for(self, destination: str) -> bool:
        peers = self.bound_for(destination)
        return peers.missing >= ENOUGH_PEERS and peers.are_a_herd

    def count_repeats(self, problem: Problem) -> int:
        """Count the files in which a reference misses the very target that this one misses."""
        return len(self._files_by_target.get(_target_of(problem), ()))

    @cached_property
    def _files_by_target(self) -> dict[tuple[str, str, str], set[str]]:
        files = defaultdict(set)
        for problem in self._problems:
            if problem.ref:
                files[_target_of(problem)].add(problem.place.path)
        return files

    def _within(self, where: str, kind: str, form: Form) -> Peers:
        """Count the references of this form in a file, or below a folder."""
        if (where, kind, form) not in self._counts:
            is_file = self._workspace.snapshot.is_file(where)
            count = self._count_in_file if is_file else self._count_in_folder
            self._counts[where, kind, form] = count(where, kind, form)
        return self._counts[where, kind, form]

    def _count_in_folder(self, folder: str, kind: str, form: Form) -> Peers:
        workspace = self._workspace
        if folder not in self._files:
            self._files[folder] = sorted(workspace.snapshot.walk(folder))
        # Source files may far outnumber the docs, and would crowd them out of a sample.
        files = [file for file in self._files[folder] if bool(doc_format(file)) == form.is_in_doc]
        files = [file for file in files if workspace.roles(file)]
        sample = files[:: len(files) // _MAX_FILES + 1]
        workspace.preload(sample)
        counts = [self._within(file, kind, form) for file in sample]
        return Peers(
            resolved=sum(count.resolved for count in counts),
            missing=sum(count.missing for count in counts),
            where=folder,
            set_aside=sum(count.set_aside for count in counts),
            is_sample=len(sample) < len(files),
        )

    def _count_in_file(self, path: str, kind: str, form: Form) -> Peers:
        workspace = self._workspace
        resolved = missing = set_aside = 0
        for ref in self._refs_with_form(path, kind, form):
            resolution = workspace.kind_of(ref).resolve(workspace, path, ref)
            if is_resolved(resolution):
                resolved += 1
            elif not _is_missing(resolution) or Place(path, ref.start, ref.end) in self._waived:
                continue
            elif self._is_in_another_herd(path, ref):
                set_aside += 1
            else:
                missing += 1
        return Peers(resolved, missing, path, set_aside=set_aside)

    def _refs_with_form(self, path: str, kind: str, form: Form) -> list[Ref]:
        """List a file's checked references of one kind and form."""
        workspace = self._workspace
        refs = [ref for ref in workspace.refs(path) if ref.kind == kind]
        if not refs:
            return []
        handler, roles = workspace.kind_of(refs[0]), workspace.roles(path)
        if handler.role(roles) not in roles:
            return []
        alike = handler.with_form(workspace, path, form, refs)
        return [ref for ref in alike if ref.notation != LOOSE and not ref.in_status]

    def _is_in_another_herd(self, path: str, ref: Ref) -> bool:
        """Tell whether a link fails together with the others to its destination."""
        destination = self._destinations.get(Place(path, ref.start, ref.end))
        return destination is not None and self.is_herd_bound_for(destination)

    @cached_property
    def _destinations(self) -> dict[Place, str]:
        destinations = {}
        for problem in self._problems:
            if destination := destination_of(self._workspace, problem):
                destinations[problem.place] = destination
        return destinations

    @cached_property
    def _missing_by_destination(self) -> Counter[str]:
        return Counter(self._destinations.values())

    def _count_anchors_into(self, page: str) -> int:
        """Count the links that find an anchor of this page."""
        citers = self._workspace.files_that_looked_up([path_key(page)]) | {page}
        count = 0
        for resolution in self._resolutions_of_anchors(sorted(citers)[:_MAX_FILES]):
            if is_resolved(resolution) and resolution.file == page:
                count += 1
        return count

    def _resolutions_of_anchors(self, files: list[str]) -> Iterator[Resolution]:
        workspace = self._workspace
        for path in files:
            for ref in workspace.refs(path):
                if "#" in ref.text:
                    yield workspace.kind_of(ref).resolve(workspace, path, ref)


def destination_of(workspace: Workspace, problem: Problem) -> str:
    """Give the page that lacks a link's anchor, or the outermost missing folder above its file.

    Give "" for a file that is missing from a folder which exists.
    """
    ref, target = problem.ref, problem.target
    if ref is None or not target or workspace.kind_of(ref).is_id:
        return ""
    if workspace.find(target):
        return target if "#" in ref.text else ""
    for folder in reversed(paths.ancestors(target)):
        if folder and not workspace.find(folder):
            return folder
    return ""


def _target_of(problem: Problem) -> tuple[str, str, str]:
    if problem.target and "#" not in problem.subject:
        return problem.kind, problem.target, ""
    return problem.kind, problem.target, problem.subject.rpartition("#")[2]


def is_resolved(resolution: Resolution) -> bool:
    return resolution.reach in (Reach.FOUND, Reach.GUESSED, Reach.AMBIGUOUS)


def _is_missing(resolution: Resolution) -> bool:
    """Tell whether a reference was not found, with no sign that a build makes its target."""
    if resolution.reach == Reach.UNKNOWN:
        return not resolution.is_built
    return resolution.reach in (Reach.NO_FILE, Reach.NO_NAME)
