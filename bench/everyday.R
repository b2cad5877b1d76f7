# Times every function that computes, on the simulated inputs of bench/jobs at three sizes. Arguments
# name the jobs to run; the default is all. `--times-only` skips two threads and Ctrl-C.

source("bench/measure.R")
options(width = 200)

# A job is a script. It takes its sizes from `size(small, large)`, and wraps its calls in `timed()`.
run_job <- function(file, scale, thorough) {
  rows <- list()
  in_core <- 0
  call_core <- utils::getFromNamespace("call_core", "cogchoice")
  utils::assignInNamespace("call_core", ns = "cogchoice", function(...) {
    list(...)
    begun <- cpu_seconds()
    on.exit(in_core <<- in_core + cpu_seconds() - begun)
    call_core(...)
  })
  timed <- function(code) {
    code <- substitute(code)
    frame <- parent.frame()
    calls <- 0
    call <- function() {
      calls <<- calls + 1
      suppressMessages(suppressWarnings(eval(code, frame)))
    }
    if (scale == "small") {
      # The first call loads what it needs.
      call()
    }
    gc()
    forget_peak()
    held <- peak_memory()
    in_core <<- calls <- 0
    one <- measure(call, 1, least = 0.05)
    row <- data.frame(
      call = deparse1(code), seconds = one$seconds, core = in_core / calls / one$seconds,
      mb = if (calls == 1) peak_memory() - held else NA, gain = NA, stop = NA
    )
    if (thorough && one$seconds > 1) {
      two <- on_threads(2, measure(call, 1, wall_seconds)$seconds)
      row$gain <- one$seconds / two
      moments <- pmin(two * c(0.1, 0.3, 0.7), c(0.5, 1.5, 4))
      row$stop <- on_threads(2, max(vapply(moments, seconds_to_stop, 0, call = call)))
    }
    rows[[length(rows) + 1]] <<- row
    invisible(one$value)
  }
  size <- function(small, large) c(small = small, tenth = max(large / 10, small), large = large)[[scale]]
  set.seed(1)
  grDevices::pdf(NULL)
  # Loading the library of plots is no part of any call.
  print(ggplot2::ggplot())
  job <- list2env(list(timed = timed, size = size), parent = globalenv())
  for (script in c("bench/inputs.R", file)) {
    sys.source(script, job)
  }
  do.call(rbind, rows)
}

time_job <- function(name, thorough) {
  at <- function(scale) {
    in_fresh_process(run_job, file.path("bench/jobs", paste0(name, ".R")), scale, thorough && scale == "large")
  }
  small <- at("small")
  tenth <- at("tenth")
  large <- at("large")
  long <- large$seconds > 1
  table <- data.frame(
    job = name, call = strtrim(large$call, 70), small_ms = signif(1000 * small$seconds, 2),
    large_s = round(large$seconds, 2), time_x = round(large$seconds / tenth$seconds, 1), mb = round(large$mb),
    mb_x = ifelse(tenth$mb > 10, round(large$mb / tenth$mb, 1), NA), core = round(large$core, 2),
    threads_x = round(large$gain, 2), ctrl_c_s = round(large$stop, 2)
  )
  # Plots and converters never call the core.
  has_core <- table$core > 0
  misses <- cbind(
    time = table$time_x > 12, memory = table$mb_x > 12, R = has_core & table$core < 0.5,
    threads = has_core & table$threads_x < 1.7, `Ctrl-C` = table$ctrl_c_s > 1
  )
  table$misses <- apply(misses & long, 1, function(missed) toString(colnames(misses)[which(missed)]))
  table
}

# What is left only declares a prior.
untimed_exports <- function() {
  used <- unlist(lapply(list.files("bench/jobs", full.names = TRUE), function(file) all.names(parse(file))))
  grep("prior_|_priors", setdiff(getNamespaceExports("cogchoice"), used), value = TRUE, invert = TRUE)
}

arguments <- commandArgs(trailingOnly = TRUE)
jobs <- setdiff(arguments, "--times-only")
if (length(jobs) == 0) {
  jobs <- tools::file_path_sans_ext(list.files("bench/jobs"))
}
if (length(untimed_exports()) > 0) {
  stop("No job times ", toString(untimed_exports()))
}
print(do.call(rbind, lapply(jobs, time_job, !"--times-only" %in% arguments)), row.names = FALSE, right = FALSE)
