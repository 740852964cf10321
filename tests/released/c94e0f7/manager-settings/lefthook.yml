# Ours.
pre-commit:
  commands:
    mnemo:
      run: mnemo check
pre-merge-commit:
  commands:
    mnemo:
      run: mnemo check
