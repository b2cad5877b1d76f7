# Checks of arguments. Each returns its argument in the type that the core needs.

abort_type <- function(name, wanted, x) {
  abort("argument", code(name), " must be ", wanted, ", not ", describe_value(x), ".")
}

check_whole <- function(x, name, lower = 1, upper = .Machine$integer.max) {
  if (!is.numeric(x) || length(x) != 1 || !isTRUE(x >= lower && x <= upper && x == round(x))) {
    abort_type(name, paste("a whole number from", big_number(lower), "to", big_number(upper)), x)
  }
  as.integer(x)
}

check_level <- function(x, name) {
  if (!is.numeric(x) || length(x) != 1 || !isTRUE(x > 0 && x < 1)) {
    abort_type(name, "a number between 0 and 1", x)
  }
  x
}

check_flag <- function(x, name) {
  if (!rlang::is_bool(x)) {
    abort_type(name, "TRUE or FALSE", x)
  }
  x
}

check_one_of <- function(x, name, choices) {
  if (!rlang::is_string(x) || !x %in% choices) {
    abort_type(name, enumerate(quoted(choices), last = "or"), x)
  }
  x
}

check_name <- function(x, name, optional = TRUE) {
  if (!(optional && is.null(x)) && !(rlang::is_string(x) && nzchar(x))) {
    abort_type(name, "the name of a column, in quotes", x)
  }
  x
}

check_names <- function(x, name) {
  is_names <- is.character(x) && all(length(x) > 0, !is.na(x), !duplicated(x))
  if (!is.null(x) && !is_names) {
    abort_type(name, "distinct names of columns, in quotes", x)
  }
  x
}

# A named vector, or a named list or one-row table of single numbers.
check_named_numbers <- function(x, name) {
  if (is.matrix(x) && nrow(x) == 1) {
    x <- stats::setNames(as.vector(x), colnames(x))
  }
  if (is.list(x) && all(lengths(x) == 1) && all(vapply(x, is.numeric, NA))) {
    x <- vapply(x, as.double, 0)
  }
  if (length(x) == 0) {
    return(stats::setNames(numeric(), character()))
  }
  if (!is.numeric(x) || !rlang::is_named(x)) {
    abort_type(name, "a numeric vector with a name for each value", x)
  }
  check_distinct(names(x), name)
  stats::setNames(as.double(x), names(x))
}

check_distinct <- function(names, argument) {
  if (anyDuplicated(names)) {
    abort("argument", code(argument), " names ", code(names[anyDuplicated(names)]), " twice.")
  }
}

check_data <- function(data) {
  if (missing(data)) {
    abort("argument", "`data` is missing: it must be a data frame.")
  }
  if (!is.data.frame(data)) {
    abort_type("data", "a data frame", data)
  }
  if (nrow(data) == 0) {
    abort("data", "`data` has no rows.")
  }
  as.data.frame(data)
}

check_limit <- function(size, limit, what) {
  if (size > limit) {
    abort("limit", "This asks for ", big_number(size), " ", what, ", and the limit is ", big_number(limit), ".")
  }
}

check_no_dots <- function(...) {
  if (...length() > 0) {
    abort_unknown_argument(c(...names(), "")[1], names(formals(sys.function(sys.parent()))))
  }
}

abort_unknown_argument <- function(name, known) {
  known <- setdiff(known, "...")
  if (!nzchar(name)) {
    abort("argument", "There is an argument too many.", hint = "Name the optional arguments.")
  }
  abort(
    "argument", "There is no argument ", code(name), ".",
    hint = did_you_mean(name, known) %||% paste0("The arguments are ", enumerate(code(known), 20), ".")
  )
}

all_within <- function(x, lower, upper) {
  rust_all_within(x, lower, upper)
}

largest <- .Machine$double.xmax
smallest <- .Machine$double.xmin

check_number <- function(x, name, lower, upper) {
  if (!is.numeric(x) || length(x) != 1 || !isTRUE(x >= lower && x <= upper)) {
    abort_type(name, paste("a number from", lower, "to", upper), x)
  }
  as.double(x)
}

check_finite <- function(x, name) {
  if (!is.numeric(x) || length(x) != 1 || !is.finite(x)) {
    abort_type(name, "a finite number", x)
  }
  as.double(x)
}

check_positive <- function(x, name) {
  if (check_finite(x, name) <= 0) {
    abort_type(name, "a positive number", x)
  }
  as.double(x)
}

check_model <- function(x, name) {
  if (!inherits(x, "cogchoice_model")) {
    abort_type(name, "a model", x)
  }
  x
}

check_fit <- function(x, name = "fit") {
  if (!inherits(x, "cogchoice_fit")) {
    abort_type(name, "the result of `fit()`", x)
  }
  x
}
