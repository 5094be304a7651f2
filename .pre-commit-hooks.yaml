- id: goldgate-verify
  name: goldgate verify
  description: Stops a commit that adds a secret, weakens a test, swallows an error or builds an injection.
  entry: goldgate verify --staged --allow-empty
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
