"""Mutations of sections."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal

from mnemo.extract.facts import ACTIVE, SUPERSEDED
from mnemo.extract.formats import doc_format
from mnemo.extract.formats.store import SECTIONS, bare_id
from mnemo.extract.scanners.references import is_citable_in_prose
from mnemo.extract.scanners.sections import section_slug, split_number
from mnemo.model import paths
from mnemo.model.errors import RefusedError
from mnemo.store.mutations import markdown
from mnemo.store.mutations.context import Edit, bullets_of, one_line, within
from mnemo.store.mutations.registry import (
    COMMAS,
    FILE,
    LINES,
    Body,
    Doc,
    Flag,
    OptionalDoc,
    SectionId,
    Subject,
    mutation,
)
from mnemo.store.records import checked_id
from mnemo.store.storefile import set_field

_MAX_INTENT, _MAX_BULLET = 200, 100
Bullets = Annotated[
    Sequence[str], Flag("--bullets-file", "One a line, 100 characters at most.", LINES)
]
BoundFile = Annotated[str, Flag("--file", "A relative POSIX path.")]
Symbol = Annotated[str | None, Flag("--symbol", "What in that file, such as `Session::validate`.")]


def _set(edit: Edit, section_id: str, field: str, value: object) -> Subject:
    key, record = edit.record(section_id)
    set_field(record, field, value)
    return Subject("section", key)


def _extend(edit: Edit, section_id: str, field: str, item: object) -> Subject:
    return _set(edit, section_id, field, [*(edit.record(section_id)[1].get(field) or ()), item])


def _limited(bullets: Sequence[str]) -> list[str]:
    numbered = enumerate(bullets_of(bullets), 1)
    return [within(text, f"bullet {number}", _MAX_BULLET) for number, text in numbered]


@mutation(tool=True)
def add_section(
    edit: Edit,
    title: Annotated[str, Flag("--title", "The section's title.")],
    section_id: Annotated[str | None, Flag("--section", "The new id, for the store.")] = None,
    doc: OptionalDoc = None,
    parent: Annotated[
        str | None, Flag("--parent", "In a doc: the section to put it under.")
    ] = None,
    numbered_id: Annotated[str | None, Flag("--numbered-id", "In a doc: its number.")] = None,
    body: Body = "",
) -> Subject:
    """Add a section to the store, or to a Markdown doc."""
    title = one_line(title, "the title")
    if doc is not None:
        return _add_heading(edit, edit.doc(doc), title, parent, numbered_id or section_id, body)
    if section_id is None or parent or numbered_id or body:
        raise RefusedError("give a section id for the store; the other arguments go with a doc")
    key = checked_id(edit.workspace, edit.store, section_id)
    edit.store[SECTIONS][key] = {"title": title}
    return Subject("section", key)


def _add_heading(
    edit: Edit, path: str, title: str, parent: str | None, number: str | None, body: str
) -> Subject:
    text, level = edit.text(path), 2
    end = len(text)
    if parent:
        sections, index = edit.heading(path, parent)
        level, end = (
            sections[index].level + 1,
            markdown.body_span(text, sections[index], nested=True)[1],
        )
    number = bare_id(number or "").rpartition("/")[2]
    if level > 6 or (number and split_number(f"{number}. x")[0] != number):
        raise RefusedError("headings nest six deep" if level > 6 else f"`{number}` is not a number")
    label = f"{number}{'' if '.' in number else '.'} {title}" if number else title
    block = f"{'#' * level} {label}\n\n{markdown.tidy(body)}".rstrip()
    edit.splice(path, [markdown.appended(text, end, block)])
    return Subject("section", number or section_slug(title))


@mutation(tool=True)
def set_section_title(
    edit: Edit, section_id: SectionId, title: Annotated[str, Flag("--title", "The new title.")]
) -> Subject:
    """Give a section of the store another title. Its id stays."""
    return _set(edit, section_id, "title", one_line(title, "the title"))


@mutation(tool=True)
def set_section_intent(
    edit: Edit,
    section_id: SectionId,
    text: Annotated[str, Flag("--intent", "200 characters at most.")],
) -> Subject:
    """Say in a sentence what a section is for."""
    return _set(edit, section_id, "intent", within(text, "the intent", _MAX_INTENT))


@mutation(tool=True)
def set_section_rationale(edit: Edit, section_id: SectionId, bullets: Bullets) -> Subject:
    """Replace the reasons for a section."""
    return _set(edit, section_id, "rationale_bullets", _limited(bullets))


@mutation(tool=True)
def set_section_inputs(edit: Edit, section_id: SectionId, bullets: Bullets) -> Subject:
    """Replace a section's inputs."""
    return _set(edit, section_id, "inputs_bullets", _limited(bullets))


