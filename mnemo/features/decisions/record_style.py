"""How a repository's decisions name their successors, so that a new status reads like theirs."""

import re
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import SUPERSEDED
from mnemo.core.model.refs import Target
from mnemo.core.model.roles import Role
from mnemo.features.decisions.scope import decision_number
from mnemo.features.links.addresses import url_to
from mnemo.formats.masking import body_start

DEFAULT_LEAD = "Superseded by "
# A key of front matter: `superseded_by`, `superseded-by` or `supersededBy`.
SUCCESSOR_KEY = r"superseded[_-]?[bB]y"
# `Superseded by ADR-0007`, or `Superceded by: [7. Use gas](`.
_SUPERSEDED_BY = (
    r"(?i)(?P<lead>super[sc]eded[ -]by:?\s*)\[?"
    r"(?P<prefix>(?:[A-Z]+[ -]?)?)(?P<number>[0-9]+[a-z]?)"
    r"(?P<link>(?P<title>[^\]\n]*)\]\()?"
)


class Style(NamedTuple):
    """How a status names a successor, as in `Superseded by [ADR-0007](0007-gas.md)`."""

    # What stands before the successor. Empty where only a key of front matter names it.
    lead: str = DEFAULT_LEAD
    # What stands before the number. None for the configured prefix and a hyphen.
    prefix: str | None = None
    is_linked: bool = True
    # The successor is named by its title, not by its id.
    has_title: bool = False
    is_padded: bool = True
    # The key of front matter that names the successor.
    key: str = ""


def prevailing_style(workspace: Workspace) -> Style:
    """Give the way that the project writes "Superseded by ...", so that a new status matches.

    It is taken from the last superseded record that shows it, or else is the default.
    """
    for path in reversed(workspace.files_with(Role.DECISION)):
        status = workspace.doc(path).status
        if status is None or status.state != SUPERSEDED:
            continue
        if style := _style_of(workspace, path):
            return style
    return Style()


def _style_of(workspace: Workspace, path: str) -> Style | None:
    """Give the way in which one record names its successor, or None if that is not known."""
    text = workspace.text(path)
    front_matter = text[: body_start(text)].decode()
    key = ""
    if field := re.search(rf"(?m)^({SUCCESSOR_KEY}):", front_matter):
        key = field[1]
    if clause := re.search(_SUPERSEDED_BY, text.decode()):
        # A number with no leading zero is a sign of style only if the files' names have one.
        is_file_padded = decision_number(workspace.scope, path).startswith("0")
        return Style(
            lead=clause["lead"],
            prefix=clause["prefix"],
            is_linked=bool(clause["link"]),
            has_title=bool(clause["title"]),
            is_padded=clause["number"].startswith("0") or not is_file_padded,
            key=key,
        )
    if key:
        return Style(lead="", is_linked=False, key=key)
    return None


def plain_name(workspace: Workspace, record: Target, style: Style) -> str:
    """Give a record's id in this style, with neither link nor title: `ADR-0007` or `7`."""
    prefix = style.prefix
    if prefix is None:
        prefix = f"{workspace.scope.code_syntax.decision_prefix}-"
    if style.is_padded:
        return prefix + decision_number(workspace.scope, record.path)
    return prefix + record.name


def styled_name(workspace: Workspace, source: str, record: Target, style: Style) -> str:
    """Give the Markdown by which the doc at `source` names a record in this style."""
    label = plain_name(workspace, record, style)
    if style.has_title:
        headings = workspace.headings(record.path)
        if headings:
            label = _escape_brackets(headings[0].title)
    if not style.is_linked:
        return label
    return f"[{label}]({url_to(source, '', record.path)})"


def _escape_brackets(title: str) -> str:
    return re.sub(r"([\[\]\\])", r"\\\1", title)
