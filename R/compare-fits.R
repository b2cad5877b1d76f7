#' Compare fits
#'
#' Ranks fits of any models to the same data. All criteria build on minus the log-likelihood, and
#' are summed over groups; BIC then uses the total number of choices. Bayesian fits are ranked by
#' [LOO or WAIC][loo.cogchoice_bayes()] on the scale of AIC, or by
#' [Bayes factors][bridge_sampler.cogchoice_bayes()].
#'
#' In small samples, FIA can penalise a model less than one that is nested in it. The lower-bound
#' sample size N' is the largest N at which the penalties of two of the models cross. There is a
#' warning if a group has fewer choices than that. If the fits' groups differ, N' counts all choices.
#'
#' @param ... Two or more fits, named or not, or one list of them.
#' @param criterion String: `"AIC"` (the default), `"BIC"` or `"FIA"` for maximum likelihood, and
#'   `"LOO"` (the default), `"WAIC"` or `"BF"` for Bayesian fits.
#' @param each Logical: compare within each group, instead of summing over groups?
#' @inheritParams lba
#' @return A data frame with a row for each fit, in the order given: `model`, the criterion, `delta`
#'   (less the lowest), `weight` and `npar`. FIA adds its `std.error` and `n_min`, which is N'. Fits
#'   with the same groups add `wins`, the number of groups that each fits best. With `each`, the
#'   groups' columns come first, and the rows repeat for each group.
#'
#'   For LOO and WAIC, `npar` is the effective number, and `std.error` is that of `delta`: `NA` if the
#'   fits have their counts in different orders. `BF` is each fit's Bayes factor against the best,
#'   `delta` is minus its log, `weight` is the posterior probability at equal prior odds, and
#'   `std.error` is the Monte Carlo error of `log_marginal`.
#' @references Heck, D. W., Moshagen, M., & Erdfelder, E. (2014). *Journal of Mathematical
#'   Psychology, 60*, 29-34.
#' @seealso [fia()], [anova()][anova.cogchoice_fit()]
#' @examples
#' # The table is a reconstruction, not the original data.
#' one <- fit(pcm_model(n ~ position | knowledge + set_size), wine_reconstructed)
#' two <- update(one, inertia ~ knowledge)
#' compare_fits(one, two, criterion = "FIA", seed = 1)
#' @export
compare_fits <- function(..., criterion = NULL, each = FALSE, seed = NULL) {
  fits <- collect_fits(list(...), as.list(substitute(list(...)))[-1], "compare_fits")
  criterion <- criterion %||% if (is_bayes(fits[[1]])) "LOO" else "AIC"
  check_one_of(criterion, "criterion", c("AIC", "BIC", "FIA", "LOO", "WAIC", "BF"))
  bayesian <- criterion %in% c("LOO", "WAIC", "BF")
  lapply(fits, if (bayesian) check_posterior else check_has_likelihood)
  same_groups <- length(unique(lapply(fits, function(fit) list(fit$groups, fit$statistics$nobs)))) == 1
  check_same_data(fits, any_order = TRUE, by_group = same_groups)
  if (check_flag(each, "each") && !same_groups) {
    abort("argument", "`each = TRUE` needs fits with the same groups.")
  }
  (if (bayesian) compare_posteriors else compare_maxima)(fits, criterion, each, same_groups, seed)
}

