#' The data that models take
#'
#' Data are long: a data frame with a row for each option offered. Sets may differ in size, and
#' rows may come in any order. [choices_from_wide()] converts data with a row for each trial, and
#' [counts_from_trials()] sums trials into counts.
#'
#' A model's formula has three parts, as in `chosen ~ p + q | subject + trial`.
#'
#' * **The response** is logical for single trials and numeric for counts; 0 and 1 work either way.
#'   Proportions, which must sum to 1 in each set, serve `method = "ls"` only.
#' * **Before the bar** stand the MLBA's attributes, or the column that names the LBA's options.
#' * **After the bar** stand the variables that identify a set. Besides these, only the `by` columns
#'   of a fit do, and the column `.sim` that [simulate()][simulate.cogchoice_model()] adds to number
#'   its replicates.
#'
#' Response times are in seconds, and are repeated in each row of a trial.
#'
#' No row is ever dropped. Missing or infinite values, a set with no choice, and times that are not
#' positive are errors that name the column and the rows, counted from the top of the data frame.
#' So are the signs that different sets share an identifier: an option named twice, two choices in
#' one trial, and a time or a set's predictor that varies within a set. A numeric response with
#' labelled options can be small counts, so two 1s in its set pass; there is a warning if nearly all
#' other sets have one choice.
#'
#' @examples
#' head(trueblood_inference, 6)
#' @name cogchoice-data
NULL

# Everything that the core and the methods need of `data`. `encoding` comes from an earlier call.
prepare <- function(model, data, by = NULL, observed = TRUE, encoding = NULL) {
  frame <- evaluate_terms(encoding$right %||% model$parts$right, data)
  sets <- read_sets(model$parts, data, by)
  option <- read_options(model$parts, frame, data, sets)
  prepared <- list(model = model, sets = sets, option = option, attributes = model_attributes(model, frame))
  labelled <- !is.null(option)
  if (observed) {
    prepared$response <- read_response(evaluate_response(model, data), response_name(model), sets, labelled)
    prepared$times <- if (!is.null(model$rt)) read_times(model$rt, data, sets, prepared$response)
  } else {
    check_unused_response(model, data, sets, labelled)
  }
  encode <- function(parameter) {
    name <- parameter$name
    encode_parameter(parameter, model$formulas[[name]], data, sets, option$name, encoding$designs[[name]])
  }
  prepared$designs <- stats::setNames(lapply(rows_of(model$parameters), encode), model$parameters$name)
  prepared$encoding <- list(right = attr(frame, "terms"), designs = lapply(prepared$designs, `[[`, "encoding"))
  prepared$coefficients <- coefficient_table(model, prepared$designs)
  prepared
}

rows_of <- function(table) {
  .mapply(list, unclass(table), NULL)
}

read_sets <- function(parts, data, by) {
  # A stray variable in the workspace must not stand in for a missing identifier.
  check_columns(as.character(Filter(is.symbol, term_variables(parts$set))), data)
  keys <- lapply(evaluate_terms(parts$set, data), drop_classes)
  sets <- find_sets(c(named_columns(intersect(".sim", names(data)), data), keys), named_columns(by, data))
  check_set_sizes(sets)
  sets
}

# The name and the values of the column that labels the options, or NULL if there is none.
read_options <- function(parts, frame, data, sets) {
  name <- parts$option %||% intersect("option", names(data))
  column <- if (isTRUE(parts$names_options)) frame else named_columns(name, data)
  if (length(column) == 0) {
    return(NULL)
  }
  option <- list(name = names(column), labels = drop_classes(column[[1]]))
  check_distinct_options(option$labels, option$name, sets)
  option
}

# The list that the bridge reads. A coefficient is fixed by giving it equal bounds.
core_study <- function(prepared, response = prepared$response$values) {
  model <- prepared$model
  sets <- prepared$sets
  coefficients <- prepared$coefficients
  term <- function(parameter, design) {
    list(
      name = parameter$name,
      first = match(parameter$name, coefficients$parameter) - 1L,
      count = length(design$names),
      cell = in_core_order(design[["cell"]], sets),
      design = design[["design"]],
      level = design$encoding$constant,
      link_range = c(parameter$link_lower, parameter$link_upper),
      by_option = isTRUE(design$by_option),
      below_time = parameter$below_time
    )
  }
  side <- function(index) match(vapply(model$orders, `[`, "", index), model$parameters$name)
  list(
    family = model$family,
    settings = model$settings,
    set_starts = sets$starts,
    group_starts = sets$group_starts,
    response = in_core_order(response, sets),
    time = prepared$times,
    attributes = lapply(prepared$attributes, in_core_order, sets),
    terms = Map(term, rows_of(model$parameters), prepared$designs),
    lesser = side(1),
    greater = side(2),
    lower = ifelse(coefficients$free, coefficients$lower, coefficients$value),
    upper = ifelse(coefficients$free, coefficients$upper, coefficients$value)
  )
}

# Calls an entry point that takes a study and coefficients, with a row of those for each group.
evaluate_study <- function(entry, prepared, coefficients, ..., label, brief = sum(prepared$sets$sizes^2) < 2000,
                           study = core_study(prepared)) {
  explain <- function(failure) {
    order <- prepared$model$orders[[failure$order]]
    row <- in_core_order(seq_along(prepared$sets$of_row), prepared$sets)[failure$row]
    abort("parameter", code(order[2]), " must be at least ", code(order[1]), ", but is not in row ", row, ".")
  }
  call_core(entry, study, as.double(t(coefficients)), ..., label = label, brief = brief, explain = explain)
}
