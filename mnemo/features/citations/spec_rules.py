"""A section or a requirement that says something new, while its code stands still."""

import re
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.contents import Clause, contents_of, record_store_contents
from mnemo.core.index.keys import key
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.refs import MEMBER, SECTION, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.similarity import TYPO_IN_REQUIREMENT, closest, lined_up
from mnemo.core.model.wording import plural
from mnemo.core.refs.graph import outbound
from mnemo.core.rules import on_change
from mnemo.features.citations.settings import CodeRefs
from mnemo.features.sections.ids import sections_in
from mnemo.features.sections.moves import section_moves

_MAX_FILES_LISTED = 10
# What stands in a section, and does not say what the code must do.
_NO_REQUIREMENT = (
    # A list of implementations under its label,
    rb"(?ims)^\W*implementations\W*$\n+(?:^[ \t]*[-*+] [^\n]*\n?)*"
    # a line such as `Status: active`,
    rb"|^\W*(?:implementations|status)\W*:[^\n]*"
    # a comment, a link's destination or a `§` citation,
    rb"|<!--.*?-->|\]\([^)\s]*\)|\xc2\xa7 ?[\w./-]*"
    # a checkbox, an item's number or a file's path.
    rb"|\[[ x]\]|^[ \t]*[0-9]+[.)] |(?<![\w.-])[\w.-]*+/[\w./-]*\.\w+"
)
# A word, a number, or a sign that changes what a number means.
_WORD = r"[^\W_]+|[<>=≤≥%]"
_ARTICLE_OR_NOTHING = {"", "a", "an", "the"}
# These turn a word into its opposite, which looks much like it: `unsafe`, `cannot`.
_NEGATING_PREFIXES = ("un", "in", "non", "dis", "de", "a")
_NEGATING_SUFFIXES = ("not", "nt")
_MAX_LETTERS_ADDED_BY_TYPO = 2


@on_change
def spec_changed(change: Change) -> Iterator[Problem]:
    """Report the sections and requirements that say something new while their code does not."""
    if not change.after.inputs.has(CodeRefs):
        return
    for path in change.paths:
        for kind in (SECTION, MEMBER):
            for target, old, new in _reworded_clauses(change, path, kind):
                if not _says_something_new(change, old.text, new.text):
                    continue
                code = _code_of(change.after, kind, target)
                if code and change.touched.isdisjoint(code):
                    yield _spec_changed_problem(new, list(code.values()))


def _reworded_clauses(
    change: Change, path: str, kind: str
) -> Iterator[tuple[Target, Clause, Clause]]:
    """Give `(target, old, new)` for each section or requirement of a file that was reworded.

    It must keep its id. `kind` is `SECTION` for sections, or `MEMBER` for ids such as `REQ-12`.
    """
    old_clauses = _clauses(change.before, path, kind)
    if not old_clauses:
        return
    new_path = change.new_path(path)
    new_clauses = _clauses(change.after, new_path, kind)
    new_texts = {clause.text for clause in new_clauses.values()}
    for name, old in old_clauses.items():
        # If the old text is still there under any id, it is unchanged or only renumbered.
        if name not in new_clauses or old.text in new_texts:
            continue
        # If the section moved to another id, this id now belongs to a different section.
        if name not in section_moves(change, path):
            yield Target(new_path, name), old, new_clauses[name]


def _clauses(workspace: Workspace, path: str, kind: str) -> dict[str, Clause]:
    """Give the text and place of each section or requirement in a file, by its id.

    `kind` is `SECTION` for sections, or `MEMBER` for the ids of a series, such as `REQ-12`.
    """
    if kind == SECTION:
        return contents_of(workspace, path).clauses()
    if Role.SERIES not in workspace.roles(path):
        return {}
    from mnemo.features.decisions.members import members_of
    from mnemo.formats.masking import body_start
    from mnemo.prose.members import member_key

    text = workspace.text(path)
    clauses = {}
    # In reverse, so that the first definition of a repeated id overwrites the others.
    for member in reversed(members_of(workspace, path)):
        # A member that is the whole file has no id in the text, and starts after the front matter.
        start = member.end or body_start(text)
        place = Place(path, member.start, member.end)
        clauses[member_key(member.id)] = Clause(member.id, text[start : member.until], place)
    return clauses


