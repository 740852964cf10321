"""`mnemo mv` and `mnemo fix`: keeping references, settings and symlinks on files that move."""
