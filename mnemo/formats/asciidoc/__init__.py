"""AsciiDoc, as Asciidoctor reads it."""

# Its kinds of reference. Each is looked up in another way, and none as a Markdown link is.
XREF = "xref"
LINK_MACRO = "link macro"
IMAGE_MACRO = "image macro"
INCLUDE_DIRECTIVE = "include directive"
# The qualifier of a cross reference that is written as `<<id>>`, and not as `xref:id[]`.
SHORTHAND = "<<>>"
