#' Sum trials into counts
#'
#' Counts how often each option was chosen in each condition, and averages its attributes, as least
#' squares and G2 need. Every trial of a condition must offer the same options.
#'
#' @param formula A formula `response ~ attribute + attribute | set`, as for [mlba_model()], that
#'   describes the trials. The attributes must be plain columns; write `1` for none.
#' @param data A data frame with a row for each option offered. See [cogchoice-data].
#' @param by Character vector: the columns that define a condition, or `NULL` for one condition.
#' @param option String: the column that labels the options.
#' @return A data frame with a row for each option of each condition: the `by` columns, `set_id`,
#'   the option, the attributes' means over trials, `n` and `proportion`.
#' @seealso [choices_from_wide()]
#' @examples
#' trials <- data.frame(
#'   trial = rep(1:4, each = 2), kind = rep(c("near", "far"), each = 4), option = c("X", "Y"),
#'   p = c(4, 5, 4.2, 5.2, 2, 8, 2.2, 8.2), chosen = c(1, 0, 0, 1, 1, 0, 1, 0)
#' )
#' counts_from_trials(chosen ~ p | trial, trials, by = "kind")
#' @export
counts_from_trials <- function(formula, data, by = NULL, option = "option") {
  parts <- split_formula(formula)
  parts$option <- check_name(option, "option", optional = FALSE)
  data <- check_data(data)
  attributes <- term_variables(parts$right)
  if (!all(vapply(attributes, is.symbol, NA))) {
    abort(
      "formula", "The attributes to average must be plain columns.", hint = "Transform them in the model's formula."
    )
  }
  attributes <- named_columns(setdiff(vapply(attributes, as.character, ""), option), data)
  check_new_columns(c("set_id", option, names(attributes), "n", "proportion"), check_names(by, "by"))
  sets <- read_sets(parts, data, by)
  labels <- read_options(parts, NULL, data, sets)$labels
  response <- read_response(evaluate_response(list(parts = parts), data), deparse1(parts$response), sets, TRUE)
  if (response$kind == "proportions") {
    abort("data", code(deparse1(parts$response)), " has proportions, which cannot be summed into counts.")
  }

  condition <- group_of_sets(sets)
  sorted <- sorted_groups(vctrs::new_data_frame(list(condition = condition[sets$of_row], option = labels)))
  cells <- sorted$keys
  incomplete <- sets$sizes < tabulate(cells$condition)[condition]
  if (any(incomplete)) {
    abort_sets(option, "lacks an option that other trials of the condition have", which(incomplete[sets$of_row]), sets,
      hint = "Add a column that tells these sets apart to `by`."
    )
  }
  total <- function(x) bin_sums(x, sorted$of_row)
  weight <- response$totals[sets$of_row]
  trials <- group_sums(response$totals, sets)[cells$condition]
  vctrs::new_data_frame(c(
    if (!is.null(by)) vctrs::vec_slice(sets$groups, cells$condition),
    stats::setNames(as.list(cells), c("set_id", option)),
    Map(function(x, name) total(weight * numeric_column(x, name)) / trials, attributes, names(attributes)),
    list(n = total(response$values), proportion = total(response$values) / trials)
  ))
}
