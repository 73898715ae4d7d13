// Package packages tests what `make dist` builds, installed as docs/install.md says. `make test-packages` runs it.
package packages
