"""Making a site's own settings follow the files and folders that they name."""

import re
from collections.abc import Iterator

from mnemo.edit import yamltext
from mnemo.edit.moves import Moves
from mnemo.edit.rewriter import Rewriter
from mnemo.edit.settings_file import edit_settings, table
from mnemo.edit.textfile import rewritten, text_of
from mnemo.edit.transaction import Draft
from mnemo.extract.facts import Setting
from mnemo.index import extraction
from mnemo.index.sites import Site
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.findings import Place
from mnemo.model.refs import SETTING, Ref, Splice
from mnemo.refs.sites import generator_of
from mnemo.refs.sites.settings import is_index, plain_keys

# A word such as `guide` may be a title or a route, so only these keys can name a folder.
_FOLDER_KEY = r"(?i).*(?:dirs?|directory|directories|dirname|_path)|path|src|source|watch"


def follow_in_sites(draft: Draft, moves: Moves) -> Rewriter:
    rewriter = Rewriter(draft)
    for site in moves.before.scope.sites:
        for old_path in site.files:
            _follow_in_file(rewriter, moves, site, old_path)
    rewriter.flush()
    for site in moves.before.scope.sites:
        _name_moved_pages(rewriter, moves, site)
    return rewriter


def _follow_in_file(rewriter: Rewriter, moves: Moves, site: Site, old_path: str) -> None:
    path = moves.carry(old_path)
    old_settings = _settings(moves.before, old_path)
    unedited = {(each.keys, each.value) for each in old_settings}
    navigation = {ref.start for ref in moves.before.refs(old_path)}
    pages = {each.value for each in old_settings if each.start in navigation}
    for setting in _settings(rewriter.workspace, path):
        if (setting.keys, setting.value) not in unedited or setting.value in pages:
            continue
        new = _moved_value(moves, site, old_path, setting)
        if new is not None and new != setting.value:
            ref = Ref(SETTING, setting.value, setting.start, setting.end)
            splice = Splice(setting.start, setting.end, new)
            rewriter.respell(path, ref, ref._replace(text=new), [splice])


def _settings(workspace: Workspace, path: str) -> list[Setting]:
    read = workspace.facts(extraction.SETTINGS, path)
    return [each for each in (read.settings if read else ()) if each.is_literal and each.end]


def _moved_value(moves: Moves, site: Site, file: str, setting: Setting) -> str | None:
    value = setting.value
    key = next((each for each in reversed(plain_keys(setting)) if not is_index(each)), "")
    may_be_folder = bool(re.fullmatch(_FOLDER_KEY, key)) and not value.startswith("/")
    bases = _bases(moves, site, file, value)
    if key == "base" and value.strip("/") and len(plain_keys(setting)) > 1:
        # A sidebar's links may count from a folder of pages.
        pages = site.mounts[0].folder
        bases, may_be_folder = iter([(pages, moves.carry(pages))]), True
    for old_base, new_base in bases:
        old = paths.join(old_base, value.lstrip("/") or ".")
        if old is None or not moves.before.find(old):
            continue
        is_file = moves.before.snapshot.is_file(old) and re.search("[./]", value)
        if not (is_file or may_be_folder):
            return None
        new = moves.carry(old)
        if paths.join(new_base, value.lstrip("/") or ".") == new:
            return None
        relative = paths.relative(new, new_base) + ("/" if value.endswith("/") else "")
        if relative.startswith("../"):
            return None if value.startswith("/") else relative
        return next((lead for lead in ("/", "./") if value.startswith(lead)), "") + relative
    return None


def _bases(moves: Moves, site: Site, file: str, value: str) -> Iterator[tuple[str, str]]:
    """The folders that a value may count from, before and after the move."""
    if value.startswith("/"):
        yield from ((folder, moves.carry(folder)) for folder in site.static)
        return
    yield site.root, _new_root(moves, site)
    yield paths.parent(file), paths.parent(moves.carry(file))
    yield site.mounts[0].folder, moves.carry(site.mounts[0].folder)


def _new_root(moves: Moves, site: Site) -> str:
    """It goes where the main settings go."""
    if not site.files:
        return moves.carry(site.root)
    depth = len(paths.ancestors(site.files[0])) - len(paths.ancestors(site.root))
    above = paths.ancestors(moves.carry(site.files[0]))
    return above[min(depth, len(above)) - 1] if depth > 0 else moves.carry(site.root)


def _name_moved_pages(rewriter: Rewriter, moves: Moves, site: Site) -> None:
    """A generator that found its pages by default has to be told where they are now."""
    draft, root, pages = rewriter.draft, _new_root(moves, site), moves.carry(site.mounts[0].folder)
    if not site.files or not moves.before.find(site.mounts[0].folder):
        return
    now = (s for s in draft.planned().scope.sites if (s.kind, s.root) == (site.kind, root))
    if next(now, site).mount_of(pages):
        return
    path, value = moves.carry(site.files[0]), paths.relative(pages, root)
    keys = generator_of(site).pages_setting(path)
    if not keys:
        reason = f"the site does not know that its pages are in `{rewriter.workspace.show(pages)}`"
        rewriter.leave(Place(path), f"{reason}; name that folder here first")
    elif path.endswith((".yml", ".yaml")):
        text = text_of(draft.read(path), path).decode().removesuffix("\n") + "\n"
        text = yamltext.with_value(text, keys[0], value)
        draft.write(path, rewritten(draft.read(path), text, path))
        rewriter.count += 1
    else:
        edit_settings(draft, path, lambda top: table(top, *keys[:-1]).update({keys[-1]: value}))
        rewriter.count += 1
