#' How often a model predicts an ordering
#'
#' Tries many values of a model's parameters, and counts those at which some of its predicted
#' probabilities fall in a stated order. If one model nearly always gives an order and another never
#' does, the data can decide between them without either being fitted.
#'
#' @param object A model, or a Bayesian fit or [sample_prior()] without groups, whose draws are tried.
#' @param data A data frame with a row for each option offered. For a fit, by default its own.
#' @param ordering A data frame with a row for each prediction, from the highest to the lowest. Its
#'   columns are columns of `data`, and pick the rows with these values. Several rows are averaged.
#' @param params For a model, a named list with a value or a range for coefficients, parameters or
#'   kinds of them. Each coefficient is drawn by itself, uniformly from its range, which by default is
#'   its bounds. Or a data frame with a row for each point to try.
#' @param times Whole number of points to draw.
#' @param x The result.
#' @param ... Must be empty.
#' @inheritParams lba
#' @return An object that prints its shares. `glance()` has the number of `points`, and the shares at
#'   which the order `holds` strictly, is `tied` (holds but for equalities), or is `violated`, with the
#'   `std.error` of the first. `tidy()` has a row for each point: the coefficients that vary, the smallest
#'   `lead` of a prediction over the next, and the `outcome`. `plot()` draws the lead against each.
#'   For [simulated models][cogchoice-simulated], a lead under `1 / sqrt(runs)` is a tie.
#' @seealso [effect_grid()] for context effects, `vignette("classical")`.
#' @examples
#' design <- choices_from_wide(five_four, choice = NULL, options = c("A", "B"))
#' exemplar <- exemplar_model(
#'   n ~ d1 + d2 + d3 + d4 | stimulus, exemplars = subset(five_four, !is.na(category))
#' )
#' qualitative_test(exemplar, design, data.frame(stimulus = c("A2", "A1"), option = "A"), seed = 1)
#' @export
qualitative_test <- function(object, data = NULL, ordering = NULL, params = NULL, times = 10000, seed = NULL) {
  seed <- choose_seed(seed)
  times <- check_whole(times, "times")
  source <- if (is_bayes(object)) {
    points_of_fit(object, data, params, times)
  } else {
    points_of_model(object, data, params, times, seed)
  }
  prepared <- source$prepared
  coefficients <- source$coefficients
  picks <- ordering_weights(ordering, prepared)
  report_instability(prepared, coefficients)
  lead_of <- function(points) {
    probabilities <- check_computed(
      drawn_probabilities(prepared, coefficients[, , points, drop = FALSE]), "probability"
    )
    do.call(pmin, asplit(-diff(crossprod(picks, probabilities)), 1))
  }
  lead <- unlist(lapply(chunks_of(seq_len(dim(coefficients)[3]), nrow(picks)), lead_of))
  margin <- if (is_simulated(prepared$model)) prepared$model$settings$runs^-0.5 else 1e-12
  outcome <- factor(2 - (lead > margin) + (lead < -margin), 1:3, c("holds", "tied", "violated"))
  values <- stats::setNames(asplit(matrix(coefficients, nrow(coefficients)), 1), prepared$coefficients$name)
  varying <- lapply(Filter(function(x) any(x != x[1]), values), as.vector)
  structure(
    list(
      description = prepared$model$description[1], ordering = describe_keys(ordering),
      points = with_groups(list(groups = varying), seq_along(lead), list(lead = lead, outcome = outcome))
    ),
    class = "cogchoice_qualitative"
  )
}

points_of_fit <- function(fit, data, params, times) {
  if (!is.null(params) || !is.null(fit$groups)) {
    abort("argument", "A Bayesian fit supplies the points, so it takes no `params` and may have no `by`.")
  }
  prepared <- prepare_members(fit, data, if (length(fit$model$effects) > 0) "typical" else "fitted", NULL)
  list(prepared = prepared, coefficients = posterior_coefficients(prepared, spaced_draws(fit, times)))
}

