"""Which files describe the code as it is today, going by their paths."""

import re

from mnemo.extract.formats import INSTRUCTIONS, PROSE, RST, doc_format
from mnemo.extract.formats.source.languages import language_of
from mnemo.index.migrations import is_migration
from mnemo.model import paths

_AGENT_FILE = (
    r"(?:.*/)?(?:(?:AGENTS?|CLAUDE|GEMINI|SKILL)(?:\.\w+)?\.md|llms\.txt|copilot-instructions\.md"
    r"|\.(?:cursor|windsurf|cline)rules|[^/]*\.(?:mdc|(?:instructions|prompt|agent)\.md)"
    r"|\.(?:claude|cursor|windsurf)/(?:rules|commands|agents)/.*\.md)"
)
_PAST_FOLDER = (
    r"[._]*(?:\w+[-_])?(?:adrs?|decisions?|archived?|archives|attic|history|legacy|deprecated|old"
    r"|changelogs?|changesets?|changes|release[-_]?notes|releases|news|blog|posts|migrations?"
    r"|plans?|planning|proposals?|rfcs?|keps|retros?|retrospectives?|post-?mortems?|incidents"
    r"|research|reports?|reviews|audits?|investigations|spikes?|sessions|journal|completed|done"
    r"|issues|tickets|prps|prds|handoffs?|scratch|versioned_docs|third[-_]?party\w*)"
)
_PAST_NAME = (
    r"(?<![a-z])(?:change[-_]?logs?|changes|history|news|release[-_]?notes|releases|migrat\w+"
    r"|upgrad\w+|breaking|post-?mortem|retrospective|whats[-_]?new|plan|decisions|devlog|worklog"
    r"|spike|research|findings|investigation|handoff|(?:issue|pr)[-_]?[0-9]+"
    r"|(?:bug|review|audit|test|status|progress|final|session|implementation)[-_](?:report|summary))"
    r"(?![a-z])"
)
_DATED = r"(?<![0-9])20[0-9]{2}-?[01][0-9]-?[0-3][0-9]"
# spec-kit keeps the plan of each feature, long after it is built.
_FEATURE = r"(?:\A|(?<!openspec)/)specs?/(?:[0-9]+-|[^/]+/(?:spec|tasks)\.md)"
_NO_COMMENTS = (".json", ".min.js", ".d.ts", "lock.yaml")


def is_agent_file(path: str) -> bool:
    return bool(re.fullmatch(_AGENT_FILE, path))


def mention_language(path: str) -> str:
    """What a file's mentions are read as, or empty if it has none."""
    if language := language_of(path):
        return "" if path.endswith(_NO_COMMENTS) else language
    if is_agent_file(path):
        return INSTRUCTIONS
    return {"": "", RST: RST}.get(doc_format(path), PROSE)


def tells_of_the_past(path: str, language: str) -> bool:
    if language not in (PROSE, RST):
        return language != INSTRUCTIONS and ("/migrations/" in f"/{path}" or is_migration(path))
    folders, name = paths.parent(path).lower().split("/"), paths.stem(path).lower()
    return any(re.fullmatch(_PAST_FOLDER, each) for each in folders) or bool(
        re.search(_PAST_NAME, name) or re.search(f"{_DATED}|{_FEATURE}", path)
    )
