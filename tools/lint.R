# Lints the package, its tests and its scripts.

pkgload::load_all(compile = FALSE, quiet = TRUE)
lints <- c(list(lintr::lint_package()), lapply(c("bench", "tools"), lintr::lint_dir))
invisible(lapply(lints, print))
quit(status = as.integer(sum(lengths(lints)) > 0))
