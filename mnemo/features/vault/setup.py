"""What `init` and `doctor` say of a vault."""

import os
from collections.abc import Iterator
from functools import lru_cache, partial

from mnemo.core.config.patterns import Patterns
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import plural, shorten
from mnemo.core.setup import Setup
from mnemo.core.setup.lines import Line
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import NewTable, setting
from mnemo.features.links.scope import site_of
from mnemo.features.vault.finding import FoundVault, find_vault
from mnemo.features.vault.scope import vault_of

_MAX_LIST_WIDTH = 60


class VaultSetup(Setup):
    def claims(self, survey: Survey) -> dict[str, list[str]]:
        """Name a wiki's pages and sources, whose `§` means a section of some source."""
        vault = _find_vault(survey)
        if vault is None or not any(vault.wiki):
            return {}
        folders = [paths.join(vault.root, folder) or "" for folder in vault.wiki.sources]
        if vault.wiki.index_page:
            folders.append(vault.root)
        in_wiki = Patterns(folders)
        return {Role.VAULT: [path for path in survey.docs if in_wiki.matches(path)]}

    def tables(self, survey: Survey) -> Iterator[NewTable]:
        """Yield the `[vault]` table for `mnemo init` to write, if the repository holds a vault."""
        vault = _find_vault(survey)
        if vault is None:
            return
        yield NewTable(
            "[vault]",
            _table_lines(vault),
            # Tables are written in order of rank, lowest first.
            rank=100,
            # `init` tells the user of any other vaults, which this table leaves unchecked.
            omissions=_other_vaults(vault),
            # This stops the rest of `init` from excluding docs. To exclude a file in a vault would
            # also end the search for secrets in it.
            takes_over_docs=True,
        )

    def protected(self, workspace: Workspace) -> Iterator[Line]:
        """Yield the vault's line in the list that `init` and `doctor` print of what is guarded."""
        if notes := workspace.files_with(Role.NOTE):
            counted = plural(len(notes), "note")
            preset = vault_of(workspace.scope).preset
            yield Line(f"wikilinks, front matter and secrets in {counted} ({preset})", rank=10)


@lru_cache(maxsize=1)
def _find_vault(survey: Survey) -> FoundVault | None:
    tree = survey.workspace.snapshot.walk(survey.root)
    files = [paths.relative(path, survey.root) for path in tree]
    obsidian_folders = _obsidian_folders(survey)
    docs = survey.docs if obsidian_folders else _docs_outside_github_wikis(survey)
    return find_vault(files, docs, obsidian_folders, partial(_is_folder, survey))


def _is_folder(survey: Survey, path: str) -> bool:
    """Tell whether a folder is on the disk, even one that git ignores."""
    return os.path.isdir(os.path.join(survey.draft.gate.top, survey.root, path))


def _docs_outside_github_wikis(survey: Survey) -> dict[str, bytes]:
    """Give the text of each doc that is no page of a GitHub wiki, whose `[[links]]` differ."""
    docs = {}
    for path, text in survey.docs.items():
        site = site_of(survey.workspace.scope, survey.full_path(path))
        if site is None or site.kind != "github-wiki":
            docs[path] = text
    return docs


def _obsidian_folders(survey: Survey) -> list[str]:
    """Give the folders with docs below them that have an `.obsidian` folder."""
    folders = set()
    for path in survey.docs:
        folders.update(paths.ancestors(path))
    return [
        folder for folder in sorted(folders) if _is_folder(survey, paths.child(folder, ".obsidian"))
    ]


def _table_lines(vault: FoundVault) -> list[str]:
    """Return the lines of TOML that `mnemo init` writes under `[vault]` for a detected vault."""
    lines = [
        "# Links here resolve as in Obsidian; the preset adds its own note types.",
        setting("root", vault.root or "."),
        setting("preset", vault.preset),
    ]
    index, log, sources = vault.wiki
    if index:
        lines.append("# `mnemo vault refresh` adds the pages that it lacks.")
        lines.append(setting("index", index))
    if sources:
        lines.append("# The links in these are not checked.")
        lines.append(setting("sources", list(sources)))
    # Only the name `raw` promises that nobody tidies them.
    if sources and all("raw" in folder for folder in sources):
        lines.append("# Sources may be added, but not edited or deleted.")
        lines.append("freeze_raw = true")
    if log:
        lines.append("# Its dated entries are frozen.")
        lines.append(setting("logs", [log]))
    if vault.link_prefix:
        lines.append("link_prefix = true")
    return lines


def _other_vaults(vault: FoundVault) -> list[Line]:
    """Give a line that names the vaults which the configuration cannot cover, if there are any."""
    if not vault.others:
        return []
    folders = shorten(", ".join(vault.others), _MAX_LIST_WIDTH)
    text = f"wikilinks in other vaults ({folders}); each needs its own mnemosyne.toml"
    return [Line(text, rank=20)]
