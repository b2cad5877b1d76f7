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

group_labels <- function(groups) {
  if (!is.null(groups)) do.call(paste, c(unname(lapply(groups, as_label)), sep = ", "))
}

# `loss` is minus the log-likelihood, or half the squared error.
fit_statistics <- function(prepared, estimates, npar, loss, method) {
  sets <- prepared$sets
  kind <- prepared$response$kind
  nobs <- if (kind == "proportions") NA_real_ else group_sums(prepared$response$totals, sets)
  log_lik <- if (method == "ml") -loss else NA_real_
  statistics <- list(
    loss = loss, npar = unname(npar), logLik = log_lik,
    AIC = -2 * log_lik + 2 * unname(npar), BIC = -2 * log_lik + log(nobs) * unname(npar), nobs = nobs, dispersion = 1
  )
  if (kind != "trials") {
    statistics <- c(statistics, set_statistics(prepared, estimates, unname(npar), log_lik, method))
  }
  if (method == "ls") {
    statistics$dispersion <- ifelse(statistics$df > 0, 2 * loss / statistics$df, NA)
  }
  vctrs::new_data_frame(do.call(vctrs::vec_recycle_common, statistics))
}

# The measures of fit that compare each set's observed and predicted proportions.
set_statistics <- function(prepared, estimates, npar, log_lik, method) {
  sets <- prepared$sets
  total <- function(x) group_sums(x, sets)
  predicted <- row_probabilities(prepared, estimates, quiet = TRUE)
  errors <- proportion_errors(prepared, predicted, group_of_sets(sets), total)
  df <- total((sets$sizes - 1) * (prepared$response$totals > 0)) - npar
  if (method == "ls") {
    return(c(list(df = df), errors))
  }
  saturated <- total(set_sums(saturated_terms(prepared$response$values, observed_proportions(prepared)), sets))
  g2 <- pmax(2 * (saturated - log_lik), 0)
  c(list(G2 = g2, df = df, p.value = chi_square_p(g2, df)), errors)
}

# `group` has each set's, and `total` sums a value for each set within those.
proportion_errors <- function(prepared, predicted, group, total) {
  sets <- prepared$sets
  observed <- observed_proportions(prepared)
  # A tree may be empty, and then counts for nothing.
  filled <- prepared$response$totals > 0
  squares <- function(x) total(set_sums(replace(x^2, !filled[sets$of_row], 0), sets))
  rows <- total(sets$sizes * filled)
  error <- squares(observed - predicted)
  spread <- squares(observed - (total(set_sums(observed, sets)) / rows)[group[sets$of_row]])
  list(mse = error / rows, r.squared = ifelse(spread > 0, 1 - error / spread, NA))
}

# Each row's part of the log-likelihood of a model that predicts the observed proportions.
saturated_terms <- function(counts, proportions) {
  replace(counts * log(proportions), counts == 0, 0)
}

total_of <- function(fit, column) {
  sum(fit$statistics[[column]])
}

chi_square_p <- function(statistic, df) {
  ifelse(df > 0, stats::pchisq(statistic, pmax(df, 1), lower.tail = FALSE), NA_real_)
}

# The fit's own data, or new data in its encoding, with the row of estimates for each group there.
# `within` names further columns that split the groups.
prepare_fit <- function(fit, data = NULL, observed = TRUE, within = NULL) {
  model <- fit$model
  data <- if (is.null(data)) fit$data else as_model_data(model, data)
  prepared <- prepare(model, data, unique(c(names(fit$groups), within)), observed, fit$encoding)
  row <- rep(1, length(prepared$sets$group_starts) - 1)
  if (!is.null(fit$groups)) {
    row <- match_labels(prepared$sets$groups[names(fit$groups)], fit$groups)
    if (anyNA(row)) {
      unseen <- describe_keys(vctrs::vec_slice(prepared$sets$groups, is.na(row)))
      abort("data", "The fit has no group with ", enumerate(unseen, last = "or"), ".")
    }
  }
  prepared$data <- data
  prepared$estimates <- fit$estimates[row, , drop = FALSE]
  prepared$posterior <- if (is_bayes(fit)) list(fit = fit, groups = row)
  prepared
}

# The columns that `condition` names, with a value for each long row.
condition_columns <- function(condition, prepared) {
  columns <- named_columns(check_names(condition, "condition"), prepared$data)
  lapply(columns, rep, each = prepared$predictors$rows_each)
}

# With `by`, a group has no estimate for a cell that it never met, or if its fit failed.
check_estimated <- function(prepared) {
  group <- function() group_of_sets(prepared$sets)[prepared$sets$of_row]
  table <- prepared$coefficients
  # A tree reads only some parameters, so its probabilities show whether one is lacking.
  if (anyNA(prepared$estimates) && !is.null(prepared$model$operations)) {
    return(prepared)
  }
  for (j in which(colSums(is.na(prepared$estimates)) > 0)) {
    design <- prepared$designs[[table$parameter[j]]]
    column <- match(table$name[j], design$names)
    used <- if (table$linked[j]) design$design[design$cell, column] != 0 else (design[["cell"]] %||% 1) == column
    rows <- which(used & is.na(prepared$estimates[group(), j]))
    if (length(rows) > 0) {
      abort("data", "The fit has no estimate of ", code(table$name[j]), " for the group of ", describe_rows(rows), ".")
    }
  }
  prepared
}
