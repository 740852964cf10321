"""Comments that cite sections, decisions and entries; and the code that sections list."""
