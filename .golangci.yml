version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, misspell, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
  settings:
    depguard:
      # Imports go from higher layers to lower ones. Each rule denies one layer to every internal
      # package except those in that layer or above it, so an unlisted package is in the lowest.
      rules:
        cli-layer:
          files:
            - "**/runner/internal/**"
            - "!**/runner/internal/e2e/**"
          deny:
            - pkg: aoc/runner/cli
        command-layer:
          files:
            - "**/runner/internal/**"
            - "!**/runner/internal/command/**"
          deny:
            - pkg: aoc/runner/internal/command
        report-layer:
          files:
            - "**/runner/internal/**"
            - "!**/runner/internal/{command,report}/**"
          deny:
            - pkg: aoc/runner/internal/report
        engine-layer:
          files:
            - "**/runner/internal/**"
            - "!**/runner/internal/{command,report,engine,site,sim,delve,filewatcher}/**"
          deny:
            - pkg: aoc/runner/internal/engine
            - pkg: aoc/runner/internal/site
            - pkg: aoc/runner/internal/sim
            - pkg: aoc/runner/internal/delve
            - pkg: aoc/runner/internal/filewatcher
        build-layer:
          files:
            - "**/runner/internal/**"
            - "!**/runner/internal/{command,report,engine,site,sim,delve,filewatcher}/**"
            - "!**/runner/internal/{build,process,trace}/**"
          deny:
            - pkg: aoc/runner/internal/build
            - pkg: aoc/runner/internal/process
            - pkg: aoc/runner/internal/trace
        workspace-layer:
          files:
            - "**/runner/internal/**"
            - "!**/runner/internal/{command,report,engine,site,sim,delve,filewatcher}/**"
            - "!**/runner/internal/{build,process,trace,workspace}/**"
          deny:
            - pkg: aoc/runner/internal/workspace
