"""The ways to finish a reference that is being typed."""

from typing import NamedTuple

from lsprotocol import types

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Completion, lookups_of
from mnemo.core.model.findings import Place
from mnemo.core.model.secrets import redacted
from mnemo.core.model.text import line_start
from mnemo.core.refs.kind import Cited
from mnemo.formats import doc_format
from mnemo.formats.asciidoc import SHORTHAND
from mnemo.formats.markdown.outline import is_local
from mnemo.lsp.addresses import anchor_choices, path_choices
from mnemo.lsp.hover import caption_of
from mnemo.lsp.open_links import open_link
from mnemo.lsp.places import PositionConverter

# The editor asks unprompted after each of these.
TRIGGERS = ("§", "#", "[", "-", "(", "/")
# How far back from the cursor the start of a reference is sought.
_LOOKBACK_CHARACTERS = 300


class _Offer(NamedTuple):
    completion: Completion
    is_of_paths: bool = False

    def kind_of(self, word: str) -> types.CompletionItemKind:
        """Return the kind of one of its choices, by which the editor picks an icon."""
        if not self.is_of_paths:
            return types.CompletionItemKind.Reference
        if word.endswith("/"):
            return types.CompletionItemKind.Folder
        return types.CompletionItemKind.File


def completions(converter: PositionConverter, path: str, offset: int) -> list[types.CompletionItem]:
    """Return the ways to finish the reference that is being typed at `offset`, if one is."""
    text = converter.workspace.text(path)
    before = text[line_start(text, offset) : offset].decode()[-_LOOKBACK_CHARACTERS:]
    offer = _offer(converter.workspace, path, before)
    if offer is None:
        return []
    completion = offer.completion
    span = converter.range(Place(path, offset - len(completion.typed.encode()), offset))
    # Of two choices with one text, the later is kept.
    details = {choice.text: choice.detail for choice in completion.choices}
    items = []
    for index, (word, detail) in enumerate(details.items()):
        item = types.CompletionItem(
            word,
            kind=offer.kind_of(word),
            detail=redacted(_detail_text(converter.workspace, detail)),
            # Or else the editor would sort §10 before §2.
            sort_text=f"{index:06}",
            text_edit=types.TextEdit(span, word),
        )
        items.append(item)
    return items


def _detail_text(workspace: Workspace, detail: str | Place) -> str:
    """Return the text shown beside a completion: `detail`, or a place's title and status."""
    if isinstance(detail, str):
        return detail
    return " · ".join(filter(None, caption_of(workspace, detail)))


def _offer(workspace: Workspace, path: str, before: str) -> _Offer | None:
    """Return the completions for the reference that the text `before` the cursor ends in, if any.

    A feature that is certain wins, as after `[[`. Next comes a link's address, as after `](`, and
    then the first feature that offers anything.
    """
    candidates = []
    if of_link := _link_offer(workspace, path, before):
        candidates.append(of_link)
    for lookup in lookups_of(workspace):
        if completion := lookup.completion(workspace, path, before):
            if completion.is_certain:
                return _Offer(completion)
            candidates.append(_Offer(completion))
    if not candidates:
        return None
    return candidates[0]


def _link_offer(workspace: Workspace, path: str, before: str) -> _Offer | None:
    """Return the completions for the last part of a link's address, if one is being typed."""
    ref = open_link(workspace.scope.doc_format_of(path) or doc_format(path), before)
    if ref is None:
        return None
    cited = Cited(workspace, path, ref)
    # AsciiDoc's `<<setup>>` names an id with no `#`.
    if "#" in ref.text or ref.qualifier == SHORTHAND:
        lead, typed = _split_after("#", ref.text)
        return _Offer(Completion(typed, anchor_choices(cited, lead)))
    if ref.text and not is_local(ref.text):
        return None
    lead, typed = _split_after("/", ref.text)
    return _Offer(Completion(typed, path_choices(cited, lead)), is_of_paths=True)


def _split_after(sign: str, address: str) -> tuple[str, str]:
    """Divide an address after its last `sign`. Without one, the first part is empty."""
    index = address.rfind(sign) + 1
    return address[:index], address[index:]
