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
from mnemo.features.decisions.references import padded
from mnemo.features.decisions.scope import decision_number
from mnemo.formats.markdown.frontmatter import front_matter_span
from mnemo.formats.spelling import label_span
from mnemo.prose.references import decision_id
from mnemo.rewriting.rewriter import Rewriter

_PREFIX = rb"(?:[A-Z]+[ -]?)?(%s)"


def renumber_decision(draft: Draft, path: str, number: str) -> tuple[str, Rewriter]:
    """Gives the decision's new path."""
    workspace = draft.workspace
    if Role.DECISION not in workspace.roles(path):
        raise RefusedError(f"{workspace.show(path)} is not a numbered file under `decisions.paths`")
    wanted = re.fullmatch(r"(?:[A-Za-z]+[ -]?)?([0-9]{1,9}[a-z]?)", number.strip())
    if wanted is None:
        raise RefusedError(f"`{number}` is not a decision number")
    if holders := workspace.holders(DECISIONS, decision_id(wanted[1])):
        taken = workspace.show(holders[0].path)
        raise RefusedError(f"{decision_id(wanted[1])} is already the number of {taken}")
    renumbering = _Renumbering(draft, path, decision_id(wanted[1]))
    return renumbering.new_path, renumbering.run()


class _Renumbering:
    def __init__(self, draft: Draft, path: str, new: str) -> None:
        written = decision_number(draft.workspace.scope, path)
        self._draft, self._path, self._old = draft, path, decision_id(written)
        self._new = padded(new, written)
        self._token = rb"(?<![\w.])0*%s(?!\w|\.[0-9]|-[0-9]{2}-)" % self._old.encode()
        self._series = re.escape(draft.workspace.scope.code_syntax.decision_prefix).encode()
        self.new_path = paths.child(
            paths.parent(path), paths.name(path).replace(written, self._new, 1)
        )

    def run(self) -> Rewriter:
        draft, attribution = self._draft, Attribution(self._draft, self._path, self._old)
        self._retitle(Rewriter(draft))
        self._move()
        rewriter = Rewriter(draft)

        def choose(source: str, ref: Ref) -> Target | None:
            if (ref.kind, ref.text) != (DECISION, self._old):
                return None
            reason = "" if source == self.new_path else attribution.doubt(source, ref)
            if reason and source not in attribution.rivals:
                rewriter.leave(Place(source, ref.start, ref.end), reason)
            return None if reason else Target(self._path, self._old)

        rewriter.follow(draft.change(), choose=choose)
        for source, link, _ in inbound(draft.workspace, self._path, LINK, NOTE_LINK):
            label = label_span(draft.workspace.text(source), link) if source != self._path else None
            if label and not rewriter.editable.is_frozen(Place(source, link.start)):
                lead = rb"(?:\[[*_`]*|%s[ -]?)(%%s)(?![\w-]*\.md)" % self._series
                self._replace_first(rewriter, source, lead, link.start, label[1])
        for source in rewriter.workspace.files_with(Role.CODE, Role.STORE):
            self._list_unread(rewriter, source)
        rewriter.flush()
        rewriter.count += self._follow_reworded_headings()
        return rewriter

    def _follow_reworded_headings(self) -> int:
        """A heading that cites the record has another anchor now."""
        draft, rewriter = self._draft, Rewriter(self._draft)
        draft.gate.with_verdict(draft.question(), lambda verdict: rewriter.follow(verdict.change))
        rewriter.flush()
        return rewriter.count

    def _move(self) -> None:
        """Through git if it has the file, so that the record is never left untracked."""
        draft, repository = self._draft, self._draft.gate.repository
        if draft.original(self.new_path) is not None:
            raise RefusedError(f"{draft.workspace.show(self.new_path)} already exists")
        stages = repository.git.files_under([self._path], "--stage") if repository else []
        if [row.split()[2] for row in stages] == ["0"]:
            draft.relocate(self._path, self.new_path)
        else:
            draft.move(self._path, self.new_path)

    def _retitle(self, rewriter: Rewriter) -> None:
        header = front_matter_span(rewriter.text(self._path))
        for key in (rb"(?i:id|number|adr)", rb"title"):
            field = rb"(?m)^%s: *[\"']?%s" % (key, _PREFIX)
            self._replace_first(rewriter, self._path, field, 0, header.body if header else 0)
        for title in rewriter.workspace.headings(self._path)[:1]:
            self._replace_first(
                rewriter, self._path, rb"^[#\s*\[]*" + _PREFIX, title.start, title.end
            )
        rewriter.flush()

    def _list_unread(self, rewriter: Rewriter, path: str) -> None:
        """A bare number, the file's name in code and the store's prose hold no references."""
        workspace, wanted = rewriter.workspace, re.escape(paths.name(self._path)).encode()
        if Role.STORE in workspace.roles(path):
            wanted += rb"|%s[ -]%s" % (self._series, self._token)
        else:
            read = [ref for ref in workspace.refs(path) if ref.kind in (DECISION, COMMENT_LINK)]
            wanted += b"(?!#)"
            for number in workspace.source(path).numbers:
                if number.text == self._old and not any(
                    r.start < number.end <= r.end for r in read
                ):
                    reason = "a bare number, which may or may not mean this decision"
                    rewriter.leave(Place(path, number.start, number.end), reason)
        for match in re.finditer(wanted, rewriter.text(path)):
            reason = f"`{match[0].decode()}` stands where no reference is read"
            rewriter.leave(Place(path, *match.span()), reason)

    def _replace_first(
        self, rewriter: Rewriter, path: str, lead: bytes, start: int, end: int
    ) -> None:
        if match := re.search(lead % self._token, rewriter.text(path)[start:end]):
            number = padded(self._new, match[1].decode())
            rewriter.replace(path, start + match.start(1), start + match.end(1), number)
