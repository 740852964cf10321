"""Writing that one decision supersedes another, as the repository's other records say it."""

import re
from typing import NamedTuple

from mnemo.core.edit.transaction import Draft, in_order
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import RefusedError
from mnemo.core.model.facts import ACTIVE, SUPERSEDED, FrontMatter, Status
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import DECISION, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.text import line_end
from mnemo.core.refs.graph import Edge, citing, code_places
from mnemo.features.decisions.names import DECISIONS
from mnemo.features.decisions.naming import decision_name, number_in
from mnemo.features.decisions.scope import decision_number
from mnemo.features.decisions.status_text import (
    Fields,
    add_in_body,
    fill_in_successor,
    kept_links,
    set_in_body,
)
from mnemo.features.decisions.succession import succession
from mnemo.features.links.addresses import address_of
from mnemo.formats.markdown.frontmatter import parse_front_matter
from mnemo.formats.masking import body_start
from mnemo.prose.document import blocks_of
from mnemo.prose.references import decision_id
from mnemo.prose.status import decision_status
from mnemo.prose.status_words import is_readable, was_accepted
from mnemo.rewriting.rewriter import Rewriter

_SAID = r"(?i)(super[sc]eded[ -]by:?\s*)(\[)?((?:[A-Z]+[ -]?)?)([0-9]+[a-z]?)([^\]\n]*\]\()?"
_SUCCESSOR_KEY = r"superseded[_-]?[bB]y"
# What belongs to a citation, and so comes before a note on it.
_TAIL = rb"(?:\]\([^)\s]*\)|['\xe2\x80\x99]{1,3}s\b|,? ?\xc2\xa7 ?[\w.]*\w|(?:/|, )0[0-9]+)*"


class Style(NamedTuple):
    lead: str = "Superseded by "
    # What stands before the number. None for the configured prefix and a hyphen.
    prefix: str | None = None
    is_linked: bool = True
    has_title: bool = False
    is_padded: bool = True
    # The front matter key that names the successor.
    key: str = ""


class Superseded(NamedTuple):
    old: str
    new: str
    # The file and line of each comment that cites the old one and not the new.
    citations: list[tuple[str, int]]
    # A line for each such place that cannot be annotated, and for each status that was taken out.
    left: list[str]
    replaced: list[str]


def supersede(draft: Draft, old_name: str, new_name: str, *, annotate: bool) -> Superseded:
    workspace = draft.workspace
    old, new = (_record(workspace, each) for each in (old_name, new_name))
    old_id, new_id = (decision_name(workspace, each.name) for each in (old, new))
    if old == new or old.name in succession(workspace, new.name):
        raise RefusedError(f"{new_id} cannot supersede {old_id}, since that would be a circle")
    later = succession(workspace, old.name)
    if later and new.name not in later:
        raise RefusedError(
            f"{old_id} is already superseded by {decision_name(workspace, later[0])}"
        )
    if _status(workspace, new.path).state != ACTIVE:
        raise RefusedError(f"{new_id} is itself no longer in force")
    style = _style(workspace)
    was = {old_id: "" if later else _retire(draft, old.path, new, style)}
    was[new_id] = _accept(draft, new.path)
    _name_predecessor(draft, new.path, old, style)
    _read_back(draft, old, new)
    rewriter, editable = Rewriter(draft), []
    for edge in _citing_only_the_old(workspace, old, new):
        if obstacle := rewriter.editable.obstacle(edge.source, edge.ref):
            rewriter.leave(Place(edge.source, edge.ref.start), f"`{old_id}` {obstacle}")
        else:
            editable.append(edge)
    for path, ref, _ in editable if annotate else ():
        tail = re.compile(_TAIL).match(rewriter.text(path), ref.end)
        end = tail.end() if tail else ref.end
        rewriter.replace(path, end, end, f" (superseded by {new_id})")
    rewriter.flush()
    # A single word needs no telling, but a remark may be worth putting somewhere else.
    replaced = [f"The status of {name} was: {text}" for name, text in was.items() if " " in text]
    citations = code_places(workspace, editable)
    return Superseded(old_id, new_id, citations, in_order(rewriter.left), replaced)


def _read_back(draft: Draft, old: Target, new: Target) -> None:
    before, after = draft.workspace, draft.planned()
    status = _status(after, new.path)
    is_read = {
        old.path: new.name in succession(after, old.name),
        new.path: status.state == ACTIVE and was_accepted(status),
    }
    for path, is_as_meant in is_read.items():
        was, now = (
            parse_front_matter(each.text(path)) or FrontMatter() for each in (before, after)
        )
        if not is_as_meant or (now.error and not was.error):
            raise RefusedError(
                f"the status of {after.show(path)} is in a form that mnemo cannot rewrite",
                hint="write its new status by hand, and run this command again",
            )


def _record(workspace: Workspace, written: str) -> Target:
    """By its id, its number or its path."""
    path = paths.join(workspace.inputs.root, written) or ""
    if Role.DECISION in workspace.roles(path):
        return Target(path, decision_id(decision_number(workspace.scope, path)))
    number = number_in(workspace, written.upper()) or decision_id(written)
    holders = workspace.holders(DECISIONS, number)
    if len(holders) != 1:
        cause = "names several decisions; give its path" if holders else "is no decision"
        raise RefusedError(f"`{written}` {cause}")
    return Target(holders[0].path, number)


