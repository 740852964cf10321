"""Giving a decision another number, together with the references that mean it."""

import re

from mnemo.core.edit.transaction import Draft
from mnemo.core.model import paths
from mnemo.core.model.errors import RefusedError
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import COMMENT_LINK, DECISION, LINK, NOTE_LINK, Ref, Target
from mnemo.core.model.roles import Role
from mnemo.core.refs.graph import inbound
from mnemo.features.decisions.attribution import Attribution
from mnemo.features.decisions.names import DECISIONS
from mnemo.features.decisions.naming import padded_like
from mnemo.features.decisions.scope import decision_number
from mnemo.formats import DOC_SUFFIX
from mnemo.formats.markdown.frontmatter import front_matter_span
from mnemo.formats.spelling import link_text_span
from mnemo.prose.references import decision_id
from mnemo.rewriting.rewriter import Rewriter

# The new number as a user may give it: `12`, `0012` or `ADR-12`.
_NUMBER_ARGUMENT = r"(?:[A-Za-z]+[ -]?)?([0-9]{1,9}[a-z]?)"
# What may precede the number in a record's own title, such as `ADR-`.
_ANY_PREFIX = rb"(?:[A-Z]+[ -]?)?"
# The keys of front matter that may open with the number.
_ID_KEYS = rb"(?i:id|number|adr)"
_TITLE_KEY = rb"title"
# The stage that git's index gives a file with no conflict.
_NO_CONFLICT = "0"


def renumber_decision(draft: Draft, path: str, number: str) -> tuple[str, Rewriter]:
    """Give the decision at `path` a new number in the draft, and update the references to it.

    Return its new path, and the rewriter, which has the count of edits and what it could not
    repair.
    """
    workspace = draft.workspace
    if Role.DECISION not in workspace.roles(path):
        raise RefusedError(f"{workspace.show(path)} is not a numbered file under `decisions.paths`")
    match = re.fullmatch(_NUMBER_ARGUMENT, number.strip())
    if match is None:
        raise RefusedError(f"`{number}` is not a decision number")
    new_key = decision_id(match[1])
    if defining_files := workspace.files_defining(DECISIONS, new_key):
        raise RefusedError(
            f"{new_key} is already the number of {workspace.show(defining_files[0].path)}"
        )
    renumbering = _Renumbering(draft, path, new_key)
    return renumbering.new_path, renumbering.run()


