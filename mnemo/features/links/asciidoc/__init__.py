"""AsciiDoc's references, whose meaning depends on the document that their file is part of."""
