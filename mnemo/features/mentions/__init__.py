"""Mentions: words that name a file, a line, a command or a symbol without linking to it."""
