"""References, what they name, and what comes of resolving one."""

from enum import Enum, auto
from typing import Final, Literal, NamedTuple

# The kinds of reference that more than one feature speaks of.
LINK = "link"
COMMENT_LINK = "comment"
WIKILINK = "wikilink"
NOTE_LINK = "note link"
CARD = "card"
SECTION = "section"
# A heading or a numbered item as words cite it: `Step 3`, or a title in quotes.
PART = "part"
DECISION = "decision"
ENTRY = "entry"
BINDING = "binding"
IMPACT = "impact"
# A site's own: a page in its generator's notation, an included file, a Sphinx label, and the
# title of a section of the same reStructuredText doc.
PAGE = "page"
INCLUDE = "include"
LABEL = "label"
TITLE = "title"
# A file that a page imports, or names in its front matter; a path in a site's own settings.
IMPORT = "import"
SETTING = "setting"
# A note or folder that a query, or a field of front matter, names without a link.
QUERY = "query"
# An id of a `[[series]]`, such as `REQ-12`.
MEMBER = "member"
# A numbered point of a decision, such as the `D5` of `ADR-2 D5`.
POINT = "point"
# Mentions: words that name code without linking to it. A snippet is a fenced block.
PATH = "path"
LINES = "lines"
COMMAND = "command"
SYMBOL = "symbol"
SNIPPET = "snippet"

# How an id is tied to the doc named before it.
Naming = Literal["", "linked", "named", "near"]
# It labels a link to that doc, or follows one.
LINKED: Final = "linked"
# It follows the doc's name at once, or after some punctuation.
NAMED: Final = "named"
NEAR: Final = "near"

# How an address is written, where that is not as the doc's own format writes a link.
Notation = Literal["", "html", "loose", "from root", "conditional"]
# In raw HTML, which a site's generator leaves as it is.
IN_HTML: Final = "html"
# Where a value only may be an address.
LOOSE: Final = "loose"
# As a route from the site's root, whatever the site's base, with or without a slash in front.
FROM_ROOT: Final = "from root"
# In text that a build may skip.
CONDITIONAL: Final = "conditional"

# Whether an included file becomes part of the page, or is only shown.
Inclusion = Literal["", "text", "code"]
AS_TEXT: Final = "text"
AS_CODE: Final = "code"

# What a mention stands in, where that is not prose.
Surrounding = Literal[
    "", "import", "url", "link", "code", "other package", "example", "tree", "settings", "directive"
]
# Its path is relative only to its own file's folder, as an import's or a symlink's does.
IN_IMPORT: Final = "import"
IN_URL: Final = "url"
# For an address: it is followed by a click, where a generator treats an image otherwise.
IN_LINK: Final = "link"
IN_CODE: Final = "code"
# A command that is run in another folder or package.
IN_OTHER_PACKAGE: Final = "other package"
# In a block of code that is not shell.
IN_EXAMPLE: Final = "example"
# In a drawing of folders and their files.
IN_TREE: Final = "tree"
# In a file that tools run or read, such as a workflow.
IN_SETTINGS: Final = "settings"
# In an order to document a definition, such as mkdocstrings' `::: kiln.fire`.
IN_DIRECTIVE: Final = "directive"

# What stands between the ends of a range: `1-3`, `1–3`, `1..3` or `1 through 3`.
RANGE_SIGN = r" ?(?:--?|[–—]|\.\.|through|to) ?"


class Ref(NamedTuple):
    """A reference as one file writes it. Offsets count UTF-8 bytes of its normalised text."""

    kind: str
    # A link's destination, or an id without its sign.
    text: str
    start: int
    end: int
    # What narrows down where `text` is sought: the `a.md` of `a.md §3`, or a binding's symbol.
    qualifier: str = ""
    # For a `§`, a doc named further off: the `a.md` of "See a.md, and above all its §3".
    # For a part, the words that name its doc.
    doc_in_sentence: str = ""
    # For a binding or an impact, the id of the section or entry that lists it.
    listed_in: str = ""
    # For a path in a full URL, the project and the branch that the URL names, after a space.
    project_and_branch: str = ""
    # The number of the comment that holds it, or -1 outside source code.
    comment: int = -1
    # It stands in a record's status or front matter, which have a rule of their own.
    in_status: bool = False
    # Each of these is for one kind of reference: an id, an address, an include, a mention.
    naming: Naming = ""
    notation: Notation = ""
    inclusion: Inclusion = ""
    surrounding: Surrounding = ""
    # For a mentioned path, the folder that a `cd` or a drawn tree has entered by then.
    folder: str = ""

    @property
    def is_plain_link(self) -> bool:
        """Whether it is an ordinary link: not in a special notation, an include or a status."""
        return not (self.notation or self.inclusion or self.in_status)


class Def(NamedTuple):
    """A heading or section that references can name."""

    # The preferred one first.
    names: tuple[str, ...]
    title: str
    start: int
    end: int
    level: int = 0
    # The index of the one above it.
    parent: int = -1


class Target(NamedTuple):
    """A file or folder, or a name in it. It has no position, so an edit disturbs no citer."""

    path: str
    name: str = ""


class Reach(Enum):
    """How far a reference gets towards what it names."""

    FOUND = auto()
    # Its file is known, if it has a target, but what it means there is a guess.
    GUESSED = auto()
    AMBIGUOUS = auto()
    NO_FILE = auto()
    NO_NAME = auto()
    UNREADABLE = auto()
    # It was not found, but something that mnemo cannot see may define it.
    UNKNOWN = auto()
    # It leads where mnemo does not look.
    FOREIGN = auto()


class Resolution(NamedTuple):
    """What comes of looking a reference up."""

    reach: Reach
    # What it leads to or, if it dangles, what it asks for.
    targets: tuple[Target, ...] = ()
    # The files in which its name was sought; for UNREADABLE, the one at fault.
    searched: tuple[str, ...] = ()
    # Why the name is not there, where there can be several causes.
    cause: str = ""
    # For UNKNOWN: there is a sign that the build makes this very target, as in an ignored folder.
    is_built: bool = False

    @property
    def dangles(self) -> bool:
        """Whether the reference is known to lead nowhere."""
        return self.reach in (Reach.NO_FILE, Reach.NO_NAME, Reach.UNREADABLE)

    @property
    def found(self) -> tuple[Target, ...]:
        """The targets that exist: none if the reference dangles."""
        if self.dangles:
            return ()
        return self.targets

    @property
    def file(self) -> str | None:
        """The file or folder that the reference reaches, even if its anchor or id is missing."""
        if not self.targets or self.reach == Reach.NO_FILE:
            return None
        return self.targets[0].path


FOREIGN = Resolution(Reach.FOREIGN)


class Splice(NamedTuple):
    """Replace a span of the normalised text. Line breaks in `text` are written as LF."""

    start: int
    end: int
    text: str
    # It changes words that a reader sees, unlike a link's destination.
    is_shown: bool = False
