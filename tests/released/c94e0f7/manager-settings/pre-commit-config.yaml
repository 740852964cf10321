repos:
  - repo: local
    hooks:
      - id: mnemo
        name: mnemo
        entry: mnemo check
        language: system
        always_run: true
        pass_filenames: false
        verbose: true
        stages:
          - pre-commit
          - pre-merge-commit
