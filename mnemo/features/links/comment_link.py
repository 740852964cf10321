"""The docs that a comment in source code names, as `guide.md#setup` does."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import FOREIGN, FROM_ROOT, Reach, Ref, Resolution, Target
from mnemo.core.model.roles import Role, Roles
from mnemo.core.refs.kind import Cited
from mnemo.core.snapshot.tree import FILE
from mnemo.features.links.addresses import as_one_word, decoded_path, plain_address, split_link
from mnemo.features.links.anchors import check_fragment
from mnemo.features.links.link import Link
from mnemo.features.links.scope import sites_of


class CommentLink(Link):
    """A doc that a comment names, from the workspace's root or from the file's folder.

    One that is not found is taken for another project's. A docstring may be shown in a site, and
    then names a page as that site's own pages do.
    """

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Return the first existing doc that a comment's link may mean, with its fragment checked.

        If there is none, the link may be to another project, so it is `FOREIGN` and not reported.
        """
        _, fragment = split_link(ref.text)
        for candidate in _docs_a_comment_may_mean(workspace, path, ref):
            doc = workspace.find(candidate) if candidate else None
            if doc and doc.kind == FILE:
                located = Resolution(Reach.FOUND, (Target(doc.path, fragment),))
                return check_fragment(workspace, doc.path, located)
        return FOREIGN

    def role(self, roles: Roles) -> str:
        return Role.CODE

    def addresses(self, cited: Cited, was: str, target: str) -> Iterator[str]:
        """Yield candidate addresses of `target`, for a comment's link that led to the file `was`.

        First come those relative to the pages of a site that may show the docstring. The last is a
        plain path: relative to the source file if the link started with a dot, or else to the
        workspace.
        """
        workspace, path, ref = cited
        written, _ = split_link(ref.text)
        # Such as `../` or `/`.
        prefix = written.removesuffix(written.lstrip("./"))
        for folder in _docstring_folders(workspace, ref):
            if not paths.is_within(was, folder):
                continue
            page = paths.relative(target, folder)
            if ref.notation == FROM_ROOT:
                # A Sphinx role names a page without its suffix.
                page = page.rpartition(".")[0]
            yield prefix + page
        if prefix.startswith("."):
            yield plain_address(path, written, target)
        else:
            yield workspace.show(target)

    def escape(self, cited: Cited, address: str) -> str:
        """Return an address escaped for a comment, where a space or punctuation would end it."""
        if cited.ref.notation == FROM_ROOT:
            # This is a Sphinx role such as `:doc:`, whose backticks delimit the address.
            return address
        return as_one_word(address)

    def intended_path(self, cited: Cited) -> str | None:
        """Return None: a comment's path may be relative to several folders, so none is certain."""
        return None


def _docs_a_comment_may_mean(workspace: Workspace, path: str, ref: Ref) -> Iterator[str | None]:
    """Yield the paths to try for a doc that a comment in the file `path` names.

    The address is tried from the workspace's root, the file's folder and the repository's root, and
    then among the pages of a site that may show the docstring. A path outside the tree is None.
    """
    address = decoded_path(ref.text)
    if ref.notation == FROM_ROOT:
        # A Sphinx role such as `:doc:` names only a site's page, and without its suffix.
        suffixes = [".rst", ".md"]
    else:
        suffixes = [""]
        for folder in dict.fromkeys((workspace.inputs.root, paths.parent(path), "")):
            yield paths.join(folder, address.lstrip("/"))
    for folder in _docstring_folders(workspace, ref):
        for suffix in suffixes:
            yield paths.join(folder, address.lstrip("./") + suffix)


def _docstring_folders(workspace: Workspace, ref: Ref) -> list[str]:
    """Return the folders of pages of the sites that a docstring's link may be written for.

    A role such as `:doc:`, whose notation is `FROM_ROOT`, is Sphinx's. A link that starts with
    `../` may be MkDocs'.
    """
    if ref.notation == FROM_ROOT:
        kind = "sphinx"
    elif ref.text.startswith("../"):
        kind = "mkdocs"
    else:
        return []
    return [site.page_folders[0].folder for site in sites_of(workspace.scope) if site.kind == kind]
