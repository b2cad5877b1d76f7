#' Parameter recovery
#'
#' Simulates data from known parameters, fits the model to them, and sets the estimates beside the
#' truth. It shows whether a design and its number of trials can measure what the model claims to.
#'
#' From a fit, each group's truth is its estimate, or for a Bayesian fit a draw from its posterior,
#' and the refits have the fit's method and settings. From a model, the truths come from `params`.
#' With truths from the priors and `method = "bayes"` this is simulation-based calibration: `rank` is
#' then uniform if the sampler is right. Simulated trials that make no choice are left out, with a warning.
#'
#' @param object A model or a fit.
#' @param data For a model, the design of one data set. For a fit, its own data by default.
#' @param params For a model: named numbers, a data frame with a row for each data set, or a named
#'   list of numbers and of ranges such as `c(0.2, 0.9)`, within which truths are uniform. `NULL`
#'   draws them from the priors.
#' @param times Whole number of data sets for each group. By default about 100 in all, or 10 with
#'   group effects, or as many as `params` has rows.
#' @param ... Arguments of [fit()][fit.cogchoice_model()], such as `method` and `priors`.
#' @param x The result of `recover_parameters()`.
#' @inheritParams simulate.cogchoice_model
#' @return A tibble with a row for each `term` in each data set `.sim`: its `truth`, `estimate`,
#'   `std.error`, and a 95% interval, which is Wald's for point estimates. Bayesian fits add `rank`,
#'   the share of draws below the truth. `summary()` gives each term's `bias`, `rmse`, rank
#'   `correlation` with the truth, and the `coverage` of the intervals that exist. `plot()` draws
#'   estimates against truths.
#' @references Talts, S., Betancourt, M., Simpson, D., Vehtari, A., & Gelman, A. (2018).
#'   arXiv:1804.06788.
#' @examples
#' recovery <- recover_parameters(
#'   mpt_2ht(), params = list(Do = c(0.2, 0.9), g = c(0.3, 0.7)), size = 50, seed = 1
#' )
#' summary(recovery)
#' plot(recovery)
#' @export
recover_parameters <- function(object, data = NULL, params = NULL, times = NULL, ..., size = NULL, seed = NULL) {
  seeds <- spawn_seeds(3, choose_seed(seed))
  settings <- rlang::list2(...)
  is_fit <- inherits(object, "cogchoice_fit")
  if (!is.null(settings$by) || (is_fit && !is.null(params))) {
    abort("argument", "`by` comes from a fit, and `params` goes with a model.")
  }
  times <- check_whole(times %||% default_replicates(object, params), "times", upper = 1e6)
  check_limit(as.double(times) * NROW(data %||% if (is_fit) object$data), limits$values, "simulated rows")
  source <- if (is_fit) {
    truths_of_fit(object, data, times, seeds[1])
  } else {
    truths_of_model(check_model(object, "object"), data, params, times, settings$priors, seeds[1])
  }
  simulated <- simulate_data(source$prepared, source$coefficients, source$prepared$data, times, seeds[2], size)
  simulated$.sim <- rep(seq_len(times), each = nrow(simulated) / times)
  simulated <- without_unfinished(simulated, source$prepared)
  settings <- c(settings, list(data = simulated, by = c(".sim", names(source$prepared$sets$groups)), seed = seeds[3]))
  refitted <- rlang::exec(if (is_fit) update else fit, object, !!!settings)
  recovery_table(refitted, source$truths, source$prepared$sets$groups)
}

# The simulation has warned of sets that made no choice, and a fit would refuse them.
without_unfinished <- function(simulated, prepared) {
  if (!is.null(prepared$columns)) {
    return(simulated)
  }
  set <- replicated_sets(prepared$sets, nrow(simulated))
  vctrs::vec_slice(simulated, bin_sums(evaluate_response(prepared$model, simulated), set)[set] > 0)
}

default_replicates <- function(object, params) {
  if (is.data.frame(params) || is.matrix(params)) {
    return(nrow(params))
  }
  is_fit <- inherits(object, "cogchoice_fit")
  model <- if (is_fit) object$model else check_model(object, "object")
  ceiling((if (length(model$effects) > 0) 10 else 100) / if (is_fit) nrow(object$estimates) else 1)
}

# `truths` has the terms, by groups, by replicates. `coefficients` adds the effects, which are new.
truths_of_fit <- function(fit, data, times, seed) {
  data <- with_row_names(if (is.null(data)) fit$data else as_model_data(fit$model, data), names(fit$groups))
  prepared <- check_estimated(prepare_members(fit, data, if (length(fit$model$effects) > 0) "new" else "fitted", seed))
  truths <- if (is_bayes(fit)) {
    draws <- rep_len(order(rust_uniforms(draw_count(fit), seed)), times)
    draw_array(fit, fit$variables$type != "effect", prepared$posterior$groups, draws)
  } else {
    array(t(prepared$estimates), c(rev(dim(prepared$estimates)), times), list(colnames(prepared$estimates), NULL, NULL))
  }
  new_truths(prepared, truths, seed)
}

