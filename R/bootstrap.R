#' Bootstrap a fit
#'
#' Refits a model to many replicates of its data, for standard errors, percentile intervals and a
#' test of fit that holds on bounds, under orders and with small counts.
#'
#' A parametric replicate is simulated from the estimates. A nonparametric one draws each set's
#' counts from its observed proportions, or single trials with replacement. Only the parametric
#' bootstrap tests the fit, since only its replicates follow the model. Each group of a fit is
#' resampled by itself. A simulated trial that makes no choice is drawn again, as the data have none.
#'
#' @param fit A fit to counts or single trials.
#' @param times Whole number of replicates.
#' @param type String: `"parametric"` or `"nonparametric"`.
#' @param starts Whole number of starts for each refit. `NULL` takes the estimates alone if all of
#'   the fit's starts agreed, and otherwise as many as the fit had.
#' @param x,object A bootstrap.
#' @param level,conf.level Number between 0 and 1: the confidence level.
#' @param parm Character or numeric vector: names or positions of coefficients.
#' @param ... Must be empty.
#' @inheritParams lba
#' @return A list, whose `estimates` and `G2` have a row for each replicate and a last dimension for
#'   each group. `tidy()` gives each coefficient's `estimate`, `bias`, `std.error`, `conf.low` and
#'   `conf.high`; `confint()` the intervals; and `glance()` each group's number of `converged`
#'   refits, and for counts its `G2` and bootstrap `p.value`.
#' @examples
#' f <- fit(mpt_pair_clustering(), c(E1 = 90, E2 = 14, E3 = 84, E4 = 212, F1 = 102, F2 = 298))
#' bootstrap_fit(f, times = 1000, seed = 1)
#' @export
bootstrap_fit <- function(fit, times = 1000, type = "parametric", starts = NULL, seed = NULL) {
  check_not_bayes(check_fit(fit), "A bootstrap")
  times <- check_whole(times, "times", 2)
  check_limit(as.double(times) * length(fit$estimates), limits$values, "bootstrap estimates")
  parametric <- check_one_of(type, "type", c("parametric", "nonparametric")) == "parametric"
  starts <- if (!is.null(starts)) check_whole(starts, "starts", upper = 10000)
  seed <- choose_seed(seed)
  prepared <- prepare_fit(fit)
  check_has_counts(prepared, "A bootstrap")
  refits <- in_chunks(times, prepared, seed, refit_replicates, fit, prepared, parametric, starts)
  report_refits(refits$loss, refits$converged)
  by_replicate <- function(x) t(matrix(x, nrow(fit$estimates), dimnames = list(rownames(fit$estimates), NULL)))
  failed <- !is.finite(refits$loss)
  estimates <- replace(refits$coefficients, is.nan(refits$coefficients) | rep(failed, each = ncol(fit$estimates)), NA)
  estimates <- array(estimates, c(rev(dim(fit$estimates)), times), c(rev(dimnames(fit$estimates)), list(NULL)))
  structure(
    list(
      fit = fit, type = type, times = times, seed = seed,
      estimates = aperm(estimates[fit$coefficients$free, , , drop = FALSE], c(3, 1, 2)),
      G2 = if (parametric && !is.null(fit$statistics$G2)) by_replicate(replace(refits$G2, failed, NA)),
      converged = by_replicate(refits$converged), format_version = format_version
    ),
    class = "cogchoice_bootstrap"
  )
}

refit_replicates <- function(fit, prepared, parametric, starts, count, seed) {
  study <- if (parametric) {
    replicated_study(prepared, draw_parametric(fit, prepared, count, seed))
  } else {
    resampled_study(prepared, count, seed)
  }
  refit_study(fit, study, starts, seed)
}

#' @rdname bootstrap_fit
#' @export
tidy.cogchoice_bootstrap <- function(x, conf.level = 0.95, ...) { # nolint: object_name.
  check_no_dots(...)
  table <- estimate_table(x$fit)
  with_groups(x$fit, table$group, c(table[c("term", "estimate")], summarise_replicates(x, table, conf.level)))
}

summarise_replicates <- function(bootstrap, table, level) {
  draws <- matrix(bootstrap$estimates, bootstrap$times)
  # Refits of a coefficient that the data cannot determine stay where they start.
  draws[, !table$identified] <- NA
  c(
    list(
      bias = colMeans(draws, na.rm = TRUE) - table$estimate,
      std.error = as.double(apply(draws, 2, stats::sd, na.rm = TRUE))
    ),
    percentile_intervals(draws, check_level(level, "level"))
  )
}

#' @rdname bootstrap_fit
#' @export
confint.cogchoice_bootstrap <- function(object, parm, level = 0.95, ...) {
  check_no_dots(...)
  table <- estimate_table(object$fit)
  table[c("conf.low", "conf.high")] <- summarise_replicates(object, table, level)[c("conf.low", "conf.high")]
  table <- select_rows(object$fit, table, parm)
  interval_table(object$fit, table, table[c("conf.low", "conf.high")], level)
}

#' @rdname bootstrap_fit
#' @export
glance.cogchoice_bootstrap <- function(x, ...) {
  check_no_dots(...)
  observed <- x$fit$statistics$G2
  groups <- seq_len(ncol(x$converged))
  test <- if (!is.null(x$G2)) {
    list(G2 = observed, p.value = vapply(groups, function(group) monte_carlo_p(observed[group], x$G2[, group]), 0))
  }
  with_groups(
    x$fit, groups, c(test, list(times = rep(x$times, length(groups)), converged = unname(colSums(x$converged))))
  )
}

#' @export
print.cogchoice_bootstrap <- function(x, digits = 4, ...) {
  writeLines(c(paste0("Bootstrap, ", x$type, ", with ", count_of(x$times, "replicate")), ""))
  print(as.data.frame(tidy(x)), digits = digits, row.names = FALSE)
  if (!is.null(x$G2)) {
    g2 <- total_of(x$fit, "G2")
    writeLines(c("", paste0(
      if (ncol(x$G2) > 1) "Summed ", "G2 ", formatC(g2, format = "f", digits = 2), ", bootstrap p = ",
      format(monte_carlo_p(g2, rowSums(x$G2)), digits = 2)
    )))
  }
  invisible(x)
}
