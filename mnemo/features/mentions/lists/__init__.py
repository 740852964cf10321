"""Lists in docs that mirror something: a folder, a command's flags, some statuses."""
