"""What this folder adds to mnemo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mnemo.core.feature import Command, Feature, Task
from mnemo.core.model import refs
from mnemo.core.model.roles import Role
from mnemo.features.links.settings import Links, OrphanLedger

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from types import ModuleType
    from typing import Any

    import click

    from mnemo.core.config.schema import Config
    from mnemo.core.engine.state import State
    from mnemo.core.feature import Definer, Tool
    from mnemo.core.index.change import Change
    from mnemo.core.index.scope import Scope, ScopePart
    from mnemo.core.index.workspace import LocalKind, Workspace
    from mnemo.core.model.findings import Problem
    from mnemo.core.model.refs import Ref
    from mnemo.core.refs.kind import RefKind
    from mnemo.core.setup import Setup
    from mnemo.core.snapshot.tree import Snapshot


class LinksFeature(Feature):
    settings = (Links, OrphanLedger)

    def scope_part(self, scope: Scope, snapshot: Snapshot) -> ScopePart:
        from mnemo.features.links.scope import LinksPart

        return LinksPart(scope)

    def kinds(self) -> Mapping[str, RefKind]:
        """Return the handler that resolves and repairs each kind of link, by the kind's name."""
        from mnemo.features.links.asciidoc import link as asciidoc
        from mnemo.features.links.comment_link import CommentLink
        from mnemo.features.links.imports import Import
        from mnemo.features.links.includes import Include
        from mnemo.features.links.labels import Label, Title
        from mnemo.features.links.link import Link

        return {
            refs.LINK: Link(),
            refs.PAGE: Link(),
            refs.COMMENT_LINK: CommentLink(),
            refs.INCLUDE: Include(),
            refs.IMPORT: Import(),
            refs.LABEL: Label(),
            refs.TITLE: Title(),
            **asciidoc.KINDS,
        }

    def refs_in(self, workspace: Workspace, path: str) -> tuple[Ref, ...]:
        """Return the links in a site's settings file, such as a sidebar. Other files give none."""
        if Role.NAVIGATION not in workspace.roles(path):
            return ()
        from mnemo.features.links.sites.finding import navigation

        return workspace.once_per_file(navigation, path)

    def definers(self, scope: Scope) -> Iterable[Definer]:
        """Return the functions that index what each file of a site defines, for links to look up.

        `page_names` lists routes and ids. A generator may add its own, as Sphinx does for labels.
        """
        from mnemo.features.links.asciidoc.names import include_names
        from mnemo.features.links.scope import sites_of
        from mnemo.features.links.sites import generator_of

        sites = sites_of(scope)
        if not sites:
            return [include_names]
        from mnemo.features.links.sites.routes import page_names

        from_generators = [definer for site in sites for definer in generator_of(site).definers]
        return [include_names, page_names, *dict.fromkeys(from_generators)]

    def local_kinds(self) -> Iterable[LocalKind[Any]]:
        """Return the kinds of name that links look up inside one doc, such as its anchors."""
        from mnemo.features.links.asciidoc.names import STEPS
        from mnemo.features.links.names import ANCHORS

        return [ANCHORS, STEPS]

    def shifted_names(self, change: Change, path: str) -> Iterable[str]:
        """Return the index keys of a doc's anchors that may now belong to a different heading."""
        from mnemo.features.links.heading_moves import shifted_anchors

        return shifted_anchors(change, path)

    def rules(self, scope: Scope) -> Iterable[ModuleType]:
        from mnemo.features.links import dangling_rules, unedited_rules, unrendered_rules
        from mnemo.features.links.scope import sites_of

        modules = [dangling_rules, unedited_rules, unrendered_rules]
        if sites_of(scope):
            from mnemo.features.links import literal_rules, overshooting_rules

            modules += [literal_rules, overshooting_rules]
        return modules

    def waive_known_problems(
        self, workspace: Workspace, config: Config, problems: list[Problem]
    ) -> list[Problem]:
        """Return the problems, marking as waived those that `[[orphan_ledger]]` rows excuse."""
        if not config.policy(OrphanLedger).rows:
            return problems
        from mnemo.features.links.carrying import carry

        return carry(workspace, config, problems)

    def weigh(
        self, changes: Sequence[Change], earlier: State, problems: list[Problem], is_audit: bool
    ) -> list[Problem]:
        """Return the problems, with each dangling reference weighed against its peers."""
        if not any(problem.ref or problem.rule == "undefined-label" for problem in problems):
            return problems
        from mnemo.features.links.evidence.weighing import weigh

        return weigh(changes, earlier, problems, is_audit)

    commands = (
        Command("fix", Task.REPAIR, is_common=True),
        Command("mv", Task.REPAIR, is_common=True),
    )

    def command_group(self) -> click.Group:
        from mnemo.features.links.commands import commands

        return commands

    def tools(self) -> Iterable[Tool]:
        from mnemo.features.links import tools
        from mnemo.frontend.tools import tools_defined_in

        return tools_defined_in(tools)

    def setup(self) -> Setup:
        from mnemo.features.links.setup import LinksSetup

        return LinksSetup()
