"""What a section, an entry, a decision or a file cites, and what cites it."""

import re
from collections.abc import Iterator
from typing import Any

from mnemo.core.index.contents import CitedSection
from mnemo.core.index.frozen import Located, frozen_in
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.facts import ACTIVE
from mnemo.core.model.locator import Locator
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.refs import (
    BINDING,
    DECISION,
    ENTRY,
    LINKED,
    MEMBER,
    SECTION,
    Ref,
    Target,
)
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.model.text import line_end, line_start, nfc
from mnemo.core.model.wording import did_you_mean
from mnemo.core.refs.graph import Edge, citing, code_places, inbound, outbound, section_at
from mnemo.core.refs.kind import resolve
from mnemo.features.decisions.members import member_at
from mnemo.features.decisions.names import DECISIONS
from mnemo.features.decisions.naming import decision_name, number_in
from mnemo.features.decisions.settings import Series
from mnemo.features.decisions.succession import succession
from mnemo.features.ledger.names import ENTRY_IDS
from mnemo.features.mentions.listing import naming_path, naming_symbol
from mnemo.features.mentions.settings import MentionPaths
from mnemo.features.sections.ids import all_sections
from mnemo.features.store.contents import records_in
from mnemo.features.store.loading import PARENT, SECTIONS, bare_id, shared_store
from mnemo.features.store.names import store_in
from mnemo.features.store.page.layout import HEADER, shown
from mnemo.features.store.page.render import render_shown
from mnemo.features.store.scope import store_files
from mnemo.features.vault.cast import note_names
from mnemo.features.vault.layout import fold
from mnemo.features.vault.links import notes_called
from mnemo.features.vault.scope import layout_of
from mnemo.formats import doc_format

View = dict[str, Any]


def list_sections(workspace: Workspace) -> list[str]:
    docs = (path for path in workspace.files_with(Role.LINKS) if workspace.scope.has_outline(path))
    ids = {section.id for path in docs for section in workspace.doc(path).sections}
    return sorted(ids.union(each.id for each in store_in(workspace).sections), key=natural_order)


def query(
    workspace: Workspace, name: str, *, related: bool = False, changelog: bool = False
) -> View:
    if failure := workspace.failure(store_files(workspace.scope).store):
        raise MnemoError(
            f"cannot read {workspace.show(store_files(workspace.scope).store)}: {failure.cause}"
        )
    name = nfc(name.strip())
    targets = all_sections(workspace, bare_id(name))
    if targets:
        return _section(workspace, targets, related, changelog)
    path = paths.join(workspace.inputs.root, name)
    if workspace.is_defined(ENTRY_IDS, name):
        return _entry(workspace, name)
    if workspace.is_defined(DECISIONS, number := number_in(workspace, name)):
        return _decision(workspace, number)
    has_mentions = workspace.inputs.get(MentionPaths) is not None
    file = workspace.find(path) if path else None
    if path and file and all(paths.is_within(p, workspace.inputs.root) for p in (path, file.path)):
        named = {"mentions": naming_path(workspace, path)} if has_mentions else {}
        return _file(workspace, path) | named
    if found := _member(workspace, name):
        return found
    if layout_of(workspace.scope) and (notes := _notes_named(workspace, name)):
        if notes[1:]:
            choice = ", ".join(map(workspace.show, notes[:10]))
            raise MnemoError(f"several notes are called `{name}`", f"give a path: {choice}")
        return _file(workspace, notes[0])
    if has_mentions and (mentions := naming_symbol(workspace, name)):
        nothing: View = {"outbound_refs": [], "inbound_refs": [], "citations": []}
        return {"symbol": {"name": name}, **nothing, "mentions": mentions}
    hint = (
        did_you_mean(bare_id(name), list_sections(workspace)) or "`--list-sections` lists the ids"
    )
    also = ", and no doc names such a symbol" * has_mentions
    raise MnemoError(f"`{name}` is no section, entry, decision or file{also}", hint)


def _notes_named(workspace: Workspace, name: str) -> list[str]:
    name = name.removeprefix("[[").removesuffix("]]")
    return notes_called(workspace, "", name) or [
        path
        for path in workspace.files_with(Role.CURATED)
        if fold(name) in map(fold, note_names(workspace, path))
    ]


def _ref(workspace: Workspace, path: str, origin: str, target: str, kind: str) -> View:
    return {
        "from_doc": workspace.show(path),
        "from_section": origin,
        "to_target": target,
        "ref_kind": kind,
    }


def _citations(workspace: Workspace, citers: list[Edge]) -> list[View]:
    return [{"file": file, "line": line} for file, line in code_places(workspace, citers)]


def _name(workspace: Workspace, edge: Edge) -> str:
    return decision_name(workspace, edge.ref.text) if edge.ref.kind == DECISION else edge.ref.text


