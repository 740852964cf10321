"""Mentions of a module, or of a name in one: an example's import, or a dotted name."""

import re
from collections.abc import Iterable, Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import IN_DIRECTIVE, IN_EXAMPLE, Ref, Resolution, Target
from mnemo.core.refs.kind import Drift
from mnemo.features.mentions.drift import UNPARSABLE, Obstacle, fate_of_name
from mnemo.features.mentions.facts import EXPORT
from mnemo.features.mentions.files import fate_of_path, outermost_gone, removed_paths
from mnemo.features.mentions.losses import vanished_words
from mnemo.features.mentions.program_name import ProgramName
from mnemo.features.mentions.symbols import is_left_unparsable, rule_for_symbol
from mnemo.features.mentions.voice import is_defined_by_its_doc

_SOURCES = (".py", ".pyi", ".js", ".jsx", ".mjs", ".ts", ".tsx", ".mts", ".go", ".rs")
# Programs name these as they do their modules.
_OTHER_DOTTED_THING = rb"`+ (?:logger|event|span|metric|key|setting|attribute|namespace|topic)"
_HOST_OR_FILE = r"\.(?:com|org|net|io|dev|app|ai)\Z|\.(?:ya?ml|json|toml|env)\."


class ExportMention(ProgramName):
    name = EXPORT
    rule = "stale-symbol"

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        from mnemo.features.mentions.modules.resolving import resolve_export

        return resolve_export(workspace, ref)

    def find_drift(self, change: Change) -> Iterator[Drift]:
        lost = _words_at_risk(change)

        def has_lost_word(ref: Ref) -> bool:
            return not lost.isdisjoint(re.findall(r"\w+", f"{ref.qualifier} {ref.text}"))

        for path, ref in self.unedited_mentions(change, lost, has_lost_word):
            from mnemo.features.mentions.modules.drifting import drift_of

            if drift := drift_of(change, path, ref):
                yield drift

    def rule_for(self, workspace: Workspace, drift: Drift) -> str:
        return rule_for_symbol(workspace, drift)

    def what_is_gone(self, change: Change, drift: Drift) -> Target:
        """Give the name, or for a module its file or the package that went with it."""
        return drift.was if drift.was.name else outermost_gone(change, drift)

    def fate(self, change: Change, gone: Target, drift: Drift) -> str:
        if gone.name:
            return fate_of_name(change, gone, drift)
        return fate_of_path(change, gone.path)

    def obstacle(self, change: Change, drift: Drift) -> Obstacle | None:
        return UNPARSABLE if drift.was.name and is_left_unparsable(change, drift.was.path) else None

    def index_words(self, workspace: Workspace) -> Iterable[str]:
        from mnemo.features.mentions.modules.resolving import LANGUAGES

        names = [name for each in LANGUAGES.values() for name in each.package_names(workspace)]
        return [paths.index_word(re.sub(r"/v[0-9]+\Z", "", name)) for name in names]

    def family(self, workspace: Workspace, path: str, ref: Ref) -> str:
        """Give the language, and how the name stands: a code span may hold a key or an event."""
        language = ref.qualifier.partition(" ")[0]
        if ref.surrounding in (IN_EXAMPLE, IN_DIRECTIVE):
            return f"{language} imports"
        if is_defined_by_its_doc(workspace, path, re.split(r"\W", ref.text)[0]):
            # An example's variable has the package's name.
            return ""
        following = workspace.text(path)[ref.end : ref.end + 20]
        if re.match(_OTHER_DOTTED_THING, following) or re.search(_HOST_OR_FILE, ref.text):
            return ""
        is_called = following.startswith(b"(")
        is_like_code = is_called or re.search(r"::|\.[A-Z]\w*[a-z]|\..*\.", ref.text)
        return f"{language} names" if is_like_code else ""

    def absence(self, workspace: Workspace, path: str, ref: Ref) -> str:
        from mnemo.features.mentions.modules.resolving import written_module

        missing = self.resolve(workspace, path, ref).targets[0].name
        return f"`{written_module(workspace, ref)}` has no `{missing}`"

    def missing_word(self, workspace: Workspace, path: str, ref: Ref) -> str:
        return self.resolve(workspace, path, ref).targets[0].name

    def alternatives(self, workspace: Workspace, path: str, ref: Ref) -> Iterable[str]:
        from mnemo.features.mentions.modules.resolving import starts_of

        language, starts = starts_of(workspace, ref)
        module, _ = language.descend(workspace, starts[0])
        names, _ = language.members(workspace, module)
        if module.folder is not None:
            names.update(map(paths.stem, workspace.snapshot.children(module.folder)))
        return names

    def spellings(self, workspace: Workspace, path: str, ref: Ref) -> Iterable[str]:
        """Give a code span's dotted name as a string, which it is if it is a key or an event."""
        if ref.surrounding in (IN_EXAMPLE, IN_DIRECTIVE):
            return ()
        return f'"{ref.text}', f"'{ref.text}"

    def defining_files(self, workspace: Workspace, path: str, ref: Ref) -> list[str]:
        return [self.resolve(workspace, path, ref).targets[0].path]

    def names_defined_in(self, data: bytes, path: str) -> set[str]:
        from mnemo.features.mentions.modules.facts import read_exports
        from mnemo.formats.source.languages import language_of

        return set(read_exports(data, language_of(path)).names)


def _words_at_risk(change: Change) -> set[str]:
    """Give the words that some module may have lost: its names, or its own if it is gone."""
    words = set()
    for path in change.paths:
        if path.endswith(_SOURCES) or paths.name(path) == "package.json":
            words.update(vanished_words(change, path))
    for path in removed_paths(change):
        if path.endswith(_SOURCES) or "." not in paths.name(path):
            words.update(re.findall(r"\w+", paths.stem(path)))
    return words
