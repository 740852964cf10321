"""Everything that writes to the working tree."""
