"""Runs the rules over two snapshots and decides what the change is to blame for."""
