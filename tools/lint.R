# Lints the package, its tests and its scripts.

pkgload::load_all(compile = FALSE, quiet = TRUE)
# The benchmarks share these functions.
source("bench/measure.R")
lints <- c(list(lintr::lint_package()), lapply(c("bench", "tools"), lintr::lint_dir))
invisible(lapply(lints, print))

# R lets a later file replace an earlier one's function without a word.
assigned <- function(file) {
  vapply(Filter(function(x) rlang::is_call(x, "<-"), as.list(parse(file))), function(x) deparse(x[[2]]), "")
}
defined <- unlist(lapply(list.files("R", full.names = TRUE), assigned))
twice <- defined[duplicated(defined)]
writeLines(paste(twice, "is defined twice.", recycle0 = TRUE))
quit(status = as.integer(sum(lengths(lints)) + length(twice) > 0))
