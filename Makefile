# Every target installs what it lacks, and builds the package into build/library.

export R_LIBS := $(CURDIR)/build/library$(if $(R_LIBS),:$(R_LIBS))
export PATH := $(PATH):$(HOME)/.cargo/bin
CARGO_FLAGS = --locked --manifest-path src/rust/Cargo.toml
INSTALL = R CMD INSTALL --no-multiarch

.PHONY: demo install test lint document check-generated check bench build setup setup-development
.NOTPARALLEL:

demo: build
	Rscript tools/demo.R

install: setup
	R_LIBS= $(INSTALL) .

test: setup-development build
	cargo test $(CARGO_FLAGS) --profile quick -p cogchoice-core
	cd tests && NOT_CRAN=true Rscript testthat.R

lint: setup-development build
	cargo fmt --manifest-path src/rust/Cargo.toml --all --check
	cargo clippy $(CARGO_FLAGS) --workspace --all-targets -- -D warnings
	Rscript tools/lint.R

document: setup-development build
	Rscript tools/write-wrappers.R
	Rscript -e 'roxygen2::roxygenise(load_code = function(path) pkgload::load_all(path, compile = FALSE, quiet = TRUE)$$env)'
	$(INSTALL) --library=build/library .
	Rscript data-raw/build.R

check-generated: setup-development build
	sh tools/check-generated.sh

check: setup-development
	command -v pandoc >/dev/null || sh tools/apt-install.sh pandoc
	mkdir -p build && cd build && rm -f cogchoice_*.tar.gz && R CMD build .. && R CMD check --no-manual cogchoice_*.tar.gz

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
