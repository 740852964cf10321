"""The reference graph: one module for each kind of reference, and what is done with all kinds."""
