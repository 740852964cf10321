"""Lefthook, whose settings have named commands, scripts or a list of jobs for each hook."""

import glob
import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.rewriting.settings_file import Settings, edit_settings, prune, read_settings, table
from mnemo.setup.hooks.command import PRE_COMMIT, check_command
from mnemo.setup.hooks.managers.manager import MAX_NESTING, Manager
from mnemo.setup.hooks.missing import with_install_guard, without_install_guard

SUFFIXES = (".yml", ".yaml", ".toml", ".json", ".jsonc")
STEMS = ("lefthook", ".lefthook", ".config/lefthook")
# A job that is given no files is skipped. One that names its own, in a comment, always has one.
_OWN_FILES = " # {files}"
# With these a job runs only at times, or only for some files.
_CONDITIONS = ("skip", "only")
_FILE_FILTERS = ("glob", "file_types", "root", "exclude", "files")


class Lefthook(Manager):
    name = "lefthook"
    install_command = "lefthook install"
    hook_signature = r"call_lefthook run"

    def runs_mnemo(self, hook: str) -> bool:
        """Tell whether any of lefthook's commands or jobs for this git hook runs `mnemo check`."""
        return any(self._jobs_that_check(hook))

    def why_skipped(self, hook: str) -> str:
        """Name what may make lefthook skip the check, unless some job that runs it is certain."""
        reasons = [self._why_job_is_skipped(hook, levels) for levels in self._jobs_that_check(hook)]
        if not reasons or not all(reasons):
            return ""
        return reasons[0]

    def is_opaque(self) -> bool:
        try:
            return bool(self._merged_settings().get("remotes"))
        except MnemoError:
            return False

    def _why_job_is_skipped(self, hook: str, levels: list[Settings]) -> str:
        """Name the setting that may skip a job. `levels` are its hook, its groups and itself."""
        job = levels[-1]
        for level in levels:
            for key in _CONDITIONS:
                if level.get(key):
                    return f"`{key}` applies to its job"
        tags = [tag for level in levels for tag in _as_list(level.get("tags"))]
        if any(tag in (*tags, job.get("name")) for tag in _as_list(levels[0].get("exclude_tags"))):
            return "`exclude_tags` applies to its job"

        has_own_file = job.get("files") == self._own_files and "{files}" in str(job.get("run"))
        for level in levels:
            for key in _FILE_FILTERS:
                is_filter = level.get(key) and "run" in job
                if is_filter and (not has_own_file or self._drops_own_file(key, level[key])):
                    return f"`{key}` applies to its job"
        has_files = has_own_file or "run" not in job or "{all_files}" in str(job["run"])
        if hook == PRE_COMMIT and not has_files:
            return "it runs no such job for a commit that only makes a file a symlink"
        return ""

    def _drops_own_file(self, key: str, value: object) -> bool:
        """Tell whether a filter may take away the one file that mnemo's job names."""
        if key == "exclude" and isinstance(value, list):
            # A choice, as in `*.{yml,md}`, is more than `fnmatch` can rule out.
            patterns = map(str, value)
            return any("{" in pattern or fnmatchcase(self.path, pattern) for pattern in patterns)
        return key != "files"

    def _jobs_that_check(self, hook: str) -> Iterator[list[Settings]]:
        """Yield each job that runs the check, after its hook's settings and those of its groups."""
        settings = self._merged_settings()
        folders = [settings.get("source_dir") or ".lefthook", ".lefthook-local"]
        for levels in _jobs([settings.get(hook)]):
            job = levels[-1]
            commands = [f"{job.get('run', '')} {job.get('args', '')}"]
            if "script" in job:
                commands += [f"{folder}/{hook}/{job['script']}" for folder in folders]
            roots = [level["root"] for level in levels if level.get("root")]
            if roots:
                commands.append(f"cd {roots[-1]} && {commands[0]}")
            if any(map(self.reaches_check, commands)):
                yield levels

    def _merged_settings(self) -> Settings:
        """Return the settings, with those that they extend and the clone's own laid over them."""
        settings = read_settings(self.draft, self.path)
        patterns = [str(pattern) for pattern in _as_list(settings.get("extends"))]
        patterns += [f"{stem}-local{suffix}" for stem in STEMS for suffix in SUFFIXES]
        for pattern in patterns:
            for found in sorted(glob.glob(pattern, root_dir=self.draft.gate.top)):
                path = paths.join("", found.replace(os.sep, "/"))
                if path and not os.path.isabs(found):
                    settings = _laid_over(settings, read_settings(self.draft, path))
        return settings

    def add(self, hook: str) -> None:
        """Add `mnemo check` to lefthook's commands for a git hook, under a name not yet in use."""

        def change(settings: Settings) -> None:
            commands = table(settings, hook, "commands")
            name = self.job_name
            while name in commands:
                name += "-check"
            commands[name] = self._check_job()
            if filters := [f"`{key}`" for key in ("exclude", "files") if key in settings[hook]]:
                self.remark = f"Its job names a file, to run despite the {' and '.join(filters)}."

        edit_settings(self.draft, self.path, change)

    def renew(self, hook: str) -> None:
        """Replace a job that is only `run: mnemo check`, which lefthook skips at times."""
        commands = (read_settings(self.draft, self.path).get(hook) or {}).get("commands") or {}
        if commands.get(self.job_name) == {"run": check_command(self.workspace)}:
            self.remove(hook)
            self.add(hook)

    def remove(self, hook: str) -> None:
        """Remove the command that `add` wrote, and the tables that this leaves empty."""

        def change(settings: Settings) -> None:
            hook_settings = settings.get(hook) or {}
            commands = hook_settings.get("commands") or {}
            for name, job in list(commands.items()):
                if name.startswith(self.job_name) and self._is_unedited(job):
                    del commands[name]
                    prune(settings, hook, "commands")

        edit_settings(self.draft, self.path, change)

    def _is_unedited(self, job: Settings) -> bool:
        """Tell whether a job is just as `add` wrote it, in any clone or release."""
        command = check_command(self.workspace)
        as_written = dict(job) | {"run": without_install_guard(str(job.get("run")))}
        return as_written in ({"run": command}, self._check_job() | {"run": command + _OWN_FILES})

    def _check_job(self) -> Settings:
        """Return the entry of lefthook's settings that runs `mnemo check`."""
        command = with_install_guard(check_command(self.workspace))
        return {"run": command + _OWN_FILES, "files": self._own_files}

    @property
    def _own_files(self) -> str:
        """A command that lists a file which is there whenever lefthook runs: its settings."""
        return f"echo {self.path}"


