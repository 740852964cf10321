"""Mentions of a definition, or of a Python module by its dotted name."""

import re
from collections.abc import Iterable, Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.listing import files_by_name
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import PATH, SYMBOL, Ref, Splice, Target
from mnemo.core.model.spans import Spans
from mnemo.core.model.text import line_end, line_start
from mnemo.core.refs.kind import Drift, resolve
from mnemo.core.snapshot.search import files_holding
from mnemo.features.mentions.drift import Mention, may_mean, unedited_mentions
from mnemo.features.mentions.files import removed
from mnemo.features.mentions.names import MENTIONED, mentions_in
from mnemo.formats import doc_format
from mnemo.formats.source.comments import comments_holding
from mnemo.formats.source.languages import is_code, language_of
from mnemo.prose.readers import symbols_in

_WORD = re.compile(rb"[A-Za-z_$][\w$]{2,}")
# A word of plain English, or a constant, may be anything's name.
_DISTINCTIVE = r".*(?:[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z]).*"
# How many bytes may stand between a symbol and the file that is named beside it.
_BESIDE = 16


class SymbolMention(Mention):
    def find_drift(self, change: Change) -> Iterable[Drift]:
        return _drifted(change)


def _drifted(change: Change) -> Iterator[Drift]:
    yield from _lost_modules(change)
    after, homes = change.after, _lost_definitions(change)
    mentions = unedited_mentions(change, homes, SYMBOL, lambda ref: last_word(ref.text) in homes)
    found = [(path, ref, last_word(ref.text)) for path, ref in mentions]
    beside = {
        (path, ref): _file_beside(change, path, ref, homes[name]) for path, ref, name in found
    }
    sought = {
        name
        for path, ref, name in found
        if not beside[path, ref] and _may_name(change, path, ref, homes[name][0])
    }
    gone = sought - still_in_source(after, sought)
    for path, ref, name in found:
        home = beside[path, ref] or (homes[name][0] if name in gone else "")
        if home and (beside[path, ref] or _may_name(change, path, ref, home)):
            drift = Drift(path, ref, Target(home, name))
            new = _renamed(change, home, name) if homes[name] == [home] else ""
            yield _respelled(drift, ref.text.removesuffix(name) + new, new) if new else drift


def last_word(symbol: str) -> str:
    return re.split(r"[^\w$]", symbol)[-1]


def _may_name(change: Change, path: str, ref: Ref, home: str) -> bool:
    """A long dotted name starts with its package, which may be someone else's."""
    first, *rest = ref.text.split(".")
    is_theirs = len(rest) > 1 and first.islower() and first not in _module(home)
    is_near = may_mean(change.after, path, home)
    return is_near and not is_theirs and _is_distinctive(change.after.text(path), ref)


def _is_distinctive(text: bytes, ref: Ref) -> bool:
    is_marked = text[ref.end : ref.end + 1] == b"(" or text[ref.start - 2 : ref.start] in (
        b": ",
        b":`",
    )
    return is_marked or bool(re.fullmatch(_DISTINCTIVE, last_word(ref.text)))


def _respelled(drift: Drift, text: str, name: str) -> Drift:
    splice = Splice(drift.ref.start, drift.ref.end, text, is_shown=True)
    now = drift.was._replace(name=name)
    return drift._replace(now=now, repair=drift.ref._replace(text=text), splices=[splice])


def _lost_definitions(change: Change) -> dict[str, list[str]]:
    """The names that something mentions, each with the files that no longer define it."""
    before, after, homes = change.before, change.after, dict[str, list[str]]()
    for path in change.paths:
        if not is_code(path) or before.scope.is_excluded(path) or not before.snapshot.is_file(path):
            continue
        new_path = change.new_path(path)
        was, now = (set(text.split(b"\n")) for text in (before.text(path), after.text(new_path)))
        words = set(_WORD.findall(b"\n".join(was - now)))
        for name in sorted(map(bytes.decode, words)):
            if (
                after.is_defined(MENTIONED, name)
                and not _is_used(after, new_path, name)
                and name in _defined(before, path)
            ):
                homes.setdefault(name, []).append(path)
    return homes


