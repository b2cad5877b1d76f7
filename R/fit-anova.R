#' Test nested fits
#'
#' Tests each fit against the next larger one: by the likelihood ratio, or for least squares by the
#' F ratio. A fit with `by` counts as one model of all its groups, so it can be tested against the
#' pooled fit.
#'
#' The test holds only if the smaller model is a special case of the larger, and there is a warning
#' where it does not look like one. The chi-square distribution does not hold if the smaller model
#' fixes a parameter on a bound of the larger, or if an MPT has orders or narrowed ranges. Then, and
#' for two MPTs with different equations or two models with different aspects, the
#' p-value comes by default from a parametric bootstrap of the smaller fit, which also tests an
#' order against the model without it.
#'
#' @param object,... Two or more fits of one model family to the same data, by the same method.
#'   Luce's model counts as elimination by aspects.
#' @param test String: `"auto"`, `"chisq"` or `"bootstrap"`. Least squares always has the F test.
#' @param times Whole number of bootstrap replicates.
#' @inheritParams lba
#' @return A table of class `anova`, with a row for each fit, from the fewest coefficients up.
#' @examples
#' combined <- subset(trueblood_inference, experiment == "combined")
#' unbiased <- fit(mlba_model(n ~ I(p / 10) + I(q / 10) | set), combined, seed = 1)
#' biased <- update(unbiased, beta ~ 1)
#' anova(unbiased, biased)
#' @export
anova.cogchoice_fit <- function(object, ..., test = "auto", times = 1000, seed = NULL) {
  fits <- collect_fits(list(object, ...), as.list(substitute(list(object, ...)))[-1], "anova")
  check_one_of(test, "test", c("auto", "chisq", "bootstrap"))
  lapply(fits, check_not_bayes, "A likelihood-ratio test")
  check_same_data(fits)
  if (object$search$method == "ls") {
    test <- "chisq"
  }
  total <- function(column) vapply(fits, total_of, 0, column)
  fits <- fits[order(total("npar"), -vapply(fits, count_restrictions, 0))]
  resampled <- vapply(seq_along(fits)[-1], function(i) {
    needs_bootstrap(fits[[i - 1]], fits[[i]], code(names(fits)[i - 1:0]), test)
  }, NA)
  gain <- c(NA, pmax(-2 * diff(total("loss")), 0))
  df <- c(NA, diff(total("npar")))
  p_values <- chi_square_p(gain, df)
  for (i in which(resampled) + 1) {
    p_values[i] <- bootstrap_nested(
      fits[[i - 1]], fits[[i]], gain[i], check_whole(times, "times", 2, 1e6), choose_seed(seed)
    )
  }
  table <- if (object$search$method == "ml") {
    list(
      npar = total("npar"), logLik = total("logLik"), AIC = total("AIC"), BIC = vapply(fits, stats::BIC, 0),
      Chisq = gain, Df = df, `Pr(>Chisq)` = p_values
    )
  } else {
    residual_df <- ifelse(total("df") > 0, total("df"), NA)
    ratio <- (gain / df) / (2 * total("loss") / residual_df)
    list(
      npar = total("npar"), Res.Df = total("df"), RSS = 2 * total("loss"), Df = df,
      `F` = ratio, `Pr(>F)` = stats::pf(ratio, df, residual_df, lower.tail = FALSE)
    )
  }
  table <- data.frame(table, row.names = names(fits), check.names = FALSE)
  note <- if (any(resampled)) paste0(
    "The p-value of ", enumerate(names(fits)[-1][resampled]), " is from ", count_of(times, "bootstrap replicate"), ".\n"
  )
  structure(table, heading = paste0("Tests of nested fits\n", note), class = c("anova", "data.frame"))
}

bootstrap_nested <- function(smaller, larger, observed, times, seed) {
  null <- prepare_unpooled(smaller)
  refits <- in_chunks(times, null, seed, refit_nested, smaller, larger, null, prepare_unpooled(larger))
  report_refits(refits$gain, refits$converged)
  monte_carlo_p(observed, pmax(refits$gain[is.finite(refits$gain)], 0))
}

refit_nested <- function(smaller, larger, null, alternative, count, seed) {
  drawn <- draw_parametric(smaller, null, count, seed)
  under_null <- refit_study(smaller, replicated_study(null, drawn), NULL, seed)
  under_alternative <- refit_study(larger, replicated_study(alternative, drawn), NULL, seed)
  total <- function(refit) colSums(matrix(refit$loss, ncol = count))
  all_of <- function(refit) colSums(matrix(!refit$converged, ncol = count)) == 0
  list(
    gain = 2 * (total(under_null) - total(under_alternative)),
    converged = all_of(under_null) & all_of(under_alternative)
  )
}
