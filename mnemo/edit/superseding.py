"""Writing that one decision supersedes another, as the repository's other records say it."""

import json
import re
from typing import NamedTuple

from mnemo.edit.rewriter import Rewriter
from mnemo.edit.transaction import Draft
from mnemo.extract.facts import ACTIVE, SUPERSEDED, Status
from mnemo.extract.formats.masking import body_start
from mnemo.extract.scanners.dates import ISO_DATE
from mnemo.extract.scanners.references import decision_id
from mnemo.extract.scanners.status_words import was_accepted
from mnemo.index import names
from mnemo.index.decisions import decision_name, number_in
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.errors import RefusedError
from mnemo.model.findings import Place
from mnemo.model.refs import DECISION, Target
from mnemo.model.text import line_end, line_start
from mnemo.refs.addresses import address_of
from mnemo.refs.graph import Edge, citing, code_places
from mnemo.refs.succession import succession
from mnemo.snapshot.dates import today

_SAID = r"(?i)(super[sc]eded[ -]by:?\s*)(\[)?((?:[A-Z]+[ -]?)?)([0-9]+[a-z]?)([^\]\n]*\]\()?"
_SUCCESSOR_KEY = rb"(?m)^(superseded[_-]?[bB]y):[ \t]*(\[?)(.*)"
_DATED_STEP = rf"(\s*(?:[-*+] )?){ISO_DATE}([\s:—–-]+)\Z"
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
    rewriter, style = Rewriter(draft), _style(workspace)
    if not later:
        _retire(rewriter, old.path, new, style)
    _succeed(rewriter, new.path, old, style)
    stale = _citing_only_the_old(workspace, old, new)
    for path, ref, _ in stale if annotate else ():
        tail = re.compile(_TAIL).match(rewriter.text(path), ref.end)
        end = tail.end() if tail else ref.end
        if rewriter.may_be_literal(Place(path, ref.start)):
            rewriter.leave(Place(path, ref.start), f"`{old_id}` may be in a string literal")
        else:
            rewriter.replace(path, end, end, f" (superseded by {new_id})")
    rewriter.flush()
    return Superseded(old_id, new_id, code_places(workspace, stale))


def _record(workspace: Workspace, written: str) -> Target:
    """By its id, its number or its path."""
    path = paths.join(workspace.inputs.root, written) or ""
    if Role.DECISION in workspace.roles(path):
        return Target(path, decision_id(workspace.scope.decision_number(path)))
    number = number_in(workspace, written.upper()) or decision_id(written)
    holders = workspace.holders(names.DECISIONS, number)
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
            key = re.compile(_SUCCESSOR_KEY).search(text, 0, body_start(text))
            style = Style(key=key[1].decode() if key else "")
            if said:
                is_padded = said[4][0] == "0" or workspace.scope.decision_number(path)[0] != "0"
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
        workspace.scope.decision_number(record.path) if style.is_padded else record.name
    )
    if style.has_title and (headings := workspace.headings(record.path)):
        label = re.sub(r"([\[\]\\])", r"\\\1", headings[0].title)
    return f"[{label}]({address_of(source, '', record.path)})" if style.is_linked else label


def _retire(rewriter: Rewriter, path: str, new: Target, style: Style) -> None:
    workspace, text = rewriter.workspace, rewriter.text(path)
    status, front = _status(workspace, path), body_start(text)
    if not 0 < status.end <= front:
        lead = style.lead or Style().lead
        _set_status(rewriter, path, lead + _named(workspace, path, new, style))
        return
    plain = _named(workspace, path, new, style._replace(is_linked=False, has_title=False))
    words = style.lead + _named(workspace, path, new, style) if style.lead else "superseded"
    if style.prefix is None:
        words = f"superseded by {plain}" if style.lead else words
    key = re.compile(_SUCCESSOR_KEY).search(text, 0, front)
    if key:
        rewriter.replace(path, key.end(1), key.end(), f": [{plain}]" if key[2] else f": {plain}")
    _set_status(rewriter, path, words, f"\n{style.key}: {plain}" * bool(style.key and not key))


