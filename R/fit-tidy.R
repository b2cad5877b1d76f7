#' A fit as tidy tables
#'
#' @param x A fit.
#' @param conf.int Logical: add intervals?
#' @param conf.level Number between 0 and 1: their confidence level.
#' @param conf.type String: their `type` in [confint()][confint.cogchoice_fit()].
#' @param summed Logical: one row for all groups together, whose BIC uses the total `nobs`?
#' @inheritParams predict.cogchoice_model
#' @return A tibble. With `by`, those of `tidy()` and `glance()` start with the `by` columns, and
#'   follow their sorted values.
#'
#' * `tidy()` has a row for each free coefficient: `term`, `estimate`, `std.error`, optionally
#'   `conf.low` and `conf.high`, and the diagnostics `on_bound` and `identified`.
#' * `glance()` has a row for each group: `logLik`, `AIC` and `BIC` (`NA` for least squares),
#'   `nobs`, `npar`, `converged` and `best_starts` (how many starts reached this fit). Counts and
#'   proportions add `df` (the sets' free proportions less `npar`), `mse` and `r.squared` (1 less
#'   the squared error over the proportions' sum of squares). Counts fitted by maximum likelihood
#'   add `G2` and its `p.value`. MDFT adds its largest `spectral_radius`, and
#'   [simulated models][cogchoice-simulated] add `mc_error` and `unfinished`.
#' * `augment()` has the data, with the predicted probability `.fitted` and, if there is a response,
#'   the observed proportion less that, `.resid`. An MPT's has a row for each category.
#' @examples
#' model <- mlba_model(n ~ I(p / 10) + I(q / 10) | set)
#' f <- fit(model, trueblood_inference, by = "experiment", seed = 1)
#' tidy(f, conf.int = TRUE)
#' glance(f)
#' augment(f)
#' @export
tidy.cogchoice_fit <- function(x, conf.int = FALSE, conf.level = 0.95, conf.type = "auto", ...) { # nolint: object_name.
  check_no_dots(...)
  table <- estimate_table(x)
  table <- if (check_flag(conf.int, "conf.int")) with_errors(x, table) else table
  ends <- if (conf.int) intervals(x, table, check_level(conf.level, "conf.level"), conf.type)
  with_groups(x, table$group, c(table[c("term", "estimate", "std.error")], ends, table[c("on_bound", "identified")]))
}

#' @rdname tidy.cogchoice_fit
#' @export
glance.cogchoice_fit <- function(x, summed = FALSE, ...) {
  check_no_dots(...)
  columns <- c(
    "logLik", "AIC", "BIC", "nobs", "npar", "converged", "best_starts", "G2", "df", "p.value", "mse", "r.squared",
    "mc_error", "unfinished", "spectral_radius"
  )
  statistics <- x$statistics[intersect(columns, names(x$statistics))]
  if (!check_flag(summed, "summed")) {
    return(with_groups(x, seq_len(nrow(statistics)), statistics))
  }
  sums <- lapply(statistics[setdiff(names(statistics), c("best_starts", "mse", "r.squared"))], sum)
  sums$BIC <- -2 * sums$logLik + log(sums$nobs) * sums$npar
  sums$spectral_radius <- if (!is.null(sums$spectral_radius)) max(statistics$spectral_radius)
  sums$converged <- all(statistics$converged)
  sums$p.value <- if (!is.null(sums$G2)) chi_square_p(sums$G2, sums$df)
  tibble::new_tibble(sums, nrow = 1)
}

#' @rdname tidy.cogchoice_fit
#' @export
augment.cogchoice_fit <- function(x, data = newdata, ..., newdata = NULL) {
  check_no_dots(...)
  data <- if (is.null(data)) x$data else as_model_data(x$model, data)
  observed <- has_observations(x$model, data)
  x$model$rt <- NULL
  prepared <- check_estimated(prepare_fit(x, data, observed))
  if (!is.null(prepared$columns)) {
    data <- long_counts(data, prepared)
  }
  data$.fitted <- fitted_probabilities(prepared)
  data$.resid <- if (observed) raw_residuals(prepared, data$.fitted)
  tibble::as_tibble(data, .name_repair = "minimal")
}

has_observations <- function(model, data) {
  if (!is.null(model$categories)) {
    return(!is.null(optional_count_columns(model, data)))
  }
  has_response(model, data) && !all(is.na(evaluate_response(model, data)))
}

# A `by` column that shares a name with one of ours gives way, so that ours keep their names.
with_groups <- function(fit, group, columns) {
  keys <- lapply(fit$groups, vctrs::vec_slice, group)
  clashing <- names(keys) %in% names(columns)
  names(keys)[clashing] <- paste0("by_", names(keys)[clashing])
  tibble::new_tibble(c(keys, as.list(columns)), nrow = length(group))
}
