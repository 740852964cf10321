"""What `init` and `doctor` say of links, and of the sites that they may lead through."""

from collections import Counter
from collections.abc import Iterator

from mnemo.core.engine.question import Verdict
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import plural
from mnemo.core.setup import Setup
from mnemo.core.setup.lines import Gap, Line
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import NewTable, setting
from mnemo.features.links.fixture_docs import fixture_doc_patterns
from mnemo.features.links.scope import site_of, sites_of
from mnemo.features.links.sites import GENERIC, generator_of
from mnemo.features.links.sites.inferring import hyphenated_folders, infer_sites


class LinksSetup(Setup):
    def foreign_patterns(self, survey: Survey) -> list[str]:
        """Return globs by which `init` excludes test fixtures, whose links may well be broken."""
        return fixture_doc_patterns(survey)

    def tables(self, survey: Survey) -> Iterator[NewTable]:
        """Yield the `[links]` and `[[sites]]` tables that `init` writes, if the docs need any."""
        yield from _slugs_table(survey)
        yield from _site_rows(survey)

    def missing_tables(self, survey: Survey) -> Iterator[NewTable]:
        """Return the `[[sites]]` tables that `init --update` adds to an existing configuration."""
        # A site that has a row already is not inferred again.
        return _site_rows(survey)

    def protected(self, workspace: Workspace) -> Iterator[Line]:
        """Yield the lines in which `init` and `doctor` say which docs and sites are checked."""
        yield from _protected_docs(workspace)
        yield from _protected_sites(workspace)

    def gaps(self, workspace: Workspace) -> Iterator[Gap]:
        """Yield a warning for `init` and `doctor` about each site whose settings are computed.

        mnemo does not run them, so it cannot verify new links in that site.
        """
        for site in sites_of(workspace.scope):
            if not site.unknown:
                continue
            settings_file = workspace.show(site.files[0])
            unread = " or ".join(site.unreadable_settings)
            yield Gap(
                f"new links in the site of {settings_file}: only running it gives {unread}",
                "state the site in a [[sites]] row",
                rank=30,
            )

    def diagnose(self, verdict: Verdict) -> Iterator[Gap]:
        """Yield one warning for `doctor` that counts the references which could not be verified."""
        counts = Counter(judged.problem.rule for judged in verdict.listed)
        if count := counts["unverified-ref"]:
            yield Gap(
                f"{plural(count, 'reference')} that only a site's build can verify",
                "`mnemo validate-workspace` lists them; a [[sites]] row may resolve them",
                rank=50,
            )


def _slugs_table(survey: Survey) -> Iterator[NewTable]:
    """Yield a `[links]` table for `init` to write, if anchors are not in GitHub's style."""
    docs = [survey.full_path(path) for path in survey.docs]
    if _is_on_gitlab(survey.files):
        settings = [setting("slugs", "gitlab")]
    elif folders := hyphenated_folders(survey.workspace, docs):
        settings = [setting("slugs", "hyphens"), setting("paths", folders)]
    else:
        return
    yield NewTable("[links]", ["# What turns headings into anchors.", *settings], rank=80)


def _is_on_gitlab(files: list[str]) -> bool:
    """Tell whether a repository has GitLab's settings, and none of GitHub's."""
    return ".gitlab-ci.yml" in files and not any(path.startswith(".github/") for path in files)


def _site_rows(survey: Survey) -> Iterator[NewTable]:
    """Yield a `[[sites]]` table for `init` to write, for each site inferred from its links alone.

    Its paths are relative to the workspace's root, and a site outside that is skipped.
    """
    docs = [survey.full_path(path) for path in survey.docs]
    for site in infer_sites(survey.workspace, docs):
        if not paths.is_within(site.pages, survey.root):
            continue
        lines = [
            "# Links here are routes of a site, which GitHub would not resolve.",
            setting("kind", site.kind),
            setting("pages", f"{paths.relative(site.pages, survey.root)}/"),
        ]
        if site.static:
            folders = [f"{paths.relative(folder, survey.root)}/" for folder in site.static]
            lines.append(setting("static", folders))
        lines.append(setting("base", site.base or "/"))
        yield NewTable("[[sites]]", lines, rank=90)


def _protected_docs(workspace: Workspace) -> Iterator[Line]:
    """Yield the line of `init` and `doctor` that says in how many docs links are checked.

    A vault's notes are left out, because another line counts them.
    """
    notes = set(workspace.files_with(Role.NOTE))
    docs = set(workspace.files_with(Role.LINKS)) - notes
    docs = {path for path in docs if not (workspace.failure(path) or workspace.doc(path).binary)}
    if not docs:
        return
    # `§` references are only checked if the configuration lists the docs.
    if workspace.inputs.files.docs is None:
        checked = "links and anchors"
    else:
        checked = "links, anchors and § references"
    yield Line(f"{checked} in {plural(len(docs), 'doc')}", rank=20, rule="broken-link")


def _protected_sites(workspace: Workspace) -> Iterator[Line]:
    """Yield a line of `init` and `doctor` for each site with checked pages, saying how many."""
    scope = workspace.scope
    page_counts = Counter(site_of(scope, doc) for doc in workspace.files_with(Role.LINKS))
    for site in sites_of(scope):
        if site not in page_counts:
            continue
        if site.kind == GENERIC:
            name = "a site that its links suggest"
        else:
            name = f"the {generator_of(site).title} site"
        folder = workspace.show(site.page_folders[0].folder)
        claim = f"{plural(page_counts[site], 'page')} of {name}, in {folder}/"
        yield Line(claim, rank=30, rule="broken-link")
