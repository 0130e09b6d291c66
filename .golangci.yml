version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - revive
    - unconvert
    - unparam
  settings:
    misspell:
      ignore-rules: [centre, centres]
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      rules:
        core:
          files: ["**/core/**", "!$test"]
          deny:
            - { pkg: falconer/drivers, desc: core imports no other folder }
            - { pkg: falconer/logs, desc: core imports no other folder }
            - { pkg: falconer/configs, desc: core imports no other folder }
            - { pkg: falconer/tui, desc: core imports no other folder }
            - { pkg: falconer/cmd, desc: core imports no other folder }
        drivers:
          files: ["**/drivers/**", "!$test"]
          deny:
            - { pkg: falconer/logs, desc: drivers import core only }
            - { pkg: falconer/configs, desc: drivers import core only }
            - { pkg: falconer/tui, desc: drivers import core only }
            - { pkg: falconer/cmd, desc: drivers import core only }
        logs:
          files: ["**/logs/**", "!$test"]
          deny:
            - { pkg: falconer/configs, desc: logs import core and drivers only }
            - { pkg: falconer/tui, desc: logs import core and drivers only }
            - { pkg: falconer/cmd, desc: logs import core and drivers only }
        configs:
          files: ["**/configs/**", "!$test"]
          deny:
            - { pkg: falconer/tui, desc: configs import settings types only }
            - { pkg: falconer/cmd, desc: configs import settings types only }
        tui:
          files: ["**/tui/**", "!$test"]
          deny:
            - { pkg: falconer/drivers, desc: the console imports core and logs only }
            - { pkg: falconer/configs, desc: the console imports core and logs only }
            - { pkg: falconer/cmd, desc: the console imports core and logs only }
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
