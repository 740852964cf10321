"""Finding one sort of thing in any format's text."""
