"""What `init` and `doctor` say of mentions."""

from mnemo.core.setup import Setup


class MentionsSetup(Setup):
    pass
