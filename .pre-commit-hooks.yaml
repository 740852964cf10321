# Deleted files are never passed to a hook, so these hooks always run and take no file names.
# Without `verbose`, the warnings of a commit that passes would be hidden.
- id: mnemo
  name: mnemo
  description: Refuse a change that breaks a reference or rewrites recorded history.
  entry: mnemo check
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push]
  minimum_pre_commit_version: "3.2.0"
# It stages nothing: pre-commit could then not put back the unstaged edits that it has set aside.
- id: mnemo-fix
  name: mnemo fix
  description: Repair the references that a move or a renumbering broke.
  entry: mnemo fix --apply
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
- id: mnemo-validate-workspace
  name: mnemo validate-workspace
  description: Report every finding in the working tree.
  entry: mnemo validate-workspace
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [manual]
  minimum_pre_commit_version: "3.2.0"
