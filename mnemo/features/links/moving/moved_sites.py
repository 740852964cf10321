"""Making a site's own settings follow the files and folders that they name."""

from mnemo.core.edit.moves import Moves
from mnemo.core.edit.textfile import rewritten, text_of
from mnemo.core.edit.transaction import Draft
from mnemo.core.model import paths
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import SETTING, Ref, Splice
from mnemo.features.links.moving.named_paths import NamedPath, Origin, path_named
from mnemo.features.links.scope import sites_of
from mnemo.features.links.sites import generator_of
from mnemo.features.links.sites.settings import written_settings
from mnemo.features.links.sites.site import Site
from mnemo.formats.facts import Setting
from mnemo.rewriting import yamltext
from mnemo.rewriting.rewriter import Rewriter
from mnemo.rewriting.settings_file import edit_settings, table


def update_site_settings(draft: Draft, moves: Moves) -> Rewriter:
    """Update the paths in every site's settings, such as `mkdocs.yml`, after files have moved.

    Return the rewriter, which has the number of changes, and the places that it could not repair.
    """
    rewriter = Rewriter(draft)
    for site in sites_of(moves.before.scope):
        for old_path in site.files:
            _update_paths_in_file(rewriter, moves, site, old_path)
    # Write those edits first. The next step reads the updated settings, and adds one such as
    # `docs_dir` only if the site still does not find its moved folder of pages.
    rewriter.flush()
    for site in sites_of(moves.before.scope):
        _set_moved_pages_folder(rewriter, moves, site)
    return rewriter


def _update_paths_in_file(rewriter: Rewriter, moves: Moves, site: Site, old_path: str) -> None:
    """Update the values of one settings file that name something which has moved.

    Values that the change wrote are left alone. So is navigation, which is repaired as links are.
    """
    path = moves.path_after_move(old_path)
    navigation_starts = {ref.start for ref in moves.before.refs(old_path)}
    unedited = set()
    navigation_values = set()
    for setting in written_settings(moves.before, old_path):
        unedited.add((setting.keys, setting.value))
        if setting.start in navigation_starts:
            navigation_values.add(setting.value)

    for setting in written_settings(rewriter.workspace, path):
        if (setting.keys, setting.value) not in unedited or setting.value in navigation_values:
            continue
        new_value = _moved_value(moves, site, old_path, setting)
        if new_value is not None and new_value != setting.value:
            ref = Ref(SETTING, setting.value, setting.start, setting.end)
            splice = Splice(setting.start, setting.end, new_value)
            rewriter.respell(path, ref, ref._replace(text=new_value), [splice])


def _moved_value(moves: Moves, site: Site, file: str, setting: Setting) -> str | None:
    """Return the new value for a site's setting that names a moved path, or None if it can stay.

    `file` is the old path of the settings file.
    """
    named = path_named(moves.before, site, file, setting)
    if named is None:
        return None
    new_base = _base_after_move(moves, site, file, named)
    new_target = moves.path_after_move(named.path)
    if paths.join(new_base, setting.value.lstrip("/") or ".") == new_target:
        return None
    return _in_style_of(setting.value, paths.relative(new_target, new_base))


def _in_style_of(old_value: str, path: str) -> str | None:
    """Return a relative path with the leading `/` or `./` and the trailing `/` of `old_value`.

    Return None if the old value starts with `/` and the path with `../`, which cannot be combined.
    """
    if old_value.endswith("/"):
        path += "/"
    if path.startswith("../"):
        if old_value.startswith("/"):
            return None
        return path
    for prefix in ("/", "./"):
        if old_value.startswith(prefix):
            return prefix + path
    return path


def _base_after_move(moves: Moves, site: Site, file: str, named: NamedPath) -> str:
    """Return the folder that a path in the settings `file` is relative to after the moves."""
    if named.origin == Origin.ROOT:
        return _new_root(moves, site)
    if named.origin == Origin.OWN_FOLDER:
        return paths.parent(moves.path_after_move(file))
    return moves.path_after_move(named.base)


def _new_root(moves: Moves, site: Site) -> str:
    """Return a site's root folder after the moves, judging by where its main settings file went.

    If `docs/.vitepress/config.ts` moves to `site/.vitepress/config.ts`, the root is `site`.
    """
    if not site.files:
        return moves.path_after_move(site.root)
    main_file = site.files[0]
    depth = len(paths.ancestors(main_file)) - len(paths.ancestors(site.root))
    if depth <= 0:
        return moves.path_after_move(site.root)
    folders_above = paths.ancestors(moves.path_after_move(main_file))
    return folders_above[min(depth, len(folders_above)) - 1]


def _set_moved_pages_folder(rewriter: Rewriter, moves: Moves, site: Site) -> None:
    """Add a setting such as `docs_dir` if a site would no longer find its moved folder of pages.

    If mnemo cannot write that setting for this generator, the user is told to.
    """
    old_pages = site.page_folders[0].folder
    new_pages = moves.path_after_move(old_pages)
    if not site.files or not moves.before.find(old_pages):
        return
    root = _new_root(moves, site)
    if _planned_site(rewriter.draft, site, root).page_folder_of(new_pages):
        return
    path = moves.path_after_move(site.files[0])
    keys = generator_of(site).pages_setting(path)
    if keys:
        _write_setting(rewriter.draft, path, keys, paths.relative(new_pages, root))
        rewriter.count += 1
    else:
        shown = rewriter.workspace.show(new_pages)
        reason = f"the site does not know that its pages are in `{shown}`"
        rewriter.note_unrepaired(Place(path), f"{reason}; name that folder here first")


def _planned_site(draft: Draft, site: Site, root: str) -> Site:
    """Return the site of the same kind that the draft has at `root`, or else `site` itself."""
    for planned in sites_of(draft.planned_workspace().scope):
        if planned.kind == site.kind and planned.root == root:
            return planned
    return site


def _write_setting(draft: Draft, path: str, keys: tuple[str, ...], value: str) -> None:
    """Set a value in a settings file. In YAML, only a key at the top can be set."""
    if path.endswith((".yml", ".yaml")):
        text = text_of(draft.read(path), path).decode().removesuffix("\n") + "\n"
        text = yamltext.with_value(text, keys[0], value)
        draft.write(path, rewritten(draft.read(path), text, path))
    else:
        *tables, key = keys
        edit_settings(draft, path, lambda top: table(top, *tables).update({key: value}))
