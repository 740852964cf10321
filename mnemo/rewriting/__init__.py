"""Writing repaired references into files of any format, and reading them back."""
