"""Mentions of a variable of the environment that has the project's own prefix, as `KILN_PEAK`.

One that the source spells out is a symbol too, and goes stale as any symbol does. This kind adds
those that the source derives, and those that it never had.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import FOREIGN, Reach, Ref, Resolution, Target
from mnemo.core.refs.kind import Drift
from mnemo.core.snapshot.search import files_containing, files_matching
from mnemo.features.mentions.drift import fate_of_name
from mnemo.features.mentions.facts import VARIABLE
from mnemo.features.mentions.layout import is_test
from mnemo.features.mentions.losses import lost_fields
from mnemo.features.mentions.manifests import own_programs, packages
from mnemo.features.mentions.names import files_mentioning, mentions_in
from mnemo.features.mentions.program_name import ProgramName
from mnemo.formats import doc_format
from mnemo.formats.source.languages import is_code, language_of

# What a program puts between the words of a variable's name, in its own spelling of it.
_BETWEEN_WORDS = "[-._]*"
# `{mode}`, `${mode}` or `%s` in a string that builds a name.
_GAP = rb"\$?\{[^{}\n]*\}|%[sv]|\$\w+"
_READS = rb"""(?:\$[{(]?|(?i:env\w*|secrets|vars)(?:\.get)?[.\[(]["']?|(?:const|let|var) )"""


class _Source(NamedTuple):
    """What the source has of the variables with one prefix."""

    # Each name that it spells out, and the file that does.
    spelled: dict[str, str]
    # The names that it builds, as patterns.
    built: list[re.Pattern[str]]


class VariableMention(ProgramName):
    name = VARIABLE
    rule = "stale-symbol"

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Find a variable in any spelling: whole, built from parts, or as a field or a key."""
        prefix = prefix_of(workspace, ref.text)
        if not prefix:
            return FOREIGN
        source = workspace.once_per_file(_source_of, prefix)
        file = source.spelled.get(ref.text) or workspace.once_per_file(_derived, prefix).get(
            ref.text
        )
        if file:
            return Resolution(Reach.FOUND, (Target(file, ref.text),))
        if any(pattern.fullmatch(ref.text) for pattern in source.built):
            return Resolution(Reach.UNKNOWN)
        return Resolution(Reach.NO_NAME)

    def find_drift(self, change: Change) -> Iterator[Drift]:
        """Yield the variables whose field or key the change removed, and that nothing spells."""
        lost = {field: path for path in change.paths for field in lost_fields(change, path)}

        def has_lost_field(ref: Ref) -> bool:
            return any(ref.text.endswith(f"_{field}") for field in lost)

        for path, ref in self.unedited_mentions(change, lost, has_lost_field):
            field = ref.text.removeprefix(prefix_of(change.before, ref.text))
            if field in lost and self.resolve(change.after, path, ref).reach == Reach.NO_NAME:
                yield Drift(path, ref, Target(lost[field], ref.text))

    def fate(self, change: Change, gone: Target, drift: Drift) -> str:
        return f"the variable {fate_of_name(change, gone, drift)}"

    def index_words(self, workspace: Workspace) -> Iterable[str]:
        return workspace.once_per_file(_own_prefixes, "")

    def family(self, workspace: Workspace, path: str, ref: Ref) -> str:
        """Give the variable's prefix, unless the docs show it to be the reader's or a key's."""
        prefix = prefix_of(workspace, ref.text)
        if not prefix or self.resolve(workspace, path, ref).found:
            return prefix
        # A key that is nested in the source has no one spelling there.
        key = _BETWEEN_WORDS.join(ref.text.removeprefix(prefix).lower().split("_"))
        is_a_key = re.search(rb"`%s`" % key.encode(), workspace.text(path))
        return "" if is_a_key or workspace.once_per_file(_is_read_by_a_doc, ref.text) else prefix

    def needs_a_known_peer(self) -> bool:
        return True

    def absence(self, workspace: Workspace, path: str, ref: Ref) -> str:
        return f"no source reads the variable `{ref.text}`, in any spelling"

    def alternatives(self, workspace: Workspace, path: str, ref: Ref) -> Iterable[str]:
        return spelled_variables(workspace, prefix_of(workspace, ref.text))

    def defining_files(self, workspace: Workspace, path: str, ref: Ref) -> list[str]:
        files = spelled_variables(workspace, prefix_of(workspace, ref.text)).values()
        return sorted({paths.parent(file) or file for file in files if not is_test(file)})

    def names_defined_in(self, data: bytes, path: str) -> set[str]:
        return {name.decode() for name in re.findall(rb"""["'.]([A-Z][A-Z0-9_]+)""", data)}


def prefix_of(workspace: Workspace, name: str) -> str:
    """Give the longest of the project's own prefixes that a variable has, or ""."""
    prefixes = workspace.once_per_file(_own_prefixes, "")
    return max(filter(name.startswith, prefixes), key=len, default="")


def spelled_variables(workspace: Workspace, prefix: str) -> dict[str, str]:
    """Map each variable with a prefix that the source spells out, to a file that does."""
    return workspace.once_per_file(_source_of, prefix).spelled


def _is_read_by_a_doc(workspace: Workspace, name: str) -> bool:
    """Tell whether some example reads a variable itself, as `$KILN_TOKEN` or `getenv` does."""
    reading = re.compile(_READS + rb"%s\b" % name.encode())
    return any(reading.search(workspace.text(doc)) for doc in files_mentioning(workspace, [name]))


def _own_prefixes(workspace: Workspace, _top: str) -> set[str]:
    """Give the project's names as variables have them: `BASIC_MEMORY_` and `BASICMEMORY_`."""
    names = list(own_programs(workspace))
    for kind in ("npm", "pyproject", "cargo", "go"):
        for name, manifest in packages(workspace, kind).items():
            # A part of a monorepo may be called `web`, `api` or `aws`.
            if not paths.parent(manifest):
                names.append(paths.name(re.sub(r"/v[0-9]+\Z", "", name)))
    prefixes: set[str] = set()
    for name in names:
        words = re.findall(r"[A-Z0-9]+", paths.name(name).upper())
        prefixes.update((f"{'_'.join(words)}_", f"{''.join(words)}_"))
    return prefixes


def _can_read_variables(path: str) -> bool:
    return not doc_format(path) and not path.endswith((".txt", ".mdc", ".jsonl", ".html"))


def _source_of(workspace: Workspace, prefix: str) -> _Source:
    spelled: dict[str, str] = {}
    built = []
    name = re.compile(rb"%s(?:[A-Z0-9_]+|%s)*" % (prefix.encode(), _GAP))
    files = filter(_can_read_variables, files_containing(workspace.snapshot, [prefix]))
    # The program's own code comes first, so that a finding can name it.
    for path in sorted(files, key=lambda path: (is_test(path), not is_code(path))):
        for written in set(name.findall(workspace.text(path))):
            parts = re.split(_GAP, written)
            # A name that ends in `_` is to be added to.
            if written.endswith(b"_"):
                parts.append(b"")
            spelled.setdefault(parts[0].decode(), path)
            # The bare prefix goes before any field, which says nothing of which ones there are.
            is_built = len(parts) > 1 and (parts[0].endswith(b"_") or parts[1])
            if is_built and b"".join(parts) != prefix.encode():
                built.append(re.compile(b".*".join(parts).decode()))
    return _Source({name: path for name, path in spelled.items() if name[-1] != "_"}, built)


def _derived(workspace: Workspace, prefix: str) -> dict[str, str]:
    """Map each documented variable that the source has as a field or a key, to its file.

    One search answers for all the variables with the prefix.
    """
    spelled = spelled_variables(workspace, prefix)
    patterns = {}
    for doc in files_mentioning(workspace, [prefix]):
        for ref in mentions_in(workspace, doc):
            if ref.kind == VARIABLE and ref.text.startswith(prefix) and ref.text not in spelled:
                # `KILN_VENT__INTERVAL` is the field `interval` of an inner group.
                field = ref.text.removeprefix(prefix).rpartition("__")[2]
                patterns[ref.text] = _BETWEEN_WORDS.join(filter(None, field.split("_")))
    found: dict[str, str] = {}
    for path in files_matching(workspace.snapshot, set(patterns.values())):
        if language_of(path) and _can_read_variables(path):
            text = workspace.text(path).lower()
            for name in patterns.keys() - found.keys():
                if re.search(rb"%s(?![a-z])" % patterns[name].lower().encode(), text):
                    found[name] = path
    return found
