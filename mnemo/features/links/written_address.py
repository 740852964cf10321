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
        doc_format = DOC_FORMATS.get(workspace.scope.doc_format_of(path))
        if doc_format and doc_format.write_address and ref.kind == LINK:
            # This format does not write addresses as URLs: Org would write `a.org#setup` as
            # `a.org::#setup`. The span is just the address, so replace it whole, in that syntax.
            return [Splice(ref.start, ref.end, doc_format.write_address(new.text))]
        span = address_span(workspace.text(path), ref)
        if span is None:
            return None
        return [Splice(*span, new.text)]
