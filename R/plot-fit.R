#' Plot a fit against its data
#'
#' `type = "choices"` plots observed against predicted choice proportions. `type = "times"` plots,
#' for each option, the share of trials on which it had been chosen by a given time: points mark the
#' 0.1, 0.3, 0.5, 0.7 and 0.9 quantiles of its observed times, and lines join the predicted ones.
#'
#' For the [classical models][cogchoice-classical], `type = "scale"` plots [choice_scale()], and
#' `type = "tree"` the preference tree of [eba_model()], with each branch as long as its aspect's weight.
#' `type = "patterns"` plots the shares of a [true_error_model()].
#'
#' Counts and proportions give a point for each option of each set. Single trials are averaged
#' within `condition`, or without one, within ten bins of each option's predicted probability.
#' Predicted quantiles come from about 100,000 simulated trials of the fitted design.
#'
#' @param x A fit.
#' @param type String: `"choices"`, `"times"`, `"scale"`, `"tree"` or `"patterns"`.
#' @param condition Character vector of columns of the data, or `NULL`. Choices are averaged within
#'   each combination of their values, and times and scales get a panel for each.
#' @param seed Whole number: the seed for the predicted quantiles.
#' @param ... Must be empty.
#' @return A ggplot, whose `data` holds the plotted numbers.
#' @examples
#' combined <- subset(trueblood_inference, experiment == "combined")
#' plot(fit(mlba_model(n ~ I(p / 10) + I(q / 10) | set), combined, seed = 1))
#'
#' model <- lba_model(chosen ~ option | trial, rt = "rt")
#' design <- expand.grid(option = c("left", "right"), trial = 1:1000)
#' truth <- c("v[left]" = 2.5, "v[right]" = 1.5, A = 0.8, b = 1.5, t0 = 0.2)
#' simulated <- simulate(model, seed = 1, data = design, params = truth)
#' plot(fit(model, simulated, seed = 1), type = "times")
#' @export
plot.cogchoice_fit <- function(x, type = "choices", condition = NULL, ..., seed = 1) {
  check_no_dots(...)
  if (!check_one_of(type, "type", point_plots) %in% c("choices", "times")) {
    return(switch(type, scale = plot_scale(x, condition), tree = plot_tree(x), patterns = plot_patterns(x)))
  }
  prepared <- check_estimated(prepare_fit(x))
  conditions <- condition_columns(condition, prepared)
  if (type == "choices") {
    return(plot_choices(choice_points(prepared, conditions), prepared))
  }
  if (is.null(prepared$times)) {
    abort("method", "This model has no response times.", hint = "Name their column with `rt =` in the model.")
  }
  plot_times(time_points(prepared, conditions, choose_seed(seed)), prepared)
}

point_plots <- c("choices", "times", "scale", "tree", "patterns")

choice_points <- function(prepared, conditions) {
  predicted <- fitted_probabilities(prepared)
  option <- option_factor(prepared)
  point <- if (length(conditions) > 0) {
    group_ids(conditions)
  } else if (prepared$response$kind == "trials") {
    stats::ave(predicted, option, FUN = function(p) findInterval(p, stats::quantile(p, 1:9 / 10)))
  } else {
    prepared$sets$of_row
  }
  point <- group_ids(list(point, option))
  weight <- prepared$response$totals[prepared$sets$of_row]
  sums <- unname(rowsum(weight * cbind(predicted, observed_proportions(prepared), 1), point))
  first <- rust_first_rows(point)
  labels <- if (length(conditions) > 0 || prepared$response$kind == "trials") conditions else prepared$sets$keys
  points <- list(option = option[first], predicted = sums[, 1] / sums[, 3], observed = sums[, 2] / sums[, 3])
  points <- vctrs::new_data_frame(c(lapply(labels[setdiff(names(labels), names(points))], `[`, first), points))
  points[sums[, 3] > 0, ]
}

time_points <- function(prepared, conditions, seed) {
  sets <- prepared$sets
  trials <- length(sets$sizes)
  nsim <- as.integer(ceiling(1e5 / trials))
  drawn <- draw_responses(prepared, fitted_coefficients(prepared, nsim, seed), rep(1, trials), nsim, seed)
  option <- option_factor(prepared)
  panel <- if (length(conditions) > 0) as_sorted_factor(conditions, describe_keys) else factor(rep("", length(option)))
  cell <- group_ids(list(panel, option))
  first <- rust_first_rows(cell)
  share <- c(0.1, 0.3, 0.5, 0.7, 0.9)

  quantiles <- function(source, chosen, times, replicates) {
    by_cell <- split(times[chosen], factor(rep(cell, replicates)[chosen], seq_along(first)))
    rate <- lengths(by_cell) / (tabulate(cell) * replicates)
    points <- data.frame(
      source = source, panel = rep(panel[first], each = 5), option = rep(option[first], each = 5), quantile = share,
      rt = unlist(lapply(by_cell, stats::quantile, share), use.names = FALSE),
      probability = rep(unname(rate), each = 5) * share
    )
    points[points$probability > 0, ]
  }
  rbind(
    quantiles("observed", prepared$response$values > 0, prepared$times[sets$of_row], 1),
    quantiles("predicted", drawn$counts > 0, drawn$times, nsim)
  )
}

plot_choices <- function(points, prepared) {
  ggplot2::ggplot(points, ggplot2::aes(.data$predicted, .data$observed)) +
    ggplot2::geom_abline(colour = "grey60") +
    ggplot2::geom_point(size = 2) +
    ggplot2::coord_equal(xlim = c(0, 1), ylim = c(0, 1)) +
    ggplot2::labs(x = "Predicted proportion", y = "Observed proportion") +
    option_style(points$option, prepared)
}

plot_times <- function(points, prepared) {
  from <- function(source) function(points) points[points$source == source, ]
  ggplot2::ggplot(points, ggplot2::aes(.data$rt, .data$probability, group = .data$option)) +
    ggplot2::geom_line(data = from("predicted")) +
    ggplot2::geom_point(data = from("observed"), size = 2) +
    ggplot2::labs(x = "Response time (s)", y = "Share of trials", caption = "Points: observed. Lines: predicted.") +
    option_style(points$option, prepared) +
    if (nlevels(points$panel) > 1) ggplot2::facet_wrap(ggplot2::vars(.data$panel))
}
