#' Threads and clusters
#'
#' Every call uses all the cores of this machine. For more than one machine, set a plan of the future
#' package, such as `future::plan("cluster", workers = hosts)`, or Slurm through future.batchtools.
#' Nothing else changes. Results depend on the seed alone, never on threads or workers, though
#' processors with and without AVX2 differ in the last bits.
#'
#' @section What goes to workers:
#' The groups of a fit with `by`, the data sets of [recover_parameters()], the replicates of
#' [bootstrap_fit()] and of `anova()`, the folds of [cross_validate()], and the people of
#' [test_transitivity()] and [test_independence()]. They are sent in chunks, about four for each
#' worker. A single fit stays in this session. Workers need the same version of cogchoice.
#'
#' On one machine threads are faster than `plan(multisession)`, since they copy no data.
#'
#' @section Failures:
#' A group, replicate or fold that has no estimate gives `NA` and a warning that names it, and the others
#' are kept. It is an error only if none has one. A chunk that a worker does not return, because it
#' crashed or lacks a package, is computed in this session, with a warning.
#'
#' @section Options:
#' * `cogchoice.threads`: the number of threads. The default is every core, but at most the option
#'   `mc.cores`, 2 under `R CMD check`, and 1 in a child of `parallel::mclapply()`.
#' * `cogchoice.worker_threads`: the threads of each worker, 1 by default. Raise it if each has a machine,
#'   or several CPUs of a job, to itself.
#' * `cli.progress_show_after = Inf` hides the progress bar of long calls. Knitting hides it too.
#'
#' Ctrl-C stops any call. Workers then finish the chunk that they have.
#'
#' @examplesIf requireNamespace("future", quietly = TRUE)
#' model <- mlba_model(n ~ I(p / 10) + I(q / 10) | set)
#' before <- future::plan("multisession", workers = 2)
#' coef(fit(model, trueblood_inference, by = "experiment", seed = 1))
#' future::plan(before)
#' @name cogchoice-parallel
NULL

loaded <- new.env()

.onLoad <- function(...) { # nolint: object_name.
  loaded$process <- Sys.getpid()
}

is_forked <- function() {
  Sys.getpid() != loaded$process
}

thread_count <- function() {
  threads <- getOption("cogchoice.threads")
  if (!is.null(threads)) {
    return(check_whole(threads, "cogchoice.threads", upper = 1024))
  }
  checking <- any(nzchar(Sys.getenv(c("_R_CHECK_LIMIT_CORES_", "_R_CHECK_PACKAGE_NAME_"))))
  # The future package sets `mc.cores` on its local workers.
  max(1L, min(rust_cores(), as.integer(getOption("mc.cores")), if (checking) 2L, if (is_forked()) 1L, na.rm = TRUE))
}

# A forked child must not write to its parent's workers. A scheduler's may be without number.
worker_count <- function() {
  has_plan <- isNamespaceLoaded("future") && !is_forked() && !inherits(future::plan(), "sequential")
  if (has_plan) min(future::nbrOfWorkers(), 1000) else 0
}

# Lists the results of `work(...)` for each of `count` tasks, whose arguments are `arguments_of(task)`.
# `work` must be a function of the package, so that it travels without an environment. Tasks stay
# here if each has `parts` of its own that would employ more workers. `here` wraps `work` in this
# session, and `formulas` are those that it evaluates.
map_tasks <- function(count, work, arguments_of, label, parts = 1, here = identity, formulas = list()) {
  bar <- new_progress(label, count)
  workers <- worker_count()
  sent <- if (workers > 0 && count >= max(2, min(parts, workers))) {
    send_tasks(count, work, arguments_of, formulas, bar)
  }
  lost <- vapply(sent, inherits, NA, "error")
  results <- sent %||% vector("list", count)
  left <- if (is.null(sent)) seq_len(count) else which(lost)
  for (turn in seq_along(left)) {
    bar(count - length(left) + turn - 1)
    results[left[turn]] <- list(rlang::exec(here(work), !!!arguments_of(left[turn])))
  }
  # An error that came again here was no fault of the worker.
  report_lost(sent[lost & !vapply(results, inherits, NA, "error")], count)
  results
}

# Each task's result, or the error that kept it from returning.
send_tasks <- function(count, work, arguments_of, formulas, report) {
  withr::local_options(future.globals.maxSize = getOption("future.globals.maxSize", Inf))
  used <- future::getGlobalsAndPackages(as.call(c(quote(list), formulas)), globalenv())
  threads <- check_whole(getOption("cogchoice.worker_threads", 1), "cogchoice.worker_threads", upper = 1024)
  order <- list(work = work, threads = threads, version = getNamespaceVersion("cogchoice"))
  workers <- worker_count()
  futures <- lapply(seq_len(count), function(task) {
    # A future starts only when a worker is free.
    on.exit(report(max(task - workers, 0)))
    globals <- c(as.list(used$globals), list(.task = run_task, .order = c(order, list(arguments = arguments_of(task)))))
    start <- function() {
      future::future(quote(.task(.order)), substitute = FALSE, globals = globals, packages = used$packages, seed = NULL)
    }
    tryCatch(start(), error = identity)
  })
  lapply(seq_len(count), function(task) {
    on.exit(report(max(task, count - workers)))
    started <- futures[[task]]
    if (inherits(started, "error")) started else tryCatch(future::value(started), error = identity)
  })
}

run_task <- function(order) {
  if (order$version != getNamespaceVersion("cogchoice")) {
    abort("argument", "A worker has cogchoice ", getNamespaceVersion("cogchoice"), ", not ", order$version, ".")
  }
  withr::local_options(cogchoice.threads = order$threads, cli.progress_show_after = Inf)
  rlang::exec(order$work, !!!order$arguments)
}

report_lost <- function(errors, count) {
  if (length(errors) > 0) {
    warn(
      "workers", "The workers did not return ", length(errors), " of ", count_of(count, "chunk"),
      ", so this session did that work.",
      hint = c(conditionMessage(errors[[1]]), "The result is complete. If a worker died, set the plan again.")
    )
  }
}

# Calls an entry point for `count` independent units, such as groups, and joins its results.
# `arguments_of(units)` lists the entry's arguments for some of them.
call_for_units <- function(entry, count, arguments_of, label, brief = FALSE) {
  chunks <- if (brief) 1 else min(count, 4 * worker_count())
  if (chunks < 2) {
    return(rlang::exec(call_core, entry, !!!arguments_of(seq_len(count)), label = label, brief = brief))
  }
  units <- split(seq_len(count), ceiling(seq_len(count) * chunks / count))
  join_results(map_tasks(chunks, call_core, function(task) c(entry, arguments_of(units[[task]]), label = label), label))
}

join_results <- function(results) {
  do.call(Map, c(list(c), results))
}
