"""What `init` and `doctor` say of decisions."""

from mnemo.core.setup import Setup


class DecisionsSetup(Setup):
    pass
