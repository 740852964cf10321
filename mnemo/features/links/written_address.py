"""The base of the kinds of reference that markup may wrap, escape or define elsewhere."""

from mnemo.core.model.refs import LINK, Ref, Splice, Target
from mnemo.core.refs.kind import Cited, RefKind
from mnemo.formats import DOC_FORMATS
from mnemo.formats.spelling import address_span


class WrittenAddress(RefKind):
    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Return the edit that replaces just the address inside a reference with that of `new`.

        Return None if the address cannot be located in the file's text.
        """
        workspace, path, ref = cited
        row = DOC_FORMATS.get(workspace.scope.doc_format_of(path))
        if row and row.write_address and ref.kind == LINK:
            # The address is not in the file as `ref` has it, but its span holds nothing else.
            return [Splice(ref.start, ref.end, row.write_address(new.text))]
        span = address_span(workspace.text(path), ref)
        if span is None:
            return None
        return [Splice(*span, new.text)]
