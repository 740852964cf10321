"""Bytes to facts. A fact depends on one blob and the extractor's options, nothing else."""
