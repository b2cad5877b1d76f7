#' The options' scale
#'
#' Each option's place on the scale of a fitted [classical model][cogchoice-classical], with an interval
#' that does not depend on which option is the reference.
#'
#' The scale is the log of `worth`, or `mu`, less its mean over the options. For elimination by aspects
#' it is the weight of all an option's aspects, as a share of the sum over options. Where a parameter
#' differs between an option's rows, it is averaged over them. Intervals are from the posterior, for the
#' median person, or by the delta method, given any estimates on a bound. A fit that holds no covariance
#' has none.
#'
#' @param fit A fit of [luce_model()], [thurstone_model()] or [eba_model()].
#' @param condition Character vector of columns of the data, or `NULL`. Each combination of their values
#'   gets a scale of its own, as each group of the fit does.
#' @param level Number between 0 and 1: the level of the intervals.
#' @return A tibble with the `by` and `condition` columns, `option`, `estimate`, `std.error`, `conf.low`
#'   and `conf.high`. `plot(fit, type = "scale")` draws it.
#' @examples
#' choice_scale(fit(luce_model(n ~ option | set), celebrities))
#' @export
choice_scale <- function(fit, condition = NULL, level = 0.95) {
  check_level(level, "level")
  if (!is_classical(check_fit(fit)$model)) {
    abort("method", "Only Luce's and Thurstone's models and elimination by aspects have a scale of options.")
  }
  points <- scale_points(fit, condition)
  summary <- if (is_bayes(fit)) {
    draws <- posterior_coefficients(points$prepared, spaced_draws(fit, 4000))
    summarise_columns(t(scale_values(points, draws)), level)
  } else {
    delta_intervals(fit, points, level)
  }
  keys <- points$keys
  with_groups(list(groups = keys[-ncol(keys)]), seq_len(nrow(keys)), c(list(option = keys[[ncol(keys)]]), summary))
}

# The `keys` of each option in each group and condition, the `bins` of the rows, and each point's `panel`.
scale_points <- function(fit, condition) {
  fit$model <- replace(without_effects(fit$model), "orders", list(list()))
  prepared <- prepare_fit(fit, observed = FALSE)
  columns <- c(
    condition_columns(union(names(fit$groups), condition), prepared), list(.option = option_factor(prepared))
  )
  rows <- vctrs::new_data_frame(columns)
  keys <- sorted_keys(vctrs::vec_slice(rows, !(prepared$is_tie %||% FALSE)))
  bins <- vctrs::vec_match(rows, keys)
  keys$.option <- droplevels(keys$.option)
  list(
    prepared = prepared, keys = keys, bins = in_core_order(replace(bins, is.na(bins), nrow(keys) + 1L), prepared$sets),
    group = group_of_sets(prepared$sets)[prepared$sets$of_row[match(seq_len(nrow(keys)), bins)]],
    panel = group_ids(keys[-ncol(keys)], nrow(keys)), study = core_study(prepared)
  )
}

# A row for each point and a column for each draw.
point_means <- function(points, name, draws) {
  request <- list(parameter = match(name, points$prepared$model$parameters$name) - 1L, bins = points$bins)
  means <- evaluate_study(
    rust_parameter_means, points$prepared, draws, request, study = points$study, label = "Scaling"
  )
  matrix(replace(means, is.nan(means), NA), max(points$bins))[seq_len(nrow(points$keys)), , drop = FALSE]
}

scale_values <- function(points, draws) {
  model <- points$prepared$model
  values <- point_means(points, model$scale, draws)
  total <- function(x) unname(rowsum(x, points$panel))[points$panel, , drop = FALSE]
  if (model$family != "eba") {
    values <- if (model$scale == "worth") log(values) else values
    return(values - total(values) / tabulate(points$panel)[points$panel])
  }
  owners <- aspect_owners(model$arguments$aspects, levels(points$keys$.option))
  for (aspect in seq_along(model$shared)) {
    values <- values + owners[points$keys$.option, aspect] * point_means(points, model$shared[[aspect]], draws)
  }
  values / total(values)
}

delta_intervals <- function(fit, points, level) {
  estimates <- t(points$prepared$estimates)
  estimate <- as.vector(scale_values(points, array(estimates, c(dim(estimates), 1))))
  error <- if (is.null(fit$covariance)) NA_real_ * estimate else delta_errors(fit, points, estimate)
  margin <- stats::qnorm((1 + level) / 2) * error
  ends <- if (fit$model$family == "eba") 0:1 else real_line
  list(
    estimate = estimate, std.error = error, conf.low = pmax(estimate - margin, ends[1]),
    conf.high = pmin(estimate + margin, ends[2])
  )
}

delta_errors <- function(fit, points, estimate) {
  estimates <- t(points$prepared$estimates)
  size <- nrow(estimates)
  steps <- 1e-6 * sqrt(matrix(apply(fit$covariance, 3, diag), size))
  steps[is.na(steps)] <- 0
  moved <- array(estimates, c(dim(estimates), size))
  cells <- cbind(as.vector(row(steps)), as.vector(col(steps)), as.vector(row(steps)))
  moved[cells] <- moved[cells] + steps
  changes <- scale_values(points, moved) - estimate
  error <- estimate
  for (group in unique(points$group)) {
    kept <- steps[, group] > 0
    slopes <- t(changes[points$group == group, kept, drop = FALSE]) / steps[kept, group]
    variances <- colSums(slopes * (fit$covariance[kept, kept, group] %*% slopes))
    is_known <- !any(fit$unidentified[group, fit$coefficients$parameter %in% c(fit$model$scale, fit$model$shared)])
    error[points$group == group] <- if (is_known) sqrt(pmax(variances, 0)) else NA
  }
  error
}
