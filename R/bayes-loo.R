#' LOO and WAIC
#'
#' Methods for [loo::loo()] and [loo::waic()], which estimate how well a Bayesian fit predicts new
#' choices of the same people. [compare_fits()] ranks fits by either. The log-likelihoods are
#' computed a few sets at a time, so memory does not grow with draws times trials.
#'
#' A count stands for that many single choices, so counts and the trials behind them give the same
#' result. `unit = "set"` leaves out whole sets (an MPT's trees) instead. That moves the posterior
#' much further, and often gives Pareto k values that are too high to trust.
#'
#' @param x A Bayesian fit.
#' @param unit String: `"choice"` or `"set"`, the observation that is left out.
#' @param ... Must be empty.
#' @return An object of the loo package, with the observations in the order of the data, summed over
#'   any `by` groups. There is a warning if the approximation is unreliable for some of them.
#' @references Vehtari, A., Gelman, A., & Gabry, J. (2017). *Statistics and Computing, 27*, 1413-1432.
#' @examples
#' f <- fit(mpt_2ht(), c(Hit = 75, Miss = 25, FA = 30, CR = 70), method = "bayes", seed = 1)
#' loo::loo(f)
#' loo::waic(f)
#' @exportS3Method loo::loo
loo.cogchoice_bayes <- function(x, ..., unit = "choice") { # nolint: object_name.
  check_no_dots(...)
  result <- information_criterion(x, unit, function(logs) {
    relative <- exp(logs - rep(log_column_means(logs), each = nrow(logs)))
    r_eff <- rust_effective_sizes(relative, x$search$draws) / nrow(logs)
    loo::loo(logs, r_eff = replace(r_eff, is.na(r_eff), 1), cores = 1)
  })
  warn_if_unreliable(result$diagnostics$pareto_k > 0.7, "LOO", "a Pareto k above 0.7", "Use `cross_validate()`.")
  result
}

#' @rdname loo.cogchoice_bayes
#' @exportS3Method loo::waic
waic.cogchoice_bayes <- function(x, ..., unit = "choice") { # nolint: object_name.
  check_no_dots(...)
  result <- information_criterion(x, unit, loo::waic)
  warn_if_unreliable(result$pointwise[, "p_waic"] > 0.4, "WAIC", "a penalty above 0.4", "LOO is more robust.")
  result
}

#' @exportS3Method loo::loo
loo.cogchoice_fit <- function(x, ...) { # nolint: object_name.
  check_posterior(x)
}

#' @exportS3Method loo::waic
waic.cogchoice_fit <- loo.cogchoice_fit # nolint: object_name.

warn_if_unreliable <- function(doubtful, criterion, sign, hint) {
  if (any(doubtful)) {
    warn(
      "comparison", criterion, " is unreliable for ", big_number(sum(doubtful)), " of ",
      count_of(length(doubtful), "observation"), ", which have ", sign, ".",
      hint = hint
    )
  }
}

# Joins what `estimate` gives for each chunk. The attribute `group` has each observation's.
information_criterion <- function(fit, unit, estimate) {
  prepared <- prepare_fit(check_posterior(fit))
  observations <- observation_table(prepared, check_one_of(unit, "unit", c("choice", "set")) == "set")
  if (any(observations$copies != round(observations$copies))) {
    abort("data", "Single choices cannot be left out of counts that are not whole.", hint = "Use `unit = \"set\"`.")
  }
  check_limit(sum(observations$copies), limits$values / 10, "observations")
  parts <- map_log_lik(prepared, observations, function(logs) suppressWarnings(estimate(logs)))
  observations <- observations[observations$copies > 0, ]
  sorted <- order(observations$row)
  index <- rep(sorted, observations$copies[sorted])

  result <- unclass(parts[[1]])
  result$pointwise <- do.call(rbind, lapply(parts, `[[`, "pointwise"))[index, , drop = FALSE]
  for (name in names(result$diagnostics)) {
    result$diagnostics[[name]] <- unlist(lapply(parts, function(part) part$diagnostics[[name]]))[index]
  }
  terms <- result$pointwise[, rownames(result$estimates), drop = FALSE]
  result$estimates[] <- c(colSums(terms), apply(terms, 2, error_of_sum))
  result[c(colnames(terms), paste0("se_", colnames(terms)))] <- as.list(result$estimates)
  structure(
    result,
    class = class(parts[[1]]), dims = c(draw_count(fit), length(index)),
    group = group_of_sets(prepared$sets)[observations$set[index]]
  )
}

error_of_sum <- function(terms) {
  sqrt(length(terms) * stats::var(terms))
}
