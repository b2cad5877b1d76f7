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
#' @param seed Whole number or `NULL`: the seed for new effects, and for the runs of a
#'   [simulated model][cogchoice-simulated].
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
predict.cogchoice_model <- function(object, data = newdata, params = NULL, ..., seed = NULL, newdata = NULL) {
  check_no_dots(...)
  prepared <- prepare_prediction(object, data, params, seed)
  report_instability(prepared, prepared$estimates)
  in_data_shape(row_probabilities(prepared, prepared$estimates), prepared)
}

# A model at `params`, or a fit, on data that need no response.
prepare_prediction <- function(object, data, params, seed, by = NULL) {
  if (inherits(object, "cogchoice_fit")) {
    if (!is.null(params)) {
      abort("argument", "`params` goes with a model. A fit has its estimates.")
    }
    object$model <- with_run_seed(object$model, seed)
    return(check_estimated(prepare_fit(object, data, observed = FALSE, within = by)))
  }
  prepared <- prepare_model(object, data, seed, by)
  params <- check_named_numbers(params, "params")
  estimates <- resolve_params(params[is.null(object$effects) | !is_spread_name(names(params))], prepared)
  prepared$estimates <- estimates[rep(1, length(prepared$sets$group_starts) - 1), , drop = FALSE]
  prepared
}

prepare_model <- function(model, data, seed, by = NULL) {
  data <- as_model_data(check_model(model, "object"), data)
  c(prepare(with_run_seed(without_effects(model), seed), data, by, observed = FALSE), list(data = data))
}

#' @rdname predict.cogchoice_model
#' @export
predict.cogchoice_fit <- function(object, data = newdata, ..., effects = "fitted", draws = NULL, seed = NULL,
                                  newdata = NULL) {
  check_no_dots(...)
  object$model <- with_run_seed(object$model, seed)
  prepared <- prepare_members(object, data, effects, seed)
  if (!is.null(data)) {
    report_instability(check_estimated(prepared), typical_coefficients(prepared))
  }
  in_data_shape(fitted_probabilities(prepared, draws), prepared)
}

#' @rdname predict.cogchoice_model
#' @export
logLik.cogchoice_model <- function(object, data, params = NULL, ..., pointwise = FALSE, seed = NULL) {
  check_no_dots(...)
  prepared <- prepare(with_run_seed(object, seed), as_model_data(object, data))
  evaluate_log_lik(prepared, resolve_params(params, prepared), check_flag(pointwise, "pointwise"))
}

evaluate_log_lik <- function(prepared, coefficients, pointwise, df = sum(prepared$coefficients$free)) {
  check_has_counts(prepared, "A likelihood")
  warn_if_suspicious(prepared)
  report_instability(prepared, coefficients)
  runs <- if (is_simulated(prepared$model)) assess_runs(prepared, coefficients, "ml")
  terms <- if (is.null(runs)) evaluate_study(rust_log_likelihoods, prepared, coefficients, label = "Evaluating")
  terms <- check_computed(terms %||% -runs$losses, "likelihood")
  if (pointwise) terms else new_log_lik(sum(terms), df, sum(prepared$response$totals), runs$errors)
}

# A column for each draw, with the rows in the core's order.
drawn_probabilities <- function(prepared, coefficients, quiet = FALSE) {
  probabilities <- if (is_simulated(prepared$model)) {
    assess_runs(prepared, coefficients, quiet = quiet)$probabilities
  } else {
    exp(evaluate_study(rust_log_probabilities, prepared, coefficients, label = "Predicting"))
  }
  matrix(probabilities, length(prepared$sets$of_row))
}

# In the data's order, and averaged over any draws. Only a group whose fit failed may have NA.
row_probabilities <- function(prepared, coefficients, quiet = FALSE) {
  probabilities <- in_data_order(rowMeans(drawn_probabilities(prepared, coefficients, quiet)), prepared$sets)
  if (anyNA(coefficients)) {
    return(replace(probabilities, is.nan(probabilities), NA))
  }
  check_computed(probabilities, "probability")
}

# Any fit's choice probabilities, in the data's order.
fitted_probabilities <- function(prepared, draws = NULL) {
  fit <- prepared$posterior$fit
  if (!is_bayes(fit)) {
    return(row_probabilities(prepared, prepared$estimates))
  }
  rows <- length(prepared$sets$of_row)
  # A tree's probabilities are arithmetic, and those of other models are integrals.
  draws <- spaced_draws(fit, draws %||% max(200, (if (is.null(fit$model$operations)) 2e5 else 1e7) %/% rows))
  sums <- lapply(chunks_of(draws, rows), function(x) {
    length(x) * row_probabilities(prepared, posterior_coefficients(prepared, x))
  })
  Reduce(`+`, sums) / length(draws)
}
