"""Finding the doc that a citation's words name, and the part of it that they mean."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import FOREIGN, LINKED, NEAR, Reach, Ref, Resolution, Target
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.refs.kind import Cited
from mnemo.features.links.anchors import page_of
from mnemo.features.links.locating import locate
from mnemo.features.sections.names import DOC_STEMS
from mnemo.features.sections.parts.numbers import SIGN, is_a_guess, with_number
from mnemo.features.sections.parts.reading import part_named, parts_of
from mnemo.formats import doc_format
from mnemo.prose.living import is_historical_file, mention_language
from mnemo.prose.parts import (
    Part,
    headings_first,
    says_section,
    short_title,
    split_opening,
    title_key,
)
from mnemo.prose.tense import sentence_around

# A word with a capital that does not open its sentence, and is no label as in `Step 2`.
_NAME_IN_SENTENCE = r"(?<=[a-z,] )[A-Z][A-Za-z]++(?! [0-9]+\b(?!\.[0-9]))"


def resolve_part(workspace: Workspace, source: str, ref: Ref) -> Resolution:
    """Return the one part that a citation means. If there is none, it is no reference at all."""
    for doc in docs_meant(workspace, source, ref):
        if ref.text.startswith(SIGN) and _is_checked_as_an_id(workspace, source, doc):
            break
        candidates = _candidates(workspace, source, ref, doc)
        if doc != source and _may_be_its_own(workspace, source, ref):
            break
        if len(candidates) == 1:
            return Resolution(Reach.FOUND, (Target(doc, candidates[0].name),))
        if candidates:
            break
    return FOREIGN


def _may_be_its_own(workspace: Workspace, source: str, ref: Ref) -> bool:
    """Tell whether a citation that names no doc for certain has a number that its own doc has."""
    if not workspace.roles(source) & DOC_ROLES:
        return False
    is_unnamed = not ref.doc_in_sentence or ref.naming == NEAR
    return is_unnamed and any(part.number == number_of(ref) for part in parts_of(workspace, source))


def _candidates(workspace: Workspace, source: str, ref: Ref, doc: str) -> list[Part]:
    """Return the parts of `doc` that a citation in the file `source` may mean."""
    parts = parts_of(workspace, doc)
    if is_title(ref):
        return with_title(parts, ref.text)
    return with_number(parts, ref.text, ref.start if doc == source else None)


def is_certain(cited: Cited, target: Target) -> bool:
    """Tell whether a citation so surely means the part that it led to that it may be rewritten."""
    workspace, path, ref = cited
    part = part_named(workspace, *target)
    if part is None or is_title(ref):
        return True
    if ref.naming in ("", NEAR) and says_section(ref.text) and _follows_a_name(cited, target.path):
        return False
    if target.path != path:
        return True
    return not is_a_guess(parts_of(workspace, path), part, ref.text, ref.start)


def _follows_a_name(cited: Cited, doc: str) -> bool:
    """Tell whether a section may be some other text's, as in `under the GPL, section 3`.

    It may if its sentence has a name before it that neither `doc`'s name nor its headings have.
    """
    workspace, path, ref = cited
    text = workspace.text(path)
    words_before = sentence_around(text, ref.start, len(text)).decode(errors="ignore")
    known = " ".join((doc, *(part.title for part in parts_of(workspace, doc)))).casefold()
    names = re.findall(_NAME_IN_SENTENCE, words_before)
    return any(name.casefold() not in f"{known} sections" for name in names)


def is_title(ref: Ref) -> bool:
    return ref.text.startswith('"')


def number_of(ref: Ref) -> str:
    return ref.text.rpartition(" ")[2]


def _is_checked_as_an_id(workspace: Workspace, source: str, doc: str) -> bool:
    """Tell whether a `§` in `source` that cites `doc` is left to the stricter rules for ids."""
    is_read = workspace.roles(source) & {Role.SECTIONS, Role.CODE}
    return bool(is_read) and workspace.scope.has_citable_sections(doc)


def docs_meant(workspace: Workspace, source: str, ref: Ref) -> list[str]:
    """Return the docs in which a citation in the file `source` is sought, in order."""
    written = ref.doc_in_sentence
    if written.startswith("#"):
        doc: str | None = source
    elif ref.naming == LINKED:
        file = locate(workspace, source, written).file
        doc = file and (page_of(workspace, file) or file)
    else:
        doc = doc_called(workspace, source, written)
    if doc and doc_format(doc) and not workspace.scope.is_excluded(doc):
        return [doc]
    if written and (ref.naming != NEAR or doc_format(written)):
        return []

    docs = []
    if workspace.roles(source) & DOC_ROLES:
        docs.append(source)
    default_doc = workspace.inputs.files.default_doc
    if default_doc and says_section(ref.text):
        docs.append(default_doc)
    return docs


def doc_called(workspace: Workspace, source: str, written: str) -> str | None:
    """Return the doc that a name such as `docs/guide.md`, `README` or `spec` means in `source`.

    That is the nearest one in the file's own folder or above, or else the only one of that name.
    """
    if not written:
        return None
    name = unquote(written)
    if doc_format(name):
        for folder in paths.ancestors(source):
            path = paths.join(folder, name.lstrip("/"))
            if path and (found := workspace.find(path)):
                return found.path
        docs = docs_with_stem(workspace, paths.stem(name))
        docs = [path for path in docs if f"/{path}".endswith(f"/{name}")]
    else:
        docs = docs_with_stem(workspace, name)
        for folder in paths.ancestors(source):
            if nearest := [path for path in docs if paths.parent(path) == folder]:
                return nearest[0]
    if len(docs) != 1:
        return None
    # Outside its own folder, a plan's `STATE.md` is more likely a kind of file than that file.
    is_outside = not paths.is_within(source, paths.parent(docs[0]))
    return None if is_outside and "/" not in name and is_record(workspace, docs[0]) else docs[0]


def is_record(workspace: Workspace, path: str) -> bool:
    """Tell whether a file is a record of its time, such as a decision, a plan or a dated note."""
    if Role.DECISION in workspace.roles(path):
        return True
    return is_historical_file(workspace.show(path), mention_language(path))


def docs_with_stem(workspace: Workspace, stem: str) -> list[str]:
    return [file.path for file in workspace.files_defining(DOC_STEMS, stem.lower())]


def with_title(parts: Sequence[Part], quoted: str) -> list[Part]:
    """Return the headings that have this title, or else the other parts that do.

    The title may be quoted with its number, and without a remark that ends it, as `(optional)`.
    """
    _, number, title = split_opening(quoted.strip('"'))
    wanted = title_key(title)
    matches = []
    for part in parts:
        titles = (title_key(part.title), title_key(short_title(part.title)))
        if number and number != part.number:
            continue
        if wanted in titles and (wanted or number):
            matches.append(part)
    return headings_first(matches)
