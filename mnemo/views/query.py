"""What a section, an entry, a decision or a file cites, and what cites it."""

import re
from collections.abc import Iterator
from typing import Any

from mnemo.extract.facts import ACTIVE, DECISION, ENTRY, NUMBER, SECTION, Reference
from mnemo.extract.formats.locator import Locator
from mnemo.extract.formats.markdown.outline import read_outline
from mnemo.extract.formats.store import SECTIONS, bare_id, shared_store
from mnemo.extract.scanners.references import decision_id, natural_order
from mnemo.index import names
from mnemo.index.change import references
from mnemo.index.decisions import decision_name, succession
from mnemo.index.frozen import Located, frozen_in, records_in
from mnemo.index.names import Target
from mnemo.index.outbound import links_from
from mnemo.index.scope import MARKDOWN_ROLES, Role
from mnemo.index.sections import all_sections, resolve_section
from mnemo.index.vault.links import linkers
from mnemo.index.workspace import Workspace, key, path_key
from mnemo.model import paths
from mnemo.model.errors import MnemoError
from mnemo.model.findings import Report
from mnemo.model.text import Lines, line_end, line_start, nfc
from mnemo.model.wording import did_you_mean
from mnemo.store.page.layout import HEADER, shown
from mnemo.store.page.render import render_shown

View = dict[str, Any]


def list_sections(workspace: Workspace) -> list[str]:
    docs = (path for path in workspace.files_with(Role.LINKS) if workspace.scope.has_outline(path))
    ids = {section.id for path in docs for section in workspace.doc(path).sections}
    return sorted(ids.union(each.id for each in workspace.store().sections), key=natural_order)


def query(
    workspace: Workspace, name: str, *, related: bool = False, changelog: bool = False
) -> View:
    if failure := workspace.failure(workspace.inputs.store):
        raise MnemoError(f"cannot read {workspace.show(workspace.inputs.store)}: {failure.cause}")
    name = nfc(name.strip())
    targets = all_sections(workspace, bare_id(name))
    if targets:
        return _section(workspace, targets, related, changelog)
    path = paths.join(workspace.inputs.root, name)
    prefix = workspace.scope.code_syntax.decision_prefix
    number = re.fullmatch(rf"{re.escape(prefix)}[ -]?([0-9]+[a-z]?)", name) if prefix else None
    if workspace.is_defined(names.ENTRIES, name):
        return _entry(workspace, name)
    if number and workspace.is_defined(names.DECISIONS, decision_id(number[1])):
        return _decision(workspace, decision_id(number[1]))
    if path and paths.is_within(path, workspace.inputs.root) and workspace.roles(path):
        return _file(workspace, path)
    hint = (
        did_you_mean(bare_id(name), list_sections(workspace)) or "`--list-sections` lists the ids"
    )
    raise MnemoError(f"`{name}` is no section, entry, decision or checked file", hint)


def citing_code(workspace: Workspace, section_id: str) -> list[View]:
    targets = all_sections(workspace, section_id)
    return _citations(
        workspace, [each for target in targets for each in _citers(workspace, target)]
    )


def sections_at(workspace: Workspace, report: Report) -> list[str]:
    """For each finding, the id of the section that it is in."""
    ids = []
    for finding in report.findings:
        path = paths.join(report.root, finding.path) or ""
        sections = workspace.doc(path).sections if workspace.scope.has_outline(path) else ()
        lines = Lines(workspace.text(path))
        above = [each.id for each in sections if lines.position(each.start)[0] <= finding.line]
        ids.append(above[-1] if above else "")
    return ids


def _line(workspace: Workspace, path: str, offset: int) -> int:
    return workspace.text(path).count(b"\n", 0, offset) + 1


def _citers(workspace: Workspace, target: Target) -> Iterator[tuple[str, Reference]]:
    candidates = {target.path}
    for alias in (target.id, paths.name(target.id)):
        candidates.update(workspace.users(names.section_key(target.path, alias)))
        candidates.update(workspace.users(key(names.STORE_SECTIONS.name, alias)))
    for path in sorted(candidates):
        for reference in references(workspace, path):
            if reference.kind == SECTION:
                found = resolve_section(workspace, path, reference).targets
                if target[:2] in [each[:2] for each in found]:
                    yield path, reference


def _named_by(workspace: Workspace, used: str, kind: str, name: str) -> list[tuple[str, Reference]]:
    cited = ((path, each) for path in workspace.users(used) for each in references(workspace, path))
    return [(path, each) for path, each in cited if (each.kind, each.id) == (kind, name)]


def _citations(workspace: Workspace, citers: list[tuple[str, Reference]]) -> list[View]:
    code = ((path, each) for path, each in citers if Role.CODE in workspace.roles(path))
    places = {(workspace.show(path), _line(workspace, path, each.start)) for path, each in code}
    return [{"file": file, "line": line} for file, line in sorted(places)]


def _ref(workspace: Workspace, path: str, origin: str, target: str, kind: str) -> View:
    return {
        "from_doc": workspace.show(path),
        "from_section": origin,
        "to_target": target,
        "ref_kind": kind,
    }


def _doc_refs(workspace: Workspace, citers: list[tuple[str, Reference]]) -> list[View]:
    refs = []
    for path, reference in citers:
        if workspace.roles(path) & MARKDOWN_ROLES:
            sections = workspace.doc(path).sections
            origin = sections[reference.group].id if sections and reference.group >= 0 else ""
            name = (
                decision_name(workspace, reference.id)
                if reference.kind == DECISION
                else reference.id
            )
            is_qualified = reference.binding == "link" or paths.is_markdown(reference.qualifier)
            refs.append(
                _ref(workspace, path, origin, name, "cross_doc" if is_qualified else "decision")
            )
    return refs


