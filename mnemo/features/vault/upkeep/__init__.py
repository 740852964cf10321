"""What the upkeep commands of all presets share."""
