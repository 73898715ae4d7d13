// Package bench measures the provider beside its peers; `make bench` runs it, and docs/performance.md explains it.
// The measurements are written as tests in order to use the simulator and the fake clock. A missed target is printed,
// and fails nothing. The tests run one after another, since most of them need the machine to themselves.
package bench