def _status(workspace: Workspace, path: str) -> Status:
    return workspace.doc(path).status or Status()


def _style(workspace: Workspace) -> Style:
    """That of the latest record that is superseded."""
    for path in reversed(workspace.files_with(Role.DECISION)):
        if _status(workspace, path).state == SUPERSEDED:
            text = workspace.text(path)
            said = re.search(_SAID, text.decode())
            key = re.search(rf"(?m)^({_SUCCESSOR_KEY}):", text[: body_start(text)].decode())
            style = Style(key=key[1] if key else "")
            if said:
                is_padded = said[4][0] == "0" or decision_number(workspace.scope, path)[0] != "0"
                has_title = len(said[5] or "") > 2
                return Style(said[1], said[3], bool(said[5]), has_title, is_padded, style.key)
            if key:
                return style._replace(lead="", is_linked=False)
    return Style()


def _named(workspace: Workspace, source: str, record: Target, style: Style) -> str:
    prefix = (
        f"{workspace.scope.code_syntax.decision_prefix}-" if style.prefix is None else style.prefix
    )
    label = prefix + (
        decision_number(workspace.scope, record.path) if style.is_padded else record.name
    )
    if style.has_title and (headings := workspace.headings(record.path)):
        label = re.sub(r"([\[\]\\])", r"\\\1", headings[0].title)
    return f"[{label}]({address_of(source, '', record.path)})" if style.is_linked else label


def _plainly_named(workspace: Workspace, source: str, record: Target, style: Style) -> str:
    return _named(workspace, source, record, style._replace(is_linked=False, has_title=False))


def _is_in_front_matter(workspace: Workspace, path: str) -> bool:
    return 0 < _status(workspace, path).end <= body_start(workspace.text(path))


def _retire(draft: Draft, path: str, new: Target, style: Style) -> str:
    """Gives the status that it had."""
    workspace = draft.planned()
    named = _named(workspace, path, new, style)
    plain = _plainly_named(workspace, path, new, style)
    words = f"superseded by {plain}" if style.prefix is None else style.lead + named
    in_body = (style.lead or Style().lead) + named
    was = _set_status(draft, path, words if style.lead else "superseded", in_body)
    rewriter = Rewriter(draft)
    fill_in_successor(rewriter, path, named)
    if _is_in_front_matter(workspace, path):
        fields = Fields(rewriter, path)
        if key := fields.key_like(_SUCCESSOR_KEY) or style.key:
            fields.set(key, [plain] if fields.source(key).startswith("[") else plain)
            fields.save()
    rewriter.flush()
    return was


def _accept(draft: Draft, path: str) -> str:
    """Gives the status that it had, if that is replaced."""
    workspace = draft.planned()
    status = _status(workspace, path)
    if was_accepted(status):
        return ""
    end = line_end(workspace.text(path), status.start)
    is_lower = status.phrase and status.phrase.encode() in workspace.text(path)[status.start : end]
    words = "accepted" if is_lower else "Accepted"
    is_in_front = _is_in_front_matter(workspace, path)
    return _set_status(draft, path, words, in_body="Accepted" if is_in_front else words)


def _set_status(draft: Draft, path: str, words: str, in_body: str) -> str:
    """`words` are for front matter. A record that states its status in both places has both set."""
    rewriter, was = Rewriter(draft), ""
    workspace, text = rewriter.workspace, rewriter.text(path)
    status = _status(workspace, path)
    if _is_in_front_matter(workspace, path):
        fields, key = Fields(rewriter, path), text[status.start : status.end].decode()
        was = fields.source(key).partition(" #")[0].strip("\"'")
        fields.set(key, words + kept_links(was))
        fields.save()
        options = workspace.scope.doc_options(path)
        status, _ = decision_status(blocks_of(text, options), None, options.syntax.decision_prefix)
    if not was or is_readable(status):
        was = set_in_body(rewriter, path, status, in_body) or was
    rewriter.flush()
    return " ".join(was.split())


def _name_predecessor(draft: Draft, path: str, old: Target, style: Style) -> None:
    rewriter = Rewriter(draft)
    workspace, status = rewriter.workspace, _status(rewriter.workspace, path)
    if any(each.text == old.name for each in status.supersedes):
        return
    if _is_in_front_matter(workspace, path):
        fields = Fields(rewriter, path)
        key = fields.key_like("[sS]upersedes") or "supersedes"
        fields.add(key, _plainly_named(workspace, path, old, style))
        fields.save()
    else:
        add_in_body(rewriter, path, status, f"Supersedes {_named(workspace, path, old, style)}")
    rewriter.flush()


def _citing_only_the_old(workspace: Workspace, old: Target, new: Target) -> list[Edge]:
    """The first citation in each comment."""
    told = {(edge.source, edge.ref.comment) for edge in citing(workspace, new, DECISION)}
    first: dict[tuple[str, int], Edge] = {}
    for edge in citing(workspace, old, DECISION):
        if Role.CODE in workspace.roles(edge.source):
            first.setdefault((edge.source, edge.ref.comment), edge)
    return [edge for comment, edge in first.items() if comment not in told]
