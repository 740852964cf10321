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
from mnemo.features.decisions.standing import IdStatus
from mnemo.prose.members import FILE, member_key, split_id

# For a claim that no other file may make.
EVERYWHERE = ""


class Claim(NamedTuple):
    """A place that defines an id. Two with the same id and `unique_in` are duplicates."""

    # The id as messages show it.
    label: str
    place: Place
    # The file or folder in which no second place may define it.
    unique_in: str = EVERYWHERE


class Series:
    """One series in one workspace, as a row of `[[series]]` declares it.

    `DecisionSeries` is the built-in one, and overrides what differs for decisions.
    """

    # The kind of name under which the index lists its ids.
    names: ClassVar[NameKind[IdStatus]] = MEMBERS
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

    def files_defining(self, key: str) -> list[DefiningFile[IdStatus]]:
        """Give the files that define an id, each with the status that it gives the id."""
        return self.workspace.files_defining(self.names, key)

    def files_meant(self, key: str, citing_path: str) -> list[DefiningFile[IdStatus]]:
        """Give the files defining an id that a citation in `citing_path` may mean.

        Where numbering restarts in each folder, nearby files win. A definition by a file's name or
        a heading wins over one in a list or a table.
        """
        defining_files = self.files_defining(key)
        if defining_files and self.restarts_in_each_folder():
            defining_files = self._narrow_by_folder(citing_path, defining_files)
        return _most_authoritative(defining_files)

    def _narrow_by_folder(
        self, path: str, defining_files: list[DefiningFile[IdStatus]]
    ) -> list[DefiningFile[IdStatus]]:
        """Narrow the files that define an id to those that a citation in `path` may mean.

        This is for a series that restarts in each folder. Files in the folder of `path` or above it
        win. Failing those, any may be meant, unless that folder has a numbering of its own.
        """
        above = [file for file in defining_files if paths.is_within(path, paths.parent(file.path))]
        if above:
            return above
        for first in self.files_defining(f"{self.prefix}-1"):
            if paths.parent(first.path) == paths.parent(path):
                return []
        return defining_files

    def claims(self, key: str) -> list[Claim]:
        """Give the places that define an id, so that duplicates can be reported.

        Places that only repeat it are left out: a table row if a heading defines it, and every list
        or table of a file after the first that has it.
        """
        claims = []
        for path, id_status in _most_authoritative(self.files_defining(key)):
            same_id = []
            for member in self.workspace.once_per_file(members_of, path):
                if member.form == id_status.form and member_key(member.id) == key:
                    same_id.append(member)
            for member in same_id:
                # `group` tells the lists and tables of one file apart.
                if member.group == same_id[0].group:
                    place = Place(path, member.start, member.end)
                    claims.append(Claim(member.id, place, self._unique_in(path, member.form)))
        return claims

    def _unique_in(self, path: str, form: str) -> str:
        """Give the file or folder within which a second definition of an id is a duplicate.

        An id in a heading, list or table need only be unique in its file. One in a file's name must
        be unique everywhere, or in its folder if numbering restarts there.
        """
        if form != FILE:
            return path
        if self.restarts_in_each_folder():
            return paths.parent(path)
        return EVERYWHERE

    # Its status, and its successors.

    def is_retired(self, key: str) -> bool:
        """Tell whether an id is defined, and is no longer in force in any file that defines it."""
        return _are_all_retired(self.files_defining(key))

    def retired_definition(self, key: str, citing_path: str) -> DefiningFile[IdStatus] | None:
        """Give the file defining the id that `citing_path` cites, if the id is retired there.

        Give None if it is in force or undefined, or if it is not clear which file is meant.
        """
        defining_files = self.files_meant(key, citing_path)
        is_ambiguous = len(defining_files) > 1 and not self.has_translations
        if is_ambiguous or not _are_all_retired(defining_files):
            return None
        return defining_files[0]

    def named_successors(self, path: str, id_status: IdStatus) -> list[str]:
        """Give the keys of the successors that a status in `path` names, existing or not."""
        return [self.key(successor) for successor in id_status.successors]

    def successors(self, key: str, path: str, id_status: IdStatus) -> list[str]:
        """Give the keys of the existing ids that the status of `key` names as its successors."""
        existing = []
        for successor in dict.fromkeys(self.named_successors(path, id_status)):
            # A link may lead to another file with the same number.
            is_itself = successor == key and not id_status.links
            if self.is_defined(successor) and not is_itself:
                existing.append(successor)
        return existing

    def succession(self, key: str) -> list[str]:
        """Give the keys of the ids that replaced this one, then of their successors, and so on."""
        chain = [key]
        # The chain grows while it is walked.
        for current in chain:
            defining_files = self.files_defining(current)
            if not _are_all_retired(defining_files):
                continue
            for path, id_status in defining_files:
                for successor in self.successors(current, path, id_status):
                    if successor not in chain:
                        chain.append(successor)
        return chain[1:]

    def links_to_successor(self, path: str, status: Status) -> bool:
        """Tell whether a status in `path` names its successor by a link, and so needs no id."""
        return bool(status.links)

    # What findings say.

    def state_in_words(self, id_status: IdStatus) -> str:
        """Give the end of the sentence `REQ-7 is ...` for an id that is not in force."""
        return id_status.state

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
        """Give the placeholder for an id in a hint such as `Superseded by ID`."""
        return "ID"


def configured_series(workspace: Workspace, member_id: str) -> Series:
    """Give the `[[series]]` that an id such as `REQ-7` belongs to.

    If none is configured for its prefix, give a series with no paths.
    """
    prefix, _ = split_id(member_id)
    for row in workspace.inputs.of(SeriesSettings).rows:
        if row.prefix == prefix:
            return Series(workspace, prefix, row)
    return Series(workspace, prefix)


def _most_authoritative(
    defining_files: list[DefiningFile[IdStatus]],
) -> list[DefiningFile[IdStatus]]:
    """Of the files that define one id, keep those that do so in the most authoritative way.

    The order is a file's name, a heading, a list item, a table row. The other files only repeat it.
    """
    if len(defining_files) < 2:
        return defining_files
    forms = [file.value.form for file in defining_files]
    best_form = min(forms, key=FORMS.index)
    return [file for file in defining_files if file.value.form == best_form]


def _are_all_retired(defining_files: list[DefiningFile[IdStatus]]) -> bool:
    """Tell whether an id is retired in each file that defines it. False if there are none."""
    for file in defining_files:
        if file.value.state == ACTIVE:
            return False
    return bool(defining_files)
