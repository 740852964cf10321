"""What one source file exports."""

from typing import NamedTuple

from mnemo.core.index.extraction import Extractor
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.formats.source.languages import language_of


class Exports(NamedTuple):
    names: tuple[str, ...] = ()
    # The modules, as the file writes them, all of whose names it passes on.
    stars: tuple[str, ...] = ()
    # It may have any other name too, as a module with `__getattr__` may.
    is_open: bool = False
    is_malformed: bool = False


def read_exports(data: bytes, language: str) -> Exports:
    from mnemo.features.mentions.modules import reading

    return reading.read_exports(data, language)


def _language(_scope: Scope, path: str) -> str:
    return language_of(path)


EXPORTS = Extractor("exports", read_exports, Exports, _language)


def exports_in(workspace: Workspace, path: str) -> Exports:
    """Give what a file exports. One that cannot be read may export anything."""
    return workspace.facts(EXPORTS, path) or Exports(is_open=True, is_malformed=True)
