version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      mode: restricted
      ignore-rules: [cancelled]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # Google has deprecated the whole GKE Multi-Cloud API, which has no successor.
      - {linters: [staticcheck], path: "/gcp/", text: "SA1019: .*(gkemulticloud|AwsNodePool)"}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/pulumi-clusters]
