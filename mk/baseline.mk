BASELINE := tests/compat/testdata/$(VERSION)

.PHONY: baseline
baseline: build $(PULUMI_YAML) ## Record this version's schema and state, which later versions must keep working
	@test ! -e $(BASELINE) || { echo "$(BASELINE) exists, and a release's baseline is never rewritten." >&2; exit 1; }
	$(SLOW_TEST) -tags cli -run TestReleasedState ./tests/cli -baseline $(abspath $(BASELINE))
	cp schema.json $(BASELINE)
