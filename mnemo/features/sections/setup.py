"""What `init` and `doctor` say of sections."""

from mnemo.core.setup import Setup


class SectionsSetup(Setup):
    pass
