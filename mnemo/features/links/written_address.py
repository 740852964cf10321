"""The base of the kinds of reference that markup may wrap, escape or define elsewhere."""

from mnemo.core.model.refs import Ref, Splice, Target
from mnemo.core.refs.kind import Cited, RefKind
from mnemo.formats.spelling import address_span


class WrittenAddress(RefKind):
    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Return the edit that replaces just the address inside a reference with that of `new`.

        Return None if the address cannot be located in the file's text.
        """
        span = address_span(cited.workspace.text(cited.path), cited.ref)
        if span is None:
            return None
        return [Splice(*span, new.text)]
