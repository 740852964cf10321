"""Looking up an import or a dotted name, in the language that its qualifier gives."""

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import FOREIGN, Reach, Ref, Resolution
from mnemo.features.mentions.modules.go import Go
from mnemo.features.mentions.modules.javascript import JavaScript
from mnemo.features.mentions.modules.language import Language, Start
from mnemo.features.mentions.modules.python import Python
from mnemo.features.mentions.modules.rust import Rust

LANGUAGES: dict[str, Language] = {
    "python": Python(),
    "javascript": JavaScript(),
    "go": Go(),
    "rust": Rust(),
}
# Of several modules of one name, the best answer counts.
_BEST_FIRST = (Reach.FOUND, Reach.UNKNOWN, Reach.NO_NAME)


def starts_of(workspace: Workspace, ref: Ref) -> tuple[Language, list[Start]]:
    """Give a name's language, and the project's modules that it may start from."""
    language_name, _, module = ref.qualifier.partition(" ")
    language = LANGUAGES[language_name]
    return language, language.starts(workspace, module, ref.text)


def resolve_export(workspace: Workspace, ref: Ref) -> Resolution:
    """Find the module, or the name in one, that a mention means. Another project's is `FOREIGN`."""
    language, starts = starts_of(workspace, ref)
    answers = [language.look_up(workspace, start) for start in starts]
    if not answers:
        return FOREIGN
    best = min(answers, key=lambda answer: _BEST_FIRST.index(answer.reach))
    if sum(answer.reach == Reach.FOUND for answer in answers) > 1:
        return best._replace(reach=Reach.AMBIGUOUS)
    return best


def written_module(workspace: Workspace, ref: Ref) -> str:
    """Give as much of a name as is a module that exists: `kiln.heat` of `kiln.heat.nope.Ramp`."""
    language, starts = starts_of(workspace, ref)
    _, left = language.descend(workspace, starts[0])
    _, _, module = ref.qualifier.partition(" ")
    if language.separator == "/":
        return module or workspace.show(starts[0].module.path)
    words = list(filter(None, f"{module}{language.separator}{ref.text}".split(language.separator)))
    return language.separator.join(words[: len(words) - len(left)])
