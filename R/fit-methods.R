#' Methods for a fit
#'
#' The usual generics, for the result of [fit()][fit.cogchoice_model()].
#'
#' @param object,x A fit.
#' @param type String: `"response"` for the observed minus the predicted proportion, or `"pearson"`
#'   for the observed minus the expected count, over the root of the expected count.
#' @param data,newdata A data frame to score at the estimates, or `NULL` for the fitted data.
#' @param pointwise Logical: return each set's term, in order of group and then of appearance?
#' @param ... Must be empty.
#' @return
#' * `coef()`: the free coefficients, named as [cogchoice-parameters] describes. With `by`, a matrix
#'   with a row for each group, in which a cell that a group never met is `NA`.
#' * `vcov()`: the inverse of the observed information; with `by`, a list of those. For least
#'   squares it is that of [nls()] on `df` degrees of freedom, as if all proportions had one variance.
#'   Coefficients on a bound or not identified have `NA`.
#' * `logLik()`: the log-likelihood without multinomial coefficients, summed over groups. [AIC()]
#'   and [BIC()] build on it. A least-squares fit has none.
#' * `nobs()`: the number of choices, or `NA` for proportions.
#' * `deviance()` and `df.residual()`: G2 (for least squares, the squared error) and its degrees of
#'   freedom. Single trials have none.
#' * `fitted()` and `residuals()`: a number for each row of the data.
#' * `formula()` and `model.frame()`: the model's main formula, and the data that were fitted.
#' @seealso [confint()][confint.cogchoice_fit()], [summary()][summary.cogchoice_fit()],
#'   [tidy()][tidy.cogchoice_fit()], [anova()][anova.cogchoice_fit()],
#'   [predict()][predict.cogchoice_fit()], [simulate()][simulate.cogchoice_fit()],
#'   [update()][update.cogchoice_fit()], [plot()][plot.cogchoice_fit()].
#' @examples
#' combined <- subset(trueblood_inference, experiment == "combined")
#' f <- fit(mlba_model(n ~ I(p / 10) + I(q / 10) | set), combined, seed = 1)
#' coef(f)
#' sqrt(diag(vcov(f)))
#' AIC(f)
#' @name cogchoice-fit
NULL

#' @rdname cogchoice-fit
#' @export
coef.cogchoice_fit <- function(object, ...) {
  check_no_dots(...)
  free <- object$estimates[, object$coefficients$free, drop = FALSE]
  if (is.null(object$groups)) stats::setNames(as.vector(free), colnames(free)) else free
}

#' @rdname cogchoice-fit
#' @export
vcov.cogchoice_fit <- function(object, ...) {
  check_no_dots(...)
  free <- object$coefficients$free
  stored <- object$covariance
  matrices <- if (is.null(stored)) computed_vcov(object) else asplit(stored[free, free, , drop = FALSE], 3)
  if (is.null(object$groups)) matrices[[1]] else stats::setNames(c(matrices), rownames(object$estimates))
}

#' @rdname cogchoice-fit
#' @export
logLik.cogchoice_fit <- function(object, data = newdata, ..., pointwise = FALSE, newdata = NULL) {
  check_no_dots(...)
  if (check_flag(pointwise, "pointwise") || !is.null(data)) {
    prepared <- check_estimated(prepare_fit(object, data))
    return(evaluate_log_lik(prepared, prepared$estimates, pointwise, total_of(object, "npar")))
  }
  check_has_likelihood(object)
  new_log_lik(total_of(object, "logLik"), total_of(object, "npar"), nobs(object), object$statistics$mc_error)
}

check_has_likelihood <- function(fit) {
  check_not_bayes(fit, "A maximised likelihood")
  if (fit$search$method == "ls") {
    abort(
      "method", "A least-squares fit has no maximised likelihood.",
      hint = "Fit with `method = \"ml\"`, or score its estimates with `logLik(fit, data = data)`."
    )
  }
}

# Groups share their random numbers, so their Monte Carlo `errors` are added as they are.
new_log_lik <- function(value, df, nobs, errors = NULL) {
  structure(value, df = df, nobs = nobs, mc_error = if (!is.null(errors)) sum(errors), class = "logLik")
}

#' @rdname cogchoice-fit
#' @export
nobs.cogchoice_fit <- function(object, ...) {
  total_of(object, "nobs")
}

#' @rdname cogchoice-fit
#' @export
deviance.cogchoice_fit <- function(object, ...) {
  check_has_sets(object, "The deviance")
  if (object$search$method == "ls") 2 * total_of(object, "loss") else total_of(object, "G2")
}

#' @rdname cogchoice-fit
#' @export
df.residual.cogchoice_fit <- function(object, ...) {
  check_has_sets(object, "A count of residual degrees of freedom")
  total_of(object, "df")
}

check_has_sets <- function(fit, what) {
  check_not_bayes(fit, what)
  if (fit$kind == "trials") {
    abort("method", what, " needs sets of counts, not single trials.", hint = "Sum them with `counts_from_trials()`.")
  }
}

#' @rdname cogchoice-fit
#' @export
fitted.cogchoice_fit <- function(object, ...) {
  check_no_dots(...)
  predict(object)
}

#' @rdname cogchoice-fit
#' @export
residuals.cogchoice_fit <- function(object, type = "response", ...) {
  check_no_dots(...)
  check_one_of(type, "type", c("response", "pearson"))
  prepared <- prepare_fit(object)
  predicted <- fitted_probabilities(prepared)
  difference <- raw_residuals(prepared, predicted)
  if (type == "response") {
    return(in_data_shape(difference, prepared))
  }
  check_has_counts(prepared, "A Pearson residual")
  in_data_shape(
    ifelse(difference == 0, 0, difference * sqrt(prepared$response$totals[prepared$sets$of_row] / predicted)), prepared
  )
}

raw_residuals <- function(prepared, predicted) {
  replace(observed_proportions(prepared) - predicted, prepared$response$totals[prepared$sets$of_row] == 0, NA)
}

#' @rdname cogchoice-fit
#' @export
formula.cogchoice_fit <- function(x, ...) {
  stats::formula(x$model)
}

#' @rdname cogchoice-fit
#' @param formula A fit.
#' @export
model.frame.cogchoice_fit <- function(formula, ...) {
  formula$data
}
