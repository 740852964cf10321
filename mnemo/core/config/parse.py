"""TOML text to a `Config`, refusing whatever is not understood."""

import re
import tomllib
from typing import Any

from mnemo.core.config.schema import (
    CONFIG_NAMES,
    DEFAULT_PAGE,
    DEFAULT_PREFIX,
    DEFAULT_STORE,
    GENERATORS,
    GENERIC,
    MEGABYTE,
    NO_SITE,
    Amendment,
    CarriedOrphan,
    CodeRefs,
    Config,
    Decisions,
    Inputs,
    Limit,
    MentionPaths,
    SeriesRow,
    SiteRow,
    Style,
)
from mnemo.core.config.table import Table
from mnemo.core.model import catalog, paths
from mnemo.core.model.errors import ConfigError, UnreadableError
from mnemo.core.model.findings import SEVERITIES, Severity
from mnemo.core.model.text import nfc, normalise
from mnemo.core.model.wording import did_you_mean

SLUG_STYLES = ("github", "gitlab", "hyphens", "mkdocs", "docusaurus")
ORPHAN_KINDS = ("markdown_ref", "atomic_entry_ref", "atomic_section_ref", "code_citation")
_ENDLESS_KEY = rb"""(?:\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+){200}"""

# Settings of Rust Mnemosyne that mnemo accepts, with a notice, and does not enforce.
_FOREIGN_TABLES = (
    "census",
    "commit_ledger",
    "content_drift",
    "continuity",
    "publishable_override_ledger",
    "spec_drift",
    "tool",
    "verifies_catalog",
)
_FOREIGN_CODE_KEYS = (
    "external_changelog_prefixes",
    "inventory_path_prefixes",
    "inventory_prefixes",
    "scan_exclusions",
    "section_namespace",
    "severity_blanket",
    "severity_classification",
    "severity_confirmation",
    "severity_coverage",
    "severity_inventory",
    "severity_prose_fact_assertion",
    "severity_verification",
)


def default_config(folder: str = "") -> Config:
    return Config(Inputs(root=folder), paths.child(folder, CONFIG_NAMES[0]))


def parse_config(data: bytes, path: str, folder: str) -> Config:
    """Parse the file at `path`, which configures the workspace in `folder`."""
    source, values = _load_toml(data, path)
    top = Table(values, path)
    workspace, schema, plugins = top.table("workspace"), top.table("schema"), top.table("plugins")
    code = _code_table(top, plugins)
    root = _root(workspace, path, folder)
    foreign = [
        *top.present(_FOREIGN_TABLES),
        *workspace.present(["spec_source"]),
        *plugins.present(["symbol_resolver"]),
        *(code.present(_FOREIGN_CODE_KEYS) if code else []),
    ]
    config = Config(
        inputs=_inputs(top, workspace, schema, code, root),
        path=path,
        source=source,
        is_own=True,
        prefix_is_explicit="entry_id_prefix" in schema,
        written_code_paths=code.strings("paths") if code else (),
        digests_are_explicit="digests" in top,
        rules=_rules(top.table("rules")),
        groups=_groups(code),
        orphans=tuple(_orphan(row, root) for row in top.rows("orphan_ledger")),
        amendments=tuple(_amendment(row) for row in top.rows("ledger_amendment")),
        notices=(f"{path}: accepted but not enforced: {', '.join(foreign)}",) if foreign else (),
    )
    if "vault" in top:
        config = _with_vault(config, top)
    top.finish()
    return config


def _with_vault(config: Config, top: Table) -> Config:
    from mnemo.features.vault.settings import load_preset, read_vault

    table, inputs = top.table("vault"), config.inputs
    vault = read_vault(table, _file(table, "root", inputs.root, "."))
    preset = load_preset(vault.preset)
    if "digests" in preset and "digests" not in top:
        inputs = inputs._replace(digests=_own_paths(Table(preset["digests"], ""), vault.root))
    return config._replace(
        inputs=inputs._replace(vault=vault), preset_rules=preset.get("rules", {})
    )


