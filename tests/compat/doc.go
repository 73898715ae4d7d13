// Package compat holds the schema and the stack state of each release, under testdata/<version>, and tests the current
// build against them. `make baseline` adds the current version's; those of earlier versions are never rewritten.
package compat
