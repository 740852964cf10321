"""Finding the doc that a citation's words name, and the part of it that they mean."""

from collections.abc import Sequence
from urllib.parse import unquote

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import FOREIGN, LINKED, NEAR, Reach, Ref, Resolution, Target
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.features.links.anchors import page_of
from mnemo.features.links.locating import locate
from mnemo.features.sections.names import DOC_STEMS
from mnemo.features.sections.parts.reading import parts_of
from mnemo.formats import doc_format
from mnemo.prose.parts import (
    ITEM,
    LEAD,
    NO_PARENT,
    TITLED,
    Part,
    says_section,
    short_title,
    split_opening,
    title_key,
)

SIGN = "§"
# What people call a heading or an item that has only a number.
_CALLED = {
    TITLED: ("section", "subsection", "chapter", "step"),
    LEAD: ("section", "subsection", "step", "item", "point", "rule"),
    ITEM: ("step", "item", "point", "rule"),
}
_COMMON_LABELS = ("section", "chapter", "appendix", "step", "phase")
_FIRST_NUMBERS = ("0", "1", "A", "I")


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
    return _with_number(parts, ref, ref.start if doc == source else None)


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
    return docs[0] if len(docs) == 1 else None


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
    return _headings_first(matches)


def _headings_first(parts: list[Part]) -> list[Part]:
    return [part for part in parts if part.form == TITLED] or parts


def _with_number(parts: Sequence[Part], ref: Ref, offset: int | None) -> list[Part]:
    """Return the parts that a label and a number may mean. `offset` is where their doc says it."""
    written, _, number = ref.text.lower().replace("§§", SIGN).rpartition(" ")
    labels = {written, written.removesuffix("s"), written.replace("ices", "ix")}
    if written == SIGN or says_section(written):
        labels = {"section"}
    series = [part for part in parts if part.label in labels]
    numbered = [part for part in parts if part.number.lower() == number]
    if not _is_a_series(series):
        unlabelled = [part for part in numbered if _goes_by(parts, part, labels)]
        return _nearest_unlabelled(parts, unlabelled, offset)

    candidates = [part for part in numbered if part.label in labels]
    if offset is None:
        return _headings_first(candidates)
    # In a numbered list below `## Step 4`, a `step 2` may well be an item of that list.
    if ref.text.islower():
        for part in numbered:
            if part.form == ITEM and _goes_by(parts, part, labels) and _holds(part.home, offset):
                return []
    around = [part for part in candidates if _holds(part.home, offset)]
    if not around:
        return _headings_first(candidates)
    innermost = max(part.home for part in around)
    return _headings_first([part for part in around if part.home == innermost])


def _is_a_series(parts: Sequence[Part]) -> bool:
    """Tell whether the parts with one label are counted by it, unlike `Python 2` and `Python 3`."""
    for part in parts:
        if part.label in _COMMON_LABELS or part.number.partition(".")[0] in _FIRST_NUMBERS:
            return True
    return False


def _goes_by(parts: Sequence[Part], part: Part, labels: set[str]) -> bool:
    """Tell whether a part with a bare number may be called by one of these labels.

    Besides the usual ones, those under a heading such as `Core principles` go by `principle`.
    """
    if part.label:
        return False
    if not labels.isdisjoint(_CALLED[part.form]):
        return True
    if part.parent == NO_PARENT:
        return False
    words = title_key(parts[part.parent].title).split()
    return any(f"{label}s" in words for label in labels)


def _nearest_unlabelled(
    parts: Sequence[Part], candidates: list[Part], offset: int | None
) -> list[Part]:
    """Narrow down the parts with one bare number to those that a citation at `offset` is near."""
    if offset is None:
        return _headings_first(candidates)
    around = [part for part in candidates if _holds(part.home, offset)]
    if around:
        return around
    # After a list, its items are still near until the next heading.
    for heading in parts:
        if heading.form == TITLED and heading.start <= offset < heading.until:
            around = [part for part in candidates if heading.start < part.start < heading.until]
    return around or candidates


def _holds(span: tuple[int, int], offset: int) -> bool:
    return span[0] <= offset < span[1]
