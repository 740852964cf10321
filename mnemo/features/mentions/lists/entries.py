"""The entries of a doc's lists, tables, headings and drawn trees, and what each one names."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import IN_TREE, LINK, PATH, Ref
from mnemo.core.refs.kind import resolve
from mnemo.features.mentions.names import mentions_in
from mnemo.features.mentions.scanning.blocks import code_blocks, prose_of
from mnemo.prose.living import mention_language

# An item, a row or a heading. Its lead is all before its first dash, colon or bar.
_ENTRY = re.compile(
    rb"(?m)^[ \t]*+(?:[-*+|]|[0-9]++\.|#{2,6}) ++(?P<lead>(?:`[^`\n]*`|\([^()\n]*\)|\[[^\]\n]*\]"
    rb"|(?! - | \xe2\x80[\x93\x94] |: )[^|\n])*+)(?P<rest>.*)"
)
_MARKED_NAME = (
    r"[*_`\[]*/?(?:[\w-]+:)?(?P<words>[\w.-]+(?: [a-z][\w-]*)*)"
    r"(?:/| [-<\[A-Z].*)?[*_`\]]*(?:\(.*\))?"
)
# A flag in a program's help, with its description after it or below it.
_LINE_OF_HELP = rb"(?m)^[ \t]++(?:-\w(?: \S+)?, +)?(--\w[\w-]*+)(?!.*\\$)"
_CELL_BREAK = r"\||\s[-–—]\s|[()]"
_MAX_LEAD = 200


class Entry(NamedTuple):
    start: int
    end: int
    # What it may name: flags, bare names, and after a `/` each path that it leads to.
    keys: frozenset[str]
    # The file that it links to, if any, and the words that follow, cut into cells.
    linked: str = ""
    cells: tuple[str, ...] = ()


def path_key(path: str) -> str:
    return f"/{path}"


def entries_in(workspace: Workspace, doc: str) -> list[Entry]:
    return workspace.once_per_file(_read_entries, doc)


def _read_entries(workspace: Workspace, doc: str) -> list[Entry]:
    text, language = workspace.text(doc), mention_language(doc)
    refs = [ref for ref in workspace.refs(doc) if ref.kind == LINK]
    refs += [ref for ref in mentions_in(workspace, doc) if ref.kind == PATH]
    refs.sort(key=lambda ref: ref.start)
    entries = []
    for ref in refs:
        if ref.surrounding == IN_TREE and (target := _target_of(workspace, doc, ref)):
            entries.append(Entry(ref.start, ref.end, frozenset({path_key(target)})))
    for block in code_blocks(text, language):
        for line in re.compile(_LINE_OF_HELP).finditer(text, block.start, block.end):
            entries.append(Entry(*line.span(1), frozenset({line[1].decode()})))
    for line in _ENTRY.finditer(prose_of(text, language, code_blocks(text, language))):
        start, end = line.span("lead")
        lead, rest = line["lead"].decode().strip(), line["rest"].decode()
        if not lead or len(lead) > _MAX_LEAD:
            continue
        # A row may open with a number or a short flag, and name its subject in the next cell.
        reach = line.end() if line[0].lstrip().startswith(b"|") and len(lead) < 8 else end
        first = bisect_left(refs, start, key=lambda ref: ref.start)
        has_path = first < len(refs) and refs[first].start < reach
        target = _target_of(workspace, doc, refs[first]) if has_path else ""
        keys = set(_names_in(lead))
        keys.update(re.findall(r"--\w[\w-]*", text[start:reach].decode())[:2])
        if target and target != doc:
            keys = {key for key in keys if key.startswith("--")} | _keys_of_path(target)
        cells = tuple(re.split(_CELL_BREAK, rest))
        entries.append(Entry(start, start + len(lead.encode()), frozenset(keys), target, cells))
    return sorted(entries, key=lambda entry: entry.start)


def _target_of(workspace: Workspace, doc: str, ref: Ref) -> str:
    found = resolve(workspace, doc, ref).found
    return found[0].path if len(found) == 1 else ""


def _keys_of_path(path: str) -> set[str]:
    """Give a path's key and, since a folder is linked by its front page, that folder's."""
    is_front_page = paths.stem(path).lower() in ("readme", "index", "skill")
    return {path_key(path), path_key(paths.parent(path))} if is_front_page else {path_key(path)}


def _names_in(lead: str) -> Iterator[str]:
    """Yield the name that is all of a lead, such as `**mix-glaze**`, or ends `kiln fire <pot>`."""
    if name := re.fullmatch(_MARKED_NAME, lead):
        is_code = "`" in lead
        if is_code or " " not in name["words"]:
            yield name["words"].split()[-1]
