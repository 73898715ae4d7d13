# Only the command line can set these, so no variable in the environment ever selects a real account.
given = $(if $(filter command line,$(origin $(1))),$($(1)))
ACCEPTANCE_FLAGS := $(strip \
	$(if $(call given,ACCOUNT),-account '$(ACCOUNT)') $(if $(call given,CLOUDS),-clouds '$(CLOUDS)') \
	$(if $(call given,SIMULATOR),-simulator '$(SIMULATOR)') $(if $(call given,CLEANUP),-cleanup '$(CLEANUP)'))

.PHONY: acceptance
acceptance: build $(PULUMI_YAML) ## Take each resource through its life and probe the open questions; see docs/acceptance.md
	go build -o bin/ ./tests/acceptance
	@exec bin/acceptance $(ACCEPTANCE_FLAGS)
	$(if $(ACCEPTANCE_FLAGS),,$(SLOW_TEST) -tags acceptance -run '$(RUN)' ./tests/acceptance)
