"""The vault presets, a folder each, and the commands that span them."""
