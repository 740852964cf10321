"""What a kind of mention must say, and what the kinds have in common."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import ClassVar, NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import frozen_in
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import Ref, Splice, Target
from mnemo.core.model.spans import Spans
from mnemo.core.refs.kind import Cited, Drift, RefKind
from mnemo.features.mentions.extractors import MENTIONS
from mnemo.features.mentions.facts import Mentions
from mnemo.features.mentions.layout import is_distant_sample, is_vendored
from mnemo.features.mentions.names import files_mentioning, mentions_in
from mnemo.features.mentions.risks import is_checked
from mnemo.prose.tense import speaks_of_the_past

RefFilter = Callable[[Ref], bool]


class Obstacle(NamedTuple):
    """What keeps a file's names from being checked."""

    # It follows the file's name.
    fault: str
    hint: str


UNPARSABLE = Obstacle("no longer parses", "repair the syntax of that file")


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
    # It is the same mention after other words of its line are edited.
    survives_rewording: ClassVar[bool] = True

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

    def is_about_the_past(self, workspace: Workspace, path: str, ref: Ref) -> bool:
        """Tell whether the words around a mention speak of how things once were."""
        return speaks_of_the_past(workspace.text(path), ref.start, ref.end)

    def rule_for(self, workspace: Workspace, drift: Drift) -> str:
        """Give the id of the rule that reports a stale mention."""
        return self.rule

    def obstacle(self, change: Change, drift: Drift) -> Obstacle | None:
        """Give what is wrong with a name's file, if the name may only seem gone."""
        return None

    # What is the same for all of them.

    def drifted(self, change: Change) -> Iterable[Drift]:
        """Give the mentions that the change surely made untrue, less those under a waiver."""
        for drift in self.drifted_or_waived(change):
            rule = self.rule_for(change.after, drift)
            is_waived = self.is_waived(change.after, drift.path, drift.ref, rule)
            if not is_waived and not self.obstacle(change, drift):
                yield drift

    def drifted_or_waived(self, change: Change) -> Iterator[Drift]:
        """Give the mentions that the change made untrue, if `[mentions]` is on before and after."""
        if not is_checked(change):
            return
        for drift in self.find_drift(change):
            from mnemo.features.mentions.weighing import weighed

            if found := weighed(change, drift):
                yield found

    def is_waived(self, workspace: Workspace, path: str, ref: Ref, rule: str = "") -> bool:
        """Tell whether a `mnemo: ignore` comment for this kind's rule, or `rule`, covers `ref`."""
        waived_spans = workspace.once_per_file(_waived_spans, path)
        return any(ref.start in waived_spans.get(each, ()) for each in (self.rule, rule))

    def unedited(self, change: Change, path: str) -> Mapping[Ref, Ref]:
        from mnemo.features.mentions.pairing import kept_mentions

        kept = kept_mentions(change, path, self.name)
        return kept.all if self.survives_rewording else kept.untouched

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
        from mnemo.features.mentions.standing import tells_of_today

        if not workspace.once_with_lookups(tells_of_today, path):
            return []
        entries = [entry for _, entry in frozen_in(workspace, path, with_drafts=False)]
        frozen = Spans((entry.start, entry.until) for entry in entries)
        checked_refs = []
        for ref in refs:
            if ref.start not in frozen and not self.is_about_the_past(workspace, path, ref):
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


def checked_mentions(workspace: Workspace, path: str, kind: str) -> Iterator[Ref]:
    """Yield a file's mentions of one kind, except those frozen or about the past."""
    mention = workspace.scope.feature_table.kind(kind, workspace.scope.features)
    assert isinstance(mention, Mention)
    yield from mention.checked_mentions(workspace, path)


def may_mean(workspace: Workspace, source: str, target: str) -> bool:
    """Tell whether a vague mention in `source`, such as a bare name, may mean `target`.

    It is not taken to mean an excluded file, another project's, or one in a sample project that
    `source` is outside.
    """
    if is_vendored(target):
        return False
    return not is_distant_sample(source, target) and not workspace.scope.is_excluded(target)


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
