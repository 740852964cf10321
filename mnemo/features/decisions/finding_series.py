"""Finding the series of ids that a repository both defines and cites."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from posixpath import commonpath

from mnemo.core.model import paths
from mnemo.features.decisions.settings import SeriesRow
from mnemo.formats import blocks_by_suffix
from mnemo.prose.members import FILE, NUMBER, id_in_name, member_key, read_members

# `REQ`, or `REQ-AUTH`.
_PREFIX = r"[A-Z]{2,6}(?:-[A-Z]{2,8})?"
_OPENS_A_NAME = re.compile(rf"({_PREFIX})-[0-9]")
# The prefix in `## REQ-1`, `| REQ-1 |`, `- [x] **REQ-1**` or an underlined `REQ-1`.
_OPENS_A_LINE = re.compile(rf"(?m)^[#=|*+\[\] x_`-]{{0,12}}({_PREFIX})-[0-9]".encode())
# Decisions have a table of their own, and the rest are other people's numbers.
_NEVER_A_SERIES = frozenset(
    ("ADR", "AES", "CVE", "CWE", "GH", "GPT", "HTTP", "ISO", "PEP", "PR", "RFC", "SHA", "UTF")
)
_MIN_RESOLVED = 0.9
# If more docs of one folder define the first id, each numbers its own list, and none is cited.
_MAX_RESTARTS_IN_A_FOLDER = 2

# By doc, the ids that it defines, each with the form in which it does: a heading, its name...
_Definitions = dict[str, dict[str, str]]


def find_series(docs: Mapping[str, bytes], sources: Iterable[bytes]) -> Iterator[SeriesRow]:
    """Yield a `[[series]]` row for `init` to write for each prefix in use, such as `REQ`.

    A prefix is in use if some docs define its ids, and other docs or the source code cite them.
    """
    docs_by_prefix = _possible_definers(docs)
    if not docs_by_prefix:
        return
    longest_first = "|".join(sorted(docs_by_prefix, key=len, reverse=True))
    any_id = re.compile(rf"(?<![\w`-])(?:{longest_first})-{NUMBER}".encode())
    ids_in_code: set[str] = set()
    for text in sources:
        ids_in_code |= _ids_in(text, any_id)
    ids_by_doc = {path: _ids_in(text, any_id) for path, text in docs.items()}

    for prefix, possible_definers in sorted(docs_by_prefix.items()):
        definitions: _Definitions = {}
        for path in possible_definers:
            if defined := _defined_ids(prefix, path, docs[path]):
                definitions[path] = defined
        cited = _cited_ids(prefix, definitions, ids_by_doc, ids_in_code)
        if not _is_series(prefix, definitions, cited):
            continue
        starts = _starts_by_folder(prefix, definitions)
        # If many docs of one folder define `REQ-1`, each only numbers a list of its own.
        if max(starts.values(), default=0) <= _MAX_RESTARTS_IN_A_FOLDER:
            yield SeriesRow(
                prefix=prefix, paths=_paths_setting(definitions), by_folder=len(starts) > 1
            )


def _possible_definers(docs: Mapping[str, bytes]) -> dict[str, list[str]]:
    """Map each prefix such as `REQ` to the docs whose name, or a line, starts with `REQ-7`.

    This quick search picks the docs that are worth parsing for definitions of ids. It leaves out
    `ADR`, which is configured separately, and other people's numbers, such as `RFC` and `CVE`.
    """
    docs_by_prefix = defaultdict(list)
    for path, text in docs.items():
        prefixes = {prefix.decode() for prefix in _OPENS_A_LINE.findall(text)}
        if match := _OPENS_A_NAME.match(paths.name(path)):
            prefixes.add(match[1])
        for prefix in prefixes - _NEVER_A_SERIES:
            docs_by_prefix[prefix].append(path)
    return docs_by_prefix


def _ids_in(text: bytes, any_id: re.Pattern[bytes]) -> set[str]:
    """Give the ids that occur in a text, each spelled as ids are compared."""
    return {member_key(written.decode()) for written in any_id.findall(text)}


def _defined_ids(prefix: str, path: str, text: bytes) -> dict[str, str]:
    """Map each id with this prefix that a doc defines to how it does so.

    That is by the file's name, a heading, a list item or a table row.
    """
    forms = {}
    for member in read_members(blocks_by_suffix(path, text), (prefix,), 0):
        forms[member_key(member.id)] = member.form
    if own_id := id_in_name(paths.name(path), [prefix]):
        forms[member_key(own_id)] = FILE
    return forms


def _cited_ids(
    prefix: str, definitions: _Definitions, ids_by_doc: dict[str, set[str]], ids_in_code: set[str]
) -> set[str]:
    """Give the ids with this prefix that occur in code, or in a doc that does not define them."""
    ids = set(ids_in_code)
    for path, ids_in_doc in ids_by_doc.items():
        ids |= ids_in_doc.difference(definitions.get(path, ()))
    return {cited_id for cited_id in ids if cited_id.rpartition("-")[0] == prefix}


def _is_series(prefix: str, definitions: _Definitions, cited: set[str]) -> bool:
    """Tell whether a prefix such as `REQ` numbers ids that this repository itself defines.

    Nearly all the `cited` ids must be defined. If a file is named for one, as `REQ-7-login.md` is,
    one cited id is evidence enough. Ids that only open headings, items or rows may be copied from
    an issue tracker, so they need more.
    """
    defined = set[str]().union(*definitions.values())
    resolved = len(cited & defined)
    if resolved < _MIN_RESOLVED * len(cited):
        return False
    if _has_file_named_for_id(definitions):
        return resolved >= 1
    # A tracker's ids start anywhere, so `REQ-1` must be here. A single match may be chance.
    return f"{prefix}-1" in defined and resolved >= 2


def _has_file_named_for_id(definitions: _Definitions) -> bool:
    """Tell whether some id of a series is defined by a file's name, as in `REQ-1-login.md`."""
    return any(FILE in forms.values() for forms in definitions.values())


def _starts_by_folder(prefix: str, definitions: _Definitions) -> Counter[str]:
    """Count, by folder, the docs that define `PREFIX-1`, to see where numbering restarts."""
    starts = Counter[str]()
    for path, forms in definitions.items():
        if f"{prefix}-1" in forms:
            starts[paths.parent(path)] += 1
    return starts


def _paths_setting(definitions: _Definitions) -> tuple[str, ...]:
    """Give the `paths` that `init` writes in a `[[series]]` row: where its ids are defined.

    If one doc defines `REQ-1`, `REQ-2` and so on, that is the doc. Otherwise it is the folder that
    has all the defining docs, such as `specs/`, or the docs one by one if that folder is the root.
    """
    docs = tuple(sorted(definitions))
    # With a file for each id, as in `REQ-1-login.md`, the next id will be in a new file.
    if len(docs) == 1 and not _has_file_named_for_id(definitions):
        return docs
    if folder := commonpath([paths.parent(doc) for doc in docs]):
        return (f"{folder}/",)
    return docs
