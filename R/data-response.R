# Reads the response and the response times, and decides what kind of response it is: "trials",
# "counts" or "proportions".

evaluate_response <- function(model, data) {
  expression <- model$parts$response
  environment <- environment(model$parts$right)
  variables <- data_variables(expression)
  check_columns(if (any(variables %in% names(data))) intersect(variables, names(data)) else variables, data)
  response <- tryCatch(eval(expression, data, environment), error = function(error) {
    abort("data", "Cannot evaluate ", code(response_name(model)), ": ", conditionMessage(error), ".")
  })
  if (NROW(response) != nrow(data)) {
    abort("data", code(response_name(model)), " must have a value for each row of `data`.")
  }
  response
}

response_name <- function(model) {
  if (is.null(model$parts)) "data" else deparse1(model$parts$response)
}

has_response <- function(model, data) {
  is_column <- data_variables(model$parts$response) %in% names(data)
  length(is_column) > 0 && all(is_column)
}

is_response_type <- function(x) {
  (is.logical(x) || is.numeric(x)) && NCOL(x) == 1
}

# With `any_counts`, counts need not be whole, and a set of them may be empty.
read_response <- function(response, name, sets, labelled, any_counts = FALSE) {
  if (!is_response_type(response)) {
    abort(
      "data", code(name), " must be logical (single trials) or numeric (counts), not <", class(response)[1], ">.",
      hint = "If it names the chosen option, compare it with the row's: `choice == option`.",
      fields = list(column = name)
    )
  }
  check_complete(response, name, function(row) describe_first_set(sets, row))
  values <- as.double(response)
  if (!all_within(values, 0, Inf)) {
    abort_sets(name, "is negative", which(values < 0), sets)
  }
  totals <- set_sums(values, sets)
  is_loose <- any_counts && is.numeric(response) && is_loose_counts(values, totals)
  if (!is_loose && !all_within(totals, smallest, Inf)) {
    abort_sets(name, "has a set with no choice", which(totals[sets$of_row] == 0), sets)
  }
  check_single_choices(response, totals, name, sets, labelled)
  list(values = values, totals = totals, kind = if (is_loose) "counts" else response_kind(response, totals, name, sets))
}

# Values up to 1 are single trials or proportions, unless they are wins and half wins.
is_loose_counts <- function(values, totals) {
  max(values) > 1 || (all(2 * values == trunc(2 * values)) && (max(totals) > 1 || any(values == 0.5)))
}

# With labelled options, a set of 0s and several 1s can be small counts.
check_single_choices <- function(response, totals, name, sets, labelled) {
  single <- function() is.logical(response) || (!labelled && all(response == 0 | response == 1))
  if (max(totals) > 1 && single()) {
    rows <- which(totals[sets$of_row] > 1 & response > 0)
    abort_sets(name, "has two or more choices in a set", rows, sets, hint = merged_hint)
  }
}

response_kind <- function(response, totals, name, sets) {
  if (!is.double(response) || all(response == trunc(response))) {
    return(if (max(totals) == 1) "trials" else "counts")
  }
  if (max(response) > 1) {
    abort_sets(name, "is not a whole number", which(response != trunc(response)), sets, hint = paste(
      "Give counts, or proportions that sum to 1 in each set."
    ))
  }
  off <- differs_from_one(totals, sets)
  if (any(off)) {
    abort_sets(name, "has proportions that do not sum to 1", which(off[sets$of_row]), sets, hint = merged_hint)
  }
  "proportions"
}

# Leaves room for shares printed to two decimals.
differs_from_one <- function(totals, sets) {
  abs(totals - 1) > pmin(0.005 * sets$sizes, 0.05) + 1e-9
}

# Predictions need no response, but one that is there can still show that sets were merged.
check_unused_response <- function(model, data, sets, labelled) {
  response <- if (has_response(model, data)) evaluate_response(model, data)
  if (is_response_type(response) && !anyNA(response)) {
    check_single_choices(response, set_sums(response, sets), response_name(model), sets, labelled)
  }
  times <- if (!is.null(model$rt)) data[[model$rt]]
  if (is.numeric(times) && !anyNA(times)) {
    check_constant_in_sets(times, model$rt, sets)
  }
}

# A time for each set.
read_times <- function(name, data, sets, response) {
  check_columns(name, data)
  times <- check_complete(data[[name]], name, function(row) describe_first_set(sets, row))
  times <- numeric_column(times, name)
  if (!all_within(times, smallest, Inf)) {
    abort_sets(name, "is not positive", which(times < smallest), sets)
  }
  check_constant_in_sets(times, name, sets)
  if (response$kind != "trials") {
    rows <- which(response$totals[sets$of_row] != 1 | !response$values %in% 0:1)
    abort_sets(name, "needs single trials, but a set has more than one choice", rows, sets, hint = merged_hint)
  }
  times[sets$first_row]
}

warn_if_suspicious <- function(prepared) {
  response <- prepared$response
  # In a large tournament most pairs meet once, so there only a column of 0s and 1s is in doubt.
  may_be_trials <- response$kind == "counts" && is.null(prepared$columns) &&
    (is.null(prepared$model$parts$any_counts) || all(response$values %in% 0:1))
  if (may_be_trials && mean(response$totals == 1) >= 0.9) {
    warn(
      "counts", code(response_name(prepared$model)), " is read as counts, though it has more than one choice only in ",
      describe_rows(which(response$totals[prepared$sets$of_row] > 1 & response$values > 0)), ".",
      hint = "If these are single trials, correct those rows."
    )
  }
  times <- prepared$times
  if (length(times) > 0 && mean(times > 100) > 0.5) {
    warn(
      "milliseconds", "The times in ", code(prepared$model$rt), " look like milliseconds: their median is ",
      format(stats::median(times), digits = 4), ".",
      hint = "Models expect seconds. Divide the times by 1000 if they are milliseconds."
    )
  }
}

observed_proportions <- function(prepared) {
  response <- prepared$response
  response$values / if (response$kind == "counts") pmax(response$totals, smallest)[prepared$sets$of_row] else 1
}
