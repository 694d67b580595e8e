# Daily use: make run, make approve, make post, make evidence. ARGS goes to the program, VAULT names the vault.
PROFILE := release
export PATH := $(CURDIR)/target/$(PROFILE):$(PATH)
ifdef VAULT
export VAULT_PATH := $(VAULT)
endif
TOOLS := target/tools

.PHONY: build demo run approve post evidence test test-real lint train train-search bench eval torture fuzz install uninstall dist

build:
	@cargo build --profile $(PROFILE:debug=dev) --locked --workspace --bins

# The debug build is the quick one, and `make test` shares it.
demo:
	@$(MAKE) --no-print-directory build PROFILE=debug
	@PATH="$(CURDIR)/target/debug:$$PATH" examples/demo.sh

run: build
	@examples/pass.sh $(ARGS)

approve: build
	@employee approve $(or $(ARGS),--review)

post: build
	@employee post-approved $(ARGS)

evidence: build
	@employee evidence-pack $(ARGS)

# PREFIX (~/.local) and DESTDIR say where: see docs/install.md.
install: build
	@staged=$$(mktemp -d) && trap 'rm -r "$$staged"' EXIT && scripts/stage.sh $(PROFILE) "$$staged" && "$$staged/install.sh"

uninstall:
	@scripts/install.sh --uninstall

dist: build
	@scripts/dist.sh $(PROFILE)

test:
	cargo test --locked

test-real:
	scripts/tools.sh servers
	cargo test --locked --features real --test real

lint:
	scripts/tools.sh linters
	cargo fmt --all --check
	cargo clippy --locked --all-targets --all-features -- -D warnings
	$(TOOLS)/cargo-deny/bin/cargo-deny --locked check --hide-inclusion-graph licenses sources
	$(TOOLS)/cargo-machete/bin/cargo-machete --with-metadata $(filter-out fuzz/,$(dir $(wildcard */Cargo.toml))) libs
	shellcheck .ci/run examples/*.sh scripts/*.sh .github/actions/*/*.sh libs/testbed/src/model/*.sh
	$(TOOLS)/actionlint/bin/actionlint .github/workflows/*.yml .github/owner-workflow.yml
	npm run --silent --prefix web-console lint
	$(TOOLS)/python/bin/ruff check --no-cache scripts
	$(TOOLS)/python/bin/mypy --config-file scripts/mypy.ini --cache-dir target/mypy scripts

# ASKS names Parakweet Labs' training sentences: see docs/reader.md.
train:
	@test -f "$(ASKS)" || { echo "Usage: make train ASKS=path/to/sentences.tsv" >&2; exit 2; }
	scripts/tools.sh training scripts/training-requirements.txt
	$(TOOLS)/training/bin/python scripts/word_vectors.py libs/reader/models/words.bin
	cargo run --release --locked -p employee-reader --example train -- "$(ASKS)"

train-search:
	scripts/tools.sh training scripts/train_search/requirements.txt
	$(TOOLS)/training/bin/python -B scripts/train_search libs/search

# ARGS names a group. SEED, SCALE and KEEP: see libs/testbed/examples/bench/main.rs.
bench:
	scripts/tools.sh bench
	cargo run --release --locked --example bench -- $(ARGS)

eval:
	@cargo run --quiet --locked --example eval -- $(ARGS)

# ARGS goes to libFuzzer. What it generates stays in fuzz/corpus, which git ignores.
fuzz:
	scripts/tools.sh fuzz
	mkdir -p fuzz/corpus
	cp Cargo.lock fuzz/
	$(TOOLS)/fuzz/bin/cargo-fuzz run --sanitizer none --codegen-units 16 parsers fuzz/corpus fuzz/seeds -- \
		-dict=fuzz/words.dict -max_len=1024 -timeout=5 -max_total_time=300 $(ARGS)

# Its own mount namespace gives it a small disk and a read-only folder, with no need to be root.
torture:
	scripts/tools.sh torture
	cargo build --release --locked --workspace --bins --example torture
	unshare --map-root-user --mount target/release/examples/torture $(ARGS)
