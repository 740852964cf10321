"""Whether a reference that dangles may block: how it fared before, and how its like fare."""
