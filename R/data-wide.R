#' Convert a row for each trial into a row for each option
#'
#' Turns wide data, with the options side by side, into the long data that models take.
#'
#' @param data A data frame with a row for each trial, or for each set of counts.
#' @param attributes Named list. Each name becomes a column, and each element is a character vector
#'   of the columns that hold it, one for each option in order.
#' @param choice String: the column that says which option was chosen, as one of `options`. `NULL`
#'   for a design without responses. Not used if there are `counts`.
#' @param options Vector of the options' labels, in order. By default 1, 2 and so on, or without
#'   `attributes` and `counts`, the values that occur in `choice`.
#' @param counts Character vector of the columns with each option's count, or `NULL`.
#' @param ragged Logical. If `TRUE`, an option whose attributes are all missing was not offered, and
#'   gets no row. Otherwise any missing attribute is an error.
#' @return A data frame with the other columns of `data`, then `set_id` (the row of `data`),
#'   `option`, the attributes, and `chosen` (logical) or `n` (counts).
#' @seealso [counts_from_trials()], [cogchoice-data].
#' @examples
#' wide <- data.frame(
#'   p1 = c(4, 3), q1 = c(6, 7), p2 = c(6, 5), q2 = c(4, 5), choice = c(2, 1), rt = c(1.2, 0.8)
#' )
#' choices_from_wide(wide, list(p = c("p1", "p2"), q = c("q1", "q2")))
#' @export
choices_from_wide <- function(data, attributes = list(), choice = "choice", options = NULL, counts = NULL,
                              ragged = FALSE) {
  data <- check_data(data)
  choice <- if (is.null(check_names(counts, "counts"))) check_name(choice, "choice")
  stacked <- c(check_attribute_list(attributes), if (!is.null(counts)) list(n = counts))
  check_columns(c(unlist(stacked), choice), data)
  options <- wide_options(options, stacked, if (!is.null(choice)) data[[choice]])
  kept <- data[!names(data) %in% c(unlist(stacked), choice)]
  check_new_columns(c("set_id", "option", names(stacked), if (!is.null(choice)) "chosen"), names(kept))

  offered <- offered_options(data, attributes, length(options), check_flag(ragged, "ragged"))
  trial <- col(offered)[offered]
  position <- row(offered)[offered]
  long <- c(vctrs::vec_slice(kept, trial), list(set_id = trial, option = options[position]))
  for (name in names(stacked)) {
    long[[name]] <- stack_columns(data, stacked[[name]], offered)[(position - 1) * nrow(data) + trial]
  }
  if (!is.null(choice)) {
    long$chosen <- chosen_positions(data[[choice]], choice, options, offered)[trial] == position
  }
  check_unoffered_counts(data, counts, offered)
  vctrs::new_data_frame(long)
}

check_attribute_list <- function(attributes) {
  if (!is.list(attributes) || !rlang::is_named2(attributes) || !all(vapply(attributes, is.character, NA))) {
    abort_type("attributes", "a named list of column names, such as `list(p = c(\"p1\", \"p2\"))`", attributes)
  }
  as.list(attributes)
}

wide_options <- function(options, stacked, choices) {
  if (is.null(options)) {
    seen <- function() sort(unique(choices[!is_blank(choices)]), method = "radix")
    options <- if (length(stacked) > 0) seq_along(stacked[[1]]) else seen()
  }
  if (!is.atomic(options) || length(options) < 2 || anyNA(options) || anyDuplicated(options)) {
    abort_type("options", "two or more distinct labels", options)
  }
  check_limit(length(options), limits$options, "options")
  wrong <- which(lengths(stacked) != length(options))[1]
  if (!is.na(wrong)) {
    abort(
      "argument", code(names(stacked)[wrong]), " has ", count_of(length(stacked[[wrong]]), "column"),
      ", but there are ", length(options), " options."
    )
  }
  unname(options)
}

# A logical matrix with a row for each option and a column for each trial.
offered_options <- function(data, attributes, options, ragged) {
  offered <- matrix(TRUE, options, nrow(data))
  if (ragged && length(attributes) > 0) {
    for (option in seq_len(options)) {
      offered[option, ] <- !Reduce(`&`, lapply(attributes, function(columns) is_blank(data[[columns[option]]])))
    }
  }
  few <- which(colSums(offered) < 2)
  if (length(few) > 0) {
    abort_rows(attributes[[1]][2], "is missing, which leaves fewer than two options,", few)
  }
  offered
}

# One option's column after another's.
stack_columns <- function(data, columns, offered) {
  for (option in seq_along(columns)) {
    blank <- which(is_blank(data[[columns[option]]]) & offered[option, ])
    if (length(blank) > 0) {
      hint <- "If an option was not offered, leave all its attributes missing and set `ragged = TRUE`."
      abort_rows(columns[option], "is missing", blank, hint)
    }
  }
  values <- unname(as.list(data)[columns])
  if (any(vapply(values, is.numeric, NA))) {
    used <- !vapply(values, function(x) all(is.na(x)), NA)
    Map(numeric_column, values[used], columns[used])
  }
  tryCatch(vctrs::list_unchop(values), error = function(error) {
    abort("data", "The columns ", enumerate(code(columns)), " must have one type.")
  })
}

chosen_positions <- function(choices, name, options, offered) {
  if (any(is_blank(choices))) {
    abort_rows(name, "is missing", which(is_blank(choices)), "Correct or remove these rows: none is dropped for you.")
  }
  position <- match(choices, options)
  if (anyNA(position)) {
    abort_rows(name, "is not one of the options", which(is.na(position)), hint = paste0(
      "It has ", enumerate(quoted(unique(choices[is.na(position)]))), ", and `options` are ",
      enumerate(quoted(options)), "."
    ))
  }
  absent <- which(!offered[cbind(position, seq_along(position))])
  if (length(absent) > 0) {
    abort_rows(name, "names an option that was not offered", absent)
  }
  position
}

check_unoffered_counts <- function(data, counts, offered) {
  for (option in seq_along(counts)) {
    lost <- which(!offered[option, ] & data[[counts[option]]] != 0)
    if (length(lost) > 0) {
      abort_rows(counts[option], "counts an option that was not offered", lost)
    }
  }
}
