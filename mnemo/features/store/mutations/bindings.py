"""Mutations of the source files that a section lists.

Up to version 4 they are its `implementations`. From version 5 they are `bindings`, each of a kind.
Either set of commands writes the form that the store has.
"""

import re
from typing import Annotated, Literal

from mnemo.core.model.errors import RefusedError
from mnemo.features.store.loading import IMPLEMENTS, NORMATIVE, Json, bindings_field
from mnemo.features.store.mutations.context import Edit, one_line
from mnemo.features.store.mutations.registry import Flag, Reason, SectionId, Subject, mutation

_WINDOWS_DRIVE = r"[A-Za-z]:"

BoundFile = Annotated[str, Flag("--file", "A relative POSIX path.")]
Symbol = Annotated[str | None, Flag("--symbol", "What in that file, such as `Session::validate`.")]
Kind = Annotated[
    Literal["implements", "references", "verifies"], Flag("--kind", "What the file does for it.")
]


def _checked_binding(file: str, symbol: str | None) -> dict[str, str]:
    """Return the item of a section's bindings for a source file and perhaps a symbol.

    Refuse a path that is not a normalised, relative POSIX one.
    """
    file = one_line(file, "the file")
    has_empty_or_dot_segment = any(step in ("", ".", "..") for step in file.split("/"))
    if has_empty_or_dot_segment or "\\" in file or re.match(_WINDOWS_DRIVE, file):
        raise RefusedError(f"`{file}` must be a relative POSIX path with no `.` or `..` in it")
    binding = {"file": file}
    if symbol is not None:
        binding["symbol"] = one_line(symbol, "the symbol")
    return binding


def _show_binding(binding: dict[str, str]) -> str:
    """Return `file:symbol`, or only the file, for a message."""
    if symbol := binding.get("symbol"):
        return f"{binding['file']}:{symbol}"
    return binding["file"]


def _is_same_binding(item: dict[str, str], binding: dict[str, str]) -> bool:
    """Tell whether a stored item has this file and symbol. An empty symbol counts as none."""
    return all((item.get(key) or None) == binding.get(key) for key in ("file", "symbol"))


def _bindings_of(edit: Edit, section_id: str) -> tuple[str, list[Json]]:
    """Return a section's key, and its bindings."""
    key, record = edit.record(section_id)
    listed = record.get(bindings_field(edit.store)) or []
    if edit.is_later_store:
        # Rust Mnemosyne reads the old name too, but no record that has both.
        for item in record.pop("implementations", None) or ():
            item.setdefault("kind", IMPLEMENTS)
            listed.append(item)
    return key, listed


def _matching(key: str, listed: list[Json], file: str, symbol: str | None) -> list[Json]:
    """Return those of a section's bindings that have this file and symbol. Refuse if none has."""
    binding = {"file": file}
    if symbol:
        binding["symbol"] = symbol
    matching = [item for item in listed if _is_same_binding(item, binding)]
    if not matching:
        hint = ""
        if listed:
            hint = "it lists " + ", ".join(map(_show_binding, listed))
        raise RefusedError(f"§{key} does not list {_show_binding(binding)}", hint=hint)
    return matching


@mutation(tool=True)
def add_section_binding(
    edit: Edit, section_id: SectionId, file: BoundFile, kind: Kind, symbol: Symbol = None
) -> Subject:
    """Bind a file to a section that it implements, refers to or verifies."""
    if kind != IMPLEMENTS:
        edit.require_later_store(f"the kind `{kind}`")
    key, listed = _bindings_of(edit, section_id)
    binding = _checked_binding(file, symbol)
    if any(_is_same_binding(item, binding) for item in listed):
        raise RefusedError(f"§{key} already lists {_show_binding(binding)}")
    if edit.is_later_store:
        binding["kind"] = kind
    return edit.set_field(key, bindings_field(edit.store), [*listed, binding])


@mutation(tool=True)
def add_section_implementation(
    edit: Edit, section_id: SectionId, file: BoundFile, symbol: Symbol = None
) -> Subject:
    """Bind a source file, or a symbol in it, to a section."""
    return add_section_binding(edit, section_id, file, "implements", symbol)


@mutation("remove-section-binding", tool=True, tool_alias="remove_section_binding")
def remove_section_implementation(
    edit: Edit, section_id: SectionId, file: BoundFile, symbol: Symbol = None, reason: Reason = ""
) -> Subject:
    """Remove one of a section's bindings."""
    key, listed = _bindings_of(edit, section_id)
    removed = _matching(key, listed, file, symbol)
    kept = [item for item in listed if item not in removed]
    return edit.set_field(key, bindings_field(edit.store), kept)


@mutation(tool=True)
def set_section_binding_kind(
    edit: Edit,
    section_id: SectionId,
    file: BoundFile,
    kind: Kind,
    symbol: Symbol = None,
    reason: Reason = "",
) -> Subject:
    """Give one of a section's bindings another kind."""
    edit.require_later_store("a binding's `kind`")
    key, listed = _bindings_of(edit, section_id)
    for item in _matching(key, listed, file, symbol):
        item["kind"] = kind
    return edit.set_field(key, bindings_field(edit.store), listed)


@mutation(tool=True)
def set_section_coverage_expectation(
    edit: Edit,
    section_id: SectionId,
    expectation: Annotated[
        Literal["normative", "out_of_scope_here", "informational"],
        Flag("--expectation", "Only a normative section needs code."),
    ],
    reason: Reason = "",
) -> Subject:
    """Say whether a section needs a file that implements it."""
    edit.require_later_store("`expectation`")
    stored = "" if expectation == NORMATIVE else expectation
    return edit.set_field(section_id, "coverage_expectation", stored)
