"""Looking up the id of a section."""

import re
from collections.abc import Sequence
from itertools import islice
from urllib.parse import unquote

from mnemo.core.index import names
from mnemo.core.index.contents import CitedSection, contents_of, record_store_contents
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import FOREIGN, LINKED, NEAR, Naming, Reach, Ref, Resolution, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.features.links.locating import locate
from mnemo.features.sections.names import DOC_NAMES, DOC_SECTIONS
from mnemo.formats import doc_format

# The `5.1` of `5.1-generic`.
_LEADING_NUMBER = r"[0-9]+(?:[./][0-9]+)*"
# Where a tail may start after a number: at the `-` of `5-generic`, or the `b` of `5b`.
_TAIL_OF_NUMBER = r"[./-]|(?<=[0-9])(?=[A-Za-z_])"
# Where one may start after a word: at the `.` of `auth.implementations`.
_TAIL_OF_WORD = r"\."
# Korean and Japanese also attach particles to the word, as in `auth의`.
_TAIL_OR_PARTICLE = r"\.|(?<=[A-Za-z0-9])(?=[\u3040-\u9fff\uac00-\ud7af])"
# Each costs a lookup, and an id may be of any length.
_MAX_TAILS = 8


def resolve_section(workspace: Workspace, source: str, ref: Ref) -> Resolution:
    """Return the section that a `§` in the file `source` leads to.

    The result is FOREIGN if the reference names a file whose sections are not checked. It is
    GUESSED, which is not reported, if the reference is plausible but no exact id matches.
    """
    docs_named = named_docs(workspace, source, ref.qualifier, ref.naming)
    if docs_named is None:
        return FOREIGN
    if not docs_named:
        # A plain `§2` is sought in this doc, the default doc and the record stores.
        resolution = _resolve_bare(workspace, source, ref)
    elif ref.naming == NEAR:
        # In `guide.md (§2)` punctuation follows the name, so `§2` may also be a plain one.
        resolution = _resolve_near_name(workspace, source, ref, docs_named)
    else:
        # `guide.md §2` is sought only in that doc.
        resolution = _resolve_in_named(workspace, ref, docs_named)
    if not resolution.dangles:
        return resolution

    if _is_word_of_a_title(workspace, resolution.searched, ref.text):
        return Resolution(Reach.GUESSED)
    # The section may be in a doc that could not be read, so blame that doc.
    unreadable = [doc for doc in resolution.searched if workspace.is_defined(names.UNREADABLE, doc)]
    if unreadable:
        return resolution._replace(reach=Reach.UNREADABLE, searched=tuple(unreadable))
    return resolution


def _resolve_in_named(workspace: Workspace, ref: Ref, named: list[str]) -> Resolution:
    """Resolve a reference such as `guide.md §2`, which is sought only in the docs so named."""
    sought = _seek(workspace, named, ref.text)
    # Ids are lower-case, so `README §Setup` loosely points at a heading, and is accepted.
    if sought.dangles and ref.text[0].isupper():
        return Resolution(Reach.GUESSED, (Target(named[0]),))
    return sought


def _resolve_near_name(workspace: Workspace, source: str, ref: Ref, named: list[str]) -> Resolution:
    """Resolve a reference such as `guide.md (§2)`, which may or may not mean the `named` doc.

    It is sought both there and as a bare `§`. If both find it, the result is only a guess.
    """
    by_search_order = _seek(workspace, search_order(workspace, source), ref.text, is_bare=True)
    in_named = _seek(workspace, named, ref.text)
    if in_named.dangles:
        return by_search_order
    if by_search_order.dangles:
        return in_named
    return _as_guess(in_named)


def _resolve_bare(workspace: Workspace, source: str, ref: Ref) -> Resolution:
    """Resolve a `§` that follows no doc's name, in the files that `search_order` gives.

    If none has it, but a doc named in the same sentence does, it is accepted as a guess.
    """
    sought = _seek(workspace, search_order(workspace, source), ref.text, is_bare=True)
    if not sought.dangles:
        return sought
    # In `the RFC §2`, the word before it may be meant as a doc's name.
    if not _seek(workspace, _docs_called(workspace, ref.qualifier), ref.text).dangles:
        return Resolution(Reach.GUESSED)
    docs_in_sentence = named_docs(workspace, source, ref.doc_in_sentence, NEAR) or []
    in_those_docs = _seek(workspace, docs_in_sentence, ref.text)
    if not in_those_docs.dangles:
        return _as_guess(in_those_docs)
    return sought


