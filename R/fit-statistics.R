# The measures of how well a point estimate fits.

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

# The share of replicates at least as extreme, counting the data as one of them.
monte_carlo_p <- function(observed, replicates) {
  (1 + sum(replicates >= observed - 1e-6, na.rm = TRUE)) / (1 + sum(!is.na(replicates)))
}
