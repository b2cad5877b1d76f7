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

describe_rows <- function(rows) {
  paste(if (length(rows) == 1) "row" else "rows", enumerate(rows))
}

code <- function(x) {
  paste0("`", x, "`")
}

quoted <- function(x) {
  encodeString(as.character(x), quote = "\"")
}

enumerate <- function(x, most = 5, last = "and") {
  if (length(x) > most + 1) {
    x <- c(x[seq_len(most)], paste(big_number(length(x) - most), "more"))
  }
  if (length(x) == 1) as.character(x) else paste(toString(x[-length(x)]), last, x[length(x)])
}

big_number <- function(x) {
  format(x, big.mark = ",", scientific = FALSE, trim = TRUE)
}

count_of <- function(n, noun) {
  paste0(big_number(n), " ", noun, if (n != 1) "s")
}

describe_value <- function(x) {
  if (is.atomic(x) && !is.object(x) && length(x) == 1) {
    return(if (is.character(x)) quoted(x) else format(x))
  }
  if (is.null(x)) "NULL" else paste0("<", class(x)[1], "> of length ", length(x))
}

# "subject = 3, trial = 17" for each row of `keys`.
describe_keys <- function(keys) {
  do.call(paste, c(unname(Map(paste, names(keys), "=", lapply(keys, as_label))), sep = ", "))
}

describe_group <- function(groups, group) {
  if (!is.null(groups)) paste(" for", enumerate(describe_keys(vctrs::vec_slice(groups, group))))
}

as_label <- function(x) {
  if (is.double(x) && !is.object(x)) trimws(formatC(x, digits = 15, format = "fg")) else as.character(x)
}

did_you_mean <- function(name, choices) {
  distance <- utils::adist(name, choices, ignore.case = TRUE)
  if (length(choices) > 0 && min(distance) <= min(2, nchar(name) / 2)) {
    paste0("Did you mean ", code(choices[which.min(distance)]), "?")
  }
}
