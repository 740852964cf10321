"""What a workspace that was set up for Rust Mnemosyne has beyond mnemo's own settings."""

from mnemo.core.config.table import Table

# Where it keeps a store and the store's page, unless `[atomic]` says otherwise.
DEFAULT_STORE = "docs/.atomic/workspace.atomic.json"
DEFAULT_PAGE = "docs/GENERATED.md"

# Each of mnemo's tables that has a second name.
_TABLE_ALIASES = {"code_refs": "plugins.set_equality_validator"}

# These only describe the workspace, so nothing is lost by not reading them.
_DESCRIPTIVE_KEYS = ("anchor_convention", "medium_name")
_UNENFORCED_TABLES = (
    "census",
    "commit_ledger",
    "content_drift",
    "continuity",
    "spec_drift",
    "tool",
    "verifies_catalog",
)
_UNENFORCED_CODE_KEYS = (
    "external_changelog_prefixes",
    "scan_exclusions",
    "section_namespace",
    "severity_blanket",
    "severity_classification",
    "severity_confirmation",
    "severity_coverage",
    "severity_prose_fact_assertion",
    "severity_verification",
)


def spellings_of(dotted_key: str) -> list[str]:
    """List the keys under which a setting may be written: mnemo's, then Rust Mnemosyne's.

    `code_refs.paths` may also be written as `plugins.set_equality_validator.paths`.
    """
    table, dot, rest = dotted_key.partition(".")
    if table in _TABLE_ALIASES:
        return [dotted_key, _TABLE_ALIASES[table] + dot + rest]
    return [dotted_key]


def apply_aliases(top: Table) -> None:
    """Make each table that has its Rust Mnemosyne name readable under mnemo's name for it.

    Fail if the configuration `top` has the same table under both names.
    """
    for name, alias in _TABLE_ALIASES.items():
        parent, key = top.table_and_key(alias)
        if key not in parent:
            continue
        if name in top:
            top.fail(f"`{name}` and `{alias}` are one table; keep one")
        top.alias(name, parent.table(key))


def accept_unenforced(top: Table) -> list[str]:
    """Mark as known the settings of Rust Mnemosyne that mnemo ignores, so they are no error.

    Return the names of those that are present and ask for a check, so that the user can be told.
    """
    for key in _DESCRIPTIVE_KEYS:
        # Reading a key checks its type and marks it as known. The value is not needed.
        top.table("schema").get(key, str, "")
    unenforced = top.accept(_UNENFORCED_TABLES)
    unenforced += top.table("workspace").accept(["spec_source"])
    unenforced += top.table("plugins").accept(["symbol_resolver"])
    if "code_refs" in top:
        unenforced += top.table("code_refs").accept(_UNENFORCED_CODE_KEYS)
    return unenforced
