# Messages are pasted together and never interpolated, so users' text stays text.

abort <- function(kind, ..., hint = NULL, fields = list()) {
  rlang::exec(
    rlang::abort,
    with_hints(paste0(...), hint),
    class = c(paste0("cogchoice_error_", kind), "cogchoice_error"),
    call = user_frame(),
    !!!fields
  )
}

warn <- function(kind, ..., hint = NULL) {
  class <- c(paste0("cogchoice_warning_", kind), "cogchoice_warning")
  rlang::warn(with_hints(paste0(...), hint), class = class)
}

with_hints <- function(message, hints) {
  c(message, rlang::set_names(as.character(hints), "i"))
}

# The outermost of our own callers, which is the call that the user wrote.
user_frame <- function() {
  parents <- sys.parents()
  frame <- outermost <- sys.nframe()
  while (frame > 0) {
    if (identical(environment(sys.function(frame)), topenv())) {
      outermost <- frame
    }
    frame <- if (parents[frame] < frame) parents[frame] else 0
  }
  sys.frame(outermost)
}

abort_rows <- function(column, problem, rows, hint = NULL) {
  rows <- sort(rows)
  abort(
    "data", code(column), " ", problem, " in ", describe_rows(rows), ".",
    hint = hint, fields = list(column = column, rows = rows)
  )
}
