"""What a kind of mention must say, and what the kinds have in common."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import ClassVar

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import frozen_in
from mnemo.core.index.unedited import unedited, without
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

    is_in_words = True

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
        """Give what the finding is about. All the drifts with one answer make one finding."""
        return drift.was

    def fate(self, change: Change, gone: Target, drift: Drift) -> str:
        """Say what the change did to `gone`. `drift` is the first of the mentions of it."""
        raise NotImplementedError

    def is_about_the_past(self, text: bytes, ref: Ref) -> bool:
        """Tell whether the words around a mention speak of how things once were."""
        return speaks_of_the_past(text, ref.start, ref.end)

    # What is the same for all of them.

    def drifted(self, change: Change) -> Iterable[Drift]:
        # The change that turns mentions on is not held to what it could not know of.
        if change.before.inputs.has(MentionPaths) and change.after.inputs.has(MentionPaths):
            return self.find_drift(change)
        return ()

    def unedited(self, change: Change, path: str) -> Mapping[Ref, Ref]:
        return change.once(_unedited_mentions, path)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        # A symlink's mention has no text to edit.
        if not new.end:
            return None
        return [Splice(new.start, new.end, new.text, is_shown=True)]

    def living(
        self, workspace: Workspace, path: str, is_wanted: RefFilter | None = None
    ) -> list[Ref]:
        """List a file's mentions of this kind, less those frozen, waived or about the past."""
        refs = [ref for ref in mentions_in(workspace, path) if ref.kind == self.name]
        if is_wanted:
            refs = list(filter(is_wanted, refs))
        # A symlink has no roles, and no text that could excuse its mention.
        if not refs or not workspace.roles(path):
            return refs
        exempt = _frozen_or_waived(workspace, path, self.rule)
        text = workspace.text(path)
        living_refs = []
        for ref in refs:
            if ref.start not in exempt and not self.is_about_the_past(text, ref):
                living_refs.append(ref)
        return living_refs

    def left_unedited(
        self, change: Change, words: Iterable[str], is_wanted: RefFilter
    ) -> Iterator[tuple[str, Ref]]:
        """Yield the living mentions that the change left alone, each after its file's path.

        Only the files that the index lists under one of `words` are read.
        """
        for path in sorted(mentioning(change.after, words)):
            for ref in self.living(change.after, path, is_wanted):
                if change.ref_before(path, ref):
                    yield path, ref


def mentioning(workspace: Workspace, words: Iterable[str]) -> set[str]:
    """Give the files that the index lists under any of these words. None of them is read."""
    files = set()
    for word in set(words):
        for path, _ in workspace.iter_files_defining(MENTIONED, word):
            files.add(path)
    return files


def living(workspace: Workspace, path: str, kind: str) -> Iterator[Ref]:
    """Yield a file's living mentions of the kind with this name. See `Mention.living`."""
    mention = workspace.scope.feature_table.kind(kind, workspace.scope.features)
    assert isinstance(mention, Mention)
    yield from mention.living(workspace, path)


def may_mean(workspace: Workspace, source: str, target: str) -> bool:
    """Tell whether a mention in `source` that gives no exact path may mean the file `target`."""
    return not is_distant_sample(source, target) and not workspace.scope.is_excluded(target)


def is_distant_sample(source: str, target: str) -> bool:
    """Tell whether `target` lies in a folder such as `examples/`, and `source` outside it.

    A sample project's names are like those of the reader's own, which the docs mean instead.
    """
    for folder in paths.ancestors(target):
        if re.fullmatch(_SAMPLE_FOLDER, paths.name(folder)) and not paths.is_within(source, folder):
            return True
    return False


def fate_of_name(change: Change, gone: Target, drift: Drift) -> str:
    """Say that a name is gone from its file, or what it is called there after the change."""
    file = change.after.show(gone.path)
    if drift.now:
        return f"`{gone.name}` is now `{drift.now.name}` in `{file}`"
    return f"`{gone.name}` is gone from `{file}`"


def _frozen_or_waived(workspace: Workspace, path: str, rule: str) -> Spans:
    """Give the parts of a file that may not be edited, or in which `rule` is waived."""
    spans = []
    for located in frozen_in(workspace, path, committed=True):
        spans.append((located.entry.start, located.entry.until))
    mentions = workspace.facts(MENTIONS, path) or Mentions()
    for waiver in mentions.waivers:
        if waiver.rule == rule:
            spans.append((waiver.start, waiver.end + 1))
    return Spans(spans)


def _unedited_mentions(change: Change, path: str) -> dict[Ref, Ref]:
    """Map each mention that an edit of the file left alone to its former self."""
    old_path = change.old_path(path)
    old_refs, new_refs = mentions_in(change.before, old_path), mentions_in(change.after, path)
    if not old_refs:
        return {}
    old_text, new_text = change.before.text(old_path), change.after.text(path)
    # To correct one path of a line is not to vouch for the next. So the lines are also compared
    # with their mentions blanked out.
    old_blanked, new_blanked = without(old_text, old_refs), without(new_text, new_refs)
    among_same_words = unedited(old_blanked, old_refs, new_blanked, new_refs)
    return among_same_words | unedited(old_text, old_refs, new_text, new_refs)
