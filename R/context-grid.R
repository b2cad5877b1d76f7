#' Context effects over a grid of parameters, or over time
#'
#' `effect_grid()` finds the regions of a model's parameters that give each effect.
#' `effects_over_time()` follows the effects as deliberation lengthens.
#'
#' An effect counts as present if its `rst` is above 0.5, and regularity as violated if `regularity`
#' is above 0. Ties do not count. For [simulated models][cogchoice-simulated], neither does a lead
#' of under `1 / sqrt(runs)`, which is at least twice a probability's Monte Carlo error.
#'
#' @param object A model, or a point estimate without groups. For `summary()`, a grid's result.
#' @param grid Named list of numeric vectors, all of whose combinations are tried, or a data frame
#'   with a row for each point.
#' @param data A data frame of sets with effects and roles, as [context_effects()] takes it.
#' @param params Named numeric vector for the other free coefficients. A fit supplies its estimates.
#' @param values Numeric vector of the steps or thresholds to try.
#' @param over String: `"steps"` or a parameter. By default the steps if they are fixed, and otherwise
#'   the threshold, `theta` or `b`.
#' @param x The result of either function.
#' @param axes Character vector: one or two parameters of the grid, by default the first that vary.
#' @inheritParams context_effects
#' @return A tibble with a row for each point and `effect`: the parameters, and then `target`,
#'   `competitor`, `rst` and `regularity`.
#'
#'   `summary()` counts the `points` at which each effect is `present` or `reversed`, and those that
#'   are `irregular`. Its last rows count the points at which that holds for `"all"` effects, and for
#'   `"any"`. `plot()` draws `rst` against one parameter, or for two the share of points with the
#'   effect, averaged over any others.
#' @examples
#' mlba <- mlba_model(n ~ p + q | set)
#' grid <- effect_grid(mlba, list(m = 1:5, lambda1 = 1:8 / 10, lambda2 = 1:8 / 10), params = c(I0 = 5))
#' summary(grid)
#' plot(grid, axes = c("lambda1", "lambda2"))
#'
#' params <- c(m = 5, lambda1 = 0.2, lambda2 = 0.4, I0 = 5)
#' plot(effects_over_time(mlba, c(1.1, 1.5, 2, 3, 5), params = params))
#' @export
effect_grid <- function(object, grid, data = context_sets(), params = NULL, effect = "effect", role = "role",
                        seed = NULL) {
  point <- model_at(object, params)
  prepared <- prepare_model(point$model, data, seed)
  grid <- check_grid(grid, nrow(prepared$data))
  coefficients <- grid_coefficients(prepared, grid, point$params)
  report_instability(prepared, coefficients)
  new_effect_grid(prepared, grid, drawn_probabilities(prepared, coefficients), effect, role)
}

#' @rdname effect_grid
#' @export
effects_over_time <- function(object, values, data = context_sets(), params = NULL, over = NULL, effect = "effect",
                              role = "role", seed = NULL) {
  point <- model_at(object, params)
  model <- point$model
  has_steps <- !is.null(model$settings$steps) && !has_threshold(model)
  over <- over %||% c(if (has_steps) "steps", intersect(c("theta", "b"), model$parameters$name), NA)[1]
  grid <- rlang::set_names(list(values), check_one_of(over, "over", c(if (has_steps) "steps", model$parameters$name)))
  if (over != "steps") {
    return(effect_grid(model, grid, data, point$params, effect, role, seed))
  }
  prepared <- prepare_prediction(model, data, point$params, seed)
  grid <- check_grid(grid, nrow(prepared$data))
  report_instability(prepared, prepared$estimates)
  after <- function(steps) {
    prepared$model$settings$steps <- as.double(check_whole(steps, "values", upper = most_steps(!is_simulated(model))))
    drawn_probabilities(prepared, prepared$estimates)
  }
  new_effect_grid(prepared, grid, do.call(cbind, lapply(values, after)), effect, role)
}

model_at <- function(object, params) {
  params <- check_named_numbers(params, "params")
  if (!inherits(object, "cogchoice_fit")) {
    return(list(model = check_model(object, "object"), params = params))
  }
  if (is_bayes(object) || !is.null(object$groups)) {
    abort("argument", "`object` has many sets of estimates.", hint = "Give its model, and one of them as `params`.")
  }
  list(model = object$model, params = c(params, without_named(coef(object), names(params))))
}

# A parameter's name stands for its cells too.
without_named <- function(values, names) {
  values[!names(values) %in% names & !parameter_of(names(values)) %in% names]
}

check_grid <- function(grid, rows) {
  is_values <- function(x) is.numeric(x) && length(x) > 0 && all(is.finite(x))
  if (!is.list(grid) || !rlang::is_named(grid) || !all(vapply(grid, is_values, NA))) {
    abort_type("grid", "a named list or a data frame of finite numbers", grid)
  }
  check_distinct(names(grid), "grid")
  points <- if (is.data.frame(grid)) nrow(grid) else prod(lengths(grid))
  check_limit(as.double(points) * rows, limits$values, "probabilities (points x rows)")
  if (is.data.frame(grid)) as.data.frame(grid) else expand.grid(grid, KEEP.OUT.ATTRS = FALSE)
}

