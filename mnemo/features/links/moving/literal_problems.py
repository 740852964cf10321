"""Finding the literals that a change has left stale in a site, and wording the warnings."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.spans import Spans
from mnemo.core.model.wording import plural, shorten
from mnemo.features.links.addresses import split_link
from mnemo.features.links.moving.literals import Literal, is_in_use, is_redirect_source, literal_at
from mnemo.features.links.moving.losses import Address, Loss, Losses
from mnemo.features.links.moving.name_search import find_names
from mnemo.features.links.moving.site_files import is_kept_up, own_places
from mnemo.features.links.moving.vacated import SiteChange
from mnemo.formats import doc_format

# One address gets a warning in each of so many files. The last of them stands for the rest.
_MAX_WARNINGS = 5
_MAX_ASIDES = 10


class _References(NamedTuple):
    spans: Spans
    # The definition of a `[text][label]` spells its address away from its span.
    addresses: set[str]


def literal_problems(site_change: SiteChange) -> Iterator[Problem]:
    """Yield the warnings about the places in a site that still spell what the change took away."""
    change = site_change.change
    losses = Losses(site_change)
    stale = dict(_found_by_search(site_change, losses)) | dict(losses.in_settings)
    places_by_loss = defaultdict(list)
    was_there = cache(partial(_was_there, change))
    for place, loss in sorted(stale.items()):
        written = _text_at(change.after, place)
        judged = change.once(_judged_references, place.path)
        is_reference = place.start in judged.spans or written in judged.addresses
        if not is_reference and was_there(place.path, written):
            places_by_loss[loss].append(place)
    for loss, places in places_by_loss.items():
        for group in _by_warning(places):
            yield _problem(change.after, loss, group)


def _found_by_search(site_change: SiteChange, losses: Losses) -> Iterator[tuple[Place, Loss]]:
    """Yield each place in a site's own files that uses a lost address."""
    after, site = site_change.change.after, site_change.new
    is_searched = cache(partial(is_kept_up, after, site))
    uses = []
    redirected = set()
    for found in find_names(after, losses.names, own_places(after, site)):
        literal = literal_at(after, found)
        loss = losses.meant_by(literal)
        if loss is None:
            continue
        if is_redirect_source(after, literal):
            # One that was there while the page had the route has not been redirecting it.
            if _is_on_new_line(site_change.change, literal):
                redirected.add(loss.owner)
        elif is_searched(found.file) and is_in_use(after, literal):
            uses.append((literal.place, loss))
    for place, loss in uses:
        # A redirect serves the route even if mnemo does not read its syntax.
        if loss.kind != Address.ROUTE or loss.owner not in redirected:
            yield place, loss


def _judged_references(change: Change, path: str) -> _References:
    """Return those of a file's references that other rules judge.

    One that leads to no file before or after the change is not among them: mnemo misreads it, as
    it does a site's route in a doc that it does not know to be a page.
    """
    spans = []
    addresses = set()
    for ref in change.after.refs(path):
        kind = change.after.kind_of(ref)
        was = kind.resolve(change.before, change.old_path(path), ref)
        if was.file is not None or kind.resolve(change.after, path, ref).file is not None:
            spans.append((ref.start, ref.end))
            if doc_format(path):
                addresses.add(split_link(ref.text)[0])
    return _References(Spans(spans), addresses)


def _was_there(change: Change, path: str, text: str) -> bool:
    """Tell whether a text that a file has was in it before the change."""
    return path not in change.touched or text.encode() in change.before.text(change.old_path(path))


def _is_on_new_line(change: Change, literal: Literal) -> bool:
    line = literal.before + _text_at(change.after, literal.place) + literal.after
    return not _was_there(change, literal.place.path, line)


def _text_at(workspace: Workspace, place: Place) -> str:
    return workspace.text(place.path)[place.start : place.end].decode(errors="replace")


def _by_warning(places: list[Place]) -> list[list[Place]]:
    """Group sorted places by their files, into at most `_MAX_WARNINGS` groups."""
    groups: list[list[Place]] = []
    for place in places:
        if not groups or (groups[-1][0].path != place.path and len(groups) < _MAX_WARNINGS):
            groups.append([])
        groups[-1].append(place)
    return groups


def _problem(workspace: Workspace, loss: Loss, places: list[Place]) -> Problem:
    """Return one warning, at the first of the places that spell a lost address."""
    first, *others = places
    written = shorten(_text_at(workspace, first))
    owner = workspace.show(loss.owner)
    if loss.kind == Address.PATH:
        message = f"`{written}` named {owner}, which is gone"
    else:
        message = f"`{written}` was the {loss.kind} of {owner}, and now leads nowhere"
    if others:
        message += f"; it also stands in {plural(len(others), 'other place')}"
    hint = "restore what the change removed, or update this text"
    if loss.new:
        hint = f"the {loss.kind} is now `{loss.new}`"
    notes = tuple(Aside(place, "also here") for place in others[:_MAX_ASIDES])
    problem = Problem("broken-link", first, loss.old, message, hint, notes, at_most="warn")
    return problem._replace(also_at=tuple(others))