def _section(workspace: Workspace, targets: list[Target], related: bool, changelog: bool) -> View:
    # A store record and the heading of the same id are one section.
    same = [each for each in targets if each.id == targets[0].id]
    own = [each for each in same if each.path != workspace.inputs.store][:1] + same[:1]
    views = [
        _record_view(workspace, t)
        if t.path == workspace.inputs.store
        else _heading_view(workspace, t)
        for t in dict.fromkeys(own)
    ]
    view = views[0][0]
    for other, _ in views[1:]:
        view["body"] = "\n\n".join(filter(None, (view["body"], other["body"])))
        view["decision_status"] = max(
            view["decision_status"], other["decision_status"], key=ACTIVE.__ne__
        )
    if not related and not changelog:
        return view
    citers = [each for target in dict.fromkeys(own) for each in _citers(workspace, target)]
    aliases = {view["section_id"], paths.name(view["section_id"])}
    aliases.update(
        old for s in workspace.store().sections if s.id in aliases for old in s.former_ids
    )
    impacts = [each for each in workspace.store().impacts if bare_id(each.id) in aliases]
    listing = [
        _ref(workspace, workspace.inputs.store, k, each.id, "impact")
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
    workspace: Workspace, target: Target, parent: str, title: str, body: str, offset: int
) -> View:
    return {
        "section_id": target.id,
        "parent_doc": workspace.show(target.path),
        "parent_section": parent or None,
        "title": title,
        "decision_status": target.state,
        "body": body.strip(),
        "line_anchor": _line(workspace, target.path, offset),
    }


def _heading_view(workspace: Workspace, target: Target) -> tuple[View, list[View]]:
    doc, text = workspace.doc(target.path), workspace.masked_text(target.path)
    section = next(each for each in doc.sections if each.id == target.id)
    headings = [each for each in read_outline(text).headings if each.level]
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
    return view, _doc_refs(
        workspace, [(target.path, r) for r in doc.references if start <= r.start < end]
    )


def _record_view(workspace: Workspace, target: Target) -> tuple[View, list[View]]:
    text = workspace.text(target.path)
    store = shared_store(text)
    record = shown({**store, "changelog_entries": {}})[SECTIONS].get(target.id, {})
    body = "".join(
        render_shown({SECTIONS: {target.id: record}}).removeprefix(HEADER).split("\n", 4)[4:]
    )
    offset = Locator(text).span((SECTIONS, target.id))[0]
    view = _section_view(
        workspace, target, paths.parent(target.id), record.get("title", ""), body, offset
    )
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
    path, keys = workspace.holders(names.ENTRIES, name)[0]
    in_store = path == workspace.inputs.store
    found = records_in(workspace, keys) if in_store else frozen_in(workspace, path, committed=True)
    located = next(each for each in found if each.entry.id == name)
    return {
        "entry": _entry_view(workspace, located),
        "outbound_refs": [
            _ref(workspace, path, name, cited, "impact") for cited in _cited_in(located)
        ],
        "inbound_refs": [],
        "citations": _citations(
            workspace, _named_by(workspace, key(names.ENTRIES.name, name), ENTRY, name)
        ),
    }


def _decision(workspace: Workspace, number: str) -> View:
    path, decision = workspace.holders(names.DECISIONS, number)[0]
    citers = _named_by(workspace, key(names.DECISIONS.name, number), DECISION, number)
    headings = read_outline(workspace.text(path)).headings
    file = _file(workspace, path)
    return {
        "decision": {
            "id": decision_name(workspace, number),
            "parent_doc": workspace.show(path),
            "title": headings[0].text if headings else "",
            "decision_status": decision.state,
            "successors": [
                decision_name(workspace, later) for later in succession(workspace, number)
            ],
        },
        "outbound_refs": [
            r for r in file["outbound_refs"] if r["to_target"] != decision_name(workspace, number)
        ],
        "inbound_refs": _doc_refs(workspace, [each for each in citers if each[0] != path])
        + file["inbound_refs"],
        "citations": _citations(workspace, citers),
    }


def _linked(workspace: Workspace, source: str) -> list[str]:
    found = (to.path for _, to in links_from(workspace, source))
    return [path for path in dict.fromkeys(found) if path != source]


def _file(workspace: Workspace, path: str) -> View:
    cited = [
        decision_name(workspace, each.id) if each.kind == DECISION else each.id
        for each in references(workspace, path)
        if each.kind != NUMBER
    ]
    outbound = [_ref(workspace, path, "", name, "decision") for name in dict.fromkeys(cited)]
    outbound += (
        _ref(workspace, path, "", workspace.show(to), "link") for to in _linked(workspace, path)
    )
    shown_path, bound = workspace.show(path), workspace.holders(names.BOUND_FILES, nfc(path))
    inbound = [
        _ref(workspace, holder, each.section, shown_path, "impl")
        for holder, bindings in bound
        for each in bindings
    ]
    candidates = {*workspace.users(path_key(path))}
    candidates.update(linkers(workspace, path) if workspace.scope.layout else ())
    linking = (source for source in sorted(candidates) if path in _linked(workspace, source))
    inbound += (_ref(workspace, source, "", shown_path, "link") for source in linking)
    return {
        "file": {"path": shown_path},
        "outbound_refs": outbound,
        "inbound_refs": inbound,
        "citations": [],
    }