def _says_something_new(change: Change, old_text: bytes, new_text: bytes) -> bool:
    """Tell whether an edit of a section's or requirement's text does more than fix typos.

    If the same change edits any source file, words that are only added are taken to describe that
    code, and do not count.
    """
    changes_code = any(Role.CODE in change.after.roles(path) for path in change.paths)
    # Lines were only appended, which is known without a diff.
    if changes_code and new_text.startswith(old_text + b"\n"):
        return False
    for removed, added in _edits(old_text, new_text):
        describes_code = changes_code and not removed
        if not describes_code and not _is_typo(removed, added):
            return True
    return False


def _edits(old_text: bytes, new_text: bytes) -> Iterator[tuple[str, str]]:
    """Give `(removed, added)` for each run of words that differs between two texts.

    The words are joined without spaces, so that `set up` and `setup` compare as equal.
    """
    old_words, new_words = _requirement_words(old_text), _requirement_words(new_text)
    runs = lined_up(old_words, new_words, skip_common_items=True)
    for is_same, old_start, old_end, new_start, new_end in runs:
        if not is_same:
            yield "".join(old_words[old_start:old_end]), "".join(new_words[new_start:new_end])


def _requirement_words(text: bytes) -> list[str]:
    """Give the words of a clause that say what the code must do, in lower case."""
    requirement = re.sub(_NO_REQUIREMENT, b" ", text).decode()
    return re.findall(_WORD, requirement.casefold())


def _is_typo(old: str, new: str) -> bool:
    """Tell whether an edit leaves the meaning alone: it changes an article or a few letters."""
    if old == new or {old, new} <= _ARTICLE_OR_NOTHING:
        return True
    if not (old + new).isalpha():
        return False
    shorter, longer = sorted((old, new), key=len)
    if len(longer) - len(shorter) > _MAX_LETTERS_ADDED_BY_TYPO or _negates(longer, shorter):
        return False
    has_same_letters = sorted(old) == sorted(new)
    return has_same_letters or closest(old, [new], TYPO_IN_REQUIREMENT) is not None


def _negates(negation: str, word: str) -> bool:
    """Tell whether `negation` is the opposite of `word`, as `unsafe` is of `safe`."""
    if any(negation == prefix + word for prefix in _NEGATING_PREFIXES):
        return True
    return any(negation == word + suffix for suffix in _NEGATING_SUFFIXES)


def _code_of(workspace: Workspace, kind: str, target: Target) -> dict[str, Place]:
    """Give the source files that implement the section or requirement `target`, with places.

    Those are the files in its `Implementations:` list, and those with a comment that cites it. A
    file's place is its first citation or, if it is only listed, the file as a whole.
    """
    code = {}
    if kind == SECTION:
        for section in sections_in(workspace, target.path, target.name):
            for file in section.files or ():
                code[file] = Place(file)
    # The index knows which files looked this id up, which saves reading all the others.
    for path in sorted(workspace.files_that_looked_up(_keys_looked_up(workspace, kind, target))):
        if Role.CODE not in workspace.roles(path):
            continue
        for _, ref, resolution in outbound(workspace, path, kind):
            if resolution.found == (target,):
                code[path] = Place(path, ref.start, ref.end)
                break
    # A committed migration cannot follow the new words.
    is_migration = workspace.scope.readers.is_migration
    return {path: place for path, place in code.items() if not is_migration(path)}


def _keys_looked_up(workspace: Workspace, kind: str, target: Target) -> list[str]:
    """Give the index keys that are looked up when a citation of `target` is resolved.

    The index records which files looked up each key, so these lead to the files that cite it. A
    `MEMBER` is an id such as `REQ-12`, which has one key for the whole repository. A `§` section
    has keys for each file in which it is sought.
    """
    if kind == MEMBER:
        from mnemo.features.decisions.members import MEMBERS

        return [key(MEMBERS.name, target.name)]
    keys = []
    # Besides its own file, a `§` is sought in each store: a JSON file with sections as records.
    for searched_file in (contents_of(workspace, target.path), *record_store_contents(workspace)):
        keys += searched_file.keys_of_section(target.name)
    return keys


def _spec_changed_problem(clause: Clause, code: list[Place]) -> Problem:
    """Give the problem for a section or requirement that was reworded while its code was not.

    `code` has a place in each of its source files, and the first few become notes.
    """
    notes = []
    for place in code[:_MAX_FILES_LISTED]:
        # A file that is only listed under `Implementations:` has a place with no span.
        relation = "cites it" if place.end else "is bound to it"
        notes.append(Aside(place, relation))
    return Problem(
        "spec-changed",
        clause.place,
        clause.label,
        f"{clause.label} says something new, but its code ({plural(len(code), 'file')}) does not",
        "check that the code still does what it says",
        tuple(notes),
    )