def _as_guess(resolution: Resolution) -> Resolution:
    """Downgrade a resolution to a guess, which keeps the file but drops the section's id."""
    if not resolution.targets:
        return Resolution(Reach.GUESSED)
    return Resolution(Reach.GUESSED, (Target(resolution.targets[0].path),))


def _is_word_of_a_title(workspace: Workspace, searched: Sequence[str], word: str) -> bool:
    """Return whether a word with a capital is in a heading of one of the searched docs.

    Ids are lower-case, so `§Startup` can only be short for a heading that has that word.
    """
    if word[0].isdigit() or word == word.lower():
        return False
    whole_word = re.compile(rf"(?i)(?<!\w){re.escape(word)}(?!\w)")
    for path in searched:
        if path in workspace.scope.record_stores:
            continue
        if any(whole_word.search(section.title) for section in workspace.doc(path).sections):
            return True
    return False


def _seek(
    workspace: Workspace, docs: Sequence[str], wanted: str, *, is_bare: bool = False
) -> Resolution:
    """Resolve the id `wanted` in the first of `docs` that has it.

    Failing that, `5.M` is accepted as a guess if `5` exists, and `1/2` if both sections do.
    `is_bare` says that the reference names no doc, so the `5` may be in any doc.
    """
    targets = _first_targets(workspace, docs, wanted)
    if len(targets) > 1:
        return Resolution(Reach.AMBIGUOUS, targets)
    if targets:
        return Resolution(Reach.FOUND, targets)
    if guess := _guess_without_tail(workspace, docs, wanted, is_bare):
        return guess
    if _is_list_of_numbers(workspace, docs, wanted):
        return Resolution(Reach.GUESSED)
    # A dangling reference gets a target only if it says which doc it means.
    if is_bare or not docs:
        return Resolution(Reach.NO_NAME, (), tuple(docs))
    return Resolution(Reach.NO_NAME, (Target(docs[0], wanted),), tuple(docs))


def _guess_without_tail(
    workspace: Workspace, docs: Sequence[str], wanted: str, is_bare: bool
) -> Resolution | None:
    """Return a guess if an id such as `5.M` may point into an existing section, here `5`.

    Return None if there is no such section. With `is_bare`, a section of any doc counts.
    """
    shorter_ids = _without_tails(wanted)
    if shorter_ids and is_bare and workspace.is_defined(DOC_SECTIONS, wanted):
        # Another doc has that very id, so the reference may mean it and not the shorter one.
        return Resolution(Reach.GUESSED)
    for shorter_id in shorter_ids:
        targets = _first_targets(workspace, docs, shorter_id)
        if targets or (is_bare and workspace.is_defined(DOC_SECTIONS, shorter_id)):
            return Resolution(Reach.GUESSED, targets)
    return None


def _is_list_of_numbers(workspace: Workspace, docs: Sequence[str], wanted: str) -> bool:
    """Return whether an id such as `1/2` lists the numbers of sections that `docs` have."""
    pieces = wanted.split("/")
    if len(pieces) == 1:
        return False
    return all(piece[:1].isdigit() and _first_sections(workspace, docs, piece) for piece in pieces)


def _first_sections(
    workspace: Workspace, docs: Sequence[str], section_id: str
) -> tuple[CitedSection, ...]:
    """Return the sections with this id in the first of `docs` that has any."""
    for path in docs:
        if sections := sections_in(workspace, path, section_id):
            return sections
    return ()


def _first_targets(
    workspace: Workspace, docs: Sequence[str], section_id: str
) -> tuple[Target, ...]:
    """Return, as targets, the sections with this id in the first of `docs` that has any."""
    sections = _first_sections(workspace, docs, section_id)
    return tuple(Target(section.path, section.id) for section in sections)


def _without_tails(section_id: str) -> list[str]:
    """Return the shorter ids that an id starts with: `5.B-generic` gives `5.B`, then `5`.

    Authors add such suffixes to point into a section. `5.1` is one number, and gives none.
    """
    if section_id[0].isdigit():
        number = re.match(_LEADING_NUMBER, section_id)
        number_end = number.end() if number else 0
        tails = re.compile(_TAIL_OF_NUMBER).finditer(section_id, number_end)
    elif section_id.isascii():
        tails = re.finditer(_TAIL_OF_WORD, section_id)
    else:
        tails = re.finditer(_TAIL_OR_PARTICLE, section_id)
    heads = [section_id[: tail.start()] for tail in islice(tails, _MAX_TAILS)]
    return list(reversed(heads))


