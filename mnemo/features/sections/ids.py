"""Looking up the id of a section."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from mnemo.core.index import names
from mnemo.core.index.contents import CitedSection, contents_of, shared_contents
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import FOREIGN, LINKED, NEAR, Naming, Reach, Ref, Resolution, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.features.links.locating import locate
from mnemo.features.sections.names import DOC_NAMES, DOC_SECTIONS
from mnemo.formats import doc_format


def resolve_section(workspace: Workspace, source: str, ref: Ref) -> Resolution:
    named = named_docs(workspace, source, ref.qualifier, ref.naming)
    if named is None:
        return FOREIGN
    if named and ref.naming != NEAR:
        sought = _seek(workspace, named, ref.text, anywhere=False)
        if sought.dangles and ref.text[0].isupper():
            # `README §Setup` points at some words there; a doc's ids are lower-case.
            return Resolution(Reach.GUESSED, (Target(named[0]),))
    else:
        sought = _seek(workspace, search_order(workspace, source), ref.text, anywhere=True)
        # In `guide.md (§2)` or `the RFC §2`, the name may be meant as a qualifier, or may not.
        is_sure = bool(named) and sought.dangles
        if not named and sought.dangles:
            hinted = _hinted_docs(workspace, ref.qualifier)
            if not _seek(workspace, hinted, ref.text, anywhere=False).dangles:
                return Resolution(Reach.GUESSED)
            named = named_docs(workspace, source, ref.context, NEAR) or []
        there = _seek(workspace, named, ref.text, anywhere=False)
        if not there.dangles:
            files = tuple(Target(each.path) for each in there.targets[:1])
            return there if is_sure else Resolution(Reach.GUESSED, files)
    if not sought.dangles:
        return sought
    if _in_a_title(workspace, sought.searched, ref.text):
        return Resolution(Reach.GUESSED)
    unread = tuple(doc for doc in sought.searched if workspace.is_defined(names.UNREADABLE, doc))
    return sought._replace(reach=Reach.UNREADABLE, searched=unread) if unread else sought


def _in_a_title(workspace: Workspace, searched: Sequence[str], word: str) -> bool:
    """Ids are lower-case, so `§Startup` can only be short for a heading that has that word."""
    if word[0].isdigit() or word == word.lower():
        return False
    docs = (workspace.doc(path) for path in searched if path not in workspace.scope.shared_sources)
    pattern = re.compile(rf"(?i)(?<!\w){re.escape(word)}(?!\w)")
    return any(pattern.search(section.title) for doc in docs for section in doc.sections)


def _seek(workspace: Workspace, docs: Sequence[str], wanted: str, *, anywhere: bool) -> Resolution:
    def first(name: str) -> tuple[Target, ...]:
        found = next(filter(None, (sections_in(workspace, path, name) for path in docs)), ())
        return tuple(Target(each.path, each.id) for each in found)

    if targets := first(wanted):
        return Resolution(Reach.AMBIGUOUS if targets[1:] else Reach.FOUND, targets)
    heads = list(_without_tails(wanted))
    if heads and anywhere and workspace.is_defined(DOC_SECTIONS, wanted):
        return Resolution(Reach.GUESSED)
    for head in heads:
        targets = first(head)
        if targets or (anywhere and workspace.is_defined(DOC_SECTIONS, head)):
            return Resolution(Reach.GUESSED, targets)
    # `§1/2` is a full id if there is one, and otherwise a list.
    pieces = wanted.split("/")
    if len(pieces) > 1 and all(piece[:1].isdigit() and first(piece) for piece in pieces):
        return Resolution(Reach.GUESSED)
    return Resolution(
        Reach.NO_NAME, () if anywhere or not docs else (Target(docs[0], wanted),), tuple(docs)
    )


def _without_tails(section_id: str) -> Iterator[str]:
    """`5.B-generic` gives `5.B`, then `5`. A number's own digits are never a tail."""
    if section_id[0].isdigit():
        stem = re.match(r"[0-9]+(?:[./][0-9]+)*", section_id)
        cuts = re.compile(r"[./-]|(?<=[0-9])(?=[A-Za-z_])")
        found = cuts.finditer(section_id, stem.end() if stem else 0)
    elif section_id.isascii():
        found = re.finditer(r"\.", section_id)
    else:
        # Korean and Japanese attach particles to the word.
        found = re.finditer(r"\.|(?<=[A-Za-z0-9])(?=[\u3040-\u9fff\uac00-\ud7af])", section_id)
    for cut in reversed(list(found)[:8]):
        yield section_id[: cut.start()]


