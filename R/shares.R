# Coefficients that matter only by their ratios, and are reported as shares of 1.

share_positions <- function(table) {
  which(table[["share"]] %||% FALSE)
}

# The sampler leaves the shares' total to the prior. Scales its draws, and keeps the `totals`.
normalise_draws <- function(result, table) {
  shares <- share_positions(table)
  if (length(shares) == 0) {
    return(result)
  }
  shape <- dim(result$draws)
  result$totals <- rowSums(aperm(result$draws[, , shares, , drop = FALSE], c(1, 2, 4, 3)), dims = 3)
  diagnostics <- list(rhat = posterior::rhat, ess_bulk = posterior::ess_bulk, ess_tail = posterior::ess_tail)
  for (share in shares) {
    draws <- array(result$draws[, , share, ], shape[-3]) / result$totals
    result$draws[, , share, ] <- draws
    for (name in names(diagnostics)) {
      # The library warns where it caps a sample size.
      result[[name]][share + shape[3] * (seq_len(shape[4]) - 1)] <- suppressWarnings(
        apply(draws, 3, diagnostics[[name]])
      )
    }
  }
  result
}

# One group's draws as they were sampled, with a column for each.
sampled_draws <- function(fit, group) {
  draws <- matrix(fit$draws[, , , group], draw_count(fit))
  shares <- share_positions(fit$coefficients)
  draws[, shares] <- draws[, shares] * as.vector(fit[["totals"]][, , group] %||% 1)
  t(draws)
}
