"""Which part each file plays under a configuration."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING

from mnemo import formats
from mnemo.core.config.patterns import Patterns, is_glob
from mnemo.core.config.schema import CONFIG_NAMES, NO_SITE, Inputs, MentionPaths
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.facts import DocOptions, LedgerOptions, SourceOptions, StyleOptions, Syntax
from mnemo.core.snapshot.tree import Snapshot
from mnemo.features.links.sites.site import Site
from mnemo.formats import doc_format
from mnemo.formats.source.languages import language_of
from mnemo.prose.living import mention_language, tells_of_the_past

if TYPE_CHECKING:
    from mnemo.features.vault.layout import Layout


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


# A curated note also has its preset's name as a role.
Roles = frozenset[str]
DOC_ROLES = frozenset(
    {Role.LINKS, Role.RELEASES, Role.DECISION, Role.DIGEST, Role.NOTE, Role.SERIES}
)


class Scope:
    """A configuration's inputs, with the files that it names looked up in one snapshot."""

    def __init__(self, inputs: Inputs, snapshot: Snapshot, sites: Sequence[Site] = ()) -> None:
        def real(path: str) -> str:
            found = None if is_glob(path) else snapshot.resolve(path)
            return found.path if found else path

        self.inputs = inputs = inputs._replace(
            docs=None if inputs.docs is None else tuple(map(real, inputs.docs)),
            default_doc=inputs.default_doc and real(inputs.default_doc),
            store=real(inputs.store),
            page=real(inputs.page),
            releases=tuple(map(real, inputs.releases)),
            digests=tuple(map(real, inputs.digests)),
            code=inputs.code and inputs.code._replace(paths=tuple(map(real, inputs.code.paths))),
            decisions=inputs.decisions
            and inputs.decisions._replace(paths=tuple(map(real, inputs.decisions.paths))),
        )
        self.has_store = inputs.configured and snapshot.is_file(inputs.store)
        self.layout: Layout | None = None
        if inputs.vault:
            from mnemo.features.vault import layout

            vault = inputs.vault._replace(root=real(inputs.vault.root))
            self.layout = layout.Layout(vault, inputs.root, snapshot)
        # Scopes with one key find the same problems in any snapshot.
        self.sites = tuple(sites)
        vault_folders = self.layout and (self.vault.top, self.vault.root, self.vault.app)
        self.key = repr((inputs, self.has_store, vault_folders, self.sites))
        self._mounted = {mount.folder: site for site in sites for mount in site.mounts}
        self._configured = {file: site for site in sites for file in site.files}
        self._folder_sites: dict[str, Site | None] = {}
        default = [inputs.default_doc] if inputs.default_doc else []
        self._docs = Patterns([*([inputs.root] if inputs.docs is None else inputs.docs), *default])
        self._excluded = Patterns(inputs.exclude)
        self._code = Patterns(inputs.code.paths if inputs.code else ())
        self._digests = Patterns(inputs.digests)
        self._releases = Patterns(inputs.releases)
        self._decisions = Patterns(inputs.decisions.paths if inputs.decisions else ())
        self._slug_paths = Patterns(inputs.slug_paths)
        mentions = inputs.mentions or MentionPaths(())
        self._living = Patterns([inputs.root] if mentions.paths is None else mentions.paths)
        self._history = Patterns(mentions.history)
        self._series = {row.prefix: Patterns(row.paths) for row in inputs.series}
        self._roles: dict[str, Roles] = {}
        self._formats: dict[str, str] = {}
        self._doc_options: dict[Roles, DocOptions] = {}

    @property
    def vault(self) -> "Layout":
        if self.layout is None:
            raise MnemoError(
                "this workspace has no vault",
                "run `mnemo init` in the vault, or add a [vault] table to mnemosyne.toml",
            )
        return self.layout

    def is_excluded(self, path: str) -> bool:
        return self._excluded.matches(path)

    def roles(self, path: str) -> Roles:
        roles = self._roles.get(path)
        if roles is None:
            found = self._find_roles(path)
            roles = self._roles[path] = frozenset(found | {Role.READ} if found else ())
        return roles

    def _find_roles(self, path: str) -> set[str]:
        inputs = self.inputs
        if inputs.configured and path == inputs.store:
            return {Role.STORE, Role.LEDGER} | ({Role.BINDINGS} if inputs.code else set())
        if self.has_store and path == inputs.page:
            return {Role.PAGE}
        if self.is_excluded(path):
            return set()
        roles = self._markdown_roles(path)
        if not roles and self._code.matches(path) and not path.endswith(CONFIG_NAMES):
            roles.add(Role.CODE)
        site = self._configured.get(path)
        if site and any(
            self._markdown_roles(paths.child(m.folder, "index.md")) for m in site.mounts
        ):
            roles.add(Role.NAVIGATION)
        if inputs.decisions and roles & {Role.LINKS, Role.DECISION, Role.CODE}:
            roles.add(Role.CITES_DECISIONS)
        if inputs.mentions and self._is_living(path, roles):
            roles.add(Role.MENTIONS)
        return self._in_vault(path, roles) if self.layout and self.layout.relative(path) else roles

    def _is_living(self, path: str, roles: set[str]) -> bool:
        language = self.may_mention(path) and mention_language(path)
        if not language or roles & {Role.DECISION, Role.RELEASES, Role.DIGEST}:
            return False
        if language == formats.PROSE and self.layout and self.vault.is_note(path):
            return False
        if path.endswith(CONFIG_NAMES):
            return False
        return self._living.names(path) or not tells_of_the_past(self.show(path), language)

    def may_mention(self, path: str) -> bool:
        is_left_out = self._history.matches(path) or self.is_excluded(path)
        return self._living.matches(path) and not is_left_out

    def mention_language(self, path: str) -> str:
        return mention_language(path)

    def series_of(self, path: str) -> tuple[str, ...]:
        """The prefixes of the series whose ids the file may define."""
        return tuple(prefix for prefix, listed in self._series.items() if listed.matches(path))

    def _in_vault(self, path: str, roles: set[str]) -> set[str]:
        vault = self.vault
        if not vault.is_note(path):
            return {Role.VAULT} if vault.is_discarded(path) else {Role.VAULT, *roles}
        if vault.is_raw(path) or vault.is_template(path):
            return {Role.VAULT, Role.NOTE}
        logged = {Role.LOG} if vault.settings.log_titles or vault.is_log(path) else set()
        return {Role.VAULT, Role.NOTE, Role.CURATED, vault.preset, *logged, *roles}

    def _markdown_roles(self, path: str) -> set[str]:
        inputs, markdown, roles = self.inputs, doc_format(path), set[str]()
        if self._docs.names(path) or (markdown and self._docs.matches(path)):
            roles |= {Role.LINKS, Role.LEDGER} if inputs.configured else {Role.LINKS}
            if inputs.style:
                roles.add(Role.STYLE)
            if inputs.docs is not None:
                roles.add(Role.SECTIONS)
            if inputs.code and (inputs.docs is not None or path == inputs.default_doc):
                roles.add(Role.BINDINGS)
        if self._releases.names(path) or (markdown and self._releases.matches(path)):
            roles.add(Role.RELEASES)
        if markdown and self.series_of(path):
            roles.add(Role.SERIES)
        if markdown and self._digests.matches(path):
            roles.add(Role.DIGEST)
        if markdown and self._decisions.matches(path) and self.decision_number(path):
            roles.add(Role.DECISION)
        return roles

    def decision_number(self, path: str) -> str:
        """The number in a decision's file name, as written."""
        prefix = self.inputs.decisions.prefix if self.inputs.decisions else "ADR"
        return decision_number(path, prefix)

    def site_of(self, path: str) -> Site | None:
        """The site whose folders hold the file, or whose settings it is."""
        if not self.sites:
            return None
        folder = paths.parent(path)
        if folder not in self._folder_sites:
            found = filter(None, map(self._mounted.get, paths.ancestors(path)))
            self._folder_sites[folder] = next(found, None)
        site = self._configured.get(path) or self._folder_sites[folder]
        is_markdown = site and not site.markdown and doc_format(path) == formats.MARKDOWN
        return None if site is None or site.kind == NO_SITE or is_markdown else site

    def slug_style(self, path: str) -> str:
        if doc_format(path) == formats.RST:
            return "docutils"
        if site := self.site_of(path):
            return site.slugs
        style = self.inputs.slugs
        return style if style == "github" or self._slug_paths.matches(path) else "github"

    def script_family(self, path: str) -> str:
        from mnemo.features.mentions.scanning.manifests import family_of

        return family_of(paths.name(path))

    def settings_name(self, path: str) -> str:
        return paths.name(path)

    def has_outline(self, path: str) -> bool:
        return Role.SECTIONS in self.roles(path) or path == self.inputs.default_doc

    def format_of(self, path: str) -> str:
        """How a file is read in the part that it plays, or empty if it is not."""
        if path not in self._formats:
            self._formats[path] = self._find_format(path)
        return self._formats[path]

    def _find_format(self, path: str) -> str:
        roles = self.roles(path)
        if Role.CODE in roles:
            return formats.SOURCE
        if Role.STORE in roles or Role.PAGE in roles:
            return formats.STORE if Role.STORE in roles else formats.PAGE
        if roles & DOC_ROLES or (Role.VAULT in roles and doc_format(path)):
            return self.doc_options(path).format
        if self.attachment_kind(path):
            return formats.ATTACHMENT
        return formats.MENTIONS if Role.MENTIONS in roles else ""

    def doc_options(self, path: str) -> DocOptions:
        roles = self.roles(path)
        if roles not in self._doc_options:
            self._doc_options[roles] = self._options_for(roles)
        options = self._doc_options[roles]
        if Role.LOG in roles and self.vault.is_log(path):
            options = options._replace(ledger=options.ledger._replace(log=True))
        if Role.NOTE not in roles:
            site, form = self.site_of(path), doc_format(path) or formats.MARKDOWN
            form = site.markdown or form if site and form == formats.MARKDOWN else form
            dialect = site.kind if site else ""
            if (form, dialect) != (options.format, options.dialect):
                options = options._replace(format=form, dialect=dialect)
        if Role.MENTIONS in roles:
            options = options._replace(mentions=mention_language(path))
        if Role.SERIES in roles:
            options = options._replace(defines=self.series_of(path))
        if options.slugs != self.slug_style(path):
            options = options._replace(slugs=self.slug_style(path))
        return options._replace(outline=True) if path == self.inputs.default_doc else options

    def _options_for(self, roles: Roles) -> DocOptions:
        inputs, syntax = self.inputs, self.code_syntax
        cites_decisions = Role.CITES_DECISIONS in roles
        ledger = LedgerOptions(
            releases=Role.RELEASES in roles,
            decision=bool(Role.DECISION in roles and inputs.decisions and inputs.decisions.freeze),
        )
        if Role.LEDGER in roles:
            titles, prefix = inputs.changelog_titles, inputs.entry_prefix
            ledger = ledger._replace(titles=titles, prefix=prefix, lists=True)
        if Role.LOG in roles:
            ledger = ledger._replace(log_titles=self.vault.settings.log_titles)
        return DocOptions(
            format=formats.OBSIDIAN if Role.NOTE in roles else formats.MARKDOWN,
            slugs=inputs.slugs,
            syntax=syntax._replace(
                sections=Role.SECTIONS in roles,
                entry_prefix="",
                decision_prefix=syntax.decision_prefix if cites_decisions else "",
            ),
            ledger=ledger,
            outline=Role.SECTIONS in roles,
            decision=Role.DECISION in roles,
            front_matter=Role.DIGEST in roles or Role.NOTE in roles,
            secrets=Role.VAULT in roles,
            note_fields=self.vault.note_fields if Role.CURATED in roles else (),
        )

    @cached_property
    def code_syntax(self) -> Syntax:
        inputs = self.inputs
        prefix = inputs.decisions.prefix if inputs.decisions else ""
        return Syntax(
            True, inputs.entry_prefix, prefix, inputs.external_prefixes, tuple(self._series)
        )

    def syntax(self, _path: str) -> Syntax:
        return self.code_syntax

    def style_options(self, path: str) -> StyleOptions | None:
        style = self.inputs.style
        return StyleOptions(*style, self.doc_options(path)) if style else None

    def hides_secrets(self, path: str) -> bool:
        return Role.VAULT in self.roles(path)

    def attachment_kind(self, path: str) -> str:
        return self.vault.attachment_kind(path) if Role.VAULT in self.roles(path) else ""

    def language(self, path: str) -> str:
        return language_of(path)

    def source_options(self, path: str) -> SourceOptions:
        comment_only = self.inputs.code is None or self.inputs.code.comment_only
        mentions = Role.MENTIONS in self.roles(path)
        return SourceOptions(language_of(path), self.code_syntax, comment_only, mentions)

    def show(self, path: str) -> str:
        return paths.relative(path, self.inputs.root)


def decision_number(path: str, prefix: str) -> str:
    dated = r"(?![0-9]{4}-[0-9]{2}-[0-9]{2})"
    pattern = (
        rf"(?i)(?:(?:{re.escape(prefix)}|adr)[-_ ]?)?{dated}([0-9]{{1,9}}[a-z]?)(?:[-_ ]|\.\D)"
    )
    match = re.match(pattern, paths.name(path))
    return match[1] if match else ""
