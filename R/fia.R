#' The Fisher information approximation (FIA)
#'
#' A measure of description length that, unlike AIC and BIC, credits a model for orders and narrow
#' ranges. For \eqn{S} coefficients and \eqn{N} choices it is \eqn{-\log L} plus the penalty
#' \deqn{\frac{S}{2} \log \frac{N}{2 \pi} + \log \int \sqrt{\det I(\theta)} \, d\theta}
#' where \eqn{I} is the information of one choice and the integral is over the restricted region.
#'
#' FIA is on half the scale of AIC. MPTinR puts G2 / 2 in place of \eqn{-\log L}, which differs by a
#' constant of the data. The integral is estimated from 16 scrambled Sobol sequences, whose length is
#' doubled until the standard error is small enough, up to a million points in all (fewer beyond
#' 32 coefficients). Large models have rare large weights, so their standard errors can be too small.
#' There is a warning if one stays above 0.05.
#'
#' It needs a model of choices that is identified, with a bounded range for every coefficient and so
#' without regressions.
#'
#' @param object A fit by maximum likelihood, or a model.
#' @param data For a model: data that give its sets and their numbers of choices. An MPT needs none
#'   if there is a `size`.
#' @param size For a model: the number of choices in every set, or for an MPT one for each tree.
#' @param std_error Positive number: the Monte Carlo standard error to aim for.
#' @param ... Must be empty.
#' @inheritParams lba
#' @return A data frame with a row for each group: `FIA` (`NA` for a model), `penalty`, its
#'   `std.error`, and `log_integral`, the part of the penalty that does not depend on \eqn{N}.
#' @references Wu, H., Myung, J. I., & Batchelder, W. H. (2010). *Psychonomic Bulletin & Review,
#'   17*, 275-286.
#' @seealso [compare_fits()]
#' @examples
#' fia(mpt_2ht(), size = 100, seed = 1)
#' fia(mpt_2ht(restrictions = c("Dn = Do", "g < 0.5")), size = 100, seed = 1)
#' @export
fia <- function(object, ...) {
  UseMethod("fia")
}

#' @rdname fia
#' @export
fia.cogchoice_fit <- function(object, ..., std_error = 0.003, seed = NULL) {
  check_no_dots(...)
  check_has_likelihood(object)
  log_lik <- object$statistics$logLik
  prepared <- prepare_fit(object)
  penalty <- fia_penalty(prepared, prepared$response$totals, std_error, seed)
  as.data.frame(with_groups(object, seq_along(log_lik), c(list(FIA = penalty$penalty - log_lik), penalty)))
}

#' @rdname fia
#' @export
fia.cogchoice_model <- function(object, data = NULL, size = NULL, ..., std_error = 0.003, seed = NULL) {
  check_no_dots(...)
  check_no_effects(object, "FIA")
  data <- as_model_data(object, data)
  prepared <- prepare(object, data, observed = FALSE)
  data.frame(FIA = NA_real_, fia_penalty(prepared, design_totals(prepared, data, size), std_error, seed))
}

#' @export
fia.default <- function(object, ...) {
  abort_type("object", "a fit or a model", object)
}

fia_penalty <- function(prepared, totals, std_error, seed) {
  refuse_simulated(prepared$model, "FIA")
  check_has_fia(prepared)
  request <- list(std_error = check_number(std_error, "std_error", 0, 1), seed = choose_seed(seed))
  sets <- prepared$sets
  choices <- group_sums(totals, sets)
  if (any(choices == 0)) {
    abort("data", "FIA needs at least one choice.")
  }
  # Only each set's share of the choices matters, so groups of one design share their integral.
  study <- core_study(prepared, NULL)
  study$response <- rep(totals / sets$sizes, sets$sizes)
  design <- design_of_groups(study, totals / choices[group_of_sets(sets)])
  request$groups <- which(!duplicated(design))
  for (group in request$groups) {
    own <- (sets$group_starts[group] + 1):sets$group_starts[group + 1]
    alone <- select_sets(study, own, length(own))
    alone$response <- alone$response * 1e4 / choices[group]
    check_identified(alone, prepared$coefficients$name, hint = "Its FIA would be minus infinity.")
  }
  result <- call_core(rust_complexity, study, request, label = "Integrating")
  check_computed(replace(result$log_integral, !is.finite(result$log_integral), NA), "integral")
  if (max(result$std_error) > max(0.05, request$std_error)) {
    warn(
      "convergence", "FIA's integral has a standard error of ", format(max(result$std_error), digits = 2), " or more.",
      hint = "The model has too many coefficients for it. Use AIC or BIC."
    )
  }
  list(
    penalty = result$log_integral[design] + result$coefficients[design] / 2 * log(choices / (2 * pi)),
    std.error = result$std_error[design], log_integral = result$log_integral[design]
  )
}

design_of_groups <- function(study, shares) {
  if (length(study$group_starts) == 2) {
    return(1L)
  }
  sizes <- diff(study$set_starts)
  columns <- c(
    list(rep(signif(shares, 12), sizes), rep(sizes, sizes)), study$attributes, lapply(study$terms, `[[`, "cell")
  )
  rows <- group_ids(Filter(length, columns))
  group <- rep(seq_len(length(study$group_starts) - 1), diff(study$set_starts[study$group_starts + 1]))
  group_ids(list(split(rows, group)))
}

check_has_fia <- function(prepared) {
  if (!is.null(prepared$model$rt)) {
    abort("method", "FIA is for models of choices, without response times.", hint = "Use AIC or BIC.")
  }
  table <- prepared$coefficients
  unbounded <- setdiff(
    table$name[table$free & !is.finite(table$upper - table$lower)], table$name[share_positions(table)]
  )
  if (length(unbounded) > 0) {
    abort(
      "method", "FIA needs a bounded range for ", enumerate(code(unbounded)), ".",
      hint = "Give `bounds`, and cells in place of regressions; or use AIC or BIC."
    )
  }
  check_limit(sum(table$free), 256, "coefficients in FIA's integral")
}
