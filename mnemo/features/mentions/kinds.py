"""The kinds of mention."""

from mnemo.features.mentions.addresses import AddressMention
from mnemo.features.mentions.commandline.kinds import FlagMention, SubcommandMention
from mnemo.features.mentions.drift import Mention
from mnemo.features.mentions.files import PathMention
from mnemo.features.mentions.lines import LineMention
from mnemo.features.mentions.modules.kind import ExportMention
from mnemo.features.mentions.scripts import CommandMention
from mnemo.features.mentions.snippets import SnippetMention
from mnemo.features.mentions.symbols import SymbolMention
from mnemo.features.mentions.variables import VariableMention

# In the order of their repair. A snippet's repair takes in all that it shows, so it comes first.
KINDS: tuple[Mention, ...] = (
    SnippetMention(),
    PathMention(),
    AddressMention(),
    CommandMention(),
    SubcommandMention(),
    FlagMention(),
    ExportMention(),
    SymbolMention(),
    VariableMention(),
    LineMention(),
)
