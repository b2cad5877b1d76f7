# Every element, not their mean as in `expect_equal()`.
expect_within <- function(actual, expected, tolerance) {
  actual <- as.vector(actual)
  expected <- as.vector(expected)
  stopifnot(length(actual) > 0, length(expected) %in% c(1, length(actual)))
  ratio <- ifelse(actual == expected, 0, abs(actual - expected) / tolerance)
  testthat::expect_lte(max(ratio), 1, label = "The largest error, in tolerances,")
}

expect_logs <- function(actual, expected) {
  expect_within(actual, expected, 1e-9 * pmax(1, abs(expected)))
}

# `text` is matched literally, whatever the width of the console.
expect_refusal <- function(code, kind, text) {
  error <- testthat::expect_error(code, class = paste0("cogchoice_error_", kind))
  testthat::expect_match(gsub("\\s+", " ", conditionMessage(error)), text, fixed = TRUE)
  invisible(error)
}

# Returns what is left of the result.
expect_failed <- function(code, text) {
  warning <- testthat::expect_warning(result <- code, class = "cogchoice_warning_failed")
  testthat::expect_match(gsub("\\s+", " ", conditionMessage(warning)), text, fixed = TRUE)
  invisible(result)
}

with_threads <- function(threads, code) {
  withr::with_options(list(cogchoice.threads = threads), code)
}

# Within `errors` Monte Carlo standard errors of the posterior means.
expect_means <- function(fit, expected, errors = 4) {
  table <- tidy(fit, effects = TRUE)
  table <- table[match(names(expected), table$term), ]
  expect_within(table$estimate, expected, errors * table$std.error / sqrt(table$ess_bulk))
}

# For fits that are kept short, or whose diagnostics are not what is tested.
unchecked <- function(code) {
  suppressWarnings(code, classes = c("cogchoice_warning_convergence", "cogchoice_warning_comparison"))
}

# For MDFT at values that may make its feedback unstable.
quietly <- function(code) {
  suppressWarnings(code, classes = paste0("cogchoice_warning_", c("unstable", "unidentified")))
}
