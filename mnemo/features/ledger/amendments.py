"""Recording, in the configuration, that frozen text may change."""

import os
import re

import tomlkit

from mnemo.core.edit.textfile import rewritten, text_of
from mnemo.core.edit.transaction import Draft, transaction
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.question import Question, Verdict
from mnemo.core.engine.ranges import since_fork
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Problem
from mnemo.core.model.text import nfc
from mnemo.core.model.wording import did_you_mean
from mnemo.core.rules import UNVERIFIED
from mnemo.features.ledger.settings import Ledgers
from mnemo.prose.references import entry_id

AMENDABLE = ("frozen-ledger", "frozen-list", "protected-deletion", "raw-changed")
# The rules whose subject is a path.
_PATH_RULES = ("protected-deletion", "raw-changed")
_TABLE = "ledger_amendment"
_MAX_ITEMS_ON_ONE_LINE = 3
# What Python makes of the bytes of an argument that are not UTF-8.
_SURROGATE = "[\ud800-\udfff]"


def amend(gate: Gate, name: str, reason: str, base: str | None = None) -> tuple[str, int]:
    """Approve the working tree's edits to the frozen entry or protected path `name`.

    Return the configuration file that records the approval, and the number of items approved. With
    `base`, what was committed since the fork from that revision is approved too.
    """
    if not reason.strip():
        raise MnemoError("the reason is empty", "say why this history may change")
    if re.search(_SURROGATE, reason):
        raise MnemoError("the reason is not valid UTF-8", "check the terminal's encoding")
    repository = gate.repo
    with transaction(gate) as draft:
        baselines = [gate.parents]
        if base:
            baselines.append([since_fork(repository, base).base])
        problems = []
        for parents in baselines:
            problems += _amendable_problems(gate, gate.question(draft.base.snapshot, parents))

        name = _matching_subject(
            nfc(name), problems, draft.base.scope.inputs.of(Ledgers).entry_prefix
        )
        items = _changed_items([problem for problem in problems if _covers(name, problem)])
        if not items:
            message = f"the working tree has no unapproved change to `{name}`"
            raise MnemoError(message, _hint_for_unknown_name(name, problems))
        path = _write_amendment(draft, name, reason.strip(), items)
        draft.verify()
        draft.apply()
    return paths.from_folder(os.path.join(gate.top, path)), len(items)


def approve_renumbering(draft: Draft, moves: dict[str, str]) -> None:
    """Add an amendment for each committed entry that `moves` takes from an old id to a new one.

    Without it, the entry would count as deleted from its old id.
    """
    question = draft.gate.question(draft.snapshot(), draft.gate.parents)
    problems = _amendable_problems(draft.gate, question)
    for old_id, new_id in moves.items():
        items = _changed_items([problem for problem in problems if problem.subject == old_id])
        if items:
            reason = f"Renumbered to {new_id}, since another branch took the id"
            _write_amendment(draft, old_id, reason, items)


def _amendable_problems(gate: Gate, question: Question) -> list[Problem]:
    """Run the check, and return the problems that `mnemo amend` can approve.

    An amendment is a row in the configuration that permits one edit of frozen text, such as a
    committed changelog entry, by listing the hashes of the changed items. An `UNVERIFIED` problem
    only says that a file could not be read, so it has no items to approve.
    """

    def select(verdict: Verdict) -> list[Problem]:
        problems = []
        for judged in verdict.listed:
            if judged.problem.rule in AMENDABLE and judged.problem.kind != UNVERIFIED:
                problems.append(judged.problem)
        return problems

    return gate.with_verdict(question, select)


def _changed_items(problems: list[Problem]) -> list[str]:
    """Return the hashes of the changed items in these problems, for an amendment to list."""
    items: list[str] = []
    for problem in problems:
        items += problem.parts
    return list(dict.fromkeys(items))


def _hint_for_unknown_name(name: str, problems: list[Problem]) -> str:
    """Return advice for a user who asked to amend `name`, which none of the problems is about."""
    subjects = sorted({problem.subject for problem in problems})
    if suggestion := did_you_mean(name, subjects):
        return suggestion
    if subjects:
        return f"changed: {', '.join(subjects)}"
    return "make the edit first; if it is already committed, add `--base REV`"


def _matching_subject(name: str, problems: list[Problem], entry_prefix: str) -> str:
    """Return the id that the user meant by `name`, as the problems spell it.

    `adr 1` gives `ADR-0001` if a problem is about that. Without a single match, return `name`.
    """
    subjects = {problem.subject for problem in problems}
    if name in subjects:
        return name
    wanted = _comparable_id(name, entry_prefix)
    matches = [subject for subject in subjects if _comparable_id(subject, entry_prefix) == wanted]
    if len(matches) == 1:
        return matches[0]
    return name


def _comparable_id(name: str, entry_prefix: str) -> str:
    """Return a form that an id's spellings share: `ADR-0001` gives `adr 1`, `v1.0` gives `1.0`.

    `entry_prefix` is what opens the ids of changelog entries, such as `Round `. A title after such
    an id is dropped, so `Round 7 — a title` gives `round 7`.
    """
    without_title = entry_id(name, entry_prefix)
    without_v = re.sub(r"\Av(?=[0-9])", "", without_title.lower())
    return re.sub(r"(?<=[a-z])[ -]0*(?=[0-9])", " ", without_v)


def _covers(name: str, problem: Problem) -> bool:
    """Tell whether `mnemo amend NAME`, with this `name`, is meant to approve the problem.

    `name` must be the problem's subject, such as `Round 7`. If that subject is a file's path, a
    folder that holds it will do too: `raw/` covers `raw/a.md`.
    """
    if problem.subject == name:
        return True
    if problem.rule not in _PATH_RULES:
        return False
    # Joining it to the root normalises it: `./raw/` gives `raw`, and a path outside gives None.
    folder = paths.join("", name.replace("\\", "/"))
    return folder is not None and paths.is_within(problem.subject, folder)


def _write_amendment(draft: Draft, name: str, reason: str, items: list[str]) -> str:
    """Add an amendment to the configuration file, and return that file's path."""
    path = draft.base.config.path
    # If the configuration is a symlink, write to the file behind it.
    if resolved := draft.base.snapshot.resolve(path):
        path = resolved.path
    text = text_of(draft.read(path), path).decode()
    text = _with_amendment(text, name, reason, items)
    draft.write(path, rewritten(draft.read(path), text, path))
    return path


def _with_amendment(text: str, name: str, reason: str, items: list[str]) -> str:
    """Return a configuration's TOML text with one more `ledger_amendment` row."""
    document = tomlkit.parse(text)
    existing_rows = document.get(_TABLE)
    if isinstance(existing_rows, tomlkit.items.Array):
        # The user wrote `ledger_amendment = [{...}]`, which TOML lets no `[[table]]` extend.
        inline_row = tomlkit.inline_table()
        inline_row.update({"entry": name, "reason": reason, "items": items})
        existing_rows.append(inline_row)
        return tomlkit.dumps(document)

    array = tomlkit.item(items).multiline(len(items) > _MAX_ITEMS_ON_ONE_LINE)
    row = {"entry": name, "reason": reason, "items": array}
    # It goes at the very end, after a blank line, where no table or comment of the user's is split.
    while text and not text.endswith("\n\n"):
        text += "\n"
    return text + tomlkit.dumps({_TABLE: [row]})
