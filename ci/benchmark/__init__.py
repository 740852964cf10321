"""Whole-process timings, reported as ratios from one run."""