def _doc_refs(workspace: Workspace, edges: list[Edge]) -> list[View]:
    """`decision` and `cross_doc` are Rust Mnemosyne's words for a bare id and a qualified one."""
    return [
        _ref(
            workspace,
            edge.source,
            section_at(workspace, edge.source, edge.ref.start),
            _name(workspace, edge),
            "cross_doc"
            if edge.ref.naming == LINKED or doc_format(edge.ref.qualifier)
            else "decision",
        )
        for edge in edges
        if workspace.roles(edge.source) & DOC_ROLES
    ]


def _section(
    workspace: Workspace, targets: list[CitedSection], related: bool, changelog: bool
) -> View:
    # A store record and the heading of the same id are one section.
    same = [each for each in targets if each.id == targets[0].id]
    own = [each for each in same if each.path != store_files(workspace.scope).store][:1] + same[:1]
    views = [
        _record_view(workspace, t)
        if t.path == store_files(workspace.scope).store
        else _heading_view(workspace, t)
        for t in dict.fromkeys(own)
    ]
    view, _ = views[0]
    for other, _ in views[1:]:
        view["body"] = "\n\n".join(filter(None, (view["body"], other["body"])))
        view["decision_status"] = max(
            view["decision_status"], other["decision_status"], key=ACTIVE.__ne__
        )
    if not related and not changelog:
        return view
    citers = [
        each
        for target in dict.fromkeys(own)
        for each in citing(workspace, Target(target.path, target.id), SECTION)
    ]
    aliases = {view["section_id"], paths.name(view["section_id"])}
    aliases.update(
        old for s in store_in(workspace).sections if s.id in aliases for old in s.former_ids
    )
    impacts = [each for each in store_in(workspace).impacts if bare_id(each.id) in aliases]
    listing = [
        _ref(workspace, store_files(workspace.scope).store, k, each.id, "impact")
        for each in impacts
        for k in each.sections
    ]
    entries = records_in(
        workspace, sorted({k for each in impacts for k in each.entries}, key=natural_order)
    )
    return {
        "section": view,
        "outbound_refs": [ref for _, refs in views for ref in refs] if related else [],
        "inbound_refs": _doc_refs(workspace, citers) + listing if related else [],
        "related_changelog_entries": [
            _entry_view(workspace, each)
            for each in (*entries, *_entries_naming(workspace, aliases))
        ]
        if changelog
        else [],
        "citations": _citations(workspace, citers) if related else [],
    }


def _section_view(
    workspace: Workspace, target: CitedSection, parent: str, title: str, body: str, offset: int
) -> View:
    return {
        "section_id": target.id,
        "parent_doc": workspace.show(target.path),
        "parent_section": parent or None,
        "title": title,
        "decision_status": target.state,
        "body": body.strip(),
        "line_anchor": workspace.line(target.path, offset),
    }


def _heading_view(workspace: Workspace, target: CitedSection) -> tuple[View, list[View]]:
    doc, text = workspace.doc(target.path), workspace.masked_text(target.path)
    section = next(each for each in doc.sections if each.id == target.id)
    headings = [each for each in workspace.headings(target.path) if each.level]
    start = next(
        (h.end for h in headings if h.start <= section.start < h.end),
        line_start(text, section.start),
    )
    end = next((line_start(text, h.start) for h in headings if h.start > section.start), len(text))
    if not section.level:
        end = min(end, line_end(text, (text + b"\n\n").index(b"\n\n", start)))
    parent = doc.sections[section.parent].id if section.parent >= 0 else ""
    view = _section_view(
        workspace, target, parent, section.title, text[start:end].decode(), section.start
    )
    cited = outbound(workspace, target.path, SECTION, DECISION)
    return view, _doc_refs(workspace, [edge for edge in cited if start <= edge.ref.start < end])


def _record_view(workspace: Workspace, target: CitedSection) -> tuple[View, list[View]]:
    text = workspace.text(target.path)
    store = shared_store(text)
    record = shown({**store, "changelog_entries": {}})[SECTIONS].get(target.id, {})
    body = "".join(
        render_shown({SECTIONS: {target.id: record}}).removeprefix(HEADER).split("\n", 4)[4:]
    )
    offset = Locator(text).span((SECTIONS, target.id))[0]
    stated_parent = store.get(SECTIONS, {}).get(target.id, {}).get(PARENT)
    parent = bare_id(stated_parent) if stated_parent else paths.parent(target.id)
    view = _section_view(workspace, target, parent, record.get("title", ""), body, offset)
    refs = [
        _ref(workspace, target.path, target.id, name, "impact")
        for name in record.get("impact_scope", ())
    ]
    return view, refs + [
        _ref(workspace, target.path, target.id, n, "decision") for n in target.successors
    ]


