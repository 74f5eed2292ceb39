version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        ground:
          files: ["${base-path}/internal/**"]
          deny:
            - {pkg: github.com/codexgen/codexgen/codex, desc: internal/ is the ground that the stages stand on}
            - {pkg: github.com/codexgen/codexgen/lower, desc: internal/ is the ground that the stages stand on}
            - {pkg: github.com/codexgen/codexgen/demoplan, desc: internal/ is the ground that the stages stand on}
            - {pkg: github.com/codexgen/codexgen/emitgo, desc: internal/ is the ground that the stages stand on}
            - {pkg: github.com/codexgen/codexgen/emitwgsl, desc: internal/ is the ground that the stages stand on}
            - {pkg: github.com/codexgen/codexgen/cmd, desc: internal/ is the ground that the stages stand on}
    errcheck:
      # These return a diagnostic that is already in a list, only so that calls can be chained.
      exclude-functions:
        - (*github.com/codexgen/codexgen/internal/diag.List).Errorf
        - (*github.com/codexgen/codexgen/internal/diag.List).Warnf
        - (*github.com/codexgen/codexgen/internal/diag.Diagnostic).Suggest
        - (*github.com/codexgen/codexgen/internal/diag.Diagnostic).Note
        - (*github.com/codexgen/codexgen/internal/diag.Diagnostic).DidYouMean
        - (*github.com/codexgen/codexgen/internal/diag.Diagnostic).Replace
        - (*github.com/codexgen/codexgen/codex/internal/check.Chapter).errorf
        - (*github.com/codexgen/codexgen/codex/internal/check.Chapter).undefined
    exhaustive:
      # A switch on a few constants only says so with //exhaustive:ignore, and a table with a row for each with //exhaustive:enforce.
      check: [switch, map]
      explicit-exhaustive-map: true
      default-signifies-exhaustive: false
      ignore-enum-types: vector\.Reg$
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
