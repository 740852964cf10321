"""Whether a change made an import or a dotted name untrue, and how it is written now."""

import re

from mnemo.core.index.change import Change
from mnemo.core.model.refs import Reach, Ref, Splice, Target
from mnemo.core.refs.kind import Drift
from mnemo.features.mentions.definitions import new_name_of
from mnemo.features.mentions.drift import may_mean
from mnemo.features.mentions.layout import is_test
from mnemo.features.mentions.losses import vanished_words
from mnemo.features.mentions.modules.python import dotted_parts
from mnemo.features.mentions.modules.resolving import resolve_export, starts_of, written_module
from mnemo.features.mentions.symbols import is_left_unparsable
from mnemo.formats.source.languages import is_code


def drift_of(change: Change, path: str, ref: Ref) -> Drift | None:
    """Give the record of a name that its module had before the change and lacks now, or None."""
    was = resolve_export(change.before, ref)
    if was.reach != Reach.FOUND or not may_mean(change.after, path, was.targets[0].path):
        return None
    now = resolve_export(change.after, ref)
    if now.reach not in (Reach.NO_NAME, Reach.FOREIGN):
        return None
    language, _, module = ref.qualifier.partition(" ")
    if (
        module
        and not resolve_export(change.after, ref._replace(text=module, qualifier=language)).found
    ):
        # The import of the module is the place to repair, and not each name that is taken from it.
        return None
    module_file, name = was.targets[0]
    has_module = now.targets[:1] == (Target(change.new_path(module_file), name),)
    if change.after.find(module_file) is None and not has_module:
        return _with_new_module(change, Drift(path, ref, Target(module_file)))
    # Under a package that is not surely the project's, a word may be anything's attribute.
    _, starts = starts_of(change.before, ref)
    if now.reach == Reach.FOREIGN or not starts[0].is_ours:
        return None
    # It is lost where it was defined, which may be a file whose names the module passes on.
    files = [file for file in filter(is_code, change.paths) if name in vanished_words(change, file)]
    files.sort(
        key=lambda file: (not is_left_unparsable(change, file), is_test(file), file != module_file)
    )
    drift = Drift(path, ref, Target(next(iter(files), module_file), name or ref.text))
    return _with_new_name(change, drift, files)


def _repaired(change: Change, drift: Drift, text: str, now: Target) -> Drift:
    """Add a repair to a stale name, if the new spelling resolves."""
    repair = drift.ref._replace(text=text)
    if text == drift.ref.text or resolve_export(change.after, repair).reach != Reach.FOUND:
        return drift
    splices = [Splice(repair.start, repair.end, text, is_shown=True)]
    return drift._replace(now=now, repair=repair, splices=splices)


def _with_new_module(change: Change, drift: Drift) -> Drift:
    """Add a repair to the name of a module that moved within its import root."""
    old_path, ref = drift.was.path, drift.ref
    new_path = change.moved_to(old_path)
    if new_path is None:
        return drift
    if ref.qualifier == "go" and ref.text.endswith(old_path):
        return _repaired(
            change, drift, ref.text.removesuffix(old_path) + new_path, Target(new_path)
        )
    if ref.qualifier != "python":
        # One word of the name is the module's, which can only follow a rename.
        old_word, new_word = (
            dotted_parts(re.sub(r"(?:/mod)?\.rs\Z", "", p))[-1] for p in (old_path, new_path)
        )
        text = re.sub(rf"\b{re.escape(old_word)}\b", new_word, ref.text, count=1)
        is_sound = ref.qualifier.startswith("rust") and re.fullmatch(r"[\w:]+", text)
        return _repaired(change, drift, text, Target(new_path)) if is_sound else drift
    old_name = written_module(change.before, ref)
    # The import root of `loom.reed` in `src/loom/reed.py` is `src`.
    import_root = dotted_parts(old_path)[: -len(old_name.split("."))]
    new_parts = dotted_parts(new_path)
    if new_parts[: len(import_root)] != import_root:
        return drift
    new_name = ".".join(new_parts[len(import_root) :])
    return _repaired(change, drift, new_name + ref.text.removeprefix(old_name), Target(new_path))


def _with_new_name(change: Change, drift: Drift, files: list[str]) -> Drift:
    """Add a repair to a name that one of the files which lost it has plainly renamed."""
    old_name = drift.was.name
    new_names = {new_name_of(change, file, old_name) for file in files}
    new_names.discard("")
    if len(new_names) != 1:
        return drift
    new_name = new_names.pop()
    separator = "::" if "::" in drift.ref.text else "."
    words = [new_name if word == old_name else word for word in drift.ref.text.split(separator)]
    return _repaired(change, drift, separator.join(words), drift.was._replace(name=new_name))
