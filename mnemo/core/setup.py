"""What a feature tells `mnemo init` and `mnemo doctor`."""


class Setup:
    pass
