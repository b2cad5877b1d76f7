#' Choice probabilities and the likelihood at given parameters
#'
#' `predict()` gives the probability that each row's option is chosen from its set, and needs no
#' response. `logLik()` gives the log-likelihood of the data, without multinomial coefficients.
#'
#' @param object A model, or for `predict()` a fit.
#' @param data A data frame with a row for each option offered; see [cogchoice-data]. For a fit, the
#'   default is the data that it was fitted to.
#' @param newdata Another name for `data`.
#' @param params Named numeric vector with a value for each free coefficient, such as the [coef()]
#'   of a fit. It may also replace fixed values. A parameter's name sets all its cells.
#' @param pointwise Logical: return each set's term instead of their sum?
#' @param effects String, for a fit with group effects: `"fitted"` for the people (or other levels)
#'   that were fitted, `"typical"` for one whose effects are all zero, or `"new"` for others from the
#'   same population. A model predicts for a typical one.
#' @param draws Whole number of posterior draws to average over. `NULL` takes as many as are quick,
#'   and at least 200.
#' @param seed Whole number or `NULL`: the seed for new effects.
#' @param ... Must be empty.
#' @return `predict()` returns a number for each row of the data, in their order; for an MPT,
#'   which needs no data, a matrix like the counts, or a vector for one row. `logLik()` returns
#'   an object of class `logLik`, or with `pointwise` a number for each set, in order of appearance.
#'   It is `-Inf` if the data are impossible, as with a time below `t0`.
#' @examples
#' model <- mlba_model(n ~ I(p / 10) + I(q / 10) | set)
#' combined <- subset(trueblood_inference, experiment == "combined")
#' published <- c(m = 22.3, lambda1 = 0.193, lambda2 = 0.278, I0 = 13.39)
#' predict(model, combined, params = published)
#' logLik(model, data = combined, params = published)
#' @export
predict.cogchoice_model <- function(object, data = newdata, params = NULL, ..., newdata = NULL) {
  check_no_dots(...)
  prepared <- prepare(without_effects(object), as_model_data(object, data), observed = FALSE)
  params <- check_named_numbers(params, "params")
  params <- params[is.null(object$effects) | !is_spread_name(names(params))]
  in_data_shape(row_probabilities(prepared, resolve_params(params, prepared)), prepared)
}

#' @rdname predict.cogchoice_model
#' @export
predict.cogchoice_fit <- function(object, data = newdata, ..., effects = "fitted", draws = NULL, seed = NULL,
                                  newdata = NULL) {
  check_no_dots(...)
  prepared <- prepare_members(object, data, effects, seed)
  if (!is.null(data)) {
    check_estimated(prepared)
  }
  in_data_shape(fitted_probabilities(prepared, draws), prepared)
}

#' @rdname predict.cogchoice_model
#' @export
logLik.cogchoice_model <- function(object, data, params = NULL, ..., pointwise = FALSE) {
  check_no_dots(...)
  prepared <- prepare(object, as_model_data(object, data))
  evaluate_log_lik(prepared, resolve_params(params, prepared), check_flag(pointwise, "pointwise"))
}

evaluate_log_lik <- function(prepared, coefficients, pointwise, df = sum(prepared$coefficients$free)) {
  check_has_counts(prepared, "A likelihood")
  warn_if_suspicious(prepared)
  terms <- check_computed(
    evaluate_study(rust_log_likelihoods, prepared, coefficients, label = "Evaluating"), "likelihood"
  )
  if (pointwise) terms else new_log_lik(sum(terms), df, sum(prepared$response$totals))
}

# In the data's order, and averaged over any draws. Only a group whose fit failed may have NA.
row_probabilities <- function(prepared, coefficients) {
  log_p <- evaluate_study(rust_log_probabilities, prepared, coefficients, label = "Predicting")
  probabilities <- in_data_order(rowMeans(matrix(exp(log_p), length(prepared$sets$of_row))), prepared$sets)
  if (anyNA(coefficients)) {
    return(replace(probabilities, is.nan(probabilities), NA))
  }
  check_computed(probabilities, "probability")
}