@mutation(tool=True)
def set_section_outputs(edit: Edit, section_id: SectionId, bullets: Bullets) -> Subject:
    """Replace a section's outputs."""
    return _set(edit, section_id, "outputs_bullets", _limited(bullets))


@mutation(tool=True)
def add_section_caveat(
    edit: Edit,
    section_id: SectionId,
    bullet: Annotated[str, Flag("--bullet", "100 characters at most.")],
) -> Subject:
    """Add a caveat to a section."""
    return _extend(edit, section_id, "caveats_bullets", within(bullet, "the caveat", _MAX_BULLET))


@mutation(tool=True)
def set_section_alternatives(
    edit: Edit,
    section_id: SectionId,
    bullets: Annotated[
        Sequence[str], Flag("--alternatives-file", "Each `option -- reason`.", LINES)
    ],
) -> Subject:
    """Replace the alternatives that a section rejected."""
    rejected = []
    for line in bullets_of(bullets):
        parts = re.split(r"\s+(?:--|—)\s+", line, maxsplit=1)
        if len(parts) != 2:
            raise RefusedError(f"`{line}` gives no reason", hint="write `option -- reason`")
        rejected.append({"alternative": parts[0], "reason": parts[1]})
    return _set(edit, section_id, "alternatives_rejected", rejected)


@mutation(tool=True)
def set_section_impact_scope(
    edit: Edit,
    section_id: SectionId,
    refs: Annotated[Sequence[str], Flag("--refs", "Section ids.", COMMAS)],
) -> Subject:
    """Replace the list of sections that a section affects."""
    return _set(edit, section_id, "impact_scope", section_ids(refs))


def section_ids(written: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(bare_id, written))))


@mutation(tool=True)
def add_section_example(
    edit: Edit,
    section_id: SectionId,
    language: Annotated[str, Flag("--language", "As a code fence would name it.")],
    code: Annotated[str, Flag("--code-file", "The example's code.", FILE)],
) -> Subject:
    """Add a code example to a section."""
    if not code.strip():
        raise RefusedError("the example is empty")
    return _extend(edit, section_id, "examples", {"language": language.strip(), "code": code})


def _binding(file: str, symbol: str | None) -> dict[str, str]:
    file = one_line(file, "the file")
    if re.match(r"[A-Za-z]:", file) or "\\" in file or {"", ".", ".."} & set(file.split("/")):
        raise RefusedError(f"`{file}` must be a relative POSIX path with no `.` or `..` in it")
    return {"file": file} | (
        {"symbol": one_line(symbol, "the symbol")} if symbol is not None else {}
    )


def _is_same(item: dict[str, str], binding: dict[str, str]) -> bool:
    return all((item.get(key) or None) == binding.get(key) for key in ("file", "symbol"))


@mutation(tool=True)
def add_section_implementation(
    edit: Edit, section_id: SectionId, file: BoundFile, symbol: Symbol = None
) -> Subject:
    """Bind a source file, or a symbol in it, to a section."""
    (key, record), binding = edit.record(section_id), _binding(file, symbol)
    if any(_is_same(item, binding) for item in record.get("implementations") or ()):
        raise RefusedError(f"§{key} already lists {':'.join(binding.values())}")
    return _extend(edit, section_id, "implementations", binding)