def named_docs(workspace: Workspace, source: str, written: str, naming: Naming) -> list[str] | None:
    """The docs that the qualifier names, or None if it names a file that is not checked."""
    if not written or written.startswith("#"):
        return []
    if naming != LINKED and not doc_format(written.partition("#")[0]):
        return [path for path in _hinted_docs(workspace, written) if _has_stem(path, written)]
    candidates = [each.path for each in locate(workspace, source, written).found]
    if naming != LINKED:
        suffix = "/" + unquote(written).removeprefix("./")
        others = _hinted_docs(workspace, paths.stem(suffix))
        candidates += (path for path in others if nfc("/" + path).endswith(suffix))
        candidates += (page for page in workspace.scope.renderings if f"/{page}".endswith(suffix))
    docs = [
        workspace.scope.renderings.get(path, path)
        for path in dict.fromkeys(candidates)
        if Role.DECISION not in (roles := workspace.scope.roles(path))
        and (Role.PAGE in roles or workspace.scope.has_outline(path))
    ]
    return docs or None


def _has_stem(path: str, written: str) -> bool:
    return nfc(paths.stem(path)) == written


def _hinted_docs(workspace: Workspace, word: str) -> list[str]:
    return [path for path, _ in workspace.holders(DOC_NAMES, word.lower())] if word else []


def replacements(workspace: Workspace, source: str, target: CitedSection) -> list[CitedSection]:
    """The sections that replaced `target`, directly or in turn."""
    chain = [target]
    for current in chain:
        for name in current.successors:
            order = (current.path, *search_order(workspace, source))
            found = next(filter(None, (sections_in(workspace, doc, name) for doc in order)), ())
            chain += (later for later in found[:1] if later not in chain)
    return chain[1:]


def sections_in(workspace: Workspace, path: str, section_id: str) -> tuple[CitedSection, ...]:
    return contents_of(workspace, path).sections_named(section_id)


def search_order(workspace: Workspace, source: str) -> list[str]:
    """Give the files in which a bare `§` that stands in `source` is sought, in order."""
    scope, default_doc = workspace.scope, workspace.inputs.files.default_doc
    # A rendered page stands for its source.
    default = [default_doc] if default_doc and default_doc not in scope.renderings else []
    if scope.has_outline(source):
        return list(dict.fromkeys((source, *default, *scope.shared_sources)))
    return list(dict.fromkeys((*scope.shared_sources, *default)))


def all_sections(workspace: Workspace, section_id: str) -> list[CitedSection]:
    """Give every section with this id: the shared sources', `default_doc`'s, then the others'."""
    default_doc = workspace.inputs.files.default_doc
    docs = [holder.path for holder in workspace.holders(DOC_SECTIONS, section_id)]
    docs.sort(key=lambda path: path != default_doc)
    sections: list[CitedSection] = []
    for path in (*workspace.scope.shared_sources, *docs):
        sections += sections_in(workspace, path, section_id)
    return sections


def exists_anywhere(workspace: Workspace, section_id: str) -> bool:
    """Tell whether any doc or shared source has the id, which is enough for a record to name it."""
    if workspace.is_defined(DOC_SECTIONS, section_id):
        return True
    return any(contents.answers_to(section_id) for contents in shared_contents(workspace))