class _Renumbering:
    def __init__(self, draft: Draft, path: str, new_key: str) -> None:
        scope = draft.workspace.scope
        old_number = decision_number(scope, path)
        self._draft = draft
        self._path = path
        self._old_key = decision_id(old_number)
        self._new_number = padded_like(new_key, old_number)
        new_name = paths.name(path).replace(old_number, self._new_number, 1)
        self.new_path = paths.child(paths.parent(path), new_name)
        # The old number with any padding, but not as a part of a word, a version or a date.
        self._old_pattern = rb"(?<![\w.])(0*%s)(?!\w|\.[0-9]|-[0-9]{2}-)" % self._old_key.encode()
        self._prefix_pattern = re.escape(scope.code_syntax.decision_prefix).encode()

    def run(self) -> Rewriter:
        """Renumber the decision in the draft: its title, its file's name, and the references to it.

        Give the rewriter, which has the count of repaired references, and notes on what is left for
        the user to check.
        """
        # Another decision may have the old number too. This tells which citations mean this one.
        attribution = Attribution(self._draft, self._path, self._old_key)
        self._retitle()
        self._move_file()
        rewriter = Rewriter(self._draft)
        self._follow_references(rewriter, attribution)
        self._relabel_links(rewriter)
        for source in rewriter.workspace.files_with(Role.CODE, Role.STORE):
            self._note_unrecognised_mentions(rewriter, source)
        rewriter.flush()
        # A heading such as `## Why ADR-7` has a new anchor once those edits are in the draft.
        rewriter.count += self._follow_reworded_headings()
        return rewriter

    def _retitle(self) -> None:
        """Put the new number in the record's own front matter and first heading."""
        rewriter = Rewriter(self._draft)
        number = _ANY_PREFIX + self._old_pattern
        if header := front_matter_span(rewriter.text(self._path)):
            for key in (_ID_KEYS, _TITLE_KEY):
                field = rb"(?m)^%s: *[\"']?%s" % (key, number)
                self._replace_number(rewriter, field, Place(self._path, 0, header.body))
        if headings := rewriter.workspace.headings(self._path):
            title = Place(self._path, headings[0].start, headings[0].end)
            self._replace_number(rewriter, rb"^[#\s*\[]*" + number, title)
        rewriter.flush()

    def _move_file(self) -> None:
        """Rename the record, through git if it has the file, so that it is never left untracked."""
        draft = self._draft
        if draft.original(self.new_path) is not None:
            raise RefusedError(f"{draft.workspace.show(self.new_path)} already exists")
        if self._is_tracked_without_conflict():
            draft.relocate(self._path, self.new_path)
        else:
            draft.move(self._path, self.new_path)

    def _is_tracked_without_conflict(self) -> bool:
        """Tell whether git's index has the record with no merge conflict, so git can move it."""
        repository = self._draft.gate.repository
        if not repository:
            return False
        stages = []
        for index_entry in repository.git.files_under([self._path], "--stage"):
            _mode, _blob, stage, *_name = index_entry.split()
            stages.append(stage)
        return stages == [_NO_CONFLICT]

    def _follow_references(self, rewriter: Rewriter, attribution: Attribution) -> None:
        """Rewrite the links to the record, and the citations that surely mean it.

        Where another decision has the same number, a doubtful citation is only noted for the user.
        """

        def choose(source: str, ref: Ref) -> Target | None:
            """Give the record if this citation should get its new number, or else None."""
            if ref.kind != DECISION or ref.text != self._old_key:
                return None
            doubt = ""
            # In the record itself, its own number surely means it.
            if source != self.new_path:
                doubt = attribution.doubt(source, ref)
            if not doubt:
                return Target(self._path, self._old_key)
            # Another decision with this number means itself, which is not worth a note.
            if source not in attribution.rivals:
                rewriter.note_unrepaired(Place(source, ref.start, ref.end), doubt)
            return None

        rewriter.follow(self._draft.change(), choose=choose)

    def _relabel_links(self, rewriter: Rewriter) -> None:
        """Renumber the labels of links to the record, as in `[7. Use gas](0007-gas.md)`."""
        workspace = self._draft.workspace
        # The number opens the label or follows the prefix, and is no part of a file's name.
        in_label = rb"(?:\[[*_`]*|%s[ -]?)%s(?![\w-]*%s)" % (
            self._prefix_pattern,
            self._old_pattern,
            DOC_SUFFIX.encode(),
        )
        for source, link, _ in inbound(workspace, self._path, LINK, NOTE_LINK):
            if source == self._path:
                continue
            label = link_text_span(workspace.text(source), link)
            if label and not rewriter.editable.is_frozen(Place(source, link.start)):
                _, label_end = label
                self._replace_number(rewriter, in_label, Place(source, link.start, label_end))

    def _note_unrecognised_mentions(self, rewriter: Rewriter, path: str) -> None:
        """Note for the user where a source file or the JSON store may still name the old number.

        Only parsed references follow the decision that is being renumbered. This finds other text,
        which is not rewritten, such as the file name `0007-gas.md` in a string.
        """
        file_name = re.escape(paths.name(self._path)).encode()
        if Role.STORE in rewriter.workspace.roles(path):
            # The store is not scanned for citations of decisions, so `ADR-7` there is noted too.
            pattern = rb"%s|%s[ -]%s" % (file_name, self._prefix_pattern, self._old_pattern)
        else:
            # In comments `ADR-7` is a parsed reference, but a lone `0007` is not.
            self._note_bare_numbers(rewriter, path)
            # With a fragment after it, the name is read as a link.
            pattern = file_name + b"(?!#)"
        for match in re.finditer(pattern, rewriter.text(path)):
            reason = f"`{match[0].decode()}` stands where no reference is read"
            rewriter.note_unrepaired(Place(path, *match.span()), reason)

    def _note_bare_numbers(self, rewriter: Rewriter, path: str) -> None:
        """Note for the user where a comment has the old number alone, outside any citation."""
        workspace = rewriter.workspace
        refs = [ref for ref in workspace.refs(path) if ref.kind in (DECISION, COMMENT_LINK)]
        for number in workspace.source(path).numbers:
            if number.text != self._old_key:
                continue
            if not any(ref.start < number.end <= ref.end for ref in refs):
                reason = "a bare number, which may or may not mean this decision"
                rewriter.note_unrepaired(Place(path, number.start, number.end), reason)

    def _follow_reworded_headings(self) -> int:
        """Repair the links to headings such as `## ADR-7`, whose anchors changed with the number.

        Give the number of links that were repaired.
        """
        draft = self._draft
        rewriter = Rewriter(draft)
        draft.gate.with_verdict(draft.question(), lambda verdict: rewriter.follow(verdict.change))
        rewriter.flush()
        return rewriter.count

    def _replace_number(self, rewriter: Rewriter, pattern: bytes, within: Place) -> None:
        """Write the new number in place of the old, at the first match of `pattern` in `within`.

        Group 1 of the pattern is the old number. The new one gets the same padding.
        """
        text = rewriter.text(within.path)[within.start : within.end]
        if match := re.search(pattern, text):
            number = padded_like(self._new_number, match[1].decode())
            start, end = match.span(1)
            rewriter.replace(within.path, within.start + start, within.start + end, number)
