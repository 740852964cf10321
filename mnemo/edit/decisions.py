"""Giving a decision another number, together with the references that mean it."""

import re
from collections.abc import Iterator

from mnemo.edit.rewriter import Rewriter
from mnemo.edit.transaction import Draft
from mnemo.engine.ranges import default_branch
from mnemo.extract.facts import DECISION, NUMBER, Reference
from mnemo.extract.formats.markdown.blocks import read_blocks
from mnemo.extract.formats.markdown.frontmatter import front_matter_span
from mnemo.extract.scanners.references import decision_id
from mnemo.extract.scanners.status import decision_status
from mnemo.index import names
from mnemo.index.change import Change, references
from mnemo.index.links import anchored_headings
from mnemo.index.scope import Role
from mnemo.model import paths
from mnemo.model.errors import RefusedError
from mnemo.model.findings import Place

_TITLE = rb"^[#\s*\[]*(?:[A-Z]+[ -]?)?(%s)"


def renumber_decision(draft: Draft, path: str, number: str) -> tuple[str, Rewriter]:
    """Gives the decision's new path."""
    workspace, rewriter = draft.workspace, Rewriter(draft)
    if Role.DECISION not in workspace.roles(path):
        raise RefusedError(f"{workspace.show(path)} is not a numbered file under `decisions.paths`")
    wanted = re.fullmatch(r"(?:[A-Za-z]+[ -]?)?([0-9]{1,9}[a-z]?)", number.strip())
    if wanted is None:
        raise RefusedError(f"`{number}` is not a decision number")
    written, new = workspace.scope.decision_number(path), decision_id(wanted[1])
    if holders := workspace.holders(names.DECISIONS, new):
        raise RefusedError(f"{new} is already the number of {workspace.show(holders[0].path)}")
    renumbering = _Renumbering(rewriter, path, written, new)
    renumbering.rewrite()
    rewriter.flush()
    draft.move(path, renumbering.new_path)
    return renumbering.new_path, rewriter


