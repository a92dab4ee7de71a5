version: "2"

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gocritic
    - mirror
    - modernize
    - nilerr
    - nilnesserr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - rowserrcheck
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    gocritic:
      disabled-checks: [argOrder, ifElseChain] # both flag code that reads well as it is
    modernize:
      disable: [slicesbackward, slicescontains, stringsbuilder] # the solver's inner loops stay plain
    staticcheck:
      checks: [all, -QF*, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022] # revive has the naming and comment rules
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      # Scores and credits are exact in floats, and one failed check should not hide the next.
      disable: [float-compare, require-error]
    depguard:
      # Imports point down the list in docs/architecture.md. Tests may also read catalogs with sheettest.
      rules:
        app-and-below:
          files: ["**/internal/**"]
          list-mode: lax
          deny:
            - {pkg: termwise/web, desc: only web knows of pages}
            - {pkg: github.com/labstack/echo, desc: only web knows of pages}
        api:
          files: ["**/web/api/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: termwise/web, desc: the pages mount the API}
        embedded:
          files: ["**/examples/*.go", "**/migrations/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: termwise/, desc: these hold files and nothing else}
        helpers:
          files: ["$all", "!$test", "!**/bench/**", "!**/webtest/**", "!**/authtest/**", "!**/batchtest/**", "!**/plantest/**", "!**/sheettest/**"]
          list-mode: lax
          deny:
            - {pkg: testing, desc: only tests and benchmarks import it}
            - {pkg: github.com/stretchr/testify, desc: only tests and benchmarks import it}
        solve:
          files: ["**/internal/planner/solve/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: termwise/internal/planner$, desc: imports point down}
            - {pkg: termwise/internal/planner/draw, desc: imports point down}
        auth:
          files: ["**/internal/auth/**"]
          list-mode: lax
          deny:
            - {pkg: termwise/internal/app, desc: imports point down}
        store:
          files: ["**/internal/store/**"]
          list-mode: lax
          deny:
            - {pkg: termwise/internal/app, desc: imports point down}
            - {pkg: termwise/internal/auth, desc: imports point down}
        cohort:
          files: ["**/internal/cohort/**"]
          list-mode: lax
          deny:
            - {pkg: termwise/internal/app, desc: imports point down}
            - {pkg: termwise/internal/auth, desc: imports point down}
            - {pkg: termwise/internal/store, desc: imports point down}
        batch:
          files: ["**/internal/batch/**"]
          list-mode: lax
          allow: [termwise/internal/batch, termwise/internal/sched]
          deny:
            - {pkg: termwise/, desc: imports point down}
        sheet:
          files: ["**/internal/sheet/**"]
          list-mode: lax
          allow: [termwise/internal/sheet, termwise/internal/planner, termwise/internal/catalog, termwise/internal/sched]
          deny:
            - {pkg: termwise/, desc: imports point down}
        planner:
          files: ["**/internal/planner/**", "!$test", "!**/plantest/**"]
          list-mode: lax
          allow: [termwise/internal/planner, termwise/internal/catalog, termwise/internal/sched]
          deny:
            - {pkg: termwise/, desc: imports point down}
        catalog:
          files: ["**/internal/catalog/**", "!$test"]
          list-mode: lax
          allow: [termwise/internal/catalog, termwise/internal/sched]
          deny:
            - {pkg: termwise/, desc: imports point down}
        sched:
          files: ["**/internal/sched/**"]
          list-mode: lax
          allow: [termwise/internal/sched]
          deny:
            - {pkg: termwise/, desc: imports point down}
        plan:
          files: ["**/internal/planner/plan/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: termwise/internal/planner/solve, desc: the verifier stands apart from the solver}
            - {pkg: termwise/internal/planner$, desc: the verifier stands apart from the solver}
        rule-and-credit:
          files: ["**/internal/catalog/rule/**", "**/internal/catalog/credit/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: termwise/internal/catalog$, desc: imports point down}
            - {pkg: termwise/internal/catalog/prose, desc: imports point down}
        sql:
          files: ["$all", "!**/internal/store/**", "!**/bench/everything/bare.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: database/sql, desc: only store has SQL}
            - {pkg: github.com/mattn/go-sqlite3, desc: only store has SQL}
  exclusions:
    generated: lax
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [termwise]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
