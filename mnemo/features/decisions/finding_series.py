"""Finding the series of ids that a repository both defines and cites."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from os.path import commonpath

from mnemo.core.model import paths
from mnemo.features.decisions.settings import SeriesRow
from mnemo.formats.markdown.blocks import read_blocks
from mnemo.prose.members import FILE, NUMBER, id_in_name, member_key, read_members

_PREFIX = r"[A-Z]{2,6}(?:-[A-Z]{2,8})?"
_OPENS_A_LINE = rf"(?m)^[#|*+\[\] x_`-]{{1,12}}({_PREFIX})-[0-9]".encode()
# Decisions have a table of their own, and these are other people's numbers.
_FOREIGN = (
    "ADR",
    "AES",
    "CVE",
    "CWE",
    "GH",
    "GPT",
    "HTTP",
    "ISO",
    "PEP",
    "PR",
    "RFC",
    "SHA",
    "UTF",
)
_MIN_RESOLVED = 0.9


def find_series(docs: Mapping[str, bytes], sources: Iterable[bytes]) -> Iterator[SeriesRow]:
    holders = defaultdict(list)
    for path, text in docs.items():
        named = re.findall(rf"\A({_PREFIX})-[0-9]", paths.name(path))
        for prefix in {*named, *map(bytes.decode, re.findall(_OPENS_A_LINE, text))} - {*_FOREIGN}:
            holders[prefix].append(path)
    if not holders:
        return
    pattern = (
        rf"(?<![\w`-])(?:{'|'.join(sorted(holders, key=len, reverse=True))})-{NUMBER}".encode()
    )

    def ids(text: bytes) -> set[str]:
        return {member_key(each.decode()) for each in re.findall(pattern, text)}

    in_code, in_docs = set[str]().union(*map(ids, sources)), {p: ids(t) for p, t in docs.items()}
    for prefix, files in sorted(holders.items()):
        defined = {path: found for path in files if (found := _defined(prefix, path, docs[path]))}
        known = {name for found in defined.values() for name in found}
        elsewhere = (found - defined.get(path, {}).keys() for path, found in in_docs.items())
        cited = {name for name in in_code.union(*elsewhere) if name.rpartition("-")[0] == prefix}
        is_named = any(FILE in found.values() for found in defined.values())
        # Ids that only a tracker hands out have gaps here, and start anywhere.
        is_whole = is_named or f"{prefix}-1" in known
        resolved = len(cited & known)
        if is_whole and resolved >= max(2 - is_named, _MIN_RESOLVED * len(cited)):
            folders = Counter(
                paths.parent(p) for p, found in defined.items() if f"{prefix}-1" in found
            )
            where = commonpath(list(defined)).replace("\\", "/")
            where = paths.parent(where) if is_named and where in defined else where
            listed = [where + "/" * (where not in defined)] if where else sorted(defined)
            if max(folders.values(), default=0) < 3:
                yield SeriesRow(prefix=prefix, paths=tuple(listed), by_folder=len(folders) > 1)


def _defined(prefix: str, path: str, text: bytes) -> dict[str, str]:
    found = {
        member_key(each.id): each.form for each in read_members(read_blocks(text), (prefix,), 0)
    }
    name = id_in_name(paths.name(path), [prefix])
    return found | ({member_key(name): FILE} if name else {})
