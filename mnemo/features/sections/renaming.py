"""Renaming a section, together with every reference to it."""

import re

from mnemo.core.edit.textfile import rewritten, text_of
from mnemo.core.edit.transaction import Draft
from mnemo.core.index.contents import CitedSection
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import RefusedError
from mnemo.core.model.facts import Section
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import SECTION, Def, Reach, Target
from mnemo.core.snapshot.search import files_holding
from mnemo.features.links.settings import OrphanLedger
from mnemo.features.sections.ids import all_sections
from mnemo.formats import doc_format
from mnemo.prose.sections import is_section_number
from mnemo.rewriting.rewriter import Rewriter

# For each renamed section: its new id.
NewIds = dict[Target, str]
_ORNAMENT = rb"<\w[^<>]*/>|<(?:a|span)\b[^<>]*></\w+>|<img\b[^<>]*>|<!--.*?-->|!\[[^\]]*\]\([^)]*\)"
_EXPLICIT_ID = rb"\{:? ?#[^{}]*\}|\{/\*.*?\*/\}"
_WORDS = rb"(?m)(?:[=~^*#+-]{3,}\n)? *#* *(?:(?:%s) *)*(.*?)(?: *(?:%s|%s))*(?: +#+)? *$" % (
    _ORNAMENT,
    _ORNAMENT,
    _EXPLICIT_ID,
)


def find_section(workspace: Workspace, section_id: str, doc: str | None) -> CitedSection:
    """The one section that a command's argument means."""
    if doc is not None and not (workspace.scope.has_outline(doc) and workspace.roles(doc)):
        raise RefusedError(
            f"{workspace.show(doc)} has no section `{section_id}` that mnemo reads",
            hint="check the name; a doc's `§` ids are read once `workspace.docs` lists it",
        )
    found = [each for each in all_sections(workspace, section_id) if doc in (None, each.path)]
    found = [each for each in found if each.path in workspace.scope.shared_sources] or found
    if not found:
        where = workspace.show(doc) if doc else "any doc or the store"
        raise RefusedError(f"§{section_id} is not a section of {where}")
    if len(found) > 1:
        options = ", ".join(f"§{target.id} in {workspace.show(target.path)}" for target in found)
        raise RefusedError(
            f"§{section_id} is ambiguous: {options}", hint="give its full id, or --doc"
        )
    return found[0]


def rename_heading(draft: Draft, target: CitedSection, new: str) -> NewIds:
    rewriter, path = Rewriter(draft), target.path
    sections = draft.workspace.doc(path).sections
    index = next(i for i, section in enumerate(sections) if section.id == target.id)
    if sections[index].number:
        _renumber(rewriter, path, sections, index, new)
    elif not new or "\n" in new:
        raise RefusedError("a section without a number takes its new title, on one line")
    else:
        title = new.removeprefix(f"{paths.parent(target.id)}/")
        start, end = sections[index].start, sections[index].end
        for heading in draft.workspace.headings(path):
            if heading.start <= start < heading.end:
                start, end = words_of(draft.workspace, path, heading)
        rewriter.replace(path, start, end, title)
    rewriter.flush()
    renamed = draft.planned().doc(path).sections
    if len(renamed) != len(sections):
        raise RefusedError(f"`{new}` would change the doc's structure")
    pairs = zip(sections, renamed, strict=True)
    return {Target(path, was.id): now.id for was, now in pairs if was.id != now.id}


def words_of(workspace: Workspace, path: str, heading: Def) -> tuple[int, int]:
    """Where its title is written, without its marks or an anchor, badge or picture beside it."""
    words = re.compile(_WORDS).match(workspace.text(path), heading.start, heading.end)
    assert words is not None
    return words.span(1)


def retitle(draft: Draft, path: str, span: tuple[int, int], title: str) -> Rewriter:
    """Give any heading other words, and keep every link and § on it."""
    if not title.strip() or "\n" in title:
        raise RefusedError("a heading takes its new title on one line")
    rewriter = Rewriter(draft)
    rewriter.replace(path, *span, title.strip())
    rewriter.flush()
    return follow_retitled(draft, path, title)


def follow_retitled(draft: Draft, path: str, title: str) -> Rewriter:
    was, now = draft.workspace, draft.planned()
    if len(now.headings(path)) != len(was.headings(path)):
        raise RefusedError(f"`{title}` would change the doc's structure")
    pairs = zip(was.doc(path).sections, now.doc(path).sections, strict=False)
    return follow_sections(draft, {Target(path, a.id): b.id for a, b in pairs if a.id != b.id})


def follow_sections(draft: Draft, moves: NewIds) -> Rewriter:
    draft.section_ids, rewriter = moves, Rewriter(draft)
    for path, ref, followed in rewriter.follow(draft.change()):
        if followed.was.reach != Reach.FOUND:
            rewriter.leave(Place(path, ref.start, ref.end), f"§{ref.text} only loosely names it")
        elif ref.kind == SECTION:
            # A doc that is searched first has the new id, or the new id hides a later one.
            raise RefusedError(
                f"§{ref.text} in {draft.workspace.show(path)} would lead to another section "
                "than the one that it means now",
                hint="choose another id, or name the doc in that reference first",
            )
    rewriter.flush()
    _follow_in_orphan_ledger(draft, moves)
    _list_old_anchors(draft, rewriter)
    return rewriter


def _list_old_anchors(draft: Draft, followed: Rewriter) -> None:
    """Where no reference is read, as in a string or in a doc outside the workspace."""
    finder, before = Rewriter(draft), draft.workspace
    for doc in filter(doc_format, draft.writes):
        lost = set(before.doc(doc).anchors) - set(finder.workspace.doc(doc).anchors)
        if not lost:
            continue
        either = "|".join(map(re.escape, lost))
        pattern = rf"(?<![\w-]){re.escape(paths.stem(doc))}(?:\.\w+|/)?#(?:{either})(?![\w-])"
        for path in files_holding(draft.snapshot(), [f"#{each}" for each in lost]):
            for match in re.finditer(pattern.encode(), finder.text(path)):
                finder.leave(Place(path, match.start()), f"still says `{match[0].decode()}`")
    followed.left = finder.left | followed.left


def _renumber(
    rewriter: Rewriter, path: str, sections: tuple[Section, ...], index: int, new: str
) -> None:
    """The subsections that carry the number go with it: 3.1 becomes 7.1."""
    old, new = sections[index].number, paths.name(new)
    if not is_section_number(new):
        raise RefusedError(f"`{new}` is not a section number", hint="write one such as 7 or 7.2")
    family = {index}
    for position, section in enumerate(sections):
        if section.parent in family:
            family.add(position)
        if position in family and f"{section.number}.".startswith(f"{old}."):
            number = re.compile(re.escape(old).encode()).search(rewriter.text(path), section.start)
            assert number is not None
            rewriter.replace(path, *number.span(), new)


def _follow_in_orphan_ledger(draft: Draft, moves: NewIds) -> None:
    config = draft.base.config
    short = {Target(to.path, paths.name(to.name)): paths.name(new) for to, new in moves.items()}
    origins = [
        (short | moves).get(Target(row.doc, row.origin)) for row in config.policy(OrphanLedger).rows
    ]
    if any(origins):
        # Every mutation imports this module, and few need tomlkit.
        import tomlkit

        data = draft.read(config.path)
        document = tomlkit.parse(text_of(data, config.path))
        for row, origin in zip(document["orphan_ledger"], origins, strict=True):
            row["from"] = origin or row["from"]
        draft.write(config.path, rewritten(data, tomlkit.dumps(document), config.path))
