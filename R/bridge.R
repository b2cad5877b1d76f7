# Calls an entry point of the core, which takes a session as its last argument. `brief` work, of a
# few milliseconds at most, runs on R's own thread.
call_core <- function(entry, ..., label, brief = FALSE, explain = NULL) {
  frame <- environment()
  bar <- caught <- NULL
  # A bar that is made in a callback cannot attach its own end to this frame.
  on.exit(if (!is.null(bar %||% caught)) cli::cli_progress_done(.envir = frame))
  progress <- function(done, total) {
    # A condition that left this function would be printed, and would escape the user's handlers.
    keep <- function(condition) caught <<- condition
    tryCatch(bar <<- show_progress(bar, label, done, total, frame), error = keep, interrupt = keep)
    is.null(caught)
  }
  result <- entry(..., list(threads = if (brief) 0L else thread_count(), progress = progress))
  if (inherits(result, "cogchoice_failure")) {
    raise_failure(result, caught, explain)
  }
  result
}

show_progress <- function(bar, label, done, total, frame) {
  if (isTRUE(getOption("knitr.in.progress")) || done >= total) {
    return(bar)
  }
  bar <- bar %||% cli::cli_progress_bar(label, total = total, auto_terminate = FALSE, .envir = frame)
  cli::cli_progress_update(set = done, total = total, id = bar, .envir = frame)
  bar
}

# A function that shows how many steps are `done`, on a bar that lasts as long as the caller.
new_progress <- function(label, total, frame = parent.frame()) {
  force(frame)
  bar <- NULL
  function(done) {
    bar <<- if (done > 0) show_progress(bar, label, done, total, frame) else bar
  }
}

raise_failure <- function(failure, caught, explain) {
  if (inherits(caught, "error")) {
    stop(caught)
  }
  switch(failure$kind,
    # The core consumed the interrupt in noticing it.
    interrupt = rlang::interrupt(),
    sets = abort(
      "limit", "A fit by simulation takes up to ", failure$limit, " distinct sets in a group, and these data have ",
      big_number(failure$count), ".",
      hint = "Give the trials of a condition its mean attributes, or sum them with `counts_from_trials()`."
    ),
    order = explain(failure)
  )
  abort("internal", "The core failed: ", failure$message, hint = "This is a fault in cogchoice.")
}

check_computed <- function(x, what) {
  complete <- if (is.double(x)) all_within(x, -Inf, Inf) else !anyNA(x)
  if (!complete) {
    abort(
      "numerical", "The ", what, " cannot be computed, first at position ", which(is.na(x))[1], ".",
      hint = "The parameters make an equation negative, or the values differ by too many orders of magnitude."
    )
  }
  x
}
