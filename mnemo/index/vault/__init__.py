"""Vaults: what each file is, where links lead, and what each preset holds to be right.

Rules and upkeep both read these definitions. They load only where there is a vault.
"""
