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

#' @rdname goodness_of_fit
#' @export
test_heterogeneity <- function(fit, condition = NULL, times = 2000, seed = NULL) {
  prepared <- prepare_counts(fit, "A test of heterogeneity")
  times <- check_whole(times, "times", 0, 1e6)
  tables <- group_tables(prepared, condition_columns(condition, prepared), names(fit$groups))
  if (length(tables) == 0) {
    abort(
      "data", "No two groups of the fit have counts for the same set.",
      hint = "Fit with `by`, and name the columns that identify a set across groups in `condition`."
    )
  }
  statistic <- sum(vapply(tables, function(table) pearson_statistic(list(table), table), 0))
  df <- sum(vapply(tables, function(table) prod(dim(table) - 1), 0))
  shuffled <- if (times > 0) shuffled_statistics(tables, times, choose_seed(seed))
  p_value <- if (times > 0) monte_carlo_p(statistic, shuffled) else chi_square_p(statistic, df)
  structure(
    list(
      statistic = c(X2 = statistic), parameter = c(df = df), p.value = p_value,
      method = paste0(
        "Test of heterogeneity between groups", if (times > 0) paste0(" (p from ", count_of(times, "random table"), ")")
      ),
      data.name = paste(count_of(nrow(fit$groups), "group"), "by", toString(names(fit$groups)))
    ),
    class = "htest"
  )
}

# For each kind of set, a table of groups by options, without empty rows or columns.
group_tables <- function(prepared, conditions, by) {
  sets <- prepared$sets
  own <- if (length(conditions) == 0) setdiff(names(sets$keys), by)
  keys <- c(sets$keys[if (is.null(prepared$columns)) own else "tree"], conditions)
  kind <- group_ids(keys, length(sets$of_row))
  group <- group_of_sets(sets)[sets$of_row]
  option <- as.integer(option_factor(prepared))
  tables <- lapply(split(seq_along(kind), kind), function(rows) {
    table <- tapply(prepared$response$values[rows], list(group[rows], option[rows]), sum, default = 0)
    table[rowSums(table) > 0, colSums(table) > 0, drop = FALSE]
  })
  Filter(function(table) min(dim(table)) > 1, tables)
}

# `tables` share the margins of `observed`.
pearson_statistic <- function(tables, observed) {
  expected <- as.vector(outer(rowSums(observed), colSums(observed)) / sum(observed))
  colSums((matrix(unlist(tables), length(expected)) - expected)^2 / expected)
}

shuffled_statistics <- function(tables, times, seed) {
  check_limit(as.double(times) * max(lengths(tables)), limits$values, "cells of random tables")
  if (any(unlist(tables) %% 1 != 0) || max(vapply(tables, sum, 0)) > 1e7) {
    abort("data", "Random tables need whole counts, up to 10 million in a table.", hint = "Use `times = 0`.")
  }
  shuffle <- function(table) pearson_statistic(stats::r2dtable(times, rowSums(table), colSums(table)), table)
  withr::with_seed(seed, Reduce(`+`, lapply(tables, shuffle)))
}
