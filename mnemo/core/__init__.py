"""The engine: snapshots, settings, the index, rules and the write transaction.

It knows no feature by name. `feature.py` lists all that a feature can add to it.
"""