# An array of coefficients by one group by points.
grid_coefficients <- function(prepared, grid, params) {
  corner <- function(end) vapply(grid, end, 0)
  match_values(corner(min), prepared, "grid")
  match_values(corner(max), prepared, "grid")
  first <- resolve_params(c(corner(min), without_named(params, names(grid))), prepared)
  coefficients <- matrix(first, length(first), nrow(grid))
  for (name in names(grid)[order(names(grid) != parameter_of(names(grid)))]) {
    own <- !is.na(match_values(corner(min)[name], prepared, "grid"))
    coefficients[own, ] <- rep(grid[[name]], each = sum(own))
  }
  array(coefficients, c(length(first), 1, nrow(grid)))
}

new_effect_grid <- function(prepared, grid, probabilities, effect, role) {
  contrasts <- find_contrasts(prepared, NULL, effect, role)
  rows <- in_data_order(seq_len(nrow(probabilities)), prepared$sets)
  measures <- measure_contrasts(contrasts, check_computed(probabilities, "probability")[rows, , drop = FALSE])
  point <- rep(seq_len(nrow(grid)), each = length(contrasts$effect))
  tibble::new_tibble(
    with_groups(list(groups = grid), point, c(list(effect = rep(contrasts$effect, nrow(grid))), measures)),
    margin = if (is_simulated(prepared$model)) prepared$model$settings$runs^-0.5 else tie_margin,
    class = "cogchoice_grid"
  )
}

grid_parameters <- function(grid) {
  as.data.frame(grid)[seq_len(match("effect", names(grid)) - 1)]
}

#' @rdname effect_grid
#' @export
summary.cogchoice_grid <- function(object, ...) {
  check_no_dots(...)
  margin <- attr(object, "margin") %||% tie_margin
  flags <- 1L * cbind(
    points = TRUE, present = (object$rst > 0.5 + margin) %in% TRUE, reversed = (object$rst < 0.5 - margin) %in% TRUE,
    irregular = object$regularity > margin
  )
  by_point <- rowsum(flags, group_ids(grid_parameters(object)))
  counts <- rbind(
    rowsum(flags, in_order(object$effect)), all = colSums(by_point == by_point[, 1]), any = colSums(by_point > 0)
  )
  tibble::as_tibble(data.frame(effect = rownames(counts), counts, row.names = NULL))
}

#' @rdname effect_grid
#' @export
plot.cogchoice_grid <- function(x, axes = NULL, ...) {
  check_no_dots(...)
  parameters <- grid_parameters(x)
  axes <- check_names(axes, "axes") %||% utils::head(names(Filter(function(x) any(x != x[1]), parameters)), 2)
  if (!length(axes) %in% 1:2 || !all(axes %in% names(parameters))) {
    abort("argument", "`axes` must name one or two of ", enumerate(code(names(parameters)), 20), ".")
  }
  keys <- data.frame(effect = in_order(x$effect), x = parameters[[axes[1]]], y = parameters[[axes[length(axes)]]])
  values <- if (length(axes) == 1) x$rst else (x$rst > 0.5 + (attr(x, "margin") %||% tie_margin)) %in% TRUE
  parts <- vctrs::vec_split(values, keys)
  points <- cbind(parts$key, value = vapply(parts$val, mean, 0))
  if (length(axes) == 1) plot_effect_lines(points, axes) else plot_effect_regions(points, axes)
}

plot_effect_lines <- function(points, axis) {
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$value, colour = .data$effect, shape = .data$effect)) +
    ggplot2::geom_hline(yintercept = 0.5, colour = "grey60") +
    ggplot2::geom_line() +
    ggplot2::geom_point() +
    ggplot2::scale_colour_manual(values = rep_len(colours, nlevels(points$effect))) +
    ggplot2::scale_shape_manual(values = rep_len(c(15:18, 0:2, 4), nlevels(points$effect))) +
    ggplot2::labs(x = axis, y = "Relative share of the target", colour = NULL, shape = NULL) +
    ggplot2::theme_bw()
}

# The axes are discrete, because a grid's values need not be evenly spaced.
plot_effect_regions <- function(points, axes) {
  short <- function(labels) as_label(signif(as.numeric(labels), 3))
  ggplot2::ggplot(points, ggplot2::aes(factor(.data$x), factor(.data$y), fill = .data$value)) +
    ggplot2::geom_tile() +
    ggplot2::scale_x_discrete(axes[1], labels = short, guide = ggplot2::guide_axis(check.overlap = TRUE, angle = 90)) +
    ggplot2::scale_y_discrete(axes[2], labels = short, guide = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::scale_fill_gradient("Share with\nthe effect", low = "white", high = colours[1], limits = 0:1) +
    free_panels("effect", scales = "fixed")
}
