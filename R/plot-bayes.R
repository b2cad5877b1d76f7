#' Plot a Bayesian fit
#'
#' `"choices"` and `"times"` set the data beside the posterior's predictions, as
#' [plot.cogchoice_fit()] describes. `"posterior"` draws each term's histogram, `"trace"` its chains,
#' and `"groups"` the intervals of [group_estimates()].
#'
#' @param x A Bayesian fit.
#' @param type String: one of the five above. The priors alone are drawn as `"posterior"` by default.
#' @param terms Character vector of up to 50 names of [as_draws()][as_draws.cogchoice_bayes()], for
#'   `"posterior"` and `"trace"`. By default the first 12 that are not effects; for traces, the 12
#'   with the highest R-hat.
#' @inheritParams plot.cogchoice_fit
#' @return A ggplot.
#' @examples
#' f <- fit(mpt_2ht(), c(Hit = 75, Miss = 25, FA = 30, CR = 70), method = "bayes", seed = 1)
#' plot(f, type = "posterior")
#' plot(f, type = "trace")
#' @export
plot.cogchoice_bayes <- function(x, type = if (x$kind == "prior") "posterior" else "choices", condition = NULL, ...,
                                 terms = NULL, seed = 1) {
  check_no_dots(...)
  switch(check_one_of(type, "type", c(point_plots, "posterior", "trace", "groups")),
    posterior = ggplot2::ggplot(plotted_draws(x, terms, FALSE), ggplot2::aes(.data$value)) +
      ggplot2::geom_histogram(bins = 40, fill = colours[1]) +
      ggplot2::labs(x = NULL, y = "Draws") +
      free_panels("term"),
    trace = ggplot2::ggplot(
      plotted_draws(x, terms, TRUE), ggplot2::aes(.data$draw, .data$value, colour = .data$chain)
    ) +
      ggplot2::geom_line(linewidth = 0.2) +
      ggplot2::scale_colour_manual("Chain", values = rep_len(colours, x$search$chains)) +
      ggplot2::labs(x = "Draw", y = NULL) +
      free_panels("term"),
    groups = plot_groups(group_estimates(x)),
    plot.cogchoice_fit(x, type, condition, seed = seed)
  )
}

plotted_draws <- function(fit, terms, worst) {
  cells <- variable_cells(fit, fit$variables$free)
  names <- cell_names(fit, cells)
  shown <- if (!is.null(terms)) {
    match(select_terms(with_own_names(terms, fit$model$aliases), names, "terms"), names)
  } else if (worst) {
    sort(utils::head(order(-fit$diagnostics$rhat[cbind(cells$group, cells$variable)], na.last = FALSE), 12))
  } else {
    utils::head(which(fit$variables$type[cells$variable] != "effect"), 12)
  }
  check_limit(length(shown), 50, "panels")
  points <- expand.grid(
    draw = seq_len(fit$search$draws), chain = factor(seq_len(fit$search$chains)), term = names[shown]
  )
  cbind(points, value = as.vector(draw_columns(fit, cells[shown, ])))
}

plot_groups <- function(estimates) {
  keys <- estimates[seq_len(match("parameter", names(estimates)) - 1)]
  estimates$group <- factor(group_labels(keys), rev(unique(group_labels(keys))))
  estimates$parameter <- factor(estimates$parameter, unique(estimates$parameter))
  ggplot2::ggplot(estimates, ggplot2::aes(.data$estimate, .data$group, xmin = .data$conf.low, xmax = .data$conf.high)) +
    ggplot2::geom_pointrange(colour = colours[1], size = 0.15) +
    ggplot2::labs(x = "Posterior mean and 95% interval", y = toString(names(keys))) +
    ggplot2::scale_x_continuous(n.breaks = 4, guide = ggplot2::guide_axis(check.overlap = TRUE)) +
    free_panels("parameter", "free_x", ncol = 4) +
    ggplot2::theme(panel.spacing.x = ggplot2::unit(1.2, "lines"))
}
