"""What the editor shows of a reference's target: its title and status."""

import re

from lsprotocol import types

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Caption, full_id, lookups_of
from mnemo.core.model import paths
from mnemo.core.model.facts import ACTIVE, Doc, Status
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import DECISION, Def, Ref
from mnemo.core.model.roles import DOC_ROLES
from mnemo.core.model.secrets import redacted
from mnemo.core.model.text import line_end, line_start
from mnemo.core.model.wording import shorten
from mnemo.lsp.places import PositionConverter
from mnemo.views.pointing import definitions, heading_at

_MAX_DEFINITIONS = 5
_TITLE_CHARACTERS = 200


def describe(converter: PositionConverter, path: str, ref: Ref) -> types.Hover | None:
    """Build the editor's hover for the reference `ref` in the file `path`, or None if it dangles.

    It shows the title, status and `file:line` of each target, as Markdown.
    """
    workspace = converter.workspace
    descriptions = []
    for target in definitions(workspace, path, ref)[:_MAX_DEFINITIONS]:
        title, status = caption_of(workspace, target)
        where = f"{workspace.show(target.path)}:{converter.range(target).start.line + 1}"
        paragraphs = (
            f"**{_escape_markdown(redacted(title))}**",
            _escape_markdown(redacted(status)),
            _escape_markdown(where),
        )
        descriptions.append("\n\n".join(filter(None, paragraphs)))
    if not descriptions:
        return None
    content = types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(descriptions))
    return types.Hover(content, converter.range(Place(path, ref.start, ref.end)))


def _escape_markdown(text: str) -> str:
    """Return `text` on one line, with a backslash before each sign that Markdown would act on."""
    return re.sub(r"[\\`*_\[\]<>&~]", r"\\\g<0>", " ".join(text.split()))


def caption_of(workspace: Workspace, place: Place) -> Caption:
    """Return the title and status that the editor shows for a reference's target at `place`.

    The features are asked first. Failing that a doc is read, and any other file gives its name.
    """
    for lookup in lookups_of(workspace):
        if caption := lookup.caption(workspace, place):
            return caption
    if workspace.roles(place.path) & DOC_ROLES:
        return _doc_caption(workspace, place)
    return Caption(paths.name(place.path))


def _doc_caption(workspace: Workspace, place: Place) -> Caption:
    """Return the title and status of a doc, or of the heading or line of it at `place`."""
    path = place.path
    is_whole_doc = place == Place(path)
    if is_whole_doc:
        # A doc's title is its first heading.
        headings = workspace.headings(path)
        heading = headings[0] if headings else None
        title = heading.title if heading else paths.stem(path)
    else:
        heading = heading_at(workspace, place)
        title = heading.title if heading else _line_at(workspace, place)
    return Caption(shorten(title, _TITLE_CHARACTERS), _status_line(workspace, place, heading))


def _line_at(workspace: Workspace, place: Place) -> str:
    """Return the line that `place` starts on, without a list's bullet and without secrets."""
    text = workspace.masked_text(place.path)
    line = text[line_start(text, place.start) : line_end(text, place.start)]
    return line.decode().strip("-*+ ")


def _status_line(workspace: Workspace, place: Place, heading: Def | None) -> str:
    """Return a line such as `Status: superseded by ADR-7` for a place in a doc, or ""."""
    doc = workspace.doc(place.path)
    status = _nearest_status(doc, place, heading)
    if status is None:
        if declared := workspace.front_matter(place.path).text("status"):
            return f"Status: {declared}"
        return ""
    # An active status is shown in the doc's own words, such as "accepted".
    state = status.phrase if status.state == ACTIVE else status.state
    successors = list(status.successors)
    # The successors of a whole decision are bare numbers: show `7` as `ADR-0007`.
    if status == doc.status:
        successors = [full_id(workspace, DECISION, number) for number in successors]
    if replacements := successors or status.links:
        return f"Status: {state} by {', '.join(replacements)}"
    return f"Status: {state}"


def _nearest_status(doc: Doc, place: Place, heading: Def | None) -> Status | None:
    """Return the most specific status that a doc states for `place`, or None.

    That is the status of the section under `heading`, or of the item with an id (`REQ-12`) that
    starts at `place`, or else of the whole doc.
    """
    statuses = []
    for section in doc.sections:
        if heading and heading.start <= section.start < heading.end:
            statuses.append(section.status)
    statuses += [member.status for member in doc.members if member.start == place.start]
    statuses.append(doc.status)
    for status in statuses:
        if status and status.phrase:
            return status
    return None
