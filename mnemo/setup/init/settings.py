"""The configuration's text."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.config.schema import Inputs
from mnemo.features.citations.settings import CodeRefs
from mnemo.features.decisions.settings import Decisions, Series
from mnemo.features.digests.settings import Digests
from mnemo.features.ledger.settings import Ledgers
from mnemo.features.mentions.settings import MentionPaths
from mnemo.features.vault.finding import FoundVault
from mnemo.setup.init.survey import Survey


class Sections(NamedTuple):
    checked: bool = False
    default_doc: str = ""
    # The files in which a bare § means something else, as `exclude` is to list them.
    left_out: tuple[str, ...] = ()


def vault_table(vault: FoundVault | None) -> str:
    if vault is None:
        return ""
    lines = ["[vault]", "# Links here resolve as in Obsidian; the preset adds its own note types."]
    lines += [_setting("root", vault.root or "."), _setting("preset", vault.preset)]
    if vault.raw:
        lines += ["# Sources may be added, but not edited or deleted."]
        lines += [_setting("raw", [vault.raw]), "freeze_raw = true"]
    if vault.log:
        lines += ["# Its dated entries are frozen.", _setting("logs", [vault.log])]
    return "\n" + "".join(
        f"{line}\n" for line in lines + ["link_prefix = true"] * vault.link_prefix
    )


def _setting(key: str, value: str | list[str]) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=not text.isprintable())

    if isinstance(value, str):
        return f"{key} = {quoted(value)}"
    line = f"{key} = [{', '.join(map(quoted, value))}]"
    return (
        line
        if len(line) <= 100
        else f"{key} = [\n" + "".join(f"    {quoted(v)},\n" for v in value) + "]"
    )


def configuration(found: Survey, sections: Sections) -> str:
    header = "# Read by mnemo. `mnemo rules` lists the checks; `mnemo explain RULE` describes one."
    return "\n\n".join([header, *map("\n".join, _tables(found, sections))]) + "\n"


def missing_tables(found: Survey, inputs: Inputs) -> list[list[str]]:
    """Those that `init` would write today, and that a configuration lacks."""
    known = {row.prefix for row in inputs.of(Series).rows}
    found = found._replace(series=[row for row in found.series if row.prefix not in known])
    is_wanted = {
        "[ledger]": not inputs.of(Ledgers).releases,
        "[decisions]": not inputs.get(Decisions),
        "[code_refs]": not inputs.get(CodeRefs),
        "[digests]": not inputs.of(Digests).paths,
        "[mentions]": not inputs.get(MentionPaths),
        "[[series]]": True,
        "[[sites]]": True,
    }
    return [table for table in _tables(found, Sections()) if is_wanted.get(table[0])]


def _tables(found: Survey, sections: Sections) -> Iterator[list[str]]:
    workspace = ["[workspace]"]
    if sections.checked:
        suffixes = sorted({f"**/*.{path.rpartition('.')[2]}" for path in found.docs})
        workspace += ["# Checked for links and § references.", _setting("docs", suffixes)]
    else:
        workspace += ["# All Markdown is checked for links. List `docs` to check § references too."]
    if sections.default_doc:
        workspace += ["# Where a bare § is sought.", _setting("default_doc", sections.default_doc)]
    if found.exclude:
        workspace += ["# Fixtures, fragments and other people's files."]
    if sections.left_out:
        lead = "Then files" if found.exclude else "Files"
        workspace += [f"# {lead} in which a bare § means a doc that it does not name."]
    if exclude := [*found.exclude, *sections.left_out]:
        workspace += [_setting("exclude", exclude)]
    yield workspace
    schema = [_setting("changelog_titles", found.titles)] * (
        found.titles not in ([], ["Changelog"])
    )
    schema += [_setting("entry_id_prefix", found.prefix)] * (found.prefix != "Round ")
    if schema:
        yield ["[schema]", "# Entries under these titles are frozen once committed.", *schema]
    if found.releases:
        yield [
            "[ledger]",
            "# A shipped release may be corrected, but not lost.",
            _setting("releases", found.releases),
        ]
    if found.decisions:
        yield [
            "[decisions]",
            "# One decision a file, cited as ADR-0007 or ADR 7.",
            _setting("paths", found.decisions),
            "# freeze = true  # An accepted decision's text may then only grow.",
        ]
    if found.sources:
        yield [
            "[code_refs]",
            "# Comments here must cite what exists and still holds.",
            _setting("paths", found.sources),
            *['severity_binding = "off"  # No section lists its code yet.'] * found.unbound,
        ]
    for row in found.series:
        yield [
            "[[series]]",
            f"# Ids such as {row.prefix}-1 are defined here, and must exist where they are cited.",
            _setting("prefix", row.prefix),
            _setting("paths", list(row.paths)),
            *['scope = "folder"  # Numbering restarts in each folder.'] * row.by_folder,
        ]
    yield [
        "[mentions]",
        "# Docs, agent instructions and comments must not name code that is gone.",
        '# history = ["docs/ideas/"]  # More docs that describe the past, and are left alone.',
    ]
    if found.digests:
        yield [
            "[digests]",
            "# A filed session digest must be applied.",
            _setting("paths", found.digests),
        ]
    if found.slugs != "github":
        table = ["[links]", "# What turns headings into anchors.", _setting("slugs", found.slugs)]
        yield table + [_setting("paths", found.slug_paths)] * bool(found.slug_paths)
    for site in found.sites:
        yield [
            "[[sites]]",
            "# Links here are routes of a site, which GitHub would not resolve.",
            _setting("kind", site.kind),
            _setting("pages", f"{site.pages}/"),
            *[_setting("static", [f"{each}/" for each in site.static or ()])] * bool(site.static),
            _setting("base", site.base or "/"),
        ]
