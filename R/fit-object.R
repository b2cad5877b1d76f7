# A fit holds a row for each group (one, without `by`) and a column for each coefficient, fixed
# ones included. It keeps the data and their encoding, from which methods prepare them again.

new_fit <- function(prepared, data, search, result) {
  table <- prepared$coefficients
  groups <- prepared$sets$groups
  by_group <- function(x, columns = table$name) {
    matrix(x, nrow = length(result$loss), byrow = TRUE, dimnames = list(group_labels(groups), columns))
  }
  failed <- !is.finite(result$loss)
  estimates <- by_group(ifelse(is.nan(result$coefficients), NA, result$coefficients))
  estimates[failed, ] <- rep(ifelse(table$free, NA, table$value), each = sum(failed))
  npar <- rowSums(!is.na(estimates[, table$free, drop = FALSE]))
  if (is_classical(prepared$model) || !is.null(table[["share"]])) {
    # Shares sum to 1, and df follow the rank.
    npar <- pmax(npar - any(table[["share"]]) - result$redundant, 0)
  }
  runs <- if (is_simulated(prepared$model)) simulated_statistics(prepared, estimates, search$method)
  statistics <- fit_statistics(prepared, estimates, npar, ifelse(failed, NA, runs$loss %||% result$loss), search$method)
  statistics$converged <- result$converged
  own <- c(runs[c("mc_error", "unfinished")], list(spectral_radius = report_instability(prepared, estimates)))
  for (name in names(own)[lengths(own) > 0]) {
    statistics[[name]] <- own[[name]]
  }
  margin <- (if (search$method == "ls") 1e-3 * result$loss + 1e-8 else 0.01) * if (is.null(runs)) 1 else 100
  statistics$best_starts <- pmax(
    colSums(matrix(result$start_losses <= rep(result$loss + margin, each = search$starts), search$starts)), 1
  )

  covariance <- if (length(result$covariance) > 0) {
    scaled <- result$covariance * rep(replace(statistics$dispersion, failed, NA), each = nrow(table)^2)
    array(
      replace(scaled, is.nan(scaled), NA), c(nrow(table), nrow(table), length(failed)),
      list(table$name, table$name, NULL)
    )
  }
  structure(
    list(
      model = prepared$model,
      data = data,
      search = search,
      encoding = prepared$encoding,
      groups = groups,
      kind = prepared$response$kind,
      sets = describe_sets(prepared$sets$sizes, trees = !is.null(prepared$columns)),
      coefficients = table,
      estimates = estimates,
      covariance = covariance,
      lower = by_group(result$lower),
      upper = by_group(result$upper),
      on_bound = by_group(result$on_bound),
      unidentified = by_group(result$unidentified),
      statistics = statistics,
      starts = array(result$starts, c(nrow(table), search$starts, length(failed)), list(table$name, NULL, NULL)),
      start_losses = by_group(result$start_losses, NULL),
      format_version = format_version
    ),
    class = "cogchoice_fit"
  )
}
