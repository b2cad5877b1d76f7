# Minutes of work, unless something stops it.
endless_fit <- function() {
  fit(mlba_model(chosen ~ p + q | trial), timed_trials(5000), starts = 5000)
}

test_that("a panic becomes a classed error, and its text stays text", {
  study <- core_study(prepare(means_model(), combined_means))
  study$family <- "95% of %s %s %s %n"
  expect_refusal(call_core(rust_gradient, study, 1, label = "Test"), "internal", "95% of %s %s %s %n")

  # Too few coefficients fail in a worker thread.
  study$family <- "mlba"
  expect_refusal(call_core(rust_gradient, study, 1, label = "Test"), "internal", "index out of bounds")
})

test_that("Ctrl-C stops a long call and leaves R usable", {
  skip_on_os("windows")
  skip_on_cran()
  system(paste0("(sleep 1; kill -INT ", Sys.getpid(), ")"), wait = FALSE)
  expect_identical(tryCatch(endless_fit(), interrupt = function(condition) "stopped"), "stopped")
  expect_true(glance(fit(means_model(), combined_means))$converged)
})

test_that("progress is reported, and an error in reporting it stops the work", {
  withr::local_options(cli.progress_show_after = 0, cli.progress_handlers_only = "cli")
  shown <- NULL
  keep <- function(condition) {
    shown <<- conditionMessage(condition)
    stop("100% enough", call. = FALSE)
  }
  withr::local_options(cli.default_handler = function(message) if (is.null(shown)) keep(simpleMessage(message$type)))
  expect_error(endless_fit(), "100% enough")
  expect_match(shown, "status")
})

test_that("a progress bar ends with its call", {
  unchecked(posterior_of(gaze_model(), gaze_trials(trials = 1000)))
  expect_identical(cli::cli_progress_num(), 0L)
})
