"""The list of affected sections for a question, as data, as text and as Markdown."""

from collections.abc import Iterator, Sequence
from typing import Any

from mnemo.core.engine.change_rules import change_between
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.question import Question
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.wording import plural
from mnemo.features.mentions.affected.sections import Affected, affected_by
from mnemo.features.mentions.settings import MentionPaths
from mnemo.frontend.rendering.github import escape_markdown

# A longer list is not read, so the rest is only counted. JSON has them all.
MAX_SHOWN = 20
_MAX_REASONS = 3


def affected_sections(gate: Gate, question: Question) -> list[Affected]:
    """List the sections to reread after the change that `question` describes."""
    if not question.after.config.inputs.has(MentionPaths):
        hint = "`mnemo init --update` adds it"
        raise MnemoError("no doc is read for the code that it names, without `[mentions]`", hint)
    if not question.parents:
        return []

    def find() -> list[Affected]:
        return affected_by(change_between(gate.states, question.parents[0], question.after))

    return gate.retry_without_cache(find)


def as_data(sections: Sequence[Affected]) -> dict[str, Any]:
    listed = []
    for section in sections:
        listed.append(section._asdict() | {"reasons": [each._asdict() for each in section.reasons]})
    return {"sections": listed}


def summary(sections: Sequence[Affected]) -> str:
    if not sections:
        return "No doc names what this change edits."
    text = f"{plural(len(sections), 'section')} to reread, the most likely first"
    if len(sections) > MAX_SHOWN:
        text += f"; `--json` lists the other {len(sections) - MAX_SHOWN}"
    return f"{text}."


def text_lines(sections: Sequence[Affected]) -> Iterator[str]:
    for section in sections[:MAX_SHOWN]:
        yield f"{section.path}:{section.line}: {section.title}".rstrip(": ")
        yield from (f"  {reason}" for reason in _reasons(section))
    yield summary(sections)


def markdown(sections: Sequence[Affected]) -> str:
    """Give the list for the summary of a step in GitHub Actions. It is empty if the list is."""
    if not sections:
        return ""
    lines = ["### Docs to reread", "", "These name something that the change edits.", ""]
    lines += ["| Place | Section | Why |", "|---|---|---|"]
    for section in sections[:MAX_SHOWN]:
        cells = f"{section.path}:{section.line}", section.title, "; ".join(_reasons(section))
        lines.append("| " + " | ".join(map(escape_markdown, cells)) + " |")
    if len(sections) > MAX_SHOWN:
        lines += ["", f"`mnemo affected --json` lists {len(sections) - MAX_SHOWN} more."]
    return "\n".join(lines) + "\n"


def _reasons(section: Affected) -> Iterator[str]:
    for name, line, fate, file in section.reasons[:_MAX_REASONS]:
        where = "" if file == name else f" {'from' if fate == 'removed' else 'in'} {file}"
        yield f"line {line}: `{name}` is {fate}{where}"
    if len(section.reasons) > _MAX_REASONS:
        yield f"and {plural(len(section.reasons) - _MAX_REASONS, 'other name')}"
