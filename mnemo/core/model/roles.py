"""The parts that a file can play. Features share these names, and each gives files its own."""

from enum import StrEnum


class Role(StrEnum):
    """A group of checks that a configuration turns on for a file."""

    LINKS = "links"
    SECTIONS = "sections"
    LEDGER = "ledger"
    RELEASES = "releases"
    DECISION = "decision"
    CITES_DECISIONS = "cites decisions"
    CODE = "code"
    BINDINGS = "bindings"
    DIGEST = "digest"
    STORE = "store"
    PAGE = "page"
    STYLE = "style"
    # A site's settings, whose navigation names pages.
    NAVIGATION = "navigation"
    # It describes the code as it is today.
    MENTIONS = "mentions"
    # It may define the ids of a series.
    SERIES = "series"
    # Any file in a vault; a Markdown file there; one of those that is neither raw nor a template.
    VAULT = "vault"
    NOTE = "note"
    CURATED = "curated"
    LOG = "log"
    # Every file that has another role.
    READ = "read"


# A feature may also use a string of its own as a role.
Roles = frozenset[str]

# A file with one of these is parsed as a doc.
DOC_ROLES = frozenset(
    {Role.LINKS, Role.RELEASES, Role.DECISION, Role.DIGEST, Role.NOTE, Role.SERIES}
)

# What a report calls the files that it has checked, in the order that it counts them.
NOUNS = {
    Role.NOTE: "note",
    Role.LINKS: "doc",
    Role.DECISION: "decision",
    Role.DIGEST: "digest",
    Role.CODE: "source file",
}