def _load_toml(data: bytes, path: str) -> tuple[bytes, dict[str, Any]]:
    try:
        source = normalise(data, strict=True)
        if source is None:
            raise ConfigError("not a text file", path=path)
        # tomllib takes quadratic time and memory over the parts of a key.
        if source.count(b".") > 200 and re.search(_ENDLESS_KEY, source):
            raise ConfigError("invalid TOML: nested too deeply", path=path)
        return source, tomllib.loads(source.decode())
    except UnreadableError as error:
        raise ConfigError(str(error), path=path) from None
    except RecursionError:
        raise ConfigError("invalid TOML: nested too deeply", path=path) from None
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"invalid TOML: {error}", _toml_hint(data, error), path=path) from None


def _toml_hint(data: bytes, error: Exception) -> str:
    if re.search(rb"^<{7} ", data, re.MULTILINE):
        return "resolve the merge conflict in this file"
    if "\\" in str(error) or "hex value" in str(error):
        return "write paths with forward slashes"
    if any(quote.encode() in data for quote in "“”‘’"):
        return "use straight quotes"
    return ""


def _inputs(top: Table, workspace: Table, schema: Table, code: Table | None, root: str) -> Inputs:
    atomic, limits, defaults = top.table("atomic"), top.table("limits"), Inputs()
    links = top.table("links")
    schema.get("anchor_convention", str, "")
    schema.get("medium_name", str, "")
    external = schema.strings("external_prefixes")
    if code:
        external += code.strings("external_section_prefixes")
        external += code.strings("external_section_prefixes_bare")
    return Inputs(
        configured=True,
        root=root,
        docs=_paths(workspace, "docs", root) if "docs" in workspace else None,
        default_doc=_file(workspace, "default_doc", root) if "default_doc" in workspace else None,
        exclude=_paths(workspace, "exclude", root),
        changelog_titles=schema.strings("changelog_titles", defaults.changelog_titles),
        entry_prefix=nfc(schema.get("entry_id_prefix", str, DEFAULT_PREFIX)),
        external_prefixes=tuple(word.strip() for word in external if word.strip()),
        store=_file(atomic, "sidecar_path", root, DEFAULT_STORE),
        page=_file(atomic, "output_path", root, DEFAULT_PAGE),
        code=_code_refs(code, root) if code else None,
        digests=_own_paths(top.table("digests"), root) if "digests" in top else (),
        releases=_paths(top.table("ledger"), "releases", root),
        decisions=_decisions(top.table("decisions"), root) if "decisions" in top else None,
        slugs=links.choice("slugs", SLUG_STYLES, "github"),
        slug_paths=_paths(links, "paths", root) if "paths" in links else defaults.slug_paths,
        sites=tuple(_site(row, root) for row in top.rows("sites")),
        mentions=_mentions(top.table("mentions"), root) if "mentions" in top else None,
        series=_series(top, root),
        style=_style(top) if "style" in top or "terminology" in top else None,
        file_limit=_limit(limits, defaults.file_limit),
        store_limit=_limit(limits, defaults.store_limit),
    )


def _limit(table: Table, default: Limit) -> Limit:
    megabytes = table.positive(default.setting, default.size / MEGABYTE)
    return Limit(default.setting, int(megabytes * MEGABYTE))


def _root(workspace: Table, path: str, folder: str) -> str:
    if "root" not in workspace:
        return folder
    return _resolve(workspace, "root", workspace.get("root", str, ""), paths.parent(path))


def _code_table(top: Table, plugins: Table) -> Table | None:
    has_alias = "set_equality_validator" in plugins
    if "code_refs" not in top:
        return plugins.table("set_equality_validator") if has_alias else None
    if has_alias:
        top.fail("`code_refs` and `plugins.set_equality_validator` are one table; keep one")
    return top.table("code_refs")


def _code_refs(table: Table, root: str) -> CodeRefs:
    return CodeRefs(_own_paths(table, root), table.get("comment_only", bool, True))


def _decisions(table: Table, root: str) -> Decisions:
    prefix = table.required("prefix").strip(" -") if "prefix" in table else "ADR"
    if not prefix:
        table.fail("`decisions.prefix` must be a word, such as ADR")
    return Decisions(_own_paths(table, root), prefix, table.get("freeze", bool, False))


def _mentions(table: Table, root: str) -> MentionPaths:
    listed = _paths(table, "paths", root) if "paths" in table else None
    return MentionPaths(listed, _paths(table, "history", root))


