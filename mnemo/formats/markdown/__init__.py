"""CommonMark, as GitHub extends it."""
