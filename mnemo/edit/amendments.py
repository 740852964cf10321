"""Recording, in the configuration, that frozen text may change."""

import os
import re

import tomlkit

from mnemo.edit.textfile import rewritten, text_of
from mnemo.edit.transaction import Draft, transaction
from mnemo.engine.gate import Gate
from mnemo.engine.judge import Question, Verdict
from mnemo.engine.ranges import since_fork
from mnemo.extract.scanners.references import entry_id
from mnemo.index.registry import UNVERIFIED
from mnemo.model import paths
from mnemo.model.errors import MnemoError
from mnemo.model.findings import Problem
from mnemo.model.text import nfc
from mnemo.model.wording import did_you_mean

AMENDABLE = ("frozen-ledger", "frozen-list", "protected-deletion", "raw-changed")
_TABLE = "ledger_amendment"


def amend(gate: Gate, name: str, reason: str, base: str | None = None) -> tuple[str, int]:
    """Approve what the working tree changed in `name`. Gives the file written, and the count."""
    if not reason.strip():
        raise MnemoError("the reason is empty", "say why this history may change")
    if re.search("[\ud800-\udfff]", reason):
        raise MnemoError("the reason is not valid UTF-8", "check the terminal's encoding")
    repository = gate.git
    with transaction(gate) as draft:
        starts = [gate.parents]
        starts += [[since_fork(repository, base).base]] if base else []
        questions = (gate.question(draft.base.snapshot, parents) for parents in starts)
        problems = [problem for question in questions for problem in _amendable(gate, question)]
        name = _as_reported(nfc(name), problems, draft.base.scope.inputs.entry_prefix)
        parts = [part for each in problems if _covers(name, each) for part in each.parts]
        if not parts:
            subjects = sorted({problem.subject for problem in problems})
            raise MnemoError(
                f"the working tree has no unapproved change to `{name}`",
                did_you_mean(name, subjects)
                or (f"changed: {', '.join(subjects)}" if subjects else "")
                or "make the edit first; if it is already committed, add `--base REV`",
            )
        items = list(dict.fromkeys(parts))
        path = _write_row(draft, name, reason.strip(), items)
        draft.verify()
        draft.apply()
    return paths.from_folder(os.path.join(gate.top, path)), len(items)


def approve_renumbering(draft: Draft, moves: dict[str, str]) -> None:
    """An entry that was committed under its old id is missing there now."""
    question = draft.gate.question(draft.snapshot(), draft.gate.parents)
    problems = _amendable(draft.gate, question)
    for old, new in moves.items():
        if parts := [part for each in problems if each.subject == old for part in each.parts]:
            reason = f"Renumbered to {new}, since another branch took the id"
            _write_row(draft, old, reason, list(dict.fromkeys(parts)))


def _write_row(draft: Draft, name: str, reason: str, items: list[str]) -> str:
    found = draft.base.snapshot.resolve(draft.base.config.path)
    path = found.path if found else draft.base.config.path
    text = _with_row(text_of(draft.read(path), path).decode(), name, reason, items)
    draft.write(path, rewritten(draft.read(path), text, path))
    return path


def _as_reported(name: str, problems: list[Problem], prefix: str) -> str:
    """`ADR 1` is `ADR-0001`, `v1.0` is `1.0`, and a store's key may go on after the number."""

    def plain(text: str) -> str:
        name = re.sub(r"\Av(?=[0-9])", "", entry_id(text, prefix).lower())
        return re.sub(r"(?<=[a-z])[ -]0*(?=[0-9])", " ", name)

    subjects = {each.subject for each in problems}
    alike = [each for each in subjects if plain(each) == plain(name)]
    return alike[0] if len(alike) == 1 and name not in subjects else name


def _covers(name: str, problem: Problem) -> bool:
    """A folder's name covers the notes that were deleted from it."""
    is_path = problem.rule in ("protected-deletion", "raw-changed")
    folder = paths.join("", name.replace("\\", "/")) if is_path else None
    return problem.subject == name or (
        folder is not None and paths.is_within(problem.subject, folder)
    )


def _amendable(gate: Gate, question: Question) -> list[Problem]:
    def select(verdict: Verdict) -> list[Problem]:
        problems = (judged.problem for judged in verdict.listed)
        return [each for each in problems if each.rule in AMENDABLE and each.kind != UNVERIFIED]

    return gate.with_verdict(question, select)


def _with_row(text: str, name: str, reason: str, items: list[str]) -> str:
    row = {"entry": name, "reason": reason, "items": tomlkit.item(items).multiline(len(items) > 3)}
    document = tomlkit.parse(text)
    existing = document.get(_TABLE)
    if isinstance(existing, tomlkit.items.Array):
        inline = tomlkit.inline_table()
        inline.update(row | {"items": items})
        existing.append(inline)
        return tomlkit.dumps(document)
    # At the very end, where no table or comment of the user's is split.
    gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
    return text + gap + tomlkit.dumps({_TABLE: [row]})
