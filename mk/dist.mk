PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64

# $(call dist,folder,platforms)
dist = VERSION='$(VERSION)' LDFLAGS='$(LDFLAGS)' scripts/dist.sh $(1) $(2)

.PHONY: dist test-packages

dist: ## Build the release archives, the npm tarball and the Python wheel into dist/
	$(call dist,dist,$(PLATFORMS))

test-packages: $(PULUMI) ## Install this machine's packages outside the checkout, and use them
	$(call dist,.tools/dist,$$(go env GOHOSTOS)-$$(go env GOHOSTARCH))
	$(SLOW_TEST) -tags packages -run '$(RUN)' ./tests/packages
