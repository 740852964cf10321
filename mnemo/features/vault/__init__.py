"""Obsidian vaults: their links and front matter, and the presets that do an agent's upkeep."""
