# The scores by which `compare_fits()` ranks Bayesian fits: a row for each fit, within each group if
# `each`. `value` is on the criterion's own scale, where less is better.

compare_posteriors <- function(fits, criterion, each, same_groups, seed) {
  scores <- if (criterion == "BF") marginal_scores(fits, seed) else predictive_scores(fits, criterion)
  table <- function(group) {
    own <- lapply(scores, function(score) score[is.na(group) | score$group %in% group, ])
    total <- function(name) unname(vapply(own, function(score) sum(score[[name]]), 0))
    best <- own[[which.min(total("value"))]]
    ranked <- rank_models(names(fits), criterion, function(name) total(if (name == "npar") name else "value"), 1)
    if (criterion == "BF") {
      ranked <- cbind(ranked[1], BF = exp(-ranked$delta), ranked[3:4], log_marginal = -ranked$BF)
      return(cbind(ranked, std.error = sqrt(total("variance"))))
    }
    error <- function(score) if (identical(score$key, best$key)) error_of_sum(score$value - best$value) else NA_real_
    cbind(ranked, std.error = unname(vapply(own, error, 0)))
  }
  groups <- seq_len(nrow(fits[[1]]$estimates))
  if (each) {
    rows <- do.call(rbind, lapply(groups, table))
    return(as.data.frame(with_groups(fits[[1]], rep(groups, each = length(fits)), rows)))
  }
  with_wins(table(NA), fits, if (same_groups) lapply(scores, function(score) rowsum(score$value, score$group)))
}

marginal_scores <- function(fits, seed) {
  withr::local_seed(choose_seed(seed))
  lapply(fits, function(fit) {
    groups <- bridgesampling::bridge_sampler(fit)$groups
    data.frame(group = seq_len(nrow(groups)), value = -groups$log_marginal, variance = groups$std.error^2, npar = 0)
  })
}

# Equal `key`s mean that the observations are in the same order.
predictive_scores <- function(fits, criterion) {
  lapply(fits, function(fit) {
    result <- if (criterion == "LOO") loo::loo(fit) else loo::waic(fit)
    terms <- result$pointwise[, rownames(result$estimates), drop = FALSE]
    counts <- prepare_fit(fit)$response$values
    data.frame(
      group = attr(result, "group"), npar = terms[, 2], value = terms[, 3], key = rep(seq_along(counts), counts)
    )
  })
}
