"""What a kind of mention must say, and what the kinds have in common."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import ClassVar

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import frozen_in
from mnemo.core.index.unedited import unedited, with_refs_blanked
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import Ref, Splice, Target
from mnemo.core.model.spans import Spans
from mnemo.core.refs.kind import Cited, Drift, RefKind
from mnemo.features.mentions.extractors import MENTIONS
from mnemo.features.mentions.facts import Mentions
from mnemo.features.mentions.names import MENTIONED, mentions_in
from mnemo.features.mentions.settings import MentionPaths
from mnemo.prose.tense import speaks_of_the_past

_SAMPLE_FOLDER = r"(?i)examples?|samples?|demos?|templates?"

RefFilter = Callable[[Ref], bool]


class Mention(RefKind):
    """A kind of mention. A new one needs a scanner, a subclass of this, and a place in `KINDS`.

    A finding reads "FATE, but COMPLAINT": "`a.py` is gone, but this line still names it".
    """

    is_mention = True

    # The `kind` of its references.
    name: ClassVar[str]
    # The id of the rule that reports one that has gone stale.
    rule: ClassVar[str]
    complaint: ClassVar[str] = "this line still names it"

    # What each kind says for itself.

    def find_drift(self, change: Change) -> Iterable[Drift]:
        """Give the unedited mentions of this kind that the change has made untrue."""
        raise NotImplementedError

    def what_is_gone(self, change: Change, drift: Drift) -> Target:
        """Give the thing that a stale mention named. Mentions of one thing share a finding."""
        return drift.was

    def fate(self, change: Change, gone: Target, drift: Drift) -> str:
        """Say what the change did to `gone`, as in "`a.py` is gone", to open a finding.

        `drift` is the first of the stale mentions of it.
        """
        raise NotImplementedError

    def is_about_the_past(self, text: bytes, ref: Ref) -> bool:
        """Tell whether the words around a mention speak of how things once were."""
        return speaks_of_the_past(text, ref.start, ref.end)

    # What is the same for all of them.

    def drifted(self, change: Change) -> Iterable[Drift]:
        """Give the mentions that the change made untrue, less those under a waiver."""
        for drift in self.drifted_or_waived(change):
            if not self.is_waived(change.after, drift.path, drift.ref):
                yield drift

    def drifted_or_waived(self, change: Change) -> Iterable[Drift]:
        """Give the mentions that the change made untrue, if `[mentions]` is on before and after."""
        # The change that turns the check on is not blamed for stale mentions.
        if change.before.inputs.has(MentionPaths) and change.after.inputs.has(MentionPaths):
            return self.find_drift(change)
        return ()

    def is_waived(self, workspace: Workspace, path: str, ref: Ref) -> bool:
        """Tell whether a `mnemo: ignore` comment for this kind's rule covers `ref`."""
        waived_spans = workspace.once_per_file(_waived_spans, path).get(self.rule)
        return waived_spans is not None and ref.start in waived_spans

    def unedited(self, change: Change, path: str) -> Mapping[Ref, Ref]:
        return change.once(_match_unedited, path)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Give the edit that writes the repaired mention `new`, or None if there can be none."""
        # A symlink's target counts as a mention, but has an empty span and no text to edit.
        if not new.end:
            return None
        return [Splice(new.start, new.end, new.text, is_shown=True)]

    def checked_mentions(
        self, workspace: Workspace, path: str, is_wanted: RefFilter | None = None
    ) -> list[Ref]:
        """List a file's mentions of this kind that must stay true, and that `is_wanted` accepts.

        Those in frozen text or in a sentence about the past are left out, and waived ones are not.
        """
        refs = [ref for ref in mentions_in(workspace, path) if ref.kind == self.name]
        if is_wanted:
            refs = list(filter(is_wanted, refs))
        # A symlink has no roles, and no text that could excuse its mention.
        if not refs or not workspace.roles(path):
            return refs
        entries = [entry for _, entry in frozen_in(workspace, path, with_drafts=False)]
        frozen = Spans((entry.start, entry.until) for entry in entries)
        text = workspace.text(path)
        checked_refs = []
        for ref in refs:
            if ref.start not in frozen and not self.is_about_the_past(text, ref):
                checked_refs.append(ref)
        return checked_refs

    def unedited_mentions(
        self, change: Change, words: Iterable[str], is_wanted: RefFilter
    ) -> Iterator[tuple[str, Ref]]:
        """Yield the path and the mention for each checked mention that the change did not edit.

        Only the files that the index lists as mentioning one of `words` are read, and only mentions
        that `is_wanted` accepts are yielded.
        """
        for path in sorted(files_mentioning(change.after, words)):
            for ref in self.checked_mentions(change.after, path, is_wanted):
                if change.ref_before(path, ref):
                    yield path, ref


def files_mentioning(workspace: Workspace, words: Iterable[str]) -> set[str]:
    """Give the files that may mention any of these words, by the index and without reading them.

    A word is a symbol's name or a path's stem, such as `kiln` for `src/kiln.py`.
    """
    files = set()
    for word in set(words):
        for path, _ in workspace.iter_files_defining(MENTIONED, word):
            files.add(path)
    return files


def checked_mentions(workspace: Workspace, path: str, kind: str) -> Iterator[Ref]:
    """Yield a file's mentions of one kind, except those frozen or about the past."""
    mention = workspace.scope.feature_table.kind(kind, workspace.scope.features)
    assert isinstance(mention, Mention)
    yield from mention.checked_mentions(workspace, path)