points_of_model <- function(model, data, params, times, seed) {
  if (!inherits(model, "cogchoice_model")) {
    abort_type("object", "a model or a Bayesian fit", model)
  }
  prepared <- prepare_model(model, data, seed)
  if (is.data.frame(params)) {
    return(list(prepared = prepared, coefficients = grid_coefficients(prepared, check_grid(params, 1), NULL)))
  }
  table <- prepared$coefficients
  check_limit(as.double(times) * nrow(table), limits$values, "values (points x coefficients)")
  ranges <- if (length(params) > 0) param_ranges(params)
  end <- function(side, bound) {
    given <- match_values(if (!is.null(ranges)) stats::setNames(ranges[side, ], colnames(ranges)), prepared, "params")
    ifelse(is.na(given), ifelse(table$free, bound, table$value), given)
  }
  lower <- end(1, table$lower)
  width <- end(2, table$upper) - lower
  if (!all(is.finite(width))) {
    abort(
      "parameter", "`params` must give a value or a range for ", enumerate(code(table$name[!is.finite(width)]), 10), "."
    )
  }
  list(
    prepared = prepared,
    coefficients = array(lower + width * rust_uniforms(times * nrow(table), seed), c(nrow(table), 1, times))
  )
}

# A column for each prediction, which averages its rows. Those are in the core's order.
ordering_weights <- function(ordering, prepared) {
  if (!is.data.frame(ordering) || nrow(ordering) < 2 || ncol(ordering) == 0) {
    abort_type("ordering", "a data frame with a row for each of two or more predictions", ordering)
  }
  data <- if (is.null(prepared$columns)) prepared$data else long_counts(prepared$data, prepared)
  check_columns(names(ordering), data)
  place <- in_core_order(match_labels(data[names(ordering)], ordering), prepared$sets)
  counts <- tabulate(place, nrow(ordering))
  if (any(counts == 0)) {
    abort(
      "data", "The row of `ordering` with ", describe_keys(ordering)[counts == 0][1],
      " repeats another, or matches no row of `data`."
    )
  }
  outer(replace(place, is.na(place), 0L), seq_along(counts), `==`) / rep(counts, each = length(place))
}

#' @rdname qualitative_test
#' @export
tidy.cogchoice_qualitative <- function(x, ...) {
  check_no_dots(...)
  x$points
}

#' @rdname qualitative_test
#' @export
glance.cogchoice_qualitative <- function(x, ...) {
  check_no_dots(...)
  points <- nrow(x$points)
  shares <- as.list(c(table(x$points$outcome)) / points)
  tibble::new_tibble(
    c(list(points = points), shares, std.error = sqrt(shares$holds * (1 - shares$holds) / points)), nrow = 1
  )
}

#' @export
print.cogchoice_qualitative <- function(x, ...) {
  shares <- glance(x)
  counts <- table(x$points$outcome)
  writeLines(c(
    x$description, paste0("Order: ", paste0("P(", x$ordering, ")", collapse = " > ")),
    paste0("Of ", count_of(shares$points, "point"), ":"),
    sprintf(
      "  %-8s %s (%.1f%%)", names(counts), format(big_number(c(counts)), justify = "right"),
      100 * counts / shares$points
    )
  ))
  invisible(x)
}

#' @rdname qualitative_test
#' @export
plot.cogchoice_qualitative <- function(x, ...) {
  check_no_dots(...)
  values <- utils::head(as.list(x$points)[seq_len(ncol(x$points) - 2)], 12)
  if (length(values) == 0) {
    abort("method", "No coefficient varies between the points.")
  }
  points <- data.frame(
    term = in_order(rep(names(values), each = nrow(x$points))), value = unlist(values, use.names = FALSE),
    lead = x$points$lead, outcome = x$points$outcome
  )
  ggplot2::ggplot(points, ggplot2::aes(.data$value, .data$lead, colour = .data$outcome)) +
    ggplot2::geom_hline(yintercept = 0, colour = "grey60") +
    ggplot2::geom_point(size = 0.3) +
    ggplot2::scale_colour_manual("The order", values = c(holds = colours[1], tied = "grey40", violated = colours[2])) +
    ggplot2::guides(colour = ggplot2::guide_legend(override.aes = list(size = 2))) +
    ggplot2::labs(x = NULL, y = "Smallest lead in probability") +
    free_panels("term", "free_x")
}
