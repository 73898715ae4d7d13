# OpenTofu and the Terraform providers that check the simulator and stand beside this provider in the benchmarks.
PEERS := opentofu=1.11.5 terraform-provider-aws=6.46.0 terraform-provider-google=7.33.0

.tools/peers/.installed: mk/peers.mk
	@command -v micromamba >/dev/null || { \
		echo "micromamba is not on PATH. It installs OpenTofu and the Terraform providers from conda-forge:" >&2; \
		echo "see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2; \
		exit 1; }
	rm -rf $(@D)
	micromamba create --yes --quiet --prefix $(abspath $(@D)) --override-channels --channel conda-forge $(PEERS)
	touch $@
