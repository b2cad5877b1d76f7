# Every target installs what it lacks, and builds the package into build/library.

export R_LIBS := $(CURDIR)/build/library$(if $(R_LIBS),:$(R_LIBS))
export PATH := $(PATH):$(HOME)/.cargo/bin
CARGO_FLAGS = --locked --manifest-path src/rust/Cargo.toml
INSTALL = R CMD INSTALL --no-multiarch

.PHONY: demo install test lint lint-rust lint-r document check-generated tarball check site fuzz bench build setup setup-development
.NOTPARALLEL:

demo: build
	Rscript tools/demo.R

install: setup
	R_LIBS= $(INSTALL) .

test: setup-development build
	cargo test $(CARGO_FLAGS) --profile quick --workspace --exclude cogchoice-fuzz
	cd tests && NOT_CRAN=true Rscript testthat.R

lint: lint-rust lint-r

lint-rust: setup
	cargo fmt --manifest-path src/rust/Cargo.toml --all --check
	cargo clippy $(CARGO_FLAGS) --workspace --all-targets --no-default-features -- -D warnings

lint-r: setup-development build
	Rscript tools/lint.R

document: setup-development build
	Rscript tools/write-wrappers.R
	Rscript -e 'roxygen2::roxygenise(load_code = function(path) pkgload::load_all(path, compile = FALSE, quiet = TRUE)$$env)'
	$(INSTALL) --library=build/library .
	Rscript data-raw/build.R
	Rscript data-raw/laptops.R

check-generated: setup-development
	sh tools/check-generated.sh

tarball: setup-development
	for tool in pandoc qpdf checkbashisms; do \
		command -v $$tool >/dev/null || { sh tools/apt-install.sh pandoc qpdf devscripts; break; }; \
	done
	sh tools/tarball.sh

check: tarball
	sh tools/check-tarball.sh

site: setup-development build
	command -v pandoc >/dev/null || sh tools/apt-install.sh pandoc
	R_LIBS= Rscript tools/setup.R Config/Needs/website
	Rscript -e 'options(pkgdown.internet = FALSE); pkgdown::build_site(install = FALSE, new_process = FALSE)'

fuzz:
	command -v cargo-fuzz >/dev/null || cargo install --locked cargo-fuzz
	cd src/rust && CARGO_PROFILE_RELEASE_LTO=false cargo fuzz run --sanitizer none --target-dir target model_text -- \
		-dict=fuzz/tokens.txt -max_total_time=300 -timeout=5

bench: setup-development build
	Rscript bench/everyday.R
	Rscript bench/run.R

build: setup
	mkdir -p build/library
	$(INSTALL) --library=build/library .

setup:
	command -v Rscript >/dev/null || sh tools/apt-install.sh r-base-core r-base-dev
	command -v cc >/dev/null || sh tools/apt-install.sh r-base-dev
	mkdir -p "$$(Rscript -e 'cat(path.expand(Sys.getenv("R_LIBS_USER")))')"
	R_LIBS= Rscript tools/setup.R Imports

setup-development: setup
	R_LIBS= Rscript tools/setup.R Suggests Config/Needs/development
