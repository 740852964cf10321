"""Sphinx's labels, and the references of a reStructuredText doc to its own sections.

Every check loads these classes, so Sphinx's modules are imported only when one is used.
"""

from collections.abc import Iterator, Sequence

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import FOREIGN, Reach, Ref, Resolution, Target
from mnemo.core.model.roles import Role, Roles
from mnemo.core.model.similarity import MISSPELT_FILE_NAME, MISSPELT_HEADING
from mnemo.core.refs.kind import Caveat, Cited, Closest, Fault, Form
from mnemo.features.links.anchors import page_with_includes
from mnemo.features.links.link import Link
from mnemo.features.links.locating import including_pages
from mnemo.features.links.names import ANCHORS
from mnemo.features.links.scope import site_of, sites_of
from mnemo.features.links.sites.site import Site
from mnemo.features.links.written_address import WrittenAddress
from mnemo.formats.slugs import docutils_id


class Label(WrittenAddress):
    """A reference such as `` :ref:`cooling` ``, to a label in any page of a Sphinx site."""

    is_id = True

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Return the doc that defines the label, or `FOREIGN` (unchecked) outside a Sphinx site.

        A doc uses its own site, or that of a page which includes it. A docstring uses the first.
        """
        from mnemo.features.links.sites.sphinx import find_label
        from mnemo.formats.sphinx import label_name

        is_docstring = ref.comment >= 0
        pages = (path, *including_pages(workspace, path))
        if is_docstring:
            site = _first_sphinx_site(sites_of(workspace.scope))
        else:
            site = _first_sphinx_site([site_of(workspace.scope, page) for page in pages])
        if site is None:
            return FOREIGN
        label = find_label(workspace, site, label_name(ref.text), path)
        if is_docstring and not label.found:
            # There is no telling whether a site shows the docstring.
            return FOREIGN
        return label

    def role(self, roles: Roles) -> str:
        """Return the role, code or doc, that a file needs for a missing label to be reported."""
        if Role.CODE in roles:
            return Role.CODE
        return Role.LINKS

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        hint = "cite a label that exists, or put this one above the section that it means"
        return Fault(f"no page has the label `{cited.ref.text}`", hint)

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        """Return the existing label that is most like the missing one, if any is close enough."""
        from mnemo.features.links.sites.sphinx import all_labels

        labels = cited.workspace.once_per_file(all_labels, "")
        return closest(cited.ref.text, labels, MISSPELT_FILE_NAME)

    def form(self, cited: Cited) -> Form | None:
        return Form("labels")

    def caveat(self, cited: Cited, sought: Resolution) -> Caveat | None:
        if sought.reach == Reach.UNKNOWN:
            # Sound sites cite a few labels of other projects, so only a near miss tells of a typo.
            return Caveat(sought.cause, if_proven="info", otherwise="info")
        return None

    def renamed(self, change: Change, target: Target) -> str:
        from mnemo.features.links.sites.sphinx import renamed_label

        return renamed_label(change, target)

    def is_retargeted(self, meant: Target, landed: Target) -> bool:
        """Return False, since it is no fault if a label has moved to another page with its text."""
        return False

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        """Yield the reference with the label's new name. It has no path to repair."""
        yield cited.ref._replace(text=target.name)


def _first_sphinx_site(sites: Sequence[Site | None]) -> Site | None:
    for site in sites:
        if site and site.kind == "sphinx":
            return site
    return None


class Title(Link):
    """A reference such as `` `Cooling down`_ ``, to a section or a target of the same doc."""

    def resolve_in(self, workspace: Workspace, page: str, ref: Ref) -> Resolution:
        """Return the section or target of that name in the page, or in what it includes."""
        from mnemo.features.links.sites.options import is_on
        from mnemo.features.links.sites.sphinx import MAY_ADD_TARGETS

        name = docutils_id(ref.text)
        targets = (Target(page, name),)
        for doc in page_with_includes(workspace, page):
            if workspace.name_in_doc(ANCHORS, doc, name):
                return Resolution(Reach.FOUND, targets)
        site = site_of(workspace.scope, page)
        # Settings such as `rst_epilog`, or a directive in the page, may add targets at build time.
        may_be_added = site and (is_on(site, MAY_ADD_TARGETS) or workspace.doc(page).generated)
        reach = Reach.UNKNOWN if may_be_added else Reach.NO_NAME
        return Resolution(reach, targets, (page,), "the settings may define it")

    def intended_path(self, cited: Cited) -> str | None:
        """Return None, since a section's title names no file."""
        return None

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        title = " ".join(cited.ref.text.split())
        message = f"this doc has no section or target named `{title}`"
        return Fault(message, "name one that exists, or define it as `.. _name: ADDRESS`")

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        """Return the doc's heading that is most like the missing title, if any is close enough."""
        titles = [heading.title for heading in cited.workspace.headings(cited.path)]
        return closest(cited.ref.text, titles, MISSPELT_HEADING)

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        """Yield the reference with the title of each heading that has the target's anchor."""
        for heading in cited.workspace.headings(target.path):
            if target.name in heading.names:
                yield cited.ref._replace(text=heading.title)
