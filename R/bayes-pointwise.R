# The log-likelihood of each observation in each draw, computed for a few sets at a time.

one_group <- function(prepared, group) {
  prepared$posterior$groups <- prepared$posterior$groups[group]
  prepared
}

# A row for each distinct observation, in the core's order: its `set`, its `row` in the data, and
# how many `copies` of it there are. A count stands for that many choices, unless sets are `whole`.
observation_table <- function(prepared, whole) {
  sets <- prepared$sets
  if (whole || !is.null(prepared$times)) {
    return(data.frame(set = seq_along(sets$sizes), row = sets$first_row, copies = 1, whole = TRUE))
  }
  rows <- in_core_order(seq_along(sets$of_row), sets)
  data.frame(set = sets$of_row[rows], row = rows, copies = prepared$response$values[rows], whole = FALSE)
}

# Calls `work` with matrices of draws by those `observations` that have copies, and lists the results.
map_log_lik <- function(prepared, observations, work) {
  check_has_counts(prepared, "A likelihood")
  study <- core_study(prepared)
  draws <- seq_len(draw_count(prepared$posterior$fit))
  entry <- if (observations$whole[1]) rust_log_likelihoods else rust_log_probabilities
  made <- split(observations$copies > 0, observations$set)
  by_group <- split(seq_along(made), group_of_sets(prepared$sets))
  bar <- new_progress("Scoring", length(made))
  results <- lapply(seq_along(by_group), function(group) {
    coefficients <- posterior_coefficients(one_group(prepared, group), draws)
    lapply(chunks_of(by_group[[group]], length(draws) * lengths(made)[by_group[[group]]]), function(sets) {
      logs <- evaluate_study(entry, prepared, coefficients, study = study_of_sets(study, sets), label = "Scoring")
      logs <- matrix(logs, ncol = length(draws))[unlist(made[sets], use.names = FALSE), , drop = FALSE]
      bar(max(sets))
      if (nrow(logs) > 0) work(t(check_computed(logs, "likelihood")))
    })
  })
  Filter(Negate(is.null), do.call(c, results))
}

log_column_means <- function(logs) {
  highest <- pmax(apply(logs, 2, max), -largest)
  highest + log(colMeans(exp(logs - rep(highest, each = nrow(logs)))))
}

# For each set, the log probability of its choices under any fit, each predicted by itself.
predictive_densities <- function(prepared) {
  if (!is_bayes(prepared$posterior$fit)) {
    return(evaluate_log_lik(check_estimated(prepared), prepared$estimates, pointwise = TRUE))
  }
  observations <- observation_table(check_estimated(prepared), whole = FALSE)
  terms <- observations$copies
  terms[terms > 0] <- terms[terms > 0] * unlist(map_log_lik(prepared, observations, log_column_means))
  bin_sums(terms, observations$set)
}

#' The likelihood under a posterior
#'
#' Nothing was maximised in a Bayesian fit, so it has no single likelihood of its own data, and no
#' AIC or BIC: use [loo()][loo.cogchoice_bayes()].
#'
#' @param object A Bayesian fit.
#' @param data,newdata A data frame to score.
#' @param pointwise Logical: return each set's term in each draw?
#' @param ... Must be empty.
#' @return With `pointwise`, a matrix of draws by sets, which are in order of group and then of
#'   appearance. Otherwise the log predictive density of `data`: the sum over its choices of the log
#'   of each one's mean likelihood.
#' @examples
#' f <- fit(mpt_2ht(), c(Hit = 75, Miss = 25, FA = 30, CR = 70), method = "bayes", seed = 1)
#' logLik(f, data = c(Hit = 8, Miss = 2, FA = 4, CR = 6))
#' @export
logLik.cogchoice_bayes <- function(object, data = newdata, ..., pointwise = FALSE, newdata = NULL) {
  check_no_dots(...)
  if (!check_flag(pointwise, "pointwise") && is.null(data)) {
    check_has_likelihood(object)
  }
  prepared <- prepare_fit(object, data)
  if (!pointwise) {
    return(new_log_lik(sum(predictive_densities(prepared)), NA_real_, sum(prepared$response$totals)))
  }
  check_limit(as.double(draw_count(object)) * length(prepared$sets$sizes), limits$values, "values (draws x sets)")
  do.call(cbind, map_log_lik(prepared, observation_table(prepared, whole = TRUE), identity))
}