def named_docs(workspace: Workspace, source: str, written: str, naming: Naming) -> list[str] | None:
    """Return the docs meant by `written`, the text before a `§`, as in `guide.md §2`.

    The list is empty if that is no doc's name, and None if it names a file whose sections are not
    checked. `naming` is LINKED if `written` is a link's destination, which must be exact.
    """
    if not written or written.startswith("#"):
        return []
    if naming != LINKED and not doc_format(written.partition("#")[0]):
        # A bare word, as in `guide §2`, must be the whole stem of a doc's name.
        hinted = _docs_called(workspace, written)
        return [path for path in hinted if nfc(paths.stem(path)) == written]

    candidates = [target.path for target in locate(workspace, source, written).found]
    if naming != LINKED:
        candidates += _docs_ending_in(workspace, written)
    docs = []
    for path in dict.fromkeys(candidates):
        if _has_checked_sections(workspace, path):
            # A page that is generated from a store has that store's sections.
            docs.append(workspace.scope.rendered_pages.get(path, path))
    return docs or None


def _docs_ending_in(workspace: Workspace, written: str) -> list[str]:
    """Return the docs and rendered pages, in any folder, whose paths end in the written one."""
    ending = "/" + unquote(written).removeprefix("./")
    with_same_stem = _docs_called(workspace, paths.stem(ending))
    docs = [path for path in with_same_stem if nfc(f"/{path}").endswith(ending)]
    pages = [page for page in workspace.scope.rendered_pages if f"/{page}".endswith(ending)]
    return docs + pages


def _has_checked_sections(workspace: Workspace, path: str) -> bool:
    """Return whether a `§` that names this file is checked. A decision's sections are not."""
    roles = workspace.scope.roles(path)
    if Role.DECISION in roles:
        return False
    return Role.PAGE in roles or workspace.scope.has_citable_sections(path)


def _docs_called(workspace: Workspace, word: str) -> list[str]:
    """Return the docs that a word may name, ignoring case: `loom` may be `Loom-Spec.md`."""
    if not word:
        return []
    return [file.path for file in workspace.files_defining(DOC_NAMES, word.lower())]


def successor_sections(
    workspace: Workspace, source: str, target: CitedSection
) -> list[CitedSection]:
    """Return the sections that superseded `target`, then those that superseded them, and so on.

    A successor's id is sought in its predecessor's file, and then like a bare `§` in `source`.
    """
    chain = [target]
    # The list grows while it is read.
    for section in chain:
        for successor_id in section.successors:
            docs = (section.path, *search_order(workspace, source))
            successors = _first_sections(workspace, docs, successor_id)
            if successors and successors[0] not in chain:
                chain.append(successors[0])
    return chain[1:]


def sections_in(workspace: Workspace, path: str, section_id: str) -> tuple[CitedSection, ...]:
    """Return the sections of one file that answer to this id."""
    return contents_of(workspace, path).sections_named(section_id)


def search_order(workspace: Workspace, source: str) -> list[str]:
    """Give the files in which a bare `§` in the file `source` is sought. The first match wins.

    A doc most likely means its own sections, and then the default doc's. A source file has no
    sections, and its comments mostly cite the store's records, so there the stores come first.
    """
    scope = workspace.scope
    default_doc = workspace.inputs.files.default_doc
    default = []
    # A default doc that is generated from a store is searched as that store.
    if default_doc and default_doc not in scope.rendered_pages:
        default.append(default_doc)
    if scope.has_citable_sections(source):
        return list(dict.fromkeys((source, *default, *scope.record_stores)))
    return list(dict.fromkeys((*scope.record_stores, *default)))


def all_sections(workspace: Workspace, section_id: str) -> list[CitedSection]:
    """Give every section with this id: the stores' first, then `default_doc`'s, then the rest."""
    default_doc = workspace.inputs.files.default_doc
    docs = [file.path for file in workspace.files_defining(DOC_SECTIONS, section_id)]
    docs.sort(key=lambda path: path != default_doc)
    sections: list[CitedSection] = []
    for path in (*workspace.scope.record_stores, *docs):
        sections += sections_in(workspace, path, section_id)
    return sections


def exists_anywhere(workspace: Workspace, section_id: str) -> bool:
    """Tell whether any doc or record store has a section with this id."""
    if workspace.is_defined(DOC_SECTIONS, section_id):
        return True
    return any(contents.has_section_id(section_id) for contents in record_store_contents(workspace))