def may_mean(workspace: Workspace, source: str, target: str) -> bool:
    """Tell whether a vague mention in `source`, such as a bare name, may mean `target`.

    It is not taken to mean an excluded file, or one in a sample project that `source` is outside.
    """
    return not is_distant_sample(source, target) and not workspace.scope.is_excluded(target)


def is_distant_sample(source: str, target: str) -> bool:
    """Tell whether `target` lies in a folder such as `examples/`, and `source` outside it.

    A doc that says `app.py` then means the reader's own file, and not the sample's.
    """
    for folder in paths.ancestors(target):
        if re.fullmatch(_SAMPLE_FOLDER, paths.name(folder)) and not paths.is_within(source, folder):
            return True
    return False


def fate_of_name(change: Change, gone: Target, drift: Drift) -> str:
    """Say, for a finding, that a symbol or script is gone from its file or was renamed."""
    file = change.after.show(gone.path)
    if drift.now:
        return f"`{gone.name}` is now `{drift.now.name}` in `{file}`"
    return f"`{gone.name}` is gone from `{file}`"


def _waived_spans(workspace: Workspace, path: str) -> dict[str, Spans]:
    """Map each rule that a file's comments waive to the parts of the file in which they do."""
    spans = defaultdict(list)
    if workspace.roles(path):
        for waiver in (workspace.facts(MENTIONS, path) or Mentions()).waivers:
            spans[waiver.rule].append((waiver.start, waiver.end + 1))
    return {rule: Spans(waived) for rule, waived in spans.items()}


def _match_unedited(change: Change, path: str) -> dict[Ref, Ref]:
    """Map each mention that an edit of the file did not touch to that mention before it."""
    old_path = change.old_path(path)
    old_refs, new_refs = mentions_in(change.before, old_path), mentions_in(change.after, path)
    if not old_refs:
        return {}
    old_text, new_text = change.before.text(old_path), change.after.text(path)
    # An author who corrects one path on a line has not checked the others. So the lines are also
    # compared with their mentions blanked out.
    old_blanked, new_blanked = (
        with_refs_blanked(old_text, old_refs),
        with_refs_blanked(new_text, new_refs),
    )
    among_same_words = unedited(old_blanked, old_refs, new_blanked, new_refs)
    return among_same_words | unedited(old_text, old_refs, new_text, new_refs)
