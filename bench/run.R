# Times cogchoice beside its peers, on one thread and in one run, and fails if a target is missed.
# Arguments name the suites to run. The default is
# race, dynamic, trees, classical, transitivity, bayes and memory.

library(cogchoice)
source("bench/measure.R")
options(cogchoice.threads = 1, cli.progress_show_after = Inf, width = 160)

# A row counts only if our result is as good as the peer's.
result <- function(work, ours, peer, target, as_good) {
  ratio <- peer$seconds / ours$seconds
  data.frame(
    work = work, ours_ms = signif(1000 * ours$seconds, 3), peer_ms = signif(1000 * peer$seconds, 3),
    ratio = round(ratio, 1), target = target, as_good = as_good, met = as_good && ratio >= target
  )
}

# Elapsed time on one thread over that on two. They take turns, since a shared machine's speed drifts.
thread_gain <- function(work, call) {
  runs <- lapply(rep(1:2, 3), function(threads) on_threads(threads, measure(call, 1, wall_seconds)))
  summed <- function(runs) list(seconds = mean(vapply(runs, `[[`, 0, "seconds")), value = runs[[1]]$value)
  one <- summed(runs[c(TRUE, FALSE)])
  two <- summed(runs[c(FALSE, TRUE)])
  result(paste(work, "(2 threads against 1)"), two, one, 1.7, identical(one$value, two$value))
}

# The time of a fit, and the peak memory of a fresh process that loads the data and fits them.
within_memory <- function(work, data, fit_to, limit = NA) {
  path <- withr::local_tempfile()
  saveRDS(data, path, compress = FALSE)
  run <- in_fresh_process(function(path, fit_to) {
    data <- readRDS(path)
    c(measure(function() glance(fit_to(data))$converged, 1), mb = peak_memory())
  }, path, fit_to)
  row <- result(sprintf("%s, in %.0f MB (limit 1,000)", work, run$mb), run, list(seconds = limit), 1, run$value)
  replace(row, "met", run$value && run$mb < 1000 && !isTRUE(run$seconds > limit))
}

has_package <- function(name) {
  requireNamespace(name, quietly = TRUE) || !is.null(message("Skipping ", name, ": not installed."))
}

# Other people's data, which are read from the folder that COGCHOICE_SHARED names.
shared_file <- function(...) {
  path <- file.path(Sys.getenv("COGCHOICE_SHARED"), "data", ...)
  if (file.exists(path)) path else message("Skipping the rows that need ", basename(path), ": set COGCHOICE_SHARED.")
}

suites <- commandArgs(trailingOnly = TRUE)
if (length(suites) == 0) {
  suites <- c("race", "dynamic", "trees", "classical", "transitivity", "bayes", "memory")
}
results <- do.call(rbind, lapply(suites, function(suite) source(file.path("bench", paste0(suite, ".R")))$value))
print(results, row.names = FALSE, right = FALSE)
quit(status = as.integer(!all(results$met, na.rm = TRUE)))
