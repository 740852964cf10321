"""A section or a requirement that says something new, while its code stands still."""

import re
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.contents import Clause, contents_of, shared_contents
from mnemo.core.index.keys import key
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.refs import MEMBER, SECTION, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import closest, plural
from mnemo.core.refs.graph import outbound
from mnemo.core.rules import on_change
from mnemo.features.citations.settings import CodeRefs
from mnemo.features.sections.ids import sections_in
from mnemo.features.sections.moves import section_moves

_MAX_LISTED = 10
# What stands in a section, and does not say what the code must do.
_NO_REQUIREMENT = (
    rb"(?ims)^\W*implementations\W*$\n+(?:^[ \t]*[-*+] [^\n]*\n?)*"
    rb"|^\W*(?:implementations|status)\W*:[^\n]*|<!--.*?-->|\]\([^)\s]*\)|\xc2\xa7 ?[\w./-]*"
    rb"|\[[ x]\]|^[ \t]*[0-9]+[.)] |(?<![\w.-])[\w.-]*+/[\w./-]*\.\w+"
)
_NEGATING = ("un", "in", "non", "dis", "de", "a")


@on_change
def spec_changed(change: Change) -> Iterator[Problem]:
    before, after = change.before, change.after
    for path in change.paths if after.inputs.get(CodeRefs) else ():
        new_path = change.new_path(path)
        for kind, read in ((SECTION, _sections), (MEMBER, _members)):
            was = read(before, path)
            now = read(after, new_path) if was else {}
            # Words that live on under another id were only renumbered.
            texts = {each.text for each in now.values()}
            for name, old in was.items():
                if (
                    name in now
                    and old.text not in texts
                    and name not in section_moves(change, path)
                ):
                    yield from _unless_followed(
                        change, kind, Target(new_path, name), old, now[name]
                    )


def _unless_followed(
    change: Change, kind: str, target: Target, old: Clause, new: Clause
) -> Iterator[Problem]:
    # Words that are only added, together with some code, describe that code.
    has_code = any(Role.CODE in change.after.roles(path) for path in change.paths)
    if has_code and new.text.startswith(old.text + b"\n"):
        return
    edits = _edits(old.text, new.text)
    if not any(not _is_typo(was, now) and (was or not has_code) for was, now in edits):
        return
    code = _code_of(change.after, kind, target)
    if code and change.touched.isdisjoint(code):
        notes = [
            Aside(place, "cites it" if place.end else "is bound to it") for place in code.values()
        ]
        yield Problem(
            "spec-changed",
            new.place,
            new.label,
            f"{new.label} says something new, but its code ({plural(len(code), 'file')}) does not",
            "check that the code still does what it says",
            tuple(notes[:_MAX_LISTED]),
        )


def _code_of(workspace: Workspace, kind: str, target: Target) -> dict[str, Place]:
    found, keys = {}, [key("member", target.name)]
    if kind == SECTION:
        bound = (file for each in sections_in(workspace, *target) for file in each.files or ())
        found = {file: Place(file) for file in bound}
        # A comment's `§` is sought in the shared sources too, wherever it is found in the end.
        sources = [contents_of(workspace, target.path), *shared_contents(workspace)]
        keys = [key for contents in sources for key in contents.keys_of_section(target.name)]
    for path in sorted(workspace.users(keys)):
        if Role.CODE in workspace.roles(path):
            cited = (e.ref for e in outbound(workspace, path, kind) if (target,) == e.to.found)
            if ref := next(cited, None):
                found[path] = Place(path, ref.start, ref.end)
    return found


def _members(workspace: Workspace, path: str) -> dict[str, Clause]:
    if Role.SERIES not in workspace.roles(path):
        return {}
    from mnemo.features.decisions.members import members_of
    from mnemo.formats.masking import body_start
    from mnemo.prose.members import member_key

    text = workspace.text(path)
    return {
        member_key(m.id): Clause(
            m.id, text[m.end or body_start(text) : m.until], Place(path, m.start, m.end)
        )
        for m in reversed(members_of(workspace, path))
    }


def _edits(old: bytes, new: bytes) -> Iterator[tuple[str, str]]:
    from difflib import SequenceMatcher

    was, now = (
        re.findall(r"[^\W_]+|[<>=≤≥%]", re.sub(_NO_REQUIREMENT, b" ", text).decode().casefold())
        for text in (old, new)
    )
    edits = SequenceMatcher(None, was, now).get_opcodes()
    pairs = ((was[a:a_end], now[b:b_end]) for tag, a, a_end, b, b_end in edits if tag != "equal")
    return (("".join(left), "".join(right)) for left, right in pairs)


def _is_typo(old: str, new: str) -> bool:
    if old == new or {old, new} <= {"", "a", "an", "the"}:
        return True
    short, long = sorted((old, new), key=len)
    is_negated = any(long in (each + short, short + "not", short + "nt") for each in _NEGATING)
    is_word = (old + new).isalpha() and not is_negated and len(long) - len(short) < 3
    return is_word and (sorted(old) == sorted(new) or closest(old, [new], 0.8) is not None)


def _sections(workspace: Workspace, path: str) -> dict[str, Clause]:
    return contents_of(workspace, path).clauses()