new_truths <- function(prepared, truths, seed) {
  coefficients <- if (is.null(prepared$effects)) truths else with_new_effects(prepared, truths, dim(truths)[3], seed)
  list(prepared = prepared, truths = truths, coefficients = coefficients)
}

truths_of_model <- function(model, data, params, times, priors, seed) {
  if (is.null(params)) {
    # Using at most one draw in three makes the truths nearly independent.
    prior <- sample_prior(model, data, priors, draws = max(1000, min(3 * times, 1e6)), seed = seed)
    return(truths_of_fit(prior, NULL, times, seed))
  }
  data <- as_model_data(model, data)
  prepared <- c(prepare(model, data, observed = FALSE), list(data = data))
  table <- truth_table(params, times, seed)
  truths <- if (is.null(prepared$effects)) {
    t(resolve_rows(table, prepared))
  } else {
    apply(table, 1, function(row) resolve_hierarchy(stats::setNames(row, colnames(table)), prepared))
  }
  names <- c(prepared$coefficients$name, prepared$effects$spreads$name)
  truths <- array(truths, c(length(names), 1, times), list(names, NULL, NULL))
  new_truths(prepared, truths, seed)
}

# A matrix with a row for each replicate.
truth_table <- function(params, times, seed) {
  if (is.data.frame(params) || is.matrix(params)) {
    return(as.matrix(params)[rep_len(seq_len(nrow(params)), times), , drop = FALSE])
  }
  ends <- param_ranges(params)
  t(
    ends[1, ] + (ends[2, ] - ends[1, ]) * matrix(
      rust_uniforms(times * ncol(ends), seed), ncol(ends), dimnames = list(names(params))
    )
  )
}

# A column with the two ends of each.
param_ranges <- function(params) {
  is_range <- function(x) is.numeric(x) && length(x) %in% 1:2 && all(is.finite(x))
  if (!rlang::is_named(params) || !all(vapply(params, is_range, NA))) {
    abort_type("params", "named numbers or ranges, or a data frame", params)
  }
  vapply(params, range, c(0, 0))
}

recovery_table <- function(fit, truths, groups) {
  rows <- tidy(fit)
  shares <- fit$coefficients$name[share_positions(fit$coefficients)]
  if (length(shares) > 0) {
    truths[shares, , ] <- proportions(truths[shares, , , drop = FALSE], 2:3)
  }
  group <- if (is.null(groups)) 1 else match_labels(rows[names(groups)], groups)
  truth <- truths[cbind(match(rows$term, rownames(truths)), group, rows$.sim)]
  columns <- list(term = rows$term, truth = truth, estimate = rows$estimate, std.error = rows$std.error)
  if (is_bayes(fit)) {
    draws <- draw_columns(fit, variable_cells(fit, fit$variables$free & fit$variables$type != "effect"))
    columns <- c(columns, summarise_columns(draws, 0.95)[3:4], list(rank = rowMeans(t(draws) < truth)))
  } else {
    margin <- stats::qnorm(0.975) * rows$std.error
    columns <- c(columns, list(conf.low = rows$estimate - margin, conf.high = rows$estimate + margin))
  }
  tibble::new_tibble(c(rows[names(fit$groups)], columns), nrow = nrow(rows), class = "cogchoice_recovery")
}

#' @rdname recover_parameters
#' @export
summary.cogchoice_recovery <- function(object, ...) {
  check_no_dots(...)
  terms <- split(as.data.frame(object), factor(object$term, unique(object$term)))
  tibble::as_tibble(vctrs::vec_rbind(!!!lapply(unname(terms), function(x) {
    fitted <- x[!is.na(x$estimate), ]
    error <- fitted$estimate - fitted$truth
    varies <- length(unique(fitted$truth)) > 1 && length(unique(fitted$estimate)) > 1
    data.frame(
      term = x$term[1], fits = nrow(fitted), bias = mean(error), rmse = sqrt(mean(error^2)),
      correlation = if (varies) stats::cor(fitted$truth, fitted$estimate, method = "spearman") else NA_real_,
      coverage = mean(x$conf.low <= x$truth & x$truth <= x$conf.high, na.rm = TRUE)
    )
  })))
}

#' @rdname recover_parameters
#' @export
plot.cogchoice_recovery <- function(x, ...) {
  check_no_dots(...)
  points <- data.frame(term = factor(x$term, unique(x$term)), truth = x$truth, estimate = x$estimate)
  ggplot2::ggplot(points[!is.na(points$estimate), ], ggplot2::aes(.data$truth, .data$estimate)) +
    ggplot2::geom_abline(colour = "grey60") +
    ggplot2::geom_point(colour = colours[1], alpha = 0.7) +
    ggplot2::labs(x = "True value", y = "Estimate from simulated data") +
    free_panels("term")
}