def _defined(workspace: Workspace, path: str) -> set[str]:
    """What a test declares inside its functions stands for something else."""
    symbols = symbols_in(workspace, path)
    is_test = re.search(r"(?:\b|_)(?:tests?|spec)(?:\b|_)", path)
    return set(symbols.declared).intersection(
        (symbols.defined or ()) if is_test else symbols.declared
    )


def _is_used(workspace: Workspace, path: str, name: str) -> bool:
    """Whether the word stands in the file, outside its comments."""
    text = workspace.text(path)
    word = re.escape(name.encode())
    hits = (each.start() for each in re.finditer(rb"%s(?<![\w$]%s)(?![\w$])" % (word, word), text))
    offsets = list(hits)
    # Most lines show that they are no comment, which spares a parse.
    if any(_is_plain(text, at) for at in offsets):
        return True
    comments = Spans(comments_holding(text, language_of(path), offsets))
    return any(offset not in comments for offset in offsets)


def _is_plain(text: bytes, offset: int) -> bool:
    return not re.search(rb"[`#*]|//|--", text[line_start(text, offset) : offset])


def still_in_source(workspace: Workspace, sought: set[str]) -> set[str]:
    left = set(sought)
    for path in files_holding(workspace.snapshot, sought) if sought else ():
        if not doc_format(path) and not path.endswith((".txt", ".mdc")):
            left = {name for name in left if not _is_used(workspace, path, name)}
    return sought - left


def _file_beside(change: Change, path: str, ref: Ref, homes: list[str]) -> str:
    """Of the files that lost the symbol and still exist, one that is named next to it."""
    text = change.after.text(path)
    line = range(line_start(text, ref.start), line_end(text, ref.end))
    for other in mentions_in(change.after, path):
        gap = max(other.start - ref.end, ref.start - other.end)
        if other.kind == PATH and other.start in line and gap <= _BESIDE:
            named = resolve(change.after, path, other).found
            if home := next((h for h in homes if (Target(change.new_path(h)),) == named), ""):
                return home
    return ""


def _renamed(change: Change, home: str, name: str) -> str:
    """The one new name under which the lines that first held the old one are still there."""
    new_path = change.new_path(home)
    was, now = change.before.text(home), change.after.text(new_path)
    word = re.compile(rb"(?<![\w$])%s(?![\w$])" % re.escape(name.encode()))
    fresh = _defined(change.after, new_path) - _defined(change.before, home)
    places = [each.start() for each in word.finditer(was)][:20]
    pieces = [was[line_start(was, at) : line_end(was, line_end(was, at) + 1)] for at in places]
    found = [
        new
        for new in fresh
        if new.encode() not in was and all(word.sub(new.encode(), each) in now for each in pieces)
    ]
    return found[0] if len(found) == 1 else ""


def _lost_modules(change: Change) -> Iterator[Drift]:
    gone = {_module(path)[-1] for path in removed(change) if path.endswith(".py")}

    def is_concerned(ref: Ref) -> bool:
        return "." in ref.text and not gone.isdisjoint(ref.text.split("."))

    for path, ref in unedited_mentions(change, gone, SYMBOL, is_concerned):
        parts = ref.text.split(".")
        for count in range(len(parts), 1, -1):
            named = parts[:count]
            if files := _modules_named(change.before, named):
                if len(files) == 1 and not _modules_named(change.after, named):
                    yield _moved_module(change, Drift(path, ref, Target(files[0], ".".join(named))))
                break


def _moved_module(change: Change, drift: Drift) -> Drift:
    file, name = drift.was
    root, new = _module(file)[: -len(name.split("."))], change.moved_to(file)
    if new is None or not new.endswith(".py") or _module(new)[: len(root)] != root:
        return drift
    now = ".".join(_module(new)[len(root) :])
    return _respelled(drift, now + drift.ref.text.removeprefix(name), now)


def _module(path: str) -> list[str]:
    return path.removesuffix(".py").removesuffix("/__init__").split("/")


def _modules_named(workspace: Workspace, parts: list[str]) -> list[str]:
    named = workspace.derive(files_by_name, "")
    packages = (paths.child(folder, "__init__.py") for folder in named.get(parts[-1], ()))
    files = (*named.get(f"{parts[-1]}.py", ()), *filter(workspace.snapshot.is_file, packages))
    return [file for file in files if _module(file)[-len(parts) :] == parts]
