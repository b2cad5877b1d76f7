#' Fit a model
#'
#' Estimates a model's free parameters within their ranges, or samples their posterior. This page
#' describes the search for point estimates, and [cogchoice-bayes] the sampler.
#'
#' The first start is the centre of ranges that suit the data's scale, and the next are spread over
#' those ranges. The last six (at most half) move the least determined parameters of the best fit so
#' far a long way down and up. Each start is followed to a minimum by sequential quadratic
#' programming (for trees, Fisher scoring) with exact gradients, and the best is refined. Printing
#' the fit shows how many starts reached the best value: if only one did, try more. With thousands
#' of trials, the spread starts are first followed on a random part of them, as are the last six
#' from 50,000 sets on; every reported value is for all the data. MDFT's spread starts are each the
#' best of 20 points, and [simulated models][cogchoice-simulated] have a search of their own.
#' Luce's model and Thurstone's
#' Case V have one optimum, and take one start whatever `starts` says. Models that extend them also
#' start from their fit, and Case III, given several starts, tries up to 30 variances at 0.
#'
#' @section Diagnostics:
#' * **Not converged** (a warning): a further step would still improve the fit. Raise `iterations`
#'   or `starts`, or fix a parameter.
#' * **Not identified** (a warning): other values of these coefficients fit equally well. They have
#'   no standard errors. Fix one of them, or add data that tell them apart.
#' * **On a bound** (printed, since it is ordinary): the estimate is at an end of its range, or `b`
#'   equals `A`. Standard errors take that as given, and [confint()][confint.cogchoice_fit()]
#'   profiles such an estimate.
#'
#' [tidy()][tidy.cogchoice_fit()] and [glance()][glance.cogchoice_fit()] have these as columns.
#'
#' @param object A model, such as one from [mlba_model()].
#' @param data A data frame with a row for each option offered. See [cogchoice-data].
#' @param method String: `"ml"` for maximum likelihood, `"bayes"` for the posterior, or `"ls"` for
#'   least squares on each set's choice proportions, which needs counts or proportions.
#' @param by Character vector of columns, or `NULL`. Each combination of their values is fitted by
#'   itself, [in parallel][cogchoice-parallel]. One that fails gives `NA` and a warning.
#' @param ... Must be empty.
#' @param starts Whole number of starting points. `NULL` gives 14, and up to 80 for response times
#'   where the median group has under 2,000 trials. An MPT gets 12, and 4 more for each
#'   coefficient beyond 7, up to 100. MDFT with fixed steps gets 200 (100 for over 100 sets
#'   in a group, and 30 for over four options), the LCA 12, and either with a threshold 32. A
#'   true-and-error model gets 40, or 4 if it is very large. The sampler's search for the modes gets 12.
#' @param start Named numeric vector of values for the first start, or `NULL`.
#' @param iterations Whole number: the most iterations of one run of the optimiser, 1,000 by default.
#' @param priors Named list of priors that replace the defaults: see [cogchoice-priors].
#' @param chains,warmup,draws Whole numbers: the chains (4 by default), and the iterations of each
#'   that tune the sampler (500) and that are kept (1,000).
#' @param acceptance Number between 0 and 1: the acceptance rate that the step size is tuned to, 0.9
#'   by default. Higher rates take smaller steps.
#' @inheritParams lba
#' @return A fit, which is plain R data and can be saved with [saveRDS()]. See [cogchoice-fit] and
#'   [cogchoice-bayes] for its methods.
#' @examples
#' model <- mlba_model(n ~ I(p / 10) + I(q / 10) | set)
#' fit(model, subset(trueblood_inference, experiment == "combined"), seed = 1)
#'
#' fits <- fit(model, trueblood_inference, method = "ls", by = "experiment", seed = 1)
#' glance(fits)
#' @export
fit.cogchoice_model <- function(object, data, method = "ml", by = NULL, ..., starts = NULL, start = NULL,
                                iterations = NULL, priors = NULL, chains = NULL, warmup = NULL, draws = NULL,
                                acceptance = NULL, seed = NULL) {
  check_no_dots(...)
  fit_model(object, check_data(data), method, by, mget(unique(unlist(method_arguments))), seed)
}

