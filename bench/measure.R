# Clocks and gauges for the benchmarks.

cpu_seconds <- function() sum(proc.time()[1:2])
wall_seconds <- function() proc.time()[[3]]

# The median seconds of one call, over `rounds` of at least `least` seconds each, and its value.
# With no rounds, as for a peer that is absent, the time is NA.
measure <- function(call, rounds = 5, clock = cpu_seconds, least = 0.3) {
  value <- NULL
  round <- function(...) {
    value <<- NULL
    gc()
    calls <- 0
    begun <- clock()
    while (calls == 0 || clock() - begun < least) {
      value <<- call()
      calls <- calls + 1
    }
    (clock() - begun) / calls
  }
  list(seconds = stats::median(vapply(seq_len(rounds), round, 0)), value = value)
}

on_threads <- function(threads, code) {
  withr::with_options(list(cogchoice.threads = threads), code)
}

# The process's peak memory in MB, since it began or since `forget_peak()`. Only Linux tells.
peak_memory <- function() {
  line <- if (file.exists("/proc/self/status")) grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line))[1] / 1024
}

forget_peak <- function() {
  if (file.exists("/proc/self/clear_refs")) cat("5", file = "/proc/self/clear_refs")
}

# The seconds from a Ctrl-C, sent `after` so many, until R has control again.
seconds_to_stop <- function(call, after) {
  begun <- wall_seconds()
  system(sprintf("(sleep %.3f; kill -INT %d)", after, Sys.getpid()), wait = FALSE)
  tryCatch(list(call(), Sys.sleep(after + 1)), interrupt = identity)
  wall_seconds() - begun - after
}

# Calls `work(...)` in a new R process, which has the package and these functions.
in_fresh_process <- function(work, ...) {
  worker <- parallel::makePSOCKcluster(1)
  on.exit(parallel::stopCluster(worker))
  parallel::clusterEvalQ(worker, {
    library(cogchoice)
    options(cogchoice.threads = 1, cli.progress_show_after = Inf)
    source("bench/measure.R")
  })
  parallel::clusterCall(worker, work, ...)[[1]]
}
