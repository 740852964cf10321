"""Sections as people cite them: `Step 3`, `guide.md section 2`, or a title in quotes."""
