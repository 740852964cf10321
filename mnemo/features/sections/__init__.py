"""`§` references to the numbered sections of docs, and renaming a section."""
