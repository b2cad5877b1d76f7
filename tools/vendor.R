# Packs the crates into the file that its argument names, so that a tarball builds offline, and
# writes their authors and licences to inst/COPYRIGHTS.

cargo <- function(...) {
  output <- system2("cargo", c(..., "--locked", "--quiet", "--manifest-path", "src/rust/Cargo.toml"), stdout = TRUE)
  if (!is.null(attr(output, "status"))) stop("cargo failed.", call. = FALSE)
  output
}

targets <- c(
  outer(c("x86_64", "aarch64"), c("-unknown-linux-gnu", "-unknown-linux-musl", "-apple-darwin"), paste0),
  "x86_64-pc-windows-gnu", "aarch64-pc-windows-gnullvm"
)
tree <- cargo("tree", "--edges", "normal,build", "--prefix", "none", paste("--target", targets))
built <- unique(sub("^(\\S+) v(\\S+).*", "\\1-\\2", tree))

vendor <- file.path(tempfile(), "vendor")
invisible(cargo("vendor", "--versioned-dirs", "--respect-source-config", shQuote(vendor)))
built <- sort(intersect(built, list.files(vendor)), method = "radix")

# cargo wants the manifest of every crate in the lock file, even of those that it never builds.
for (crate in list.files(vendor)) {
  entries <- list.files(file.path(vendor, crate), all.files = TRUE, no.. = TRUE)
  spare <- if (crate %in% built) c("tests", "benches", "docs", "Cargo.lock", ".github") else entries
  unlink(file.path(vendor, crate, setdiff(spare, c("Cargo.toml", ".cargo-checksum.json"))), recursive = TRUE)
  if (!crate %in% built) {
    dir.create(file.path(vendor, crate, "src"))
    file.create(file.path(vendor, crate, "src", "lib.rs"))
  }
  path <- file.path(vendor, crate, ".cargo-checksum.json")
  writeLines(sprintf('{"files":{},"package":"%s"}', jsonlite::read_json(path)$package), path)
}

credit <- function(crate) {
  manifest <- shQuote(file.path(vendor, crate, "Cargo.toml"))
  about <- jsonlite::fromJSON(system2(
    "cargo", c("metadata", "--no-deps", "--format-version", "1", "--manifest-path", manifest), stdout = TRUE
  ))$packages
  licences <- dir(file.path(vendor, crate), "^(licen[cs]e|copyright|notice)", ignore.case = TRUE, full.names = TRUE)
  lines <- trimws(unlist(lapply(licences[!dir.exists(licences)], readLines, warn = FALSE, encoding = "UTF-8")))
  notices <- unique(grep("^Copyright.*[0-9]{4}|^Copyright \\([cC]\\) [^[{<]", lines, value = TRUE))
  authors <- sub(" *<.*", "", unlist(about$authors))
  c(
    paste(about$name, about$version),
    paste("  Authors:", if (length(authors) > 0) toString(authors) else paste("the developers of", about$name)),
    paste("  Licence:", about$license), paste("  Source:", about$repository), paste(" ", notices, recycle0 = TRUE), ""
  )
}
writeLines(
  c(
    "The source package includes these Rust crates, with their licence files, in src/rust/vendor.tar.xz.",
    "They are compiled into the package's library, and remain the copyright of their authors.", "",
    utils::head(unlist(lapply(built, credit)), -1)
  ),
  "inst/COPYRIGHTS", useBytes = TRUE
)

writeLines(
  c("[source.crates-io]", 'replace-with = "vendored"', "[source.vendored]", 'directory = "vendor"'),
  file.path(vendor, "config.toml")
)
archive <- commandArgs(trailingOnly = TRUE)
archive <- file.path(normalizePath(dirname(archive)), basename(archive))
withr::with_dir(dirname(vendor), utils::tar(archive, "vendor", "xz", tar = "tar", extra_flags = "--no-xattrs"))
