"""Recording, in the configuration, that frozen text may change."""

import os
import re
from collections import defaultdict

import tomlkit

from mnemo.core.edit.textfile import rewritten, text_of
from mnemo.core.edit.transaction import Draft, transaction
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.question import Question, Verdict
from mnemo.core.engine.ranges import since_fork
from mnemo.core.index.scope import Scope
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Problem
from mnemo.core.model.text import nfc
from mnemo.core.model.wording import did_you_mean
from mnemo.features.ledger.settings import Amendment, Ledgers
from mnemo.prose.entries import RELEASE
from mnemo.prose.references import entry_id

AMENDABLE = ("frozen-ledger", "frozen-list", "protected-deletion", "raw-changed")
# The rules whose subject is a path.
_PATH_RULES = ("protected-deletion", "raw-changed")
_TABLE = "ledger_amendment"
_MAX_ITEMS_ON_ONE_LINE = 3
# What Python makes of the bytes of an argument that are not UTF-8.
_SURROGATE = "[\ud800-\udfff]"


def amend(gate: Gate, name: str, reason: str, base: str | None = None) -> tuple[str, int]:
    """Approve the working tree's edits to the frozen entry, file or folder `name`.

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
        rows = _rows_for(name, reason.strip(), problems, draft.base.scope)
        if not rows:
            message = f"the working tree has no unapproved change to `{name}`"
            raise MnemoError(message, _hint_for_unknown_name(name, problems))
        for row in rows:
            path = _write_amendment(draft, row)
        draft.verify()
        draft.apply()
    return paths.from_folder(os.path.join(gate.top, path)), sum(len(row.items) for row in rows)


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
            _write_amendment(draft, Amendment(old_id, reason, items))


def _amendable_problems(gate: Gate, question: Question) -> list[Problem]:
    """Run the check, and return the problems that `mnemo amend` can approve.

    An amendment is a row in the configuration that permits one edit of frozen text, such as a
    committed changelog entry, by listing the hashes of the changed items. A problem with no such
    items, as one about a file that could not be read, cannot be approved.
    """

    def select(verdict: Verdict) -> list[Problem]:
        problems = []
        for judged in verdict.listed:
            problem = judged.problem
            if problem.rule in AMENDABLE and problem.parts and problem.at_most == "reject":
                problems.append(problem)
        return problems

    return gate.with_verdict(question, select)


def _changed_items(problems: list[Problem]) -> tuple[str, ...]:
    """Return the hashes of the changed items in these problems, for an amendment to list."""
    items: list[str] = []
    for problem in problems:
        items += problem.parts
    return tuple(dict.fromkeys(items))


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


def _rows_for(name: str, reason: str, problems: list[Problem], scope: Scope) -> list[Amendment]:
    """Give the rows that `mnemo amend NAME` writes to approve the problems that it is meant for.

    `name` is an entry, such as `Round 7`, or else a file or a folder: `raw/` covers `raw/a.md`.
    Packages share their versions, so a release gets a row for each file that it is changed in.
    """
    items_by_file: dict[str, list[str]] = defaultdict(list)
    for problem in problems:
        file = scope.show(problem.place.path)
        is_release = problem.rule == "frozen-ledger" and problem.kind == RELEASE
        if problem.subject == name:
            items_by_file[file if is_release and file != name else ""] += problem.parts
        elif is_release and problem.subject == file and name in problem.parts:
            items_by_file[file].append(name)
    if items_by_file:
        return [
            Amendment(name, reason, tuple(dict.fromkeys(items)), file)
            for file, items in items_by_file.items()
        ]
    # Joining it to the root normalises it: `./raw/` gives `raw`, and a path outside gives None.
    path = paths.join("", name.replace("\\", "/"))
    if path is None:
        return []
    within = [problem for problem in problems if paths.is_within(_file_of(problem, scope), path)]
    return [Amendment(path or ".", reason, _changed_items(within))] if within else []


def _file_of(problem: Problem, scope: Scope) -> str:
    return problem.subject if problem.rule in _PATH_RULES else scope.show(problem.place.path)


def _write_amendment(draft: Draft, amendment: Amendment) -> str:
    """Add an amendment to the configuration file, and return that file's path."""
    path = draft.base.config.path
    # If the configuration is a symlink, write to the file behind it.
    if resolved := draft.base.snapshot.resolve(path):
        path = resolved.path
    text = text_of(draft.read(path), path).decode()
    text = _with_amendment(text, amendment)
    draft.write(path, rewritten(draft.read(path), text, path))
    return path


def _with_amendment(text: str, amendment: Amendment) -> str:
    """Return a configuration's TOML text with one more `ledger_amendment` row."""
    row: dict[str, object] = {"entry": amendment.entry}
    if amendment.file:
        row["file"] = amendment.file
    items = list(amendment.items)
    row |= {"reason": amendment.reason, "items": items}
    document = tomlkit.parse(text)
    existing_rows = document.get(_TABLE)
    if isinstance(existing_rows, tomlkit.items.Array):
        # The user wrote `ledger_amendment = [{...}]`, which TOML lets no `[[table]]` extend.
        inline_row = tomlkit.inline_table()
        inline_row.update(row)
        existing_rows.append(inline_row)
        return tomlkit.dumps(document)

    row["items"] = tomlkit.item(items).multiline(len(items) > _MAX_ITEMS_ON_ONE_LINE)
    # It goes at the very end, after a blank line, where no table or comment of the user's is split.
    while text and not text.endswith("\n\n"):
        text += "\n"
    return text + tomlkit.dumps({_TABLE: [row]})
