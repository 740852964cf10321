"""Vaults: what each file is, and where links lead. This loads only where there is one."""
