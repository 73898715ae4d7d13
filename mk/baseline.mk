BASELINE := tests/compat/testdata/$(VERSION)

.PHONY: baseline
baseline: build $(PULUMI_YAML) ## Record this version's schema, state and examples, which later versions must keep working
	@test ! -e $(BASELINE) || { echo "$(BASELINE) exists, and a release's baseline is never rewritten." >&2; exit 1; }
	$(SLOW_TEST) -tags cli -run TestReleasedState ./tests/cli -baseline $(abspath $(BASELINE))
	cp schema.json $(BASELINE)
	tar cf - examples/*/{go/main.go,python/__main__.py,typescript/index.ts} | tar xf - -C $(BASELINE)