#' @rdname fit.cogchoice_model
#' @param counts Character or numeric vector: the names or positions of the columns of counts, in
#'   the model's order. See [mpt_model()].
#' @param pooled Logical: sum the rows (within `by` groups and predictors) before fitting?
#' @export
fit.cogchoice_mpt <- function(object, data, method = "ml", by = NULL, ..., counts = NULL, pooled = FALSE,
                              starts = NULL, start = NULL, iterations = NULL, priors = NULL, chains = NULL,
                              warmup = NULL, draws = NULL, acceptance = NULL, seed = NULL) {
  check_no_dots(...)
  object$arguments$counts <- counts %||% object$arguments$counts
  data <- as_model_data(object, data)
  check_names(by, "by")
  # Later calls must find the same columns, whatever `by` is then.
  object$arguments$counts <- count_columns(object, data, by)
  rows <- if (check_flag(pooled, "pooled")) pool_rows(object, data, by) else data
  object$each_row <- is.null(by) && length(object$arguments$formulas) == 0 && nrow(rows) > 1
  grouping <- if (object$each_row) row_key(rows) else by
  fitted <- fit_model(object, rows, method, by, mget(unique(unlist(method_arguments))), seed, grouping)
  fitted$search$pooled <- pooled
  fitted$unpooled <- if (pooled) data
  fitted
}

method_arguments <- list(
  point = c("starts", "start", "iterations"),
  bayes = c("starts", "priors", "chains", "warmup", "draws", "acceptance")
)

fit_model <- function(model, data, method, by, settings, seed, grouping = by) {
  search <- list(method = check_one_of(method, "method", c("ml", "ls", "bayes")), seed = choose_seed(seed), by = by)
  stray <- setdiff(names(settings)[lengths(settings) > 0], method_arguments[[1 + (method == "bayes")]])
  if (length(stray) > 0) {
    abort(
      "argument", code(stray[1]), " does not apply to `method = ", quoted(method), "`.",
      hint = "`method = \"bayes\"` takes `priors`, `chains`, `warmup`, `draws` and `acceptance`."
    )
  }
  if (method != "bayes") {
    check_no_effects(model, method_titles[[method]])
  }
  model <- ready_to_fit(with_run_seed(model, search$seed), data, method)
  prepared <- prepare(freeze_model(model, names(data)), data, check_names(grouping, "by"))
  check_fittable(prepared, method)
  warn_if_suspicious(prepared)
  if (method == "bayes") {
    fit_posterior(prepared, data, search, settings)
  } else {
    fit_point(prepared, data, search, settings)
  }
}

method_titles <- c(ml = "Maximum likelihood", ls = "Least squares", bayes = "A posterior")

fit_point <- function(prepared, data, search, settings) {
  search$iterations <- check_whole(settings$iterations %||% 1000, "iterations")
  search$starts <- check_whole(settings$starts %||% default_starts(prepared$model, prepared), "starts", upper = 10000)
  size <- nrow(prepared$coefficients)
  concave <- has_one_optimum(prepared$model, prepared$coefficients, search$method)
  if (concave) {
    search$starts <- 1L
  } else {
    check_dense_size(prepared)
  }
  request <- list(start = check_start(settings$start, prepared), covariance = keeps_covariance(prepared, concave))
  check_limit(
    (length(prepared$sets$group_starts) - 1) * size * (size * request$covariance + search$starts), limits$values,
    "stored values (groups x coefficients x (coefficients + starts))"
  )
  result <- estimate_groups(
    prepared, c(search, request), brief = (prepared$model$operations %||% Inf) * nrow(data) * search$starts < 2e4
  )
  fitted <- new_fit(prepared, data, c(search, settings["start"]), result)
  report_problems(fitted)
  fitted
}

# The core's result, with a loss that is not finite for each group that has no estimate.
estimate_groups <- function(prepared, search, brief) {
  graph <- judge_comparisons(prepared)
  open <- graph$sound
  if (!any(open)) {
    graph$explain(1)
  }
  study <- fitting_study(prepared, search$method)
  result <- call_for_groups(rust_fit, study, search = search, label = "Fitting", groups = which(open), brief = brief)
  result <- with_blank_groups(result, open)
  infinite <- has_infinite_estimates(prepared, result, search$method)
  result$loss[infinite] <- Inf
  result$converged[infinite] <- FALSE
  report_failed_groups(!is.finite(result$loss), prepared$sets$groups, function(group) {
    if (!open[group]) graph$explain(group)
    if (infinite[group]) explain_infinite(prepared, result, group)
    abort_impossible(prepared$sets$groups, group, "at every start", "`start`")
  })
  result
}
