"""A series of ids that count up behind a prefix, and all that the rules ask about one.

An id is looked up by its *key*, in which padding does not count: `REQ-7` for `REQ-007`.
"""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from mnemo.core.index.workspace import DefiningFile, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import ACTIVE, Status
from mnemo.core.model.findings import Place
from mnemo.features.decisions.members import FORMS, MEMBERS, members_of
from mnemo.features.decisions.settings import SeriesRow, SeriesSettings
from mnemo.features.decisions.standing import Standing
from mnemo.prose.members import FILE, member_key, split_id

# For a claim that no other file may make.
EVERYWHERE = ""


class Claim(NamedTuple):
    """A place that defines an id."""

    # The id as messages show it.
    label: str
    place: Place
    # The file or folder in which no second place may define it.
    unique_in: str = EVERYWHERE


class Series:
    """One series in one workspace, as a row of `[[series]]` declares it.

    `DecisionSeries` is the built-in one, and overrides what differs for decisions.
    """

    # The sort of name under which the index lists its ids.
    names: ClassVar[NameKind[Standing]] = MEMBERS
    # Several files with one id may be one text in several languages.
    has_translations: ClassVar[bool] = False
    # A citation of a retired id is led on through its successors, to one that is in force.
    follows_succession: ClassVar[bool] = False
    # Each id has a file to itself, at which a finding can point.
    has_file_per_id: ClassVar[bool] = False

    def __init__(self, workspace: Workspace, prefix: str, row: SeriesRow | None = None) -> None:
        self.workspace = workspace
        self.prefix = prefix
        self._row = row

    # How an id is written.

    def key(self, cited_id: str) -> str:
        """Give the form in which ids are compared: `REQ-7` for `REQ-007`."""
        return member_key(cited_id)

    def show(self, cited_id: str) -> str:
        """Give an id, or its key, as messages show it."""
        return cited_id

    # Where an id is defined.

    def defining_paths(self) -> Sequence[str]:
        """Give the configured files, folders and globs in which its ids are defined."""
        if self._row is None:
            return ()
        return self._row.paths

    def restarts_in_each_folder(self) -> bool:
        return self._row is not None and self._row.by_folder

    def is_defined(self, key: str) -> bool:
        return self.workspace.is_defined(self.names, key)

    def files_defining(self, key: str) -> list[DefiningFile[Standing]]:
        """Give the files that define an id, each with the standing that it gives the id."""
        return self.workspace.files_defining(self.names, key)

    def holders_meant(self, key: str, citing_path: str) -> list[DefiningFile[Standing]]:
        """Give those holders of an id that a citation in the file at `citing_path` may mean."""
        holders = self.files_defining(key)
        if holders and self.restarts_in_each_folder():
            holders = self._in_reach_of(citing_path, holders)
        return _with_weightiest_form(holders)

    def _in_reach_of(
        self, path: str, holders: list[DefiningFile[Standing]]
    ) -> list[DefiningFile[Standing]]:
        """Give the holders in the folders above `path`, where numbering restarts in each folder.

        If there are none, any may be meant, unless the file's own folder has a numbering.
        """
        above = [holder for holder in holders if paths.is_within(path, paths.parent(holder.path))]
        if above:
            return above
        for first in self.files_defining(f"{self.prefix}-1"):
            if paths.parent(first.path) == paths.parent(path):
                return []
        return holders

    def claims(self, key: str) -> list[Claim]:
        """Give the places that define an id, without those that only trace it.

        A file's first list or table with the id defines it, and its later ones trace it.
        """
        claims = []
        for path, standing in _with_weightiest_form(self.files_defining(key)):
            namesakes = []
            for member in self.workspace.once_per_file(members_of, path):
                if member.form == standing.form and member_key(member.id) == key:
                    namesakes.append(member)
            for member in namesakes:
                if member.group == namesakes[0].group:
                    place = Place(path, member.start, member.end)
                    claims.append(Claim(member.id, place, self._unique_in(path, member.form)))
        return claims

    def _unique_in(self, path: str, form: str) -> str:
        """Give the file or folder in which an id that `path` defines must be the only one."""
        if form != FILE:
            return path
        if self.restarts_in_each_folder():
            return paths.parent(path)
        return EVERYWHERE

    # Its standing, and its successors.

    def is_retired(self, key: str) -> bool:
        """Tell whether an id is defined, and none of its holders has it in force."""
        return _are_all_retired(self.files_defining(key))

    def retired_holder(self, key: str, citing_path: str) -> DefiningFile[Standing] | None:
        """Give the holder that a citation means, if that is clear and it is not in force."""
        holders = self.holders_meant(key, citing_path)
        is_ambiguous = len(holders) > 1 and not self.has_translations
        if is_ambiguous or not _are_all_retired(holders):
            return None
        return holders[0]

    def named_successors(self, path: str, standing: Standing) -> list[str]:
        """Give the keys of the successors that a status in `path` names, existing or not."""
        return [self.key(successor) for successor in standing.successors]

    def successors(self, key: str, path: str, standing: Standing) -> list[str]:
        """Give the keys of the existing ids that directly replace one that `path` defines."""
        existing = []
        for successor in dict.fromkeys(self.named_successors(path, standing)):
            # A link may lead to another file with the same number.
            is_itself = successor == key and not standing.links
            if self.is_defined(successor) and not is_itself:
                existing.append(successor)
        return existing

    def succession(self, key: str) -> list[str]:
        """Give the key of every id that replaced this one, directly or in turn, nearest first."""
        chain = [key]
        # The chain grows while it is walked.
        for current in chain:
            holders = self.files_defining(current)
            if not _are_all_retired(holders):
                continue
            for path, standing in holders:
                for successor in self.successors(current, path, standing):
                    if successor not in chain:
                        chain.append(successor)
        return chain[1:]

    def links_to_successor(self, path: str, status: Status) -> bool:
        """Tell whether a status in `path` names its successor by a link, and so needs no id."""
        return bool(status.links)

    # What findings say.

    def state_in_words(self, standing: Standing) -> str:
        """Give the end of the sentence `REQ-7 is ...` for an id that is not in force."""
        return standing.state

    def undefined_hint(self) -> str:
        return "cite an id that exists; put an example or an outside id in backticks"

    def duplicate_message(self, label: str) -> str:
        return f"{label} is defined more than once"

    def duplicate_hint(self, path: str) -> str:
        return "give it a free number"

    def missing_successor_cause(self, status: Status) -> str:
        """Give the end of the sentence `REQ-7 is superseded, but ...`."""
        return "names no successor that exists"

    def id_placeholder(self) -> str:
        """Give what stands for any id in a hint."""
        return "ID"


def configured_series(workspace: Workspace, member_id: str) -> Series:
    """Give the `[[series]]` of an id such as `REQ-7`. One that no row declares has no paths."""
    prefix, _ = split_id(member_id)
    for row in workspace.inputs.of(SeriesSettings).rows:
        if row.prefix == prefix:
            return Series(workspace, prefix, row)
    return Series(workspace, prefix)


def _with_weightiest_form(holders: list[DefiningFile[Standing]]) -> list[DefiningFile[Standing]]:
    """Keep the holders whose form comes first in `FORMS`. The others only trace the id."""
    if len(holders) < 2:
        return holders
    forms = [holder.value.form for holder in holders]
    weightiest = min(forms, key=FORMS.index)
    return [holder for holder in holders if holder.value.form == weightiest]


def _are_all_retired(holders: list[DefiningFile[Standing]]) -> bool:
    """Tell whether there are holders, and none of them has the id in force."""
    for holder in holders:
        if holder.value.state == ACTIVE:
            return False
    return bool(holders)
