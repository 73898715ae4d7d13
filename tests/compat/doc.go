// Package compat holds the schema, stack state and examples of each release, under testdata/<version>, and tests the current
// build against them. `make baseline` adds the current version's; those of earlier versions are never rewritten.
//
// The folder "unfinished" of a release holds state that it wrote when it was interrupted or had failed, each with the
// history of its cloud. After `make baseline`, this records them for the current version:
//
//	go test ./tests/compat -run TestRecord -record <the release's commit>
package compat
