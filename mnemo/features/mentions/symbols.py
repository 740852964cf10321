"""Mentions of a definition by its name alone: a function, a key, a variable or a skill."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.listing import files_by_name
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import IN_DIRECTIVE, IN_EXAMPLE, PATH, SYMBOL, Ref, Splice, Target
from mnemo.core.model.text import line_end, line_start
from mnemo.core.refs.kind import Drift, resolve
from mnemo.features.links.scope import site_of
from mnemo.features.mentions.definitions import (
    COMPOUND_NAME,
    Former,
    lost_definitions,
    new_name_of,
    skill_name,
    unused_names,
)
from mnemo.features.mentions.drift import UNPARSABLE, Mention, Obstacle, fate_of_name, may_mean
from mnemo.features.mentions.edits import edit_of
from mnemo.features.mentions.layout import is_aside, is_test
from mnemo.features.mentions.names import mentions_in
from mnemo.features.mentions.owners import is_in_another_s_file, is_of_another_owner
from mnemo.features.mentions.variables import prefix_of
from mnemo.formats.source.languages import is_code
from mnemo.prose.readers import symbols_in

# The last two bytes before the name in `::: beat` and in Sphinx's ":func:`beat`".
_API_MARKUP = (b": ", b":`")
# How many bytes may stand between a symbol and the file that is named beside it.
_MAX_GAP_TO_FILE = 16


class Suspect(NamedTuple):
    """A mention of a name that some file no longer defines."""

    drift: Drift
    # That file is named beside it, so it is untrue even if the name lives on in another.
    names_its_file: bool


class SymbolMention(Mention):
    name = SYMBOL
    rule = "stale-symbol"

    def find_drift(self, change: Change) -> Iterator[Drift]:
        """Yield the mentions of functions, classes and other definitions that the change removed.

        A mention is stale if no code has the name any more, or if the file named next to it lost
        it.
        """
        former_files = lost_definitions(change)

        def has_lost_name(ref: Ref) -> bool:
            return last_word(ref.text) in former_files

        suspects = []
        for path, ref in self.unedited_mentions(change, former_files, has_lost_name):
            if suspect := _as_suspect(change, path, ref, former_files[last_word(ref.text)]):
                suspects.append(suspect)

        # One search of the tree answers for all the names.
        sought = {drift.was for drift, names_its_file in suspects if not names_its_file}
        skills = {name for file, name in sought if skill_name(file)}
        unused = unused_names(change.after, {name for _, name in sought} - skills)
        unused |= {name for name in skills if not _is_still_a_name(change.after, name)}
        for drift, names_its_file in suspects:
            if names_its_file or drift.was.name in unused:
                yield _with_rename_repair(change, drift, former_files[drift.was.name])

    def fate(self, change: Change, gone: Target, drift: Drift) -> str:
        if not skill_name(gone.path):
            return fate_of_name(change, gone, drift)
        if drift.now:
            return f"`{gone.name}` is now `{drift.now.name}`"
        return f"`{gone.name}` is gone, with `{change.after.show(gone.path)}`"

    def is_about_the_past(self, workspace: Workspace, path: str, ref: Ref) -> bool:
        from mnemo.features.mentions.voice import tells_of_the_past

        return tells_of_the_past(workspace, path, ref)

    def rule_for(self, workspace: Workspace, drift: Drift) -> str:
        return rule_for_symbol(workspace, drift)

    def obstacle(self, change: Change, drift: Drift) -> Obstacle | None:
        return UNPARSABLE if is_left_unparsable(change, drift.was.path) else None


def rule_for_symbol(workspace: Workspace, drift: Drift) -> str:
    """Give a rule that rejects if a site's build would import the name, or else one that warns."""
    if drift.ref.surrounding == IN_DIRECTIVE and site_of(workspace.scope, drift.path):
        return "stale-api-page"
    return "stale-symbol"


def is_left_unparsable(change: Change, path: str) -> bool:
    """Tell whether a source file parsed before the change, and is still there but does not now."""
    new_path = change.new_path(path)
    if not is_code(path) or not change.after.snapshot.is_file(new_path):
        return False
    parses = symbols_in(change.after, new_path).defined is not None
    return not parses and symbols_in(change.before, path).defined is not None


def _is_still_a_name(workspace: Workspace, skill: str) -> bool:
    """Tell whether a skill's name is still that of some skill, doc or folder."""
    by_name = workspace.once_per_file(files_by_name, "")
    return skill in by_name or f"{skill}.md" in by_name


def last_word(symbol: str) -> str:
    """Give a symbol without its qualifiers: `Kiln.fire` and `kiln::fire` both give `fire`."""
    return re.split(r"[^\w$-]", symbol)[-1]


def _with_repair(drift: Drift, new_text: str, new_name: str) -> Drift:
    """Add a repair to a stale mention: its target is now `new_name`, written as `new_text`."""
    return drift._replace(
        now=drift.was._replace(name=new_name),
        repair=drift.ref._replace(text=new_text),
        splices=[Splice(drift.ref.start, drift.ref.end, new_text, is_shown=True)],
    )