compare_maxima <- function(fits, criterion, each, same_groups, seed) {
  if (any(vapply(fits, is_penalised, NA))) {
    warn("comparison", criterion, " is too high for a fit with a `penalty`.", hint = "Use `cross_validate()`.")
  }
  seed <- if (criterion == "FIA") choose_seed(seed)
  scores <- lapply(fits, function(fit) c(fit$statistics, if (criterion == "FIA") fia(fit, seed = seed)))
  lower_bounds <- if (criterion == "FIA") lower_bound_sizes(if (same_groups) scores else lapply(scores, joint_score))
  if (each) {
    column <- function(name) as.vector(do.call(rbind, lapply(scores, `[[`, name)))
    group <- rep(seq_along(scores[[1]]$npar), each = length(fits))
    table <- rank_models(names(fits), criterion, column, group, lower_bounds[group])
    return(as.data.frame(with_groups(fits[[1]], group, table)))
  }
  total <- function(name) {
    switch(name,
      BIC = vapply(fits, stats::BIC, 0),
      std.error = vapply(scores, function(score) summed_error(score$std.error, score$log_integral), 0),
      vapply(scores, function(score) sum(score[[name]]), 0)
    )
  }
  table <- rank_models(
    names(fits), criterion, function(name) unname(total(name)), 1, if (criterion == "FIA") max(lower_bounds)
  )
  warn_if_within_noise(fits, table[[criterion]])
  with_wins(table, fits, if (same_groups) lapply(scores, `[[`, criterion))
}

# `values` has each fit's criterion for each group, if they share those.
with_wins <- function(table, fits, values) {
  if (!is.null(values) && !is.null(fits[[1]]$groups)) {
    table$wins <- tabulate(max.col(-do.call(cbind, values), "first"), length(fits))
  }
  table
}

collect_fits <- function(fits, expressions, caller, fewest = 2) {
  if (length(fits) == 1 && is.list(fits[[1]]) && !is.object(fits[[1]])) {
    fits <- expressions <- fits[[1]]
  }
  is_fit <- vapply(fits, inherits, NA, "cogchoice_fit")
  stray <- setdiff(rlang::names2(fits)[!is_fit], "")
  if (length(stray) > 0) {
    abort_unknown_argument(stray[1], names(formals(sys.function(sys.parent()))))
  }
  if (length(fits) < fewest || !all(is_fit)) {
    abort("argument", "`", caller, "()` takes ", c("one", "two")[fewest], " or more fits.")
  }
  name_fits(fits, expressions)
}

name_fits <- function(fits, expressions) {
  name <- function(expression, given, position) {
    if (nzchar(given)) given else if (is.symbol(expression)) as.character(expression) else paste("fit", position)
  }
  stats::setNames(fits, make.unique(as.character(Map(name, expressions, rlang::names2(expressions), seq_along(fits)))))
}

rank_models <- function(names, criterion, column, group, lower_bound = NULL) {
  value <- column(criterion)
  group <- rep_len(group, length(value))
  delta <- value - stats::ave(value, group, FUN = min)
  support <- exp(if (criterion %in% c("FIA", "BF")) -delta else -delta / 2)
  table <- data.frame(
    model = names, value, delta, weight = support / stats::ave(support, group, FUN = sum), npar = column("npar")
  )
  names(table)[2] <- criterion
  if (criterion == "FIA") cbind(table, std.error = column("std.error"), n_min = lower_bound) else table
}

# Groups that share an integral share its error.
summed_error <- function(errors, integrals) {
  sqrt(sum(rowsum(errors, integrals)^2))
}

# The groups as one model, whose choices grow in the groups' present proportions.
joint_score <- function(score) {
  log_integrals <- score$log_integral + score$npar / 2 * log(proportions(score$nobs))
  list(npar = sum(score$npar), nobs = sum(score$nobs), log_integral = sum(log_integrals))
}

# N' for each group.
lower_bound_sizes <- function(scores) {
  crossing <- function(pair) {
    one <- scores[[pair[1]]]
    other <- scores[[pair[2]]]
    extra <- one$npar - other$npar
    ifelse(extra == 0, 0, 2 * pi * exp(2 * (other$log_integral - one$log_integral) / extra))
  }
  bounds <- do.call(pmax, utils::combn(length(scores), 2, crossing, simplify = FALSE))
  short <- scores[[1]]$nobs < bounds
  if (any(short)) {
    warn(
      "comparison", "FIA needs at least ", ceiling(max(bounds[short])),
      " choices to rank these models' penalties, but there are only ",
      min(scores[[1]]$nobs[short]), if (length(short) > 1) " in a group", ".",
      hint = "Use AIC or BIC, or compare only models with equally many coefficients."
    )
  }
  bounds
}
