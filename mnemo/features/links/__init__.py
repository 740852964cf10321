"""Links, anchors and documentation sites; moving files; and judging any reference that dangles."""
