version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      # These return a diagnostic that is already in a list, only so that calls can be chained.
      exclude-functions:
        - (*github.com/codexgen/codexgen/internal/diag.List).Errorf
        - (*github.com/codexgen/codexgen/internal/diag.List).Warnf
        - (*github.com/codexgen/codexgen/internal/diag.Diagnostic).Suggest
        - (*github.com/codexgen/codexgen/internal/diag.Diagnostic).Note
        - (*github.com/codexgen/codexgen/internal/diag.Diagnostic).DidYouMean
        - (*github.com/codexgen/codexgen/codex/internal/check.Chapter).errorf
        - (*github.com/codexgen/codexgen/codex/internal/check.Chapter).undefined
    misspell:
      mode: restricted
  exclusions:
    generated: strict

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
