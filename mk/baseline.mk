BASELINE := tests/compat/testdata/$(VERSION)

.PHONY: baseline
baseline: build $(PULUMI) $(NODE_MODULES) $(PYTHON) ## Record this version's schema, state, examples and unfinished work, which later versions must keep working
	@test ! -e $(BASELINE) || { echo "$(BASELINE) exists, and a release's baseline is never rewritten." >&2; exit 1; }
	@git diff --stat --exit-code HEAD -- provider examples sdk schema.json VERSION || { echo "Commit these first: a baseline names its commit." >&2; exit 1; }
	go run ./tools/generate -check
	@# Half a baseline would pass for a whole one, so a failure leaves none.
	trap 'rm -rf $(BASELINE)' EXIT && \
	mkdir $(BASELINE) && cp schema.json $(BASELINE) && \
	$(GO_TEST) -count=1 -timeout 30m -run TestRecord ./tests/compat -record $$(git rev-parse --short HEAD) && \
	$(SLOW_TEST) -tags cli -run TestReleased ./tests/cli -baseline $(abspath $(BASELINE)) && \
	trap - EXIT
	$(GO_TEST) -count=1 -timeout 30m ./tests/compat
