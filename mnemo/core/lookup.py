"""What a feature tells `mnemo query`, `mnemo graph` and the editor."""


class Lookup:
    pass
