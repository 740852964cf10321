"""Which files describe the code as it is today, going by their paths."""

import re

from mnemo.core.model import paths
from mnemo.formats import DOC_FORMATS, DOC_LANGUAGES, INSTRUCTIONS, PROSE, WIRING, doc_format
from mnemo.formats.source.languages import language_of
from mnemo.formats.source.migrations import is_migration

# `CLAUDE.md`, `AGENTS.local.md`, `.cursorrules`, `review.prompt.md`, `.claude/rules/style.md`.
_AGENT_FILE = (
    r"(?:.*/)?(?:(?:AGENTS?|CLAUDE|GEMINI|SKILL)(?:\.\w+)?\.md|llms\.txt|copilot-instructions\.md"
    r"|\.(?:cursor|windsurf|cline)rules|[^/]*\.(?:mdc|(?:instructions|prompt|agent)\.md)"
    r"|\.(?:claude|cursor|windsurf)/(?:rules|commands|agents)/.*\.md)"
)
# Folders of records and plans, which rightly name code that is gone: `adr`, `_old`, `team-plans`.
_PAST_FOLDER = (
    r"[._]*(?:\w+[-_])?(?:adrs?|decisions?|archived?|archives|attic|history|legacy|deprecated|old"
    r"|changelogs?|changesets?|changes|release[-_]?notes|releases|news|blog|posts|migrations?"
    r"|upgrad(?:es?|ing)|migrating"
    r"|plans?|planning|proposals?|rfcs?|keps|retros?|retrospectives?|post-?mortems?|incidents"
    r"|research|reports?|reviews?|announce(?:ments)?|explorations"
    r"|audits?|investigations|spikes?|sessions|journal|completed|done"
    r"|issues|tickets|prps|prds|handoffs?|scratch|versioned_docs|third[-_]?party\w*)"
)
_ARCHIVE = r"(?:\A|/)[._]*archive[ds]?/"
# Words that mark one file as such a record: `changelog`, `upgrading-to-2`, `issue-12-notes`.
_PAST_NAME = (
    r"(?<![a-z])(?:change[-_]?logs?|changes|history|news|release[-_]?notes|releases|migrat\w+"
    r"|upgrad\w+|breaking|deprecations|post-?mortem|retrospective|whats[-_]?new|devlog|worklog"
    r"|(?:issue|pr)[-_]?[0-9]+"
    r"|(?:bug|review|audit|test|status|progress|final|session|implementation)[-_](?:report|summary))"
    r"(?![a-z])"
)
# These mark a record too, unless the page is about the thing itself: `query-plan`.
_RECORD_OR_TOPIC = (
    r"(?<![a-z])(?:plan|decisions|spike|research|findings|investigation|handoff)(?![a-z])"
)
# `2026-05-04` or `20260504`.
_DATED = r"(?<![0-9])20[0-9]{2}-?[01][0-9]-?[0-3][0-9]"
_MONTH = r"(?<![0-9])20[0-9]{2}[-_](?:0[1-9]|1[0-2])(?![0-9])"
# spec-kit keeps the plan of each feature, long after it is built: `specs/001-login/`.
_FEATURE_PLAN = r"(?:\A|(?<!openspec)/)specs?/(?:[0-9]+-|[^/]+/(?:spec|tasks)\.md)"
# Workflows, manifests and agents' settings, whose values are paths that some tool will open.
_WIRING_FILE = (
    r"(?:.*/)?(?:\.(?:github|gitea|forgejo)/workflows/[^/]+\.ya?ml|action\.ya?ml|\.gitlab-ci\.yml"
    r"|\.circleci/config\.yml|\.pre-commit-config\.yaml|lefthook\.ya?ml|package\.json|Cargo\.toml"
    r"|pyproject\.toml|tox\.ini|Makefile|Dockerfile|[Jj]ustfile"
    r"|Taskfile\.ya?ml|\.?mise\.toml|\.?mcp\.json"
    r"|hooks\.json|\.(?:claude|gemini|cursor|codex)(?:-plugin)?/[\w.-]+\.(?:json|toml))"
)
# Data and generated code, which hold no comments that a person keeps up.
_NO_COMMENTS = (".json", ".min.js", ".d.ts", "lock.yaml")


def is_agent_file(path: str) -> bool:
    """Return whether `path` holds instructions for a coding agent, as `AGENTS.md` does."""
    return bool(re.fullmatch(_AGENT_FILE, path))


def is_dated(path: str) -> bool:
    """Return whether a file's name or folder has a day, as `lint-2026-05-04.md` does."""
    return bool(re.search(_DATED, path))


def is_dated_record(path: str) -> bool:
    """Return whether a note's name or folder has a day or a month: `status_2026-07.md`."""
    return is_dated(path) or bool(re.search(_MONTH, path))


def mention_language(path: str) -> str:
    """Return how a file is read when it is searched for mentions of code, or "" if it is not.

    That is a source file's language, `INSTRUCTIONS` for a file such as `AGENTS.md`, `PROSE` for
    other Markdown, the name of any other doc's format, or `WIRING` for a file such as a workflow.
    """
    if _is_wiring(path):
        return WIRING
    if language := language_of(path):
        if path.endswith(_NO_COMMENTS):
            return ""
        return language
    if is_agent_file(path):
        return INSTRUCTIONS
    markup = doc_format(path)
    if not markup:
        return ""
    if DOC_FORMATS[markup].is_markdown:
        return PROSE
    return markup


def _is_wiring(path: str) -> bool:
    # Most files are ruled out by the quicker test.
    may_be = path.endswith((".yml", ".yaml", ".json", ".toml", ".ini", "file"))
    return may_be and bool(re.fullmatch(_WIRING_FILE, path))


def is_historical_file(path: str, language: str) -> bool:
    """Return whether a file's path marks it as history, which may mention code that is gone.

    Examples are changelogs, plans, dated notes and database migrations. Instructions for agents
    are only in an archive. `language` is the file's `mention_language`.
    """
    return is_surely_historical(path, language) or may_be_named_for_a_record(path, language)


def may_be_named_for_a_record(path: str, language: str) -> bool:
    """Return whether a doc's name has a word, such as `plan`, that may also be just its topic."""
    is_plain_doc = language in DOC_LANGUAGES and language != INSTRUCTIONS
    return is_plain_doc and bool(re.search(_RECORD_OR_TOPIC, paths.stem(path).lower()))


def is_surely_historical(path: str, language: str) -> bool:
    if language == INSTRUCTIONS:
        # Its own folder may be a skill that is called `archive`.
        return bool(re.search(_ARCHIVE, paths.parent(path)))
    # Any other language means source code.
    if language not in DOC_LANGUAGES:
        return "/migrations/" in f"/{path}" or is_migration(path)
    for folder in paths.parent(path).lower().split("/"):
        if re.fullmatch(_PAST_FOLDER, folder):
            return True
    if re.search(_PAST_NAME, paths.stem(path).lower()):
        return True
    return is_dated(path) or bool(re.search(_FEATURE_PLAN, path))
