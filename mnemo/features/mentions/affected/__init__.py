"""`mnemo affected`: the sections of docs that a change gives a reason to reread."""