class _Renumbering:
    def __init__(self, rewriter: Rewriter, path: str, written: str, new: str) -> None:
        self._rewriter, self._workspace = rewriter, rewriter.workspace
        self._path, self._old, self._new = path, decision_id(written), new
        self._padded = written.startswith("0")
        self._width = len(written.rstrip("abcdefghijklmnopqrstuvwxyz"))
        self._token = rb"(?<![\w.])0*%s(?!\w|\.[0-9]|-[0-9]{2}-)" % self._old.encode()
        name = paths.name(path).replace(written, self._spelled(written), 1)
        self.new_path = paths.child(paths.parent(path), name)
        self._rivals = [
            p for p, _ in self._workspace.holders(names.DECISIONS, self._old) if p != path
        ]
        self._title, self._title_anchors = range(0), tuple[str, ...]()
        for heading, anchors in anchored_headings(self._workspace, path)[:1]:
            if re.match(_TITLE % self._token, heading.text.encode()):
                self._title, self._title_anchors = range(heading.start, heading.end), anchors
        self._since = self._since_fork() if self._rivals else None

    def rewrite(self) -> None:
        # A number inside a link means whichever decision the link leads to.
        settled: dict[str, list[range]] = {}
        for source, link, destination in self._rewriter.links():
            if destination.path in (self._path, *self._rivals):
                settled.setdefault(source, []).append(range(link.start, link.end))
            if destination.path == self._path:
                self._rewrite_link(Place(source, link.start, link.end), link.text)
        settled.setdefault(self._path, []).append(self._title)
        for path in self._rewriter.files():
            for reference in self._mentions(path):
                if not any(reference.end - 1 in span for span in settled.get(path, ())):
                    self._rewrite_mention(path, reference)
            if Role.DECISION in self._workspace.roles(path):
                self._rewrite_record(path, settled.get(path, []))
            elif self._workspace.roles(path) & {Role.CODE, Role.STORE}:
                self._list_unread(path, settled.get(path, []))

    def _list_unread(self, path: str, settled: list[range]) -> None:
        """The file's name in code, and a mention in the store's prose, are no references."""
        wanted = re.escape(paths.name(self._path)).encode()
        if Role.STORE in self._workspace.roles(path):
            prefix = re.escape(self._workspace.scope.code_syntax.decision_prefix).encode()
            wanted += rb"|%s[ -]%s" % (prefix, self._token)
        for match in re.finditer(wanted, self._rewriter.text(path)):
            if not any(match.start() in span for span in settled):
                reason = f"`{match[0].decode()}` stands where no reference is read"
                self._rewriter.leave(Place(path, *match.span()), reason)

    def _spelled(self, written: str) -> str:
        digits = len(written.rstrip("abcdefghijklmnopqrstuvwxyz"))
        padded = written.startswith("0") or (self._padded and digits == self._width)
        return self._new.zfill(digits + self._new[-1].isalpha()) if padded else self._new

    def _since_fork(self) -> Change:
        """The change since the last commit that the renumbered decision's own work is not in."""
        gate = self._rewriter.draft.gate
        repository, base = gate.git, self._rewriter.draft.base
        head, default = repository.head, default_branch(repository)
        starts = [head, *repository.merge_heads()]
        if len(starts) == 1 and head and default:
            starts = [repository.merge_base(default, head) or head]
        snapshots = [repository.snapshot(commit) for commit in starts]
        before = min(snapshots, key=lambda snapshot: snapshot.is_file(self._path))
        workspace = gate.states.of(before, base.scope).workspace
        return Change(workspace, self._workspace, base.config, base.config)

    def _mentions(self, path: str) -> Iterator[Reference]:
        found = [each for each in references(self._workspace, path) if each.id == self._old]
        cited = {each.end for each in found if each.kind == DECISION}
        return (e for e in found if e.kind == DECISION or (e.kind == NUMBER and e.end not in cited))

    def _rewrite_mention(self, path: str, reference: Reference) -> None:
        place = Place(path, reference.start, reference.end)
        written = re.findall(self._token, self._rewriter.text(path)[place.start : place.end])
        if self._since and path != self._path and not self._is_new(path, reference):
            if path not in self._rivals and reference.kind == DECISION:
                self._rewriter.leave(
                    place, "not added with this decision, so it keeps the old number"
                )
        elif reference.kind == NUMBER:
            self._rewriter.leave(place, "a bare number, which may or may not mean this decision")
        elif written:
            self._rewriter.replace_id(
                place, written[-1].decode(), self._spelled(written[-1].decode())
            )

    def _is_new(self, path: str, reference: Reference) -> bool:
        assert self._since is not None
        return path not in self._rivals and reference not in self._since.kept_references(path)

    def _rewrite_link(self, place: Place, link: str) -> None:
        address, mark, fragment = link.partition("#")
        folder, slash, name = address.rpartition("/")
        name = self._respelled(name)
        if fragment in self._title_anchors:
            fragment = self._respelled(fragment)
        self._rewriter.replace_link(place, link, folder + slash + name + mark + fragment)
        label = self._rewriter.text(place.path).rfind(b"](", place.start, place.end)
        prefix = re.escape(self._workspace.scope.code_syntax.decision_prefix).encode()
        leads = rb"(?:\[[*_`]*|%s[ -]?|/(?=\w+-))" % prefix
        if label > 0 and not self._rewriter.is_frozen(place):
            self._replace_first(place.path, leads + rb"(%s)", place.start, label)

    def _respelled(self, name: str) -> str:
        number = rf"(?<![0-9])0*{self._old}(?![A-Za-z0-9])"
        return re.sub(number, lambda match: self._spelled(match[0]), name, count=1)

    def _rewrite_record(self, path: str, settled: list[range]) -> None:
        """A record's own title and id, and the successors that statuses name."""
        text = self._rewriter.text(path)
        header = (front_matter_span(text) or (0, 0, 0))[2]
        if path == self._path:
            self._replace_first(
                path, rb"(?mi)^(?:id|number|adr): *[\"']?(?:[A-Z]+[ -]?)?(%s)", 0, header
            )
            self._replace_first(path, rb"(?m)^title: *[\"']?(?:[A-Z]+[ -]?)?(%s)", 0, header)
            self._replace_first(path, _TITLE, self._title.start, self._title.stop)
            return
        name = paths.name(self._path).encode()
        linked = rb"\[[^\]0-9]*(%s)[^\]]*\]\([^)]*?%s" % (self._token, re.escape(name))
        for match in re.compile(linked).finditer(text, 0, header):
            self._rewriter.replace(path, *match.span(1), self._spelled(match[1].decode()))
        for match in re.compile(re.escape(name)).finditer(text, 0, header):
            self._rewriter.replace(path, *match.span(), paths.name(self.new_path))
            self._rewriter.count += 1
        status = self._workspace.doc(path).status
        if status is None or self._old not in status.successors or self._was_named_before(path):
            return
        statements = decision_status(read_blocks(text), None, "")[1]
        for start, end in [(0, header), *((block.start, block.end) for block in statements)]:
            lead = rb"(?i)(?:by:?[\s\"'\[-]*|[A-Z]{2}[ -]?)(%s)"
            for match in re.compile(lead % self._token).finditer(text, start, end):
                if not any(match.start(1) in span for span in settled):
                    self._rewriter.replace(path, *match.span(1), self._spelled(match[1].decode()))
                    self._rewriter.count += 1

    def _was_named_before(self, path: str) -> bool:
        status = self._since and self._since.before.doc(self._since.old_path(path)).status
        return bool(status and self._old in status.successors)

    def _replace_first(self, path: str, pattern: bytes, start: int, end: int) -> None:
        match = re.search(pattern % self._token, self._rewriter.text(path)[start:end])
        if match:
            span = start + match.start(1), start + match.end(1)
            self._rewriter.replace(path, *span, self._spelled(match[1].decode()))
