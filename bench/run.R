# Times cogchoice beside its peers, on one thread and in one run, and fails if a target is missed.
# Arguments name the suites to run; the default is race, dynamic, trees, classical, transitivity and bayes.

library(cogchoice)
options(cogchoice.threads = 1, cli.progress_show_after = Inf, width = 160)

# The median CPU seconds of one call, over `rounds` of at least 0.3 seconds each, and its value.
# With no rounds, as for a peer that is absent, the time is NA.
measure <- function(call, rounds = 5, clock = function() sum(proc.time()[1:2])) {
  value <- NULL
  round <- function(...) {
    gc()
    calls <- 0
    begun <- clock()
    while (calls == 0 || clock() - begun < 0.3) {
      value <<- call()
      calls <- calls + 1
    }
    (clock() - begun) / calls
  }
  list(seconds = stats::median(vapply(seq_len(rounds), round, 0)), value = value)
}

# A row counts only if our result is as good as the peer's.
result <- function(work, ours, peer, target, as_good) {
  ratio <- peer$seconds / ours$seconds
  data.frame(
    work = work, ours_ms = signif(1000 * ours$seconds, 3), peer_ms = signif(1000 * peer$seconds, 3),
    ratio = round(ratio, 1), target = target, as_good = as_good, met = as_good && ratio >= target
  )
}

# Elapsed time on one thread over that on two.
thread_gain <- function(work, call) {
  on <- function(threads) {
    withr::with_options(list(cogchoice.threads = threads), measure(call, 3, function() proc.time()[[3]]))
  }
  two <- on(2)
  one <- on(1)
  result(paste(work, "(2 threads against 1)"), two, one, 1.7, identical(one$value, two$value))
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
  suites <- c("race", "dynamic", "trees", "classical", "transitivity", "bayes")
}
results <- do.call(rbind, lapply(suites, function(suite) source(file.path("bench", paste0(suite, ".R")))$value))
print(results, row.names = FALSE, right = FALSE)
quit(status = as.integer(!all(results$met, na.rm = TRUE)))
