"""How much a stale mention says, given its doc and what the change did to its line."""

import re

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import PATH
from mnemo.core.model.text import line_end, line_start
from mnemo.core.refs.kind import Drift
from mnemo.core.snapshot.tree import SUBMODULE
from mnemo.features.links.scope import site_of
from mnemo.features.mentions.manifests import own_programs
from mnemo.features.mentions.pairing import kept_mentions
from mnemo.features.mentions.scope import MentionsPart
from mnemo.formats import DOC_LANGUAGES, INSTRUCTIONS
from mnemo.prose.living import mention_language
from mnemo.prose.tense import is_marked_implemented

# Words of a path that mark the papers of a piece of work, which nobody updates when it is done.
_WORKING_PAPER = (
    r"(?i)(?<![a-z])(?:work[-_]?items?|initiatives?|epics?|stories|sprints?|phase[-_]?[0-9]+"
    r"|milestones?|evidence|progress|analysis|audit|assessment|proposal|strategy|backlog|roadmap"
    r"|tracker|session[-_]logs?|journal|todo|ideas|experiments?|evals?|drafts?|brainstorms?|prd"
    r"|(?<=[-_])(?:summary|report|results|implementation)|(?<=-)notes(?=/)|\Atasks(?=\.))(?![a-z])"
)
# `specs/login.md` or `cache_design.md`. The specs of OpenSpec are kept up to date.
_DESIGN = r"(?i)(?:\A|(?<!openspec)/)(?:specs?|designs?|tasks|implemented)/|[-_.](?:spec|design)\."
# A folder of its own that holds one of these is that of one piece of work, with its design.
_TASK_LISTS = ("tasks.md", "plan.md")
_TICKED_BOX = rb"(?m)^\s*[-*] \[[xX]\]"
_MIN_TICKED_BOXES = 3
# What follows these need not exist beforehand.
_MAKES_A_FILE = rb"\b(?:(?:mv|cp) +(?:-\S+ +)*[^\s-]\S* +|[Cc]reate (?:an? )?(?:file )?`?)\Z"
_COMMAND_WORD = rb"\s*(?:\$ )?(?:npx )?([\w-]+) "
# How far back a line is read for its command.
_REACH = 400


def weighed(change: Change, drift: Drift) -> Drift | None:
    """Give a stale mention with no more certainty than the evidence has, or None if it has none."""
    now_there = change.after.find(drift.was.path)
    if now_there and now_there.kind == SUBMODULE:
        # What it named has moved into another repository, which is not read.
        return None
    if _is_reworded(change, drift):
        if _line_has_repair(change, drift):
            return None
        drift = drift._replace(is_sure=False)
    if mention_language(drift.path) not in DOC_LANGUAGES:
        return drift
    if drift.ref.kind == PATH:
        text, start = change.after.text(drift.path), drift.ref.start
        before = text[max(0, start - _REACH) : start].rpartition(b"\n")[2]
        if re.search(_MAKES_A_FILE, before) or _is_the_readers(change.after, drift.path, before):
            drift = drift._replace(is_sure=False)
    if change.after.once_per_file(may_be_a_working_paper, drift.path):
        return drift._replace(is_sure=False, is_remark=True)
    if _is_a_design(change.after, drift.path):
        # It says what was to be built. Its paths are still followed, but its names are proposals.
        return drift._replace(is_sure=False, is_remark=drift.is_remark or drift.ref.kind != PATH)
    is_instructions = mention_language(drift.path) == INSTRUCTIONS
    if not is_instructions and is_marked_implemented(change.after.text(drift.path)):
        return drift._replace(is_sure=False)
    return drift


def may_be_a_working_paper(workspace: Workspace, path: str) -> bool:
    """Tell whether a doc may be the notes of some task, by its place or by its ticked boxes."""
    if _is_surely_living(workspace, path):
        return False
    shown = workspace.show(path)
    if site_of(workspace.scope, path):
        return "-notes/" in shown
    folder = paths.parent(path)
    if shown.count("/") > 1 and any(workspace.find(f"{folder}/{name}") for name in _TASK_LISTS):
        return True
    ticked = re.findall(_TICKED_BOX, workspace.text(path))
    return len(ticked) >= _MIN_TICKED_BOXES or bool(re.search(_WORKING_PAPER, shown))


def _is_a_design(workspace: Workspace, path: str) -> bool:
    is_living = _is_surely_living(workspace, path) or site_of(workspace.scope, path)
    return not is_living and bool(re.search(_DESIGN, workspace.show(path)))


def _is_surely_living(workspace: Workspace, path: str) -> bool:
    part = workspace.scope.part(MentionsPart)
    if mention_language(path) == INSTRUCTIONS or (part and part.is_named_outright(path)):
        return True
    return workspace.show(path).lower().startswith(("readme", "contributing"))


def _is_the_readers(workspace: Workspace, page: str, before: bytes) -> bool:
    """Tell whether a published page hands a path to the project's program, as its users do."""
    if not site_of(workspace.scope, page):
        return False
    command = re.match(_COMMAND_WORD, before.rpartition(b"`")[2])
    return command is not None and command[1].decode() in own_programs(workspace)


def _is_reworded(change: Change, drift: Drift) -> bool:
    """Tell whether the change edited other words of a mention's line, or moved it from a file."""
    if change.is_planned or drift.path not in change.touched or not drift.ref.text:
        return False
    return drift.ref not in kept_mentions(change, drift.path, drift.ref.kind).untouched


def _line_has_repair(change: Change, drift: Drift) -> bool:
    """Tell whether a mention's line also gives the new name, and so tells of the rename itself."""
    text, ref = change.after.text(drift.path), drift.ref
    rest = text[line_start(text, ref.start) : ref.start] + text[ref.end : line_end(text, ref.end)]
    return drift.repair is not None and drift.repair.text.encode() in rest
