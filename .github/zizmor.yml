rules:
  unpinned-uses:
    config:
      policies:
        # GitHub's own actions are followed by tag; any other must be pinned to a commit.
        actions/*: ref-pin
        "*": hash-pin
  self-repository:
    ignore:
      # The workflow tries the Action as checked out, and actionlint does not know `$/`.
      - ci.yml