def _as_suspect(change: Change, path: str, ref: Ref, formers: list[Former]) -> Suspect | None:
    """Decide whether a mention may mean a removed definition, and give None if it does not.

    The mention counts if one of the files that lost the name is named next to it, as in "`fire` in
    `kiln.py`". Otherwise its name must be distinctive, as `fire_kiln` is, and it must not belong to
    another library, as `os.path.join` does.
    """
    name = last_word(ref.text)
    if defining_file := _file_named_beside(change, path, ref, [each.path for each in formers]):
        return Suspect(Drift(path, ref, Target(defining_file, name)), names_its_file=True)
    # Nothing says which of several files is meant, so the first is tested and reported.
    former = min(formers, key=lambda each: (each.is_local, is_test(each.path)))
    if not may_mean(change.after, path, former.path):
        return None
    text = change.after.text(path)
    is_slash_command = skill_name(former.path) and re.search(
        rb"`/(?:[\w-]+:)?\Z", text[max(0, ref.start - 40) : ref.start]
    )
    if not is_distinctive(text, ref) and not is_slash_command:
        return None
    if is_of_another_owner(change.before, text, ref, former.path) or _is_the_doc_s_own(text, name):
        return None
    if ref.surrounding == IN_EXAMPLE and not _may_be_meant_by_example(change, path, ref, former):
        return None
    if former.is_variable and _is_derived_now(change, name):
        return None
    # A directive's `Kiln.fire` is that class's own, whatever else has the name.
    is_exact = (
        ref.surrounding == IN_DIRECTIVE
        and "." in ref.text
        and _lost_its_member(change, ref, former)
    )
    return Suspect(Drift(path, ref, Target(former.path, name)), names_its_file=is_exact)


def _lost_its_member(change: Change, ref: Ref, former: Former) -> bool:
    """Tell whether a file defined the `Kiln.fire` that ends a name, and still has the class."""
    owner, member = ref.text.split(".")[-2:]
    was = symbols_in(change.before, former.path).defined or ()
    now = symbols_in(change.after, change.new_path(former.path)).defined or ()
    has_no_base = re.search(
        rb"\bclass %s:" % owner.encode(), change.after.text(change.new_path(former.path))
    )
    return f"{owner}.{member}" in was and owner in now and bool(has_no_base)


def _is_derived_now(change: Change, variable: str) -> bool:
    """Tell whether the change adds a field or a key from which a library may derive a variable."""
    words = variable.removeprefix(prefix_of(change.before, variable)).split("_")
    field = re.compile(("(?i)(?<![a-z_])" + "[-._]?".join(words) + r"\b").encode())
    return any(field.search(edit_of(change, path).added) for path in filter(is_code, change.paths))


def _is_the_doc_s_own(text: bytes, name: str) -> bool:
    """Tell whether a doc both sets a variable of the shell and reads it."""
    word = re.escape(name.encode())
    return bool(re.search(rb"\$\{?%s\b" % word, text) and re.search(rb"\b%s=" % word, text))


def _may_be_meant_by_example(change: Change, path: str, ref: Ref, former: Former) -> bool:
    """Tell whether an example's word can be a file's definition, and not its own or a library's."""
    if former.is_local or (is_aside(former.path) and is_code(former.path)):
        return False
    if not ref.qualifier:
        return not is_in_another_s_file(change.after, path, ref, change.before.text(former.path))
    from mnemo.features.mentions.modules.resolving import resolve_export

    # It is imported, so it means what its module has under that name.
    return bool(resolve_export(change.before, ref).targets)


def _file_named_beside(change: Change, path: str, symbol: Ref, former_files: list[str]) -> str:
    """Give the one of `former_files` that is named next to the symbol on its line, or "".

    An example is "`fire` in `src/kiln.py`". The file must still exist.
    """
    text = change.after.text(path)
    line = range(line_start(text, symbol.start), line_end(text, symbol.end))
    for neighbour in mentions_in(change.after, path):
        gap = max(neighbour.start - symbol.end, symbol.start - neighbour.end)
        if neighbour.kind != PATH or neighbour.start not in line or gap > _MAX_GAP_TO_FILE:
            continue
        targets = resolve(change.after, path, neighbour).found
        for defining_file in former_files:
            if targets == (Target(change.new_path(defining_file)),):
                return defining_file
    return ""


def is_distinctive(text: bytes, ref: Ref) -> bool:
    """Tell whether a symbol is a compound name, a call, or in the markup of an API reference.

    A word of plain English, or a constant such as `DEBUG`, may be anything's name.
    """
    is_called = text[ref.end : ref.end + 1] == b"("
    is_marked_up = text[ref.start - 2 : ref.start] in _API_MARKUP
    return is_called or is_marked_up or bool(re.fullmatch(COMPOUND_NAME, last_word(ref.text)))


def _with_rename_repair(change: Change, drift: Drift, formers: list[Former]) -> Drift:
    """Add a repair to a stale mention, if all the files that lost the name clearly renamed it."""
    old_name = drift.was.name
    new_names = set()
    for former in formers:
        if skill_name(former.path):
            new_names.add(skill_name(change.moved_to(former.path) or ""))
        else:
            new_names.add(new_name_of(change, former.path, old_name))
    new_name = new_names.pop()
    if new_names or not new_name:
        return drift
    if any(former.is_variable for former in formers) and not _is_own_variable(
        change, old_name, new_name
    ):
        return drift
    qualifiers = drift.ref.text.removesuffix(old_name)
    return _with_repair(drift, qualifiers + new_name, new_name)


def _is_own_variable(change: Change, old_name: str, new_name: str) -> bool:
    """Tell a rename from a switch to another provider's variable, whose first word differs."""
    is_same_provider = old_name.partition("_")[0] == new_name.partition("_")[0]
    return is_same_provider or bool(prefix_of(change.before, old_name))
