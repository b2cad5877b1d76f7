#' Behavioural measures of gaze and choice
#'
#' `gaze_behaviour()` gives the three measures by which Thomas et al. (2019) describe a person.
#' `relate_behaviour()` relates them, across people, to each other, to a fit's estimates, or to the
#' same measures of other data, such as a fit's predictions.
#'
#' * `mean_rt` is the mean response time.
#' * `p_best` is the share of trials on which no item had a higher value than the chosen one.
#' * `gaze_influence` is how much more often an item is chosen, beyond what the values explain, when
#'   it is looked at longer than the mean of the others. A logistic regression predicts each item's
#'   choice from its value less the others' mean, and from the others' range. The measure is the mean
#'   residual of items with more gaze, less that of the rest. It is 0 if values explain every choice,
#'   and `NA` if gaze is always equal.
#'
#' @param object A model from [glam_model()], which names the columns, or a fit of one.
#' @param data A data frame of single trials, observed or simulated; by default the fit's own.
#'   Replicates from [simulate()][simulate.cogchoice_fit()] are pooled.
#' @param by Character vector: the columns that identify a person. By default the fit's groups or the
#'   model's people, or else `subject`, if there is such a column.
#' @param behaviour The result of `gaze_behaviour()`, for at least four people.
#' @param to `NULL`, a fit by people or with their group effects, or another such result.
#' @param x The result of `relate_behaviour()`.
#' @param ... Must be empty.
#' @return `gaze_behaviour()`: a tibble with a row for each person.
#'
#' `relate_behaviour()`: a tibble with a row for each `outcome` and `predictor`: the number of `people`
#' who have both, Pearson's `correlation`, and the least-squares `slope` with its 95% interval and
#' `p.value`. Against a fit, the mean time and `v` enter as logs, and estimates count as known.
#' `plot()` draws the people and the lines.
#' @inherit glam_model references
#' @examples
#' model <- glam_model(chosen ~ value | trial, gamma ~ (1 | subject), rt_range = c(0.4, 6))
#' truth <- c(v = 0.7, gamma = 0.2, s = 0.25, tau = 0.8, "sd(gamma|subject)" = 0.6)
#' simulated <- simulate(model, seed = 1, data = gaze_design(people = 20, seed = 1), params = truth)
#' behaviour <- gaze_behaviour(model, simulated)
#' plot(relate_behaviour(behaviour))
#'
#' fits <- fit(update(model, gamma ~ 1), simulated, by = "subject", seed = 1)
#' relate_behaviour(behaviour, fits)
#' @export
gaze_behaviour <- function(object, data = NULL, by = NULL) {
  items <- gaze_items(object, data, by)
  mean_of <- function(x, rows) bin_sums(x * rows, items$person) / bin_sums(rows, items$person)
  ahead <- items$gaze_lead > 1e-9
  influence <- mean_of(items$residual, ahead) - mean_of(items$residual, !ahead)
  columns <- list(
    trials = tabulate(items$person[items$chosen]), mean_rt = mean_of(items$rt, items$chosen),
    p_best = mean_of(items$is_best, items$chosen), gaze_influence = replace(influence, is.nan(influence), NA)
  )
  check_new_columns(names(columns), names(attr(items, "people")))
  tibble::new_tibble(c(attr(items, "people"), columns), nrow = length(columns$trials), class = "cogchoice_behaviour")
}

behaviour_measures <- c("mean_rt", "p_best", "gaze_influence")

glam_of <- function(object) {
  model <- if (inherits(object, "cogchoice_fit")) object$model else object
  if (!inherits(model, "cogchoice_glam")) {
    abort_type("object", "a model from `glam_model()`, or a fit of one", object)
  }
  model
}

# A row for each item of each trial, with what the measures and the plots need.
gaze_items <- function(object, data, by) {
  model <- glam_of(object)
  is_fit <- inherits(object, "cogchoice_fit")
  data <- check_data(data %||% if (is_fit) object$data)
  by <- check_names(by, "by") %||% person_columns(if (is_fit) object else list(model = model))
  by <- if (length(by) > 0) by else intersect("subject", names(data))
  # Behaviour needs no contaminants, and so no range of times.
  model$settings$contaminant <- 0
  read <- read_data(model, data, by, observed = TRUE, encoding = NULL)
  sets <- read$sets
  value <- read$attributes[[1]]
  lead <- function(x) x - (set_sums(x, sets)[sets$of_row] - x) / (sets$sizes[sets$of_row] - 1)
  best_other <- highest_other(value, sets)
  items <- vctrs::data_frame(
    person = group_of_sets(sets)[sets$of_row], trial = sets$of_row, chosen = read$response$values > 0,
    rt = read$times[sets$of_row], is_best = value >= best_other, value_lead = lead(value),
    gaze_lead = lead(read$attributes[[2]]), others_range = best_other + highest_other(-value, sets)
  )
  items$residual <- value_residuals(items)
  structure(items, people = sets$groups)
}

highest_other <- function(x, sets) {
  sorted <- order(sets$of_row, -x)
  first <- sets$starts[sets$of_row] + 1L
  x[sorted[first + (sorted[first] == seq_along(x))]]
}

# Separated choices have no finite coefficients, but their residuals converge, to 0.
value_residuals <- function(items) {
  # Ratings repeat, so each person has far fewer cells than items.
  cell <- group_ids(items[c("person", "value_lead", "others_range")])
  first <- rust_first_rows(cell)
  design <- cbind(1, items$value_lead[first], items$others_range[first])
  offered <- tabulate(cell)
  shares <- bin_sums(items$chosen, cell) / offered
  for (own in split(seq_along(first), items$person[first])) {
    shares[own] <- suppressWarnings(stats::glm.fit(
      design[own, , drop = FALSE], shares[own], offered[own],
      family = stats::binomial(), control = list(epsilon = 1e-12, maxit = 100)
    ))$fitted.values
  }
  items$chosen - shares[cell]
}
