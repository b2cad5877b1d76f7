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
