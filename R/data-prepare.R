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
#' * **Before the bar** stand the attributes of the MLBA, MDFT or the LCA, or a category model's features.
#'   For the LBA and the [classical models][cogchoice-classical] it is the column that names the options.
#' * **After the bar** stand the variables that identify a set. Besides these, only the `by` columns
#'   of a fit do, and the column `.sim` that [simulate()][simulate.cogchoice_model()] adds to number
#'   its replicates.
#'
#' Multinomial processing trees take a row for each person instead: see [mpt_model()].
#'
#' Response times are in seconds, and are repeated in each row of a trial.
#'
#' No row is ever dropped. Missing or infinite values, a set with no choice, and times that are not
#' positive are errors that name the column and the rows, counted from the top of the data frame.
#' So are the signs that different sets share an identifier: an option named twice, two choices in
#' one trial, and a time or a set's predictor that varies within a set. A numeric response with
#' labelled options can be small counts, so two 1s in its set pass; there is a warning if nearly all
#' other sets have one choice. The classical models also take half counts and empty sets of counts.
#'
#' @examples
#' head(trueblood_inference, 6)
#' @name cogchoice-data
NULL

# Everything that the core and the methods need of `data`. `encoding` comes from an earlier call.
prepare <- function(model, data, by = NULL, observed = TRUE, encoding = NULL) {
  prepared <- read_data(model, data, by, observed, encoding)
  predictors <- prepared$predictors
  prepared$designs <- lapply(stats::setNames(nm = model$parameters$name), function(name) list(names = name))
  for (name in names(model$formulas)) {
    design <- encode_parameter(parameter_row(model, name), model$formulas[[name]], predictors, encoding$designs[[name]])
    design$cell <- rep(design$cell, each = predictors$rows_each)
    is_new_scale <- is.null(encoding) && identical(name, model$concave[1])
    prepared$designs[[name]] <- if (is_new_scale) note_cancelling(design, prepared$sets) else design
  }
  prepared$model <- model
  prepared$coefficients <- coefficient_table(model, prepared$designs)
  prepared$effects <- encode_effects(prepared, encoding$effects)
  prepared$encoding$designs <- lapply(prepared$designs, `[[`, "encoding")
  prepared$encoding$effects <- prepared$effects$encoding
  prepared
}

# Whatever a family accepts as data, as a data frame.
as_model_data <- function(model, data) {
  UseMethod("as_model_data")
}

#' @export
as_model_data.default <- function(model, data) {
  check_data(data)
}

# The sets, options, attributes and responses in long form. `predictors` has the table on which
# parameters' formulas are evaluated, each row of which stands for `rows_each` long rows.
read_data <- function(model, data, by, observed, encoding) {
  UseMethod("read_data")
}

#' @export
read_data.default <- function(model, data, by, observed, encoding) {
  frame <- evaluate_terms(encoding$right %||% model$parts$right, data)
  sets <- read_sets(model$parts, data, by)
  option <- read_options(model$parts, frame, data, sets)
  read <- list(
    sets = sets, option = option, attributes = model_attributes(model, frame),
    encoding = list(right = attr(frame, "terms")),
    predictors = list(data = data, sets = sets, option = option$name, rows_each = 1)
  )
  labelled <- !is.null(option)
  if (observed) {
    read$response <- read_response(
      evaluate_response(model, data), response_name(model), sets, labelled, isTRUE(model$parts$any_counts)
    )
    read$times <- if (!is.null(model$rt)) read_times(model$rt, data, sets, read$response)
  } else {
    check_unused_response(model, data, sets, labelled)
  }
  read
}

read_sets <- function(parts, data, by) {
  # A stray variable in the workspace must not stand in for a missing identifier.
  check_columns(vapply(Filter(is.symbol, term_variables(parts$set)), as.character, ""), data)
  keys <- lapply(evaluate_terms(parts$set, data), drop_classes)
  sets <- find_sets(c(named_columns(intersect(".sim", names(data)), data), keys), named_columns(by, data))
  check_set_sizes(sets, parts$most_options %||% limits$options)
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