def _set_status(rewriter: Rewriter, path: str, words: str, below: str = "") -> None:
    text, status = rewriter.text(path), _status(rewriter.workspace, path)
    if not status.end:
        headings = rewriter.workspace.headings(path)
        at = line_end(text, headings[0].end - 1) if headings else body_start(text)
        rewriter.replace(
            path, at, at, f"\n\nStatus: {words}" if headings else f"Status: {words}\n\n"
        )
    elif status.end <= body_start(text):
        value = text.index(b":", status.start) + 1
        quoted = re.search(r": |#|\A\W", words) or text[value:].lstrip(b" ")[:1] in b"\"'"
        words = json.dumps(words, ensure_ascii=False) if quoted else words
        rewriter.replace(path, value, line_end(text, value), f" {words}{below}")
    elif step := re.match(
        _DATED_STEP, text[line_start(text, status.start) : status.start].decode()
    ):
        # A history of statuses gains a line.
        end = line_end(text, status.end)
        rewriter.replace(path, end, end, f"\n{step[1]}{today()}{step[2]}{words}")
    else:
        rewriter.replace(path, status.start, _end_of_word(text, status), words)


def _end_of_word(text: bytes, status: Status) -> int:
    """A date or a remark after the status's own word stays."""
    word = re.compile(rb"(?i)%s\w*" % re.escape(status.phrase.encode()))
    found = word.search(text, status.start, status.end)
    return found.end() if found and status.phrase and found.start() == status.start else status.end


def _succeed(rewriter: Rewriter, path: str, old: Target, style: Style) -> None:
    workspace, text = rewriter.workspace, rewriter.text(path)
    status, front = _status(workspace, path), body_start(text)
    is_said = any(each.text == old.name for each in status.supersedes)
    is_in_front, named = 0 < status.end <= front, _named(workspace, path, old, style)
    if not status.end:
        _set_status(rewriter, path, "Accepted" + f". Supersedes {named}" * (not is_said))
        return
    if not was_accepted(status):
        _set_status(
            rewriter,
            path,
            "accepted" if status.phrase.encode() in text[status.start : status.end] else "Accepted",
        )
    if is_said:
        return
    end = line_end(text, status.start if is_in_front else status.end)
    if is_in_front:
        plain = _named(workspace, path, old, style._replace(is_linked=False, has_title=False))
        key = re.compile(rb"(?m)^supersedes:[ \t]*(.*)").search(text, 0, front)
        if key is None:
            rewriter.replace(path, end, end, f"\nsupersedes: {plain}")
        elif key[1] or not text.startswith((b"\n ", b"\n-"), key.end()):
            listed = re.sub(r"\A(?:null|none|~)\Z", "", key[1].decode().strip("[] "))
            rewriter.replace(
                path, key.start(), key.end(), f"supersedes: [{f'{listed}, ' * bool(listed)}{plain}]"
            )
        else:
            margin = re.compile(rb"\n *").match(text, key.end())
            rewriter.replace(
                path, key.end(), key.end(), f"{margin[0].decode() if margin else ''}- {plain}"
            )
    elif text[line_start(text, status.start) : status.start].strip(b"*_"):
        at = len(text[:end].rstrip(b" |"))
        rewriter.replace(path, at, at, f"{'.' * (text[at - 1 : at] != b'.')} Supersedes {named}")
    else:
        rewriter.replace(path, end, end, f"\n\nSupersedes {named}")


def _citing_only_the_old(workspace: Workspace, old: Target, new: Target) -> list[Edge]:
    """The first citation in each comment."""
    told = {(edge.source, edge.ref.comment) for edge in citing(workspace, new, DECISION)}
    first: dict[tuple[str, int], Edge] = {}
    for edge in citing(workspace, old, DECISION):
        if Role.CODE in workspace.roles(edge.source):
            first.setdefault((edge.source, edge.ref.comment), edge)
    return [edge for comment, edge in first.items() if comment not in told]
