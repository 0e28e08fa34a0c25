# `make test` needs only Rust. docs/development.md describes the other targets.

PEERS := .peers
WHEELS := nvidia-cuda-nvcc==13.0.88 nvidia-nvvm==13.0.88 nvidia-cuda-crt==13.0.88 \
	nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85 nvidia-cuda-nvrtc==13.0.88 \
	nvidia-cuda-cuobjdump==13.2.86 nvidia-cuda-nvdisasm==13.2.86 nvidia-curand==10.4.0.35
TOOLS := target/tools
COVERAGE := $(CURDIR)/target/coverage
PAGE := crates/explain/web
FUZZ_SECONDS := 600
FUZZ_FLAGS := --count 10000
BENCH := target/release/warpcc-bench
MY_LAB = my-labs/lab$(LAB)

.PHONY: build test golden peers lint test-page test-clients test-ulp ulp-table
.PHONY: bench bench-scaling bench-install bench-simulator gpu pass-costs pass-coverage pressure-accuracy
.PHONY: fuzz fuzz-parsers fuzz-mutants lab grade

build:
	cargo build --release

test:
	cargo build --workspace --all-targets
	cargo test --workspace --no-fail-fast -- $(FILTER)

golden:
	WARPCC_UPDATE_GOLDEN=1 cargo test --workspace --test whole -- kernels::golden::kernels

# The random expressions are left out, since they reach rules without checking that each fires.
pass-coverage:
	RUSTFLAGS=-Cinstrument-coverage LLVM_PROFILE_FILE=$(COVERAGE)/passes.profraw \
		cargo test -p warpcc-opt --test passes --target-dir $(COVERAGE) -- --quiet --skip random $(FILTER)
	llvm-profdata-22 merge $(COVERAGE)/passes.profraw -o $(COVERAGE)/passes.profdata
	llvm-cov-22 show "$$(ls -t $(COVERAGE)/debug/deps/passes-*[!.]? | head -1)" -instr-profile $(COVERAGE)/passes.profdata \
		-format html -output-dir $(COVERAGE)/html crates/opt/src

peers: $(PEERS)/installed

$(PEERS)/installed:
	python3 -m pip install --quiet --upgrade --target $(PEERS) $(WHEELS)
	touch $@

$(TOOLS)/installed: tests/clients/requirements.txt
	python3 -m venv $(TOOLS)
	$(TOOLS)/bin/pip install --quiet --requirement $<
	touch $@

$(PAGE)/node_modules: $(PAGE)/package-lock.json
	cd $(PAGE) && npm ci --no-audit --no-fund
	touch $@

lint: $(TOOLS)/installed $(PAGE)/node_modules
	for workspace in . tests/clients tests/fuzz; do (cd $$workspace && cargo fmt --all --check) || exit 1; done
	cargo clippy --workspace --all-targets -- -D warnings
	cargo clippy -p warpcc --no-default-features -- -D warnings
	cargo clippy --manifest-path tests/fuzz/Cargo.toml --target-dir target -- -D warnings
	$(TOOLS)/bin/ruff check .
	$(TOOLS)/bin/ruff format --check .
	$(TOOLS)/bin/mypy
	$(TOOLS)/bin/shellcheck .ci/run $$(git ls-files '*.sh')
	cd $(PAGE) && npm run --silent lint

test-page: $(PAGE)/node_modules
	cargo build --workspace
	cd $(PAGE) && npm test

test-clients: $(TOOLS)/installed peers
	cargo build --workspace
	PATH="$(CURDIR)/$(TOOLS)/bin:$$PATH" pytest -q tests/clients

ULP := PATH="$(CURDIR)/$(PEERS)/nvidia/cu13/bin:$$PATH" $(TOOLS)/bin/python -B crates/headers/tools/ulp.py

test-ulp: $(TOOLS)/installed peers
	cargo build -p warpcc
	$(ULP) target/debug/warpcc --count 500

ulp-table: $(TOOLS)/installed peers
	cargo build --release -p warpcc
	$(ULP) target/release/warpcc --write

bench:
	cargo build --release -p warpcc -p warpcc-bench
	$(BENCH) peers kernels $(FOLDER)

bench-scaling:
	cargo build --release -p warpcc -p warpcc-bench
	$(BENCH) scaling $(FILTER)

bench-install: $(TOOLS)/installed
	cargo build --release -p warpcc -p warpcc-bench
	folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && \
		PATH="$(CURDIR)/$(TOOLS)/bin:$$PATH" tests/clients/install.sh release "$$folder" && \
		$(BENCH) builds kernels/saxpy.cu "$$folder"/*/bin/warpcc

bench-simulator:
	cargo run --release -p warpcc-bench -- simulator

# On a machine with no Rust, copy in a built warpcc-bench and name it with BENCH=PATH.
gpu:
	if command -v cargo >/dev/null; then cargo build --release -p warpcc-bench; fi
	$(BENCH) gpu kernels tests/cases

pass-costs:
	cargo run --release --example pass_costs -- kernels/*.cu

pressure-accuracy:
	cargo run --release --example pressure_accuracy -- kernels/*.cu

fuzz:
	cargo run --release -p warpcc-fuzz-kernels -- $(FUZZ_FLAGS)

fuzz-parsers:
	tests/fuzz/run.sh $(FUZZ_SECONDS)

fuzz-mutants: build
	tests/fuzz/mutate.py target/release/warpcc kernels tests/cases $(FOLDER)

lab:
	@test -f docs/course/lab$(LAB).md || { echo "choose a lab from 1 to 6, as in: make lab LAB=1"; exit 1; }
	@cat docs/course/lab$(LAB).md
	@test -e $(MY_LAB) || { mkdir -p $(MY_LAB)/src && cp Cargo.lock $(MY_LAB) && \
		sed s/NUMBER/$(LAB)/ docs/course/template/Cargo.toml.in > $(MY_LAB)/Cargo.toml && \
		sed s/NUMBER/$(LAB)/ docs/course/template/main.rs.in > $(MY_LAB)/src/main.rs && \
		cp docs/course/starters/lab$(LAB).rs $(MY_LAB)/src/pass.rs; }
	@printf '\nEdit %s, and check it with: make grade LAB=%s\n' $(MY_LAB)/src/pass.rs $(LAB)

grade:
	@test -e $(MY_LAB)/Cargo.toml || { echo "start the lab first, as in: make lab LAB=1"; exit 1; }
	@cargo run --manifest-path $(MY_LAB)/Cargo.toml --target-dir target
