"""The settings of links and sites, and the dangling references that the user waives."""

from enum import StrEnum
from typing import NamedTuple

from mnemo.core.config import values
from mnemo.core.config.loosening import by_coverage, never
from mnemo.core.config.settings import IfMissing, PathSetting, Rows, Setting, Settings
from mnemo.core.config.table import Table
from mnemo.core.model.findings import Problem
from mnemo.core.model.refs import MEMBER
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.features.links.sites import GENERIC, NO_SITE, SITE_KINDS

SLUG_STYLES = ("github", "gitlab", "hyphens", "mkdocs", "docusaurus")


def _read_base(row: Table, key: str) -> str:
    """Read the path that a site is published under, and give it with a slash at each end."""
    base = values.text(row, key).strip("/")
    if "://" in base:
        row.fail(f"`{row.label(key)}` is a path, not a URL", 'write one such as "/docs/"')
    return f"/{base}/" if base else "/"


class SiteRow(Settings):
    """A `[[sites]]` row. What it leaves out is taken from the generator's own settings."""

    kind = Setting("kind", values.one_of((*SITE_KINDS, GENERIC, NO_SITE)), GENERIC, loosened=never)
    pages = PathSetting("pages", values.path, "", is_required=True, if_missing=IfMissing.FINDING)
    static = PathSetting[tuple[str, ...] | None]("static", values.path_list, None)
    base = Setting[str | None]("base", _read_base, None, loosened=never)


def _is_about_a_link(problem: Problem) -> bool:
    """Return whether a problem is about a doc's link, so that the settings of links bear on it."""
    # An id of a `[[series]]`, such as `REQ-12`, is reported under the same role.
    return problem.role == Role.LINKS and problem.kind != MEMBER


class Links(Settings):
    slugs = Setting(
        "links.slugs",
        values.one_of(SLUG_STYLES),
        "github",
        loosened=never,
        recognises=_is_about_a_link,
    )
    # The files that `slugs` applies to, or None for all. GitHub renders the others.
    slug_paths = PathSetting[tuple[str, ...] | None](
        "links.paths", values.path_list, None, recognises=_is_about_a_link
    )
    sites = Rows("sites", SiteRow, loosened=by_coverage, recognises=_is_about_a_link)


class OrphanKind(StrEnum):
    """Where a waived reference is. The values are Rust Mnemosyne's."""

    IN_DOC = "markdown_ref"
    IN_STORE_ENTRY = "atomic_entry_ref"
    IN_STORE_SECTION = "atomic_section_ref"
    IN_CODE = "code_citation"
    INVENTORY_IN_CODE = "inventory_citation"


class WaivedOrphan(NamedTuple):
    """An `[[orphan_ledger]]` row, which excuses one reference that is known to dangle."""

    kind: OrphanKind
    # The doc or the source file that holds the reference; empty for the store.
    doc: str
    # The section or the record that holds it; empty for source code.
    origin: str
    # The id that it cites, or the link as it is written.
    to: str


def _read_waiver(row: Table) -> WaivedOrphan:
    """Parse one `[[orphan_ledger]]` row, by which the user excuses a known dangling reference.

    `to` is the missing target. `from` is where the reference is: a section of `doc`, a record of
    the store, or a source file, depending on `kind`. A `§` before an id is optional.
    """
    kind = row.choice("kind", tuple(OrphanKind), OrphanKind.IN_DOC)
    # `since` is only for people to read, and `doc` is only read for a reference in a doc.
    row.accept(["since", "doc"])
    row.require("from")
    origin = values.text(row, "from")
    to = nfc(row.required_text("to")).removeprefix("§")
    # The user must give a reason, though nothing here uses it.
    row.required_text("reason")
    if kind in (OrphanKind.IN_CODE, OrphanKind.INVENTORY_IN_CODE):
        source_file = values.from_top(row, "from", origin, row.root)
        return WaivedOrphan(kind, doc=source_file, origin="", to=to)
    doc = values.path(row, "doc") if kind == OrphanKind.IN_DOC else ""
    return WaivedOrphan(kind, doc, nfc(origin).removeprefix("§"), to)


def _read_waivers(table: Table, key: str) -> tuple[WaivedOrphan, ...]:
    """Parse the `[[orphan_ledger]]` rows, each of which excuses a known dangling reference."""
    return tuple(_read_waiver(row) for row in table.rows(key))


class OrphanLedger(Settings):
    decides_problems = False

    # Each fault that a row newly excuses is reported, as one under an inline waiver is.
    rows = Setting[tuple[WaivedOrphan, ...]](
        "orphan_ledger", _read_waivers, (), loosened=never, path_keys=("orphan_ledger.doc",)
    )