def _cited_in(located: Located) -> list[str]:
    items = located.entry.items
    listed = [
        item.partition(": ")[2]
        for item in items
        if located.entry.key and item.startswith("impact_refs: ")
    ]
    return list(dict.fromkeys([*listed, *re.findall(r"§([\w./-]*\w)", " ".join(items))]))


def _entries_naming(workspace: Workspace, aliases: set[str]) -> Iterator[Located]:
    for path in workspace.files_with(Role.LINKS):
        entries = frozen_in(workspace, path, committed=True)
        yield from (
            each
            for each in entries
            if each.entry.kind in ("numbered", "dated") and aliases & set(_cited_in(each))
        )


def _entry_view(workspace: Workspace, located: Located) -> View:
    entry, items = located.entry, list(located.entry.items)
    if entry.key:
        fields = [item.split(": ", 1) for item in items]
        summary = [text for name, text in fields if name == "decision_summary"] or [""]
        items = summary + [text for name, text in fields if name.endswith("bullets")]
    return {
        "entry_id": entry.key or entry.id,
        "parent_doc": workspace.show(located.path),
        "decision_summary": items[0],
        "sub_bullets": items[1:],
    }


def _entry(workspace: Workspace, name: str) -> View:
    path, keys = workspace.holders(ENTRY_IDS, name)[0]
    in_store = path == store_files(workspace.scope).store
    found = records_in(workspace, keys) if in_store else frozen_in(workspace, path, committed=True)
    located = next(each for each in found if each.entry.id == name)
    return {
        "entry": _entry_view(workspace, located),
        "outbound_refs": [
            _ref(workspace, path, name, cited, "impact") for cited in _cited_in(located)
        ],
        "inbound_refs": [],
        "citations": _citations(workspace, citing(workspace, Target(path, name), ENTRY)),
    }


def _decision(workspace: Workspace, number: str) -> View:
    path, decision = workspace.holders(DECISIONS, number)[0]
    citers = citing(workspace, Target(path, number), DECISION)
    headings = workspace.headings(path)
    file = _file(workspace, path)
    return {
        "decision": {
            "id": decision_name(workspace, number),
            "parent_doc": workspace.show(path),
            "title": headings[0].title if headings else "",
            "decision_status": decision.state,
            "successors": [
                decision_name(workspace, later) for later in succession(workspace, number)
            ],
        },
        "outbound_refs": [
            r for r in file["outbound_refs"] if r["to_target"] != decision_name(workspace, number)
        ],
        "inbound_refs": _doc_refs(workspace, [each for each in citers if each.source != path])
        + [each for each in file["inbound_refs"] if each["ref_kind"] != "decision"],
        "citations": _citations(workspace, citers),
    }


def _member(workspace: Workspace, name: str) -> View | None:
    ref = Ref(MEMBER, name, 0, 0)
    for target in resolve(workspace, "", ref).found[:1] if workspace.inputs.of(Series).rows else ():
        member, citers = member_at(workspace, target), citing(workspace, target, MEMBER)
        assert member is not None
        return {
            "member": {
                "id": member.id,
                "parent_doc": workspace.show(target.path),
                "decision_status": member.status.state if member.status else ACTIVE,
                "body": workspace.masked_text(target.path)[member.end : member.until]
                .decode()
                .strip("*:| \n"),
            },
            "outbound_refs": [],
            "inbound_refs": _doc_refs(workspace, citers),
            "citations": _citations(workspace, citers),
        }
    return None


def _file(workspace: Workspace, path: str) -> View:
    """Whatever the graph draws to or from the file is listed."""
    leaving: dict[tuple[str, str], None] = {}
    for edge in sorted(
        outbound(workspace, path), key=lambda edge: _sort_of(workspace, edge) != "decision"
    ):
        if _sort_of(workspace, edge) == "decision":
            leaving[_name(workspace, edge), "decision"] = None
        elif edge.to.file or not edge.ref.in_status:
            files = (each.path for each in edge.to.targets if each.path != path)
            leaving |= {(workspace.show(file), _sort_of(workspace, edge)): None for file in files}
    arriving = [edge for edge in inbound(workspace, path) if edge.source != path]
    origins = dict.fromkeys(
        (
            edge.source,
            edge.ref.context if edge.ref.kind == BINDING else "",
            _sort_of(workspace, edge),
        )
        for edge in sorted(arriving, key=lambda edge: edge.ref.kind != BINDING)
    )
    shown_path = workspace.show(path)
    return {
        "file": {"path": shown_path},
        "outbound_refs": [_ref(workspace, path, "", to, sort) for to, sort in leaving],
        "inbound_refs": [
            _ref(workspace, at, origin, shown_path, sort) for at, origin, sort in origins
        ],
        "citations": _citations(workspace, arriving),
    }


def _sort_of(workspace: Workspace, edge: Edge) -> str:
    if edge.ref.kind == BINDING:
        return "impl"
    return "decision" if workspace.kind_of(edge.ref).is_id else "link"
