#' Each person's parameters
#'
#' Gives the parameters of each level of a grouping factor, or of each `by` group, on their own
#' scales. A parameter that also varies within a person, between conditions or items, is averaged over
#' that person's rows of the data, unless `by` tells those apart.
#'
#' @param fit A fit with group effects, or by groups.
#' @param by Character vector of columns. By default the fit's `by` columns and its first grouping
#'   factor.
#' @param level Number between 0 and 1: the probability of the intervals.
#' @return A tibble with a row for each free `parameter` in each combination of `by`, and its
#'   `estimate`. A Bayesian fit adds `std.error`, `conf.low` and `conf.high`.
#' @examples
#' model <- mpt_2ht(Do ~ (1 | subject))
#' truth <- c(Do = 0.6, g = 0.4, "sd(Do|subject)" = 0.5)
#' simulated <- simulate(model, seed = 1, data = data.frame(subject = 1:12), params = truth, size = 50)
#' f <- fit(model, simulated, method = "bayes", seed = 1)
#' group_estimates(f)
#' plot(f, type = "groups")
#' @export
group_estimates <- function(fit, by = NULL, level = 0.95) {
  check_level(level, "level")
  prepared <- prepare_fit(check_fit(fit), observed = FALSE)
  prepared$data <- with_row_names(prepared$data, names(fit$groups))
  by <- union(names(fit$groups), check_names(by, "by") %||% person_columns(fit))
  if (length(by) == 0) {
    abort("argument", "This fit has no groups.", hint = "Name their columns in `by`, or use `tidy()`.")
  }
  check_new_columns(c("parameter", "estimate", "std.error", "conf.low", "conf.high"), by)
  keys <- vctrs::new_data_frame(condition_columns(by, prepared))
  people <- if (isTRUE(fit$model$each_row)) vctrs::vec_unique(keys) else sorted_keys(keys)
  bins <- in_core_order(vctrs::vec_match(keys, people), prepared$sets)
  draws <- if (is_bayes(fit)) posterior_coefficients(prepared, seq_len(draw_count(fit))) else prepared$estimates
  names <- fit$model$parameters$name
  free <- which(names %in% c(fit$coefficients$parameter[fit$coefficients$free], varying_parameters(fit$model)))
  study <- core_study(prepared)
  summaries <- lapply(free, function(index) {
    request <- list(parameter = index - 1L, bins = bins)
    means <- evaluate_study(rust_parameter_means, prepared, draws, request, study = study, label = "Summarising")
    means <- matrix(replace(means, is.nan(means), NA), ncol = nrow(people), byrow = TRUE)
    summary <- if (is_bayes(fit)) summarise_columns(means, level) else list(estimate = as.vector(means))
    vctrs::new_data_frame(c(people, list(parameter = rep(names[index], nrow(people))), summary))
  })
  tibble::as_tibble(vctrs::vec_rbind(!!!summaries))[order(rep(seq_len(nrow(people)), length(free))), ]
}

#' Contrasts between conditions
#'
#' Summarises the posterior of differences between a parameter's cells, or of any weighted sum of
#' terms. With group effects the cells describe the median person, and with `by` each group has its
#' own contrasts.
#'
#' @param fit A Bayesian fit.
#' @param parameter String: a parameter with a value for each condition, as `g ~ condition` gives.
#'   Every pair of its cells is compared.
#' @param weights Instead of `parameter`, a numeric vector that is named by terms of [tidy()], such as
#'   `c("g[a]" = 1, "g[b]" = -0.5, "g[c]" = -0.5)`.
#' @inheritParams group_estimates
#' @return A tibble with a row for each `contrast`: its `estimate`, `std.error`, `conf.low`,
#'   `conf.high`, and `p_positive`, the posterior probability that it is above 0.
#' @examples
#' # The table is a reconstruction, not the original data.
#' model <- pcm_model(n ~ position | knowledge + set_size, inertia ~ knowledge)
#' compare_conditions(fit(model, wine_reconstructed, method = "bayes", seed = 1), "inertia")
#' @export
compare_conditions <- function(fit, parameter = NULL, weights = NULL, level = 0.95) {
  check_bayes(fit)
  check_level(level, "level")
  if (is.null(parameter) == is.null(weights)) {
    abort("argument", "Give either `parameter` or `weights`.")
  }
  contrasts <- if (is.null(weights)) cell_contrasts(fit, parameter) else weighted_contrast(fit, weights)
  draws <- lapply(seq_len(nrow(fit$estimates)), function(group) {
    vapply(contrasts, function(weights) {
      drop(draw_columns(fit, list(variable = match(names(weights), fit$variables$name), group = group)) %*% weights)
    }, numeric(draw_count(fit)))
  })
  draws <- unname(do.call(cbind, draws))
  with_groups(fit, rep(seq_len(nrow(fit$estimates)), each = length(contrasts)), c(
    list(contrast = rep(names(contrasts), nrow(fit$estimates))), summarise_columns(draws, level),
    list(p_positive = colMeans(draws > 0))
  ))
}

cell_contrasts <- function(fit, parameter) {
  table <- fit$coefficients
  parameter <- check_one_of(with_own_names(parameter, fit$model$aliases), "parameter", unique(table$parameter))
  cells <- table$name[table$parameter == parameter & !table$linked]
  if (length(cells) < 2) {
    abort(
      "parameter", code(parameter), " does not have a value for each of several conditions.",
      hint = c(
        paste0("Fit it with a formula of factors alone, such as `", parameter, " ~ condition`."),
        "A regression's slopes are contrasts already, and `weights` combines them."
      )
    )
  }
  check_limit(length(cells), 50, "cells to compare in pairs")
  pairs <- utils::combn(cells, 2, simplify = FALSE)
  stats::setNames(lapply(pairs, stats::setNames, object = c(1, -1)), vapply(pairs, paste, "", collapse = " - "))
}

weighted_contrast <- function(fit, weights) {
  weights <- resolve_aliases(check_named_numbers(weights, "weights"), fit$model$aliases)
  unknown <- setdiff(names(weights), fit$variables$name)
  if (length(unknown) > 0) {
    abort(
      "parameter", "`weights` names ", code(unknown[1]), ", which is not a term of this fit.",
      hint = did_you_mean(unknown[1], fit$variables$name)
    )
  }
  if (length(weights) == 0 || !all(is.finite(weights))) {
    abort_type("weights", "one or more finite numbers", weights)
  }
  stats::setNames(list(weights), paste(significant(weights, 3), "*", names(weights), collapse = " + "))
}
