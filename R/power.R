#' Power and sample size of a G2 test
#'
#' `power_analysis()` gives the power of a likelihood-ratio test for a number of choices, or the
#' number of choices for a power. The statistic is taken to follow a noncentral chi-square
#' distribution with noncentrality `n * w^2`, which needs the null to be off any bound or order.
#'
#' `effect_size()` finds `w` from population parameters, as multiTree does: it fits both models to
#' the counts that the population leads one to expect, and takes the difference in G2.
#'
#' @param w Numeric vector of Cohen's effect sizes. Or the result of `effect_size()`, which also
#'   supplies `df`, and `n` unless `power` is given.
#' @param df Whole number: the test's degrees of freedom.
#' @param n Numeric vector of total numbers of choices, or `NULL` to find them.
#' @param power Numeric vector of powers between `alpha` and 1, or `NULL` to find them.
#' @param alpha Number between 0 and 1: the test's level.
#' @param null,alternative Models of the same choices, the first nested in the second. Without an
#'   `alternative`, the test is of the fit of `null`.
#' @param params Named numeric vector: the parameters of `population`.
#' @param population The model that generates the data. It need not lie within `alternative`, and
#'   must be given if there is none.
#' @inheritParams fia
#' @return `power_analysis()` returns a data frame with `w`, `df`, `alpha`, `n` and `power`. A
#'   required `n` is rounded up, and `n_exact` is not. `effect_size()` returns one row with `w`,
#'   `df`, `n` and the noncentrality `ncp`.
#' @examples
#' power_analysis(w = 0.1, df = 1, power = 0.8)
#'
#' ages <- c("young", "old")
#' effect <- effect_size(
#'   null = mpt_pair_clustering(conditions = ages, shared = "r"),
#'   alternative = mpt_pair_clustering(conditions = ages),
#'   params = c(c = 0.4, u = 0.2, r_young = 0.5, r_old = 0.25), size = 400
#' )
#' power_analysis(effect)
#' power_analysis(effect, power = 0.95)
#' @export
power_analysis <- function(w, df = NULL, n = NULL, power = NULL, alpha = 0.05) {
  if (is.data.frame(w)) {
    return(power_analysis(w[["w"]], df %||% w[["df"]], n %||% if (is.null(power)) w[["n"]], power, alpha))
  }
  if (is.numeric(w) && length(w) > 1) {
    return(do.call(rbind, lapply(w, power_analysis, df, n, power, alpha)))
  }
  w <- check_number(w, "w", 0, 1000)
  df <- check_whole(df, "df")
  if (is.null(n) == is.null(power)) {
    abort("argument", "Give one of `n` and `power`, and the other is computed.")
  }
  critical <- stats::qchisq(check_level(alpha, "alpha"), df, lower.tail = FALSE)
  power_at <- function(ncp) stats::pchisq(critical, df, ncp, lower.tail = FALSE)
  if (is.null(power)) {
    n <- vapply(n, check_number, 0, "n", 0, 1e12)
    return(data.frame(w, df, alpha, n, power = power_at(pmin(n * w^2, 1e3 * critical + 1e4))))
  }
  if (w == 0) {
    abort("argument", "No number of choices gives more power than `alpha` when `w` is 0.")
  }
  needed <- function(target) {
    target <- check_number(target, "power", alpha, 1 - 1e-9)
    stats::uniroot(function(ncp) power_at(ncp) - target, c(0, 10), extendInt = "upX", tol = 1e-12)$root / w^2
  }
  exact <- vapply(power, needed, 0)
  data.frame(w, df, alpha, n = ceiling(exact), power = power_at(ceiling(exact) * w^2), n_exact = exact)
}

#' @rdname power_analysis
#' @export
effect_size <- function(null, alternative = NULL, params, data = NULL, size = NULL, population = alternative) {
  if (is.null(population)) {
    abort("argument", "Give `alternative` or `population`: the model that `params` belong to.")
  }
  models <- list(null = null, population = population, alternative = alternative)
  for (name in c("null", "population", if (!is.null(alternative)) "alternative")) {
    if (!inherits(models[[name]], "cogchoice_model") || !is.null(models[[name]]$rt)) {
      abort_type(name, "a model of choices, without response times", models[[name]])
    }
    check_no_effects(models[[name]], "A power analysis")
    refuse_simulated(models[[name]], "A power analysis")
  }
  data <- as_model_data(population, data)
  source <- prepare(population, data, observed = FALSE)
  totals <- design_totals(source, data, size)
  expected <- totals[source$sets$of_row] * row_probabilities(source, resolve_params(params, source))
  prepared <- lapply(Filter(Negate(is.null), list(null, alternative)), prepare, data, observed = FALSE)
  misfits <- c(lapply(prepared, expected_misfit, source, expected), list(list(G2 = 0, df = 0)))
  smaller <- misfits[[1]]
  larger <- misfits[[2]]
  nested <- is.null(alternative) || looks_nested(prepared[[1]], prepared[[2]])
  if (any(!nested, smaller$df <= larger$df, smaller$G2 < larger$G2 - 1e-6 * max(1, larger$G2))) {
    abort("method", "`null` must be nested in `alternative`, with fewer free coefficients.")
  }
  ncp <- max(smaller$G2 - larger$G2, 0)
  data.frame(w = sqrt(ncp / sum(totals)), df = smaller$df - larger$df, n = sum(totals), ncp = ncp)
}

# G2 and df of a model's fit to `expected`, the counts of the rows of `source`.
expected_misfit <- function(prepared, source, expected) {
  sets <- prepared$sets
  if (!identical(sets$of_row, source$sets$of_row) || !identical(prepared$columns, source$columns)) {
    abort("method", "The models must have the same sets and categories, in the same order.")
  }
  # Large counts make the optimiser's tolerance negligible, however small the effect.
  scale <- 1e6 / sum(expected)
  search <- list(
    method = "ml", iterations = 1000L, seed = 1L, starts = 40L, start = rep(NA_real_, nrow(prepared$coefficients))
  )
  result <- call_for_groups(rust_refit, core_study(prepared, scale * expected), search = search, label = "Fitting")
  report_refits(result$loss, result$converged)
  totals <- set_sums(expected, sets)
  saturated <- sum(saturated_terms(expected, expected / totals[sets$of_row]))
  npar <- sum(prepared$coefficients$free & !is.nan(result$coefficients)) - any(prepared$coefficients[["share"]])
  list(G2 = 2 * (saturated + result$loss / scale), df = sum((sets$sizes - 1)[totals > 0]) - npar)
}
