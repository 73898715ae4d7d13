// Package promises tests what the provider guarantees, for every resource alike. See docs/guarantees.md.
package promises
