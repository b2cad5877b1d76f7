#' Plot choices and times against value and gaze
#'
#' Draws the mean time against the best item's lead in value; the rate at which an item is chosen
#' against its lead in value, and in gaze; and the last after removing what values explain, as in
#' [gaze_behaviour()]. A lead is over the mean of the other items.
#'
#' Points are the means of people's means, with their standard errors (for one person, those of the
#' trials). Lines are the same for about 30,000 trials simulated from each fit.
#'
#' @param ... One or more fits of [glam_model()], named or not. A model in first place draws the data
#'   alone.
#' @param data A data frame, such as held-out trials, or `NULL` for those of the first fit.
#' @param bins Whole number: the most bins in a panel, which hold about equally many items.
#' @param seed Whole number: the seed for the predictions.
#' @inheritParams gaze_behaviour
#' @return A ggplot, whose `data` holds the plotted numbers.
#' @examples
#' model <- glam_model(chosen ~ value | trial, rt_range = c(0.4, 6))
#' truth <- c(v = 0.7, gamma = 0.2, s = 0.25, tau = 0.8)
#' simulated <- simulate(model, seed = 1, data = gaze_design(trials = 500, seed = 1), params = truth)
#' full <- fit(model, simulated, seed = 1)
#' plot_gaze(full, no_bias = update(full, variant = "no_bias"))
#' @export
plot_gaze <- function(..., data = NULL, by = NULL, bins = 7, seed = 1) {
  objects <- name_fits(list(...), as.list(substitute(list(...)))[-1])
  if (length(objects) == 0 || length(objects) > length(colours)) {
    abort("argument", "`plot_gaze()` takes from 1 to ", length(colours), " fits.")
  }
  lapply(objects, glam_of)
  data <- data %||% objects[[1]][["data"]]
  items <- gaze_items(objects[[1]], data, by)
  by <- names(attr(items, "people"))
  observed <- gaze_panels(items)
  shares <- seq_len(check_whole(bins, "bins", 2, 100) - 1) / bins
  breaks <- lapply(observed, function(panel) unique(stats::quantile(panel$x, shares)))
  fits <- Filter(function(object) inherits(object, "cogchoice_fit"), objects)
  predicted <- lapply(fits, function(fit) {
    simulated <- simulate(fit, ceiling(3e4 / sum(items$chosen)), choose_seed(seed), data)
    binned_means(gaze_panels(gaze_items(fit, simulated, by)), breaks)
  })
  points <- vctrs::vec_rbind(binned_means(observed, breaks), !!!predicted, .names_to = "fit")
  points$fit <- factor(points$fit, names(fits))
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$fit), function(x) x[!is.na(x$fit), ], linewidth = 0.8) +
    ggplot2::geom_pointrange(
      ggplot2::aes(ymin = .data$y - .data$std.error, ymax = .data$y + .data$std.error), function(x) x[is.na(x$fit), ],
      size = 0.25
    ) +
    ggplot2::scale_colour_manual("Fit", values = colours) +
    ggplot2::labs(x = "Lead over the other items' mean", y = NULL, caption = "Points: data. Lines: predicted.") +
    free_panels("panel")
}

gaze_panels <- function(items) {
  panel <- function(x, y, rows = TRUE) list(person = items$person[rows], x = round(x[rows] * 1e9) / 1e9, y = y[rows])
  best <- which(items$is_best)
  list(
    "Time (s) by the best value" = panel(items$value_lead, items$rt, best[!duplicated(items$trial[best])]),
    "Choice by value" = panel(items$value_lead, items$chosen),
    "Choice by gaze" = panel(items$gaze_lead, items$chosen),
    "Choice by gaze, beyond value" = panel(items$gaze_lead, items$residual)
  )
}

binned_means <- function(panels, breaks) {
  one <- function(name) {
    panel <- panels[[name]]
    bin <- findInterval(panel$x, breaks[[name]], left.open = TRUE) + 1L
    # Errors are between people, or for one person between trials.
    unit <- if (max(panel$person) > 1) panel$person else seq_along(bin)
    cell <- group_ids(list(unit, bin))
    means <- unname(split(bin_sums(panel$y, cell) / tabulate(cell), bin[rust_first_rows(cell)]))
    data.frame(
      panel = factor(name, names(panels)), x = (bin_sums(panel$x, bin) / tabulate(bin))[tabulate(bin) > 0],
      y = vapply(means, mean, 0),
      std.error = vapply(means, function(y) if (length(y) > 1) stats::sd(y) / sqrt(length(y)) else 0, 0)
    )
  }
  vctrs::vec_rbind(!!!lapply(names(panels), one))
}
