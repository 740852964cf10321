"""What `init` and `doctor` say of citations."""

from mnemo.core.setup import Setup


class CitationsSetup(Setup):
    pass
