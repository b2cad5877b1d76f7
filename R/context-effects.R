#' Measure and test context effects
#'
#' Measures each effect in observed choices, or in the predictions of any model, overall or for each
#' person.
#'
#' The data say which option each set should favour, in a column of roles: `"target"`,
#' `"competitor"`, and `"decoy"` or missing for the others. Sets without a target, such as fillers,
#' do not count. Options' labels must be the same across sets, as with `X` and `Y`.
#'
#' An effect should be tested in two contexts, with each option as the target once. Sets are pooled
#' within a context, and the contexts then count equally. Pooling them all would mistake a
#' preference for one option for an effect. An effect with one context gives a warning.
#'
#' * `rst`, the relative share of the target, is its share of the choices of target and competitor.
#'   Above 0.5 is the usual effect, and below it a reversed one. It is `NA` if neither was chosen in
#'   some context.
#' * `regularity` is the target's share of all choices, less its share in the sets that offer only it
#'   and the competitor. Above 0 violates regularity. It is `NA` without such pairs.
#'
#' Observed counts get a two-sided test of `rst` and a one-sided test of `regularity`. These are
#' Agresti and Caffo's, and take choices to be independent, so they suit one person. `summary()`
#' tests the groups' mean, by a t test that is one-sided for `regularity`.
#'
#' @param object A formula `response ~ option | set` for observed choices, a model, or a fit.
#'   For `summary()`, the result of `context_effects()`.
#' @param data A data frame with a row for each option offered. For a fit, its own by default.
#' @param params For a model, a named numeric vector with a value for each free coefficient.
#' @param by Character vector of columns, such as the person, or `NULL`. For a fit, its people by
#'   default. In `summary()`, those of them that get tests of their own, such as the experiment.
#' @param effect,role Strings: the columns that name each set's effect, and each option's role.
#' @param measure String: `"rst"`, `"regularity"`, or `"difference"` for the target's share less the
#'   competitor's.
#' @param x The result of `context_effects()`.
#' @inheritParams predict.cogchoice_model
#' @return A tibble with a row for each group and `effect`: the shares `target` and `competitor`,
#'   `rst` and `regularity`, and for observed counts the `std.error` and `p.value` of `rst`, and
#'   `regularity.p.value`.
#'
#'   `summary()` has a row for each effect: the `n` groups with a value and those `missing` one, their
#'   mean `estimate`, its 95% interval and test, and the `share` of them that show the effect. `plot()`
#'   draws each group's `rst`.
#' @references Agresti, A., & Caffo, B. (2000). *The American Statistician, 54*, 280-288.
#' @seealso [context_sets()], [effect_grid()], [decoy_map()].
#' @examples
#' context_effects(n ~ option | set, trueblood_inference, by = "experiment")
#'
#' model <- mlba_model(n ~ p + q | set)
#' params <- c(m = 5, lambda1 = 0.2, lambda2 = 0.4, I0 = 5)
#' context_effects(model, context_sets(), params)
#'
#' people <- simulate(model, nsim = 30, seed = 1, data = context_sets(), params = params, size = 20)
#' effects <- context_effects(n ~ option | set, people, by = ".sim")
#' summary(effects)
#' plot(effects)
#' @export
context_effects <- function(object, data = NULL, params = NULL, by = NULL, effect = "effect", role = "role",
                            seed = NULL) {
  check_names(by, "by")
  if (rlang::is_formula(object)) {
    prepared <- read_choices(object, check_data(data), by, params)
    values <- prepared$response$values
  } else {
    by <- by %||% if (inherits(object, "cogchoice_fit")) person_columns(object)
    prepared <- prepare_prediction(object, data, params, seed, by)
    report_instability(prepared, typical_coefficients(prepared))
    values <- fitted_probabilities(prepared)
  }
  contrasts <- find_contrasts(prepared, by, effect, role)
  has_counts <- isTRUE(prepared$response$kind != "proportions")
  columns <- c(list(effect = contrasts$effect), measure_contrasts(contrasts, cbind(values), has_counts))
  tibble::new_tibble(with_groups(contrasts, contrasts$group, columns), class = "cogchoice_effects")
}

read_choices <- function(formula, data, by, params) {
  parts <- split_formula(formula)
  if (length(labels(parts$right)) != 1 || !is.null(params)) {
    abort("formula", "Observed choices take no `params`, and one term that names the options: `chosen ~ option | set`.")
  }
  parts$names_options <- TRUE
  c(read_data(list(parts = parts), data, by, observed = TRUE, encoding = NULL), list(data = data))
}

#' @rdname context_effects
#' @export
summary.cogchoice_effects <- function(object, measure = "rst", by = NULL, ...) {
  check_no_dots(...)
  check_one_of(measure, "measure", c("rst", "regularity", "difference"))
  values <- if (measure == "difference") object$target - object$competitor else object[[measure]]
  parts <- vctrs::vec_split(values, vctrs::new_data_frame(named_columns(c(check_names(by, "by"), "effect"), object)))
  tests <- lapply(parts$val, test_mean, if (measure == "rst") 0.5 else 0, one_sided = measure == "regularity")
  tibble::as_tibble(vctrs::vec_cbind(parts$key, vctrs::vec_rbind(!!!tests)))
}

test_mean <- function(values, null, one_sided) {
  known <- values[!is.na(values)]
  df <- if (length(known) > 1) length(known) - 1 else NA_real_
  error <- stats::sd(known) / sqrt(length(known))
  statistic <- (mean(known) - null) / error
  margin <- stats::qt(0.975, df) * error
  data.frame(
    n = length(known), missing = sum(is.na(values)), estimate = mean(known), conf.low = mean(known) - margin,
    conf.high = mean(known) + margin, statistic, df,
    p.value = if (one_sided) stats::pt(-statistic, df) else 2 * stats::pt(-abs(statistic), df),
    share = mean(known > null + tie_margin)
  )
}

# Shares that differ by less are equal but for rounding.
tie_margin <- 1e-9

#' @rdname context_effects
#' @export
plot.cogchoice_effects <- function(x, ...) {
  check_no_dots(...)
  points <- data.frame(effect = in_order(x$effect), rst = x$rst)[!is.na(x$rst), ]
  spread <- ggplot2::position_jitter(width = if (anyDuplicated(x$effect)) 0.15 else 0, height = 0, seed = 1)
  ggplot2::ggplot(points, ggplot2::aes(.data$effect, .data$rst)) +
    ggplot2::geom_hline(yintercept = 0.5, colour = "grey60") +
    ggplot2::geom_point(colour = colours[1], alpha = 0.6, position = spread) +
    ggplot2::stat_summary(fun = mean, geom = "point", shape = 18, size = 4) +
    ggplot2::labs(x = NULL, y = "Relative share of the target") +
    ggplot2::theme_bw()
}
