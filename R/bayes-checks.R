#' Posterior predictive checks
#'
#' Sets statistics of the data beside those of data that are simulated from the posterior, for the
#' same people and design. With the result of [sample_prior()] it is a prior predictive check.
#'
#' | `statistic` | measures | default for |
#' |---|---|---|
#' | `"choices"` | each option's share of the choices in which it was offered | all models |
#' | `"times"` | the 0.1, 0.5 and 0.9 quantiles of the times | response times |
#' | `"T1"` | the misfit of the categories' mean counts | MPTs |
#' | `"T2"` | the misfit of their covariance across people | MPTs with several rows |
#'
#' T1 and T2 are Klauer's, and treat each row of the data as a person. They depend on the draw for
#' the observed data too. With within-person factors, name those in `condition`; `condition =
#' "subject"` gives each person's T1.
#'
#' @param fit A Bayesian fit.
#' @param statistic Character vector of the names above, `NULL` for the defaults, or a function that
#'   takes data like the fitted ones and returns named numbers.
#' @param condition Character vector of columns, or `NULL`: each combination of their values is
#'   checked by itself. A function gets all the data.
#' @param draws Whole number of replicates.
#' @param x The result of `check_predictions()`.
#' @param ... Must be empty.
#' @inheritParams lba
#' @return A tibble with a row for each `statistic` in each condition: the means `observed` and
#'   `predicted`, the predictions' 95% interval, and `p.value`, the share of replicates above the
#'   data, with ties counted as half. Values near 0 or 1 show misfit; for T1 and T2, only those near 0.
#'   `plot()` draws it.
#' @references Klauer, K. C. (2010). *Psychometrika, 75*, 70-98.
#' @examples
#' # The table is a reconstruction, not the original data.
#' f <- fit(
#'   pcm_model(n ~ position | knowledge + set_size), wine_reconstructed, method = "bayes", seed = 1
#' )
#' check <- check_predictions(f, condition = "set_size", seed = 1)
#' check
#' plot(check)
#' @export
check_predictions <- function(fit, statistic = NULL, condition = NULL, draws = 1000, seed = NULL) {
  prepared <- prepare_fit(check_bayes(fit))
  check_has_counts(prepared, "A predictive check")
  check_new_columns(c("statistic", "observed", "predicted", "conf.low", "conf.high", "p.value"), condition)
  keys <- vctrs::new_data_frame(condition_columns(condition, prepared), n = length(prepared$sets$of_row))
  measures <- chosen_measures(statistic, prepared, keys)
  chunks <- chunks_of(spaced_draws(fit, draws), nrow(keys))
  seeds <- spawn_seeds(length(chunks), choose_seed(seed))
  bar <- new_progress("Checking", length(chunks))
  values <- do.call(cbind, lapply(seq_along(chunks), function(chunk) {
    bar(chunk - 1)
    measure_replicates(prepared, measures, chunks[[chunk]], seeds[chunk])
  }))
  labels <- vctrs::vec_rbind(!!!lapply(measures, `[[`, "labels"))
  observed <- values[seq_len(nrow(labels)), , drop = FALSE]
  replicated <- values[-seq_len(nrow(labels)), , drop = FALSE]
  summary <- summarise_columns(t(replicated), 0.95)
  columns <- c(labels, list(
    observed = rowMeans(observed), predicted = summary$estimate, conf.low = summary$conf.low,
    conf.high = summary$conf.high, p.value = rowMeans((replicated > observed) + 0.5 * (replicated == observed))
  ))
  tibble::new_tibble(lapply(columns, unname), nrow = nrow(labels), class = "cogchoice_check")
}

# A column for each draw, with the statistics of the data and then those of a replicate.
measure_replicates <- function(prepared, measures, draws, seed) {
  sets <- prepared$sets
  coefficients <- posterior_coefficients(prepared, draws)
  drawn <- draw_responses(prepared, coefficients, whole_totals(prepared$response$totals), length(draws), seed)
  drawn <- lapply(Filter(length, drawn), matrix, ncol = length(draws))
  data <- list(counts = prepared$response$values, times = prepared$times[sets$of_row])
  by_draw <- vapply(measures, function(measure) isTRUE(measure$by_draw), NA)
  log_p <- if (any(by_draw)) evaluate_study(rust_log_probabilities, prepared, coefficients, label = "Predicting")
  steady <- lapply(measures, function(measure) if (!isTRUE(measure$by_draw)) measure$of(data))
  do.call(cbind, lapply(seq_along(draws), function(draw) {
    p <- if (any(by_draw)) in_data_order(exp(log_p[(draw - 1) * length(data$counts) + seq_along(data$counts)]), sets)
    replicate <- c(lapply(drawn, function(x) x[, draw]), list(p = p))
    observed <- Map(function(measure, value) value %||% measure$of(c(data, list(p = p))), measures, steady)
    c(unlist(observed), unlist(lapply(measures, function(measure) measure$of(replicate))))
  }))
}

#' @rdname check_predictions
#' @export
plot.cogchoice_check <- function(x, ...) {
  check_no_dots(...)
  conditions <- x[seq_len(match("statistic", names(x)) - 1)]
  label <- if (length(conditions) > 0) paste0(describe_keys(conditions), ": ", x$statistic) else x$statistic
  points <- data.frame(
    label = factor(label, rev(unique(label))), x[c("observed", "predicted", "conf.low", "conf.high")],
    panel = ifelse(grepl("^(share|time) ", x$statistic), sub(" .*", "s", x$statistic), x$statistic)
  )
  ggplot2::ggplot(points, ggplot2::aes(y = .data$label)) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$conf.low, xmax = .data$conf.high), colour = colours[5], linewidth = 3
    ) +
    ggplot2::geom_point(ggplot2::aes(.data$observed), size = 2) +
    ggplot2::facet_wrap(ggplot2::vars(.data$panel), scales = "free") +
    ggplot2::labs(x = NULL, y = NULL, caption = "Points: observed. Bars: 95% of the predictions.") +
    ggplot2::theme_bw()
}