def _jobs(levels: list[Any]) -> Iterator[list[Settings]]:
    """Yield each job below the last of `levels`, as those levels and the ones that lead to it."""
    level = levels[-1]
    if not isinstance(level, dict) or len(levels) > MAX_NESTING:
        return
    if "run" in level or "script" in level:
        yield levels
    children = [level.get("group"), *_as_list(level.get("jobs"))]
    for table_name, key in (("commands", "name"), ("scripts", "script")):
        named = level.get(table_name)
        if isinstance(named, dict):
            children += [{key: name} | job for name, job in named.items() if isinstance(job, dict)]
    for child in children:
        yield from _jobs([*levels, child])


def _laid_over(base: Any, top: Any, depth: int = MAX_NESTING) -> Any:
    """Merge two files' settings as lefthook does: tables by key, and jobs by name."""
    if not depth or not isinstance(base, dict) or not isinstance(top, dict):
        return top
    merged = dict(base)
    for key, value in top.items():
        if key == "jobs":
            by_name: dict[object, Any] = {}
            for index, job in enumerate([*_as_list(base.get(key)), *_as_list(value)]):
                name = str(job.get("name", index)) if isinstance(job, dict) else index
                by_name[name] = _laid_over(by_name.get(name), job, depth - 1)
            merged[key] = list(by_name.values())
        else:
            merged[key] = _laid_over(base.get(key), value, depth - 1)
    return merged


def _as_list(value: object) -> list[Any]:
    """Return a setting that may be a list, one item or absent, as a list."""
    if isinstance(value, list):
        return value
    if value is None:
        return []
    return [value]
