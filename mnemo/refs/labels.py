"""Sphinx's labels, and the references of a reStructuredText doc to its own sections."""

from collections.abc import Iterator

from mnemo.extract.formats.sphinx import label_name
from mnemo.extract.slugs import docutils_id
from mnemo.index import names
from mnemo.index.change import Change
from mnemo.index.scope import Role, Roles
from mnemo.index.workspace import Workspace
from mnemo.model.refs import FOREIGN, Reach, Ref, Resolution, Target
from mnemo.refs.anchors import parts_of
from mnemo.refs.kind import Cited, Closest, Fault, RefKind
from mnemo.refs.links import Link
from mnemo.refs.locating import includers
from mnemo.refs.sites.sphinx import all_labels, find_label, renamed_label


class Label(RefKind):
    is_id = True

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        scope, is_docstring = workspace.scope, ref.comment >= 0
        own = map(scope.site_of, (path, *includers(workspace, path)))
        sites = (each for each in (scope.sites if is_docstring else own) if each)
        site = next((each for each in sites if each.kind == "sphinx"), None)
        found = find_label(workspace, site, label_name(ref.text)) if site else FOREIGN
        # There is no telling whether a site shows the docstring.
        return FOREIGN if is_docstring and not found.found else found

    def role(self, roles: Roles) -> str:
        return Role.CODE if Role.CODE in roles else Role.LINKS

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        hint = "cite a label that exists, or put this one above the section that it means"
        return Fault(f"no page has the label `{cited.ref.text}`", hint)

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        return closest(cited.ref.text, cited.workspace.derive(all_labels, ""), 0.8)

    def renamed(self, change: Change, target: Target) -> str:
        return renamed_label(change, target)

    def is_retargeted(self, meant: Target, landed: Target) -> bool:
        """A label is meant to go with its text to any page."""
        return False

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        yield cited.ref._replace(text=target.name)


class Title(Link):
    """`` `Cooling down`_ `` names a section or a target of the same doc."""

    def resolve_in(self, workspace: Workspace, page: str, ref: Ref) -> Resolution:
        name = docutils_id(ref.text)
        if any(workspace.local(names.ANCHORS, part, name) for part in parts_of(workspace, page)):
            return Resolution(Reach.FOUND, (Target(page, name),))
        site = workspace.scope.site_of(page)
        is_open = site and (site.option("epilog") or workspace.doc(page).generated)
        return Resolution(
            Reach.UNKNOWN if is_open else Reach.NO_NAME,
            (Target(page, name),),
            (page,),
            "the settings may define it",
        )

    def aim(self, cited: Cited) -> str | None:
        return None

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        message = f"this doc has no section or target named `{' '.join(cited.ref.text.split())}`"
        return Fault(message, "name one that exists, or define it as `.. _name: ADDRESS`")

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        return closest(
            cited.ref.text, [each.title for each in cited.workspace.headings(cited.path)], 0.7
        )

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        headings = cited.workspace.headings(target.path)
        yield from (
            cited.ref._replace(text=each.title) for each in headings if target.name in each.names
        )
