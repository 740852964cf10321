"""Destinations that something other than a site's generator will replace."""

import re
from typing import NamedTuple

from mnemo.index.workspace import Workspace
from mnemo.model import paths


class _StandIn(NamedTuple):
    destination: str
    # What the doc's name must hold, and a file that must be in a folder above it.
    doc: str = ""
    landmark: str = ""


_STAND_INS = (
    # rustdoc's links to items. One such as `std::fmt` has already passed for a URL.
    _StandIn(r"`?(?:[a-z]+@)?\w+(?:::\w+)+(?:!|\(\))?`?"),
    # The user of a template is to fill these in.
    _StandIn(
        r"(?i)link|url|(?:[0-9]+-example|(?:[xyn]{3,4}|yyyymmdd)(?:-[\w-]+)?)\.md",
        doc=r"(?i)(?<![a-z])template(?![a-z])",
    ),
    # Log4brains brings these files itself.
    _StandIn(r"/l4b-static/.*", landmark=".log4brains.yml"),
)


def is_stand_in(workspace: Workspace, source: str, written: str) -> bool:
    def has_above(name: str) -> bool:
        return any(workspace.find(paths.child(folder, name)) for folder in paths.ancestors(source))

    return any(
        re.fullmatch(destination, written)
        and re.search(doc, paths.name(source))
        and (not landmark or has_above(landmark))
        for destination, doc, landmark in _STAND_INS
    )
