#' Tests of a fit to counts
#'
#' `goodness_of_fit()` tests the fit of each group by a power-divergence statistic.
#' `test_heterogeneity()` tests, without any model, whether the groups (usually people) share one set
#' of probabilities. If they do not, a fit to their pooled counts can mislead.
#'
#' The chi-square distribution needs expected counts that are not small, and estimates that are on
#' neither a bound nor an order. [bootstrap_fit()] tests G2 without these conditions.
#'
#' @param fit A fit to counts; for `test_heterogeneity()`, one with groups.
#' @param statistic `"G2"`, `"pearson"`, or a number above -1: the power of Cressie and Read, which
#'   is 0 for G2 and 1 for Pearson's X2.
#' @param condition Character vector: the columns that say which sets of different groups are alike.
#'   By default an MPT's trees, and otherwise the variables after the bar.
#' @param times Whole number of random tables with the same margins, for a Monte Carlo p-value. With
#'   0, the p-value is from the chi-square distribution.
#' @inheritParams lba
#' @return `goodness_of_fit()` returns a tibble with a row for each group: `statistic`, `df`,
#'   `p.value` and `least_expected`, the smallest expected count. `test_heterogeneity()` returns an
#'   `htest` of Pearson's X2, summed over the sets' tables of groups by options.
#' @references Smith, J. B., & Batchelder, W. H. (2008). *Psychonomic Bulletin & Review, 15*, 713-731.
#' @examples
#' people <- simulate(
#'   mpt_pair_clustering(), 8, seed = 1, params = c(c = 0.4, r = 0.5, u = 0.3), size = 100
#' )
#' f <- fit(mpt_pair_clustering(), people)
#' goodness_of_fit(f, "pearson")
#' test_heterogeneity(f, seed = 1)
#' @export
goodness_of_fit <- function(fit, statistic = "G2") {
  power <- if (is.numeric(statistic)) {
    check_number(statistic, "statistic", -0.999, 100)
  } else {
    c(G2 = 0, pearson = 1)[[check_one_of(statistic, "statistic", c("G2", "pearson"))]]
  }
  prepared <- prepare_counts(fit, "A test of fit")
  check_has_likelihood(fit)
  sets <- prepared$sets
  observed <- prepared$response$values
  totals <- prepared$response$totals[sets$of_row]
  expected <- totals * row_probabilities(prepared, prepared$estimates)
  log_ratio <- log(observed / expected)
  terms <- 2 * observed * if (power == 0) log_ratio else expm1(power * log_ratio) / (power * (power + 1))
  value <- pmax(group_sums(set_sums(ifelse(observed > 0, terms, 0), sets), sets), 0)
  least <- tapply(ifelse(totals > 0, expected, Inf), group_of_sets(sets)[sets$of_row], min)
  df <- fit$statistics$df
  with_groups(
    fit, seq_along(df),
    list(statistic = value, df = df, p.value = chi_square_p(value, df), least_expected = as.vector(least))
  )
}

prepare_counts <- function(fit, what) {
  check_has_sets(check_fit(fit), what)
  prepared <- prepare_fit(fit)
  check_has_counts(prepared, what)
  prepared
}
