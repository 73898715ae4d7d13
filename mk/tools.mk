# The pinned Pulumi CLI, its language hosts and the linter. Each is a module of its own: they do not compile together.
TOOLS := .tools/bin
PULUMI_VERSION := $(shell awk '$$1 == "github.com/pulumi/pulumi/pkg/v3" { print $$2 }' tools/pulumi/go.mod)
HOSTS := $(TOOLS)/pulumi-language-python-exec

# $(call build-tool,module,what it is,extra linker flags)
define build-tool
	@echo "Building $(2). This happens once."
	go build -C tools/$(1) -ldflags '-s -w $(3)' -o $(abspath $(TOOLS))/ tool
	@touch $@
endef

$(TOOLS)/pulumi: tools/pulumi/go.mod
	$(call build-tool,pulumi,the Pulumi CLI (about 8 minutes on two cores),-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=$(PULUMI_VERSION))

$(TOOLS)/pulumi-language-yaml: tools/yaml-host/go.mod
	$(call build-tool,yaml-host,Pulumi's YAML host (about 2 minutes))

$(TOOLS)/pulumi-language-python: tools/language-hosts/go.mod
	$(call build-tool,language-hosts,Pulumi's other language hosts (about 1 minute))

$(HOSTS): $(TOOLS)/pulumi-language-python
	install "$$(go list -C tools/language-hosts -m -f '{{.Dir}}' github.com/pulumi/pulumi/sdk/v3)/python/cmd/$(@F)" $@

$(TOOLS)/golangci-lint: tools/lint/go.mod
	$(call build-tool,lint,golangci-lint (about 3 minutes))

.PHONY: tools
tools: $(TOOLS)/pulumi $(TOOLS)/pulumi-language-yaml $(HOSTS) ## Build the pinned Pulumi CLI and language hosts into .tools/bin

# A Pulumi that is already installed is used as it is.
ifeq ($(shell command -v pulumi),)
PULUMI_YAML := $(TOOLS)/pulumi $(TOOLS)/pulumi-language-yaml
PULUMI := $(PULUMI_YAML) $(HOSTS)
endif