@mutation()
def remove_section_implementation(
    edit: Edit, section_id: SectionId, file: BoundFile, symbol: Symbol = None
) -> Subject:
    """Remove one of a section's bindings."""
    (key, record), binding = (
        edit.record(section_id),
        {"file": file} | ({"symbol": symbol} if symbol else {}),
    )
    listed = record.get("implementations") or []
    kept = [item for item in listed if not _is_same(item, binding)]
    if len(kept) == len(listed):
        known = ", ".join(":".join(filter(None, (i["file"], i.get("symbol")))) for i in listed)
        raise RefusedError(
            f"§{key} does not list {':'.join(binding.values())}", hint=known and f"it lists {known}"
        )
    return _set(edit, section_id, "implementations", kept)


@mutation("set-section-decision-status-atomic", tool=True)
def set_section_decision_status(
    edit: Edit,
    section_id: SectionId,
    status: Annotated[
        Literal["active", "superseded", "removed"], Flag("--status", "The new status.")
    ],
    superseding: Annotated[
        str | None, Flag("--superseding", "The section that replaces it.")
    ] = None,
    doc: OptionalDoc = None,
) -> Subject:
    """Mark a section active, superseded or removed, and list the code that cites it."""
    successor = bare_id(superseding or "")
    if bool(successor) != (status == SUPERSEDED):
        raise RefusedError("a superseded section, and no other, names the one superseding it")
    if doc is not None:
        path = edit.doc(doc)
        sections, index = edit.heading(path, section_id)
        words = f"{status} by §{successor}" if successor else status
        edit.splice(path, [markdown.with_status(edit.text(path), sections[index], words)])
        return Subject("section", sections[index].id, status != ACTIVE)
    _set(edit, section_id, "superseded_by", successor)
    subject = _set(edit, section_id, "decision_status", "" if status == ACTIVE else status)
    return subject._replace(retired=status != ACTIVE)


@mutation()
def remove_section(
    edit: Edit, section_id: SectionId, reason: Annotated[str, Flag("--reason", "Why it goes.")]
) -> Subject:
    """Delete a section's record. To keep it as history, mark it removed instead."""
    one_line(reason, "the reason")
    key = edit.key(section_id)
    if edit.store[SECTIONS].pop(key, None) is None:
        raise RefusedError(f"the store has no record of §{key}")
    return Subject("section", key, retired=True)


@mutation()
def set_section_body(edit: Edit, doc: Doc, section_id: SectionId, body: Body) -> Subject:
    """Replace the text under a Markdown heading, up to the next heading."""
    path = edit.doc(doc)
    (sections, index), text = edit.heading(path, section_id), edit.text(path)
    start, end = markdown.body_span(text, sections[index])
    edit.splice(path, [markdown.block_between(text, start, end, markdown.tidy(body))])
    return Subject("section", sections[index].id)


@mutation()
def add_cross_ref(
    edit: Edit,
    doc: Doc,
    origin: Annotated[str, Flag("--from", "The citing section.")],
    to: Annotated[str, Flag("--to", "`§ID`, `other.md`, `other.md#§ID` or `other.md#anchor`.")],
    kind: Annotated[
        Literal["decision", "impl", "cross_doc"], Flag("--kind", "How it relates.")
    ] = "decision",
) -> Subject:
    """End a Markdown section with a reference to another."""
    path, to = edit.doc(doc), one_line(to, "the target")
    (sections, index), text = edit.heading(path, origin), edit.text(path)
    name, mark, fragment = to.partition("#")
    if doc_format(name):
        address = paths.relative(edit.doc(name), paths.parent(path)).replace(" ", "%20")
        is_id = fragment.startswith("§")
        target = (
            f"[{name}]({address}) {fragment}" if is_id else f"[{to}]({address}{mark}{fragment})"
        )
    else:
        target = f"§{bare_id(to)}"
        edit.require_section(bare_id(to))
        if not is_citable_in_prose(bare_id(to)):
            edit.notify(f"no rule checks {target} in prose, since the id has no `-`, `/` or number")
    sentence = f"{'Implements' if kind == 'impl' else 'See'} {target}."
    edit.splice(
        path, [markdown.appended(text, markdown.body_span(text, sections[index])[1], sentence)]
    )
    return Subject("cross_ref", f"{sections[index].id} -> {to}")