def _series(top: Table, root: str) -> tuple[SeriesRow, ...]:
    found: dict[str, SeriesRow] = {}
    for row in top.rows("series"):
        prefix = row.required("prefix").strip(" -")
        if not re.fullmatch(r"[A-Za-z]\w*(?:-[A-Za-z]\w*)*", prefix, re.ASCII):
            row.fail(f"`{row.label('prefix')}` must be a word, such as REQ")
        if prefix in found:
            row.fail(f"two rows of [[series]] have the prefix `{prefix}`", "join their paths")
        by_folder = row.choice("scope", ("workspace", "folder"), "workspace") == "folder"
        found[prefix] = SeriesRow(prefix, _own_paths(row, root), by_folder)
    return tuple(found.values())


def _site(row: Table, root: str) -> SiteRow:
    base = row.get("base", str, "").strip("/") if "base" in row else None
    if base and "://" in base:
        row.fail(f"`{row.label('base')}` is a path, not a URL", 'write one such as "/docs/"')
    return SiteRow(
        row.choice("kind", (*GENERATORS, GENERIC, NO_SITE), GENERIC),
        _file(row, "pages", root),
        _paths(row, "static", root) if "static" in row else None,
        None if base is None else f"/{base}/" if base else "/",
    )


def _style(top: Table) -> Style:
    style, glossary, defaults = (
        top.table("style"),
        top.table("terminology").table("glossary"),
        Style(),
    )
    thresholds = style.table("thresholds")
    variants = ((variant, term) for term in glossary.values for variant in glossary.strings(term))
    return Style(
        style.get("locale", str, defaults.locale),
        int(thresholds.positive("max_paragraph_length", defaults.paragraph)),
        int(thresholds.positive("max_sentence_length", defaults.sentence)),
        int(thresholds.positive("max_section_body_length", defaults.section)),
        tuple((variant.strip(), term) for variant, term in variants if variant.strip()),
    )


def _rules(table: Table) -> dict[str, Severity]:
    for rule_id in table.values:
        if rule_id not in catalog.rule_ids():
            hint = did_you_mean(rule_id, catalog.rule_ids()) or "`mnemo rules` lists them"
            table.fail(f"unknown rule `{rule_id}` in [rules]", hint)
    return {rule_id: table.choice(rule_id, SEVERITIES, "reject") for rule_id in table.values}


def _groups(code: Table | None) -> dict[str, Severity]:
    keys = ("severity_missing", "severity_binding")
    return {key: code.choice(key, SEVERITIES, "reject") for key in keys if code and key in code}


def _orphan(row: Table, root: str) -> CarriedOrphan:
    kind = row.choice("kind", ORPHAN_KINDS, "markdown_ref")
    row.present(["since", "doc"])
    row.require("from")
    origin = row.get("from", str, "")
    to = nfc(row.required("to")).removeprefix("§")
    row.required("reason")
    if kind == "code_citation":
        return CarriedOrphan(kind, _resolve(row, "from", origin, root), "", to)
    doc = _file(row, "doc", root) if kind == "markdown_ref" else ""
    return CarriedOrphan(kind, doc, nfc(origin).removeprefix("§"), to)


def _amendment(row: Table) -> Amendment:
    entry, reason = row.required("entry"), row.required("reason")
    row.require("items")
    return Amendment(entry, reason, row.strings("items"))


def _own_paths(table: Table, root: str) -> tuple[str, ...]:
    table.require("paths")
    return _paths(table, "paths", root)


def _paths(table: Table, key: str, root: str) -> tuple[str, ...]:
    return tuple(_resolve(table, key, value, root) for value in table.strings(key))


def _file(table: Table, key: str, root: str, default: str = "") -> str:
    value = default if default and key not in table else table.required(key)
    return _resolve(table, key, value, root)


def _resolve(table: Table, key: str, value: str, root: str) -> str:
    written = nfc(value).replace("\\", "/")
    if not written.strip():
        table.fail(f"`{table.label(key)}` holds an empty path", 'write "." for the whole workspace')
    absolute = re.match(r"/|[A-Za-z]:/", written)
    joined = None if absolute else paths.join(root, written)
    if joined is None:
        table.fail(
            f"`{table.label(key)}` names `{value}`, which is outside the repository",
            "write it relative to the workspace",
        )
    return joined
