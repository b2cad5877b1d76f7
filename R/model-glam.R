#' The gaze-weighted linear accumulator model
#'
#' GLAM explains choices and response times from the items' values and from the share of the trial
#' for which each was looked at. Gaze is an input: the model does not predict it.
#'
#' Item \eqn{i} has a value \eqn{r_i} and a gaze share \eqn{g_i}. Its evidence and its drift are
#' \deqn{A_i = g_i (r_i + \zeta) + (1 - g_i) \gamma r_i}
#' \deqn{R_i = v / (1 + \exp(-\tau (A_i - \max_{j \ne i} A_j)))}
#' Each item runs a Wiener process from 0, with that drift and with noise `s`, and the first to reach
#' 1 is chosen. A share `contaminant` of trials instead have a uniform choice, and a time that is
#' uniform over the person's range. Predictions and simulations include those.
#'
#' | parameter | meaning | range | default |
#' |---|---|---|---|
#' | `v` | speed | 0 to 4 | free |
#' | `gamma` | weight of an item that is not looked at; 1 is no bias | -2 to 1 | free in `"full"`, else 1 |
#' | `s` | noise | 0 to 4 | free |
#' | `tau` | sensitivity to differences in evidence | 0 to 10 | free |
#' | `zeta` | bonus of an item that is looked at | -100 to 100 | free in `"additive"`, else 0 |
#' | `t0` | non-decision time | 0 to 0.5 | 0 |
#'
#' * **Units matter**, and nothing is rescaled for you. The ranges are GLAMbox's, for times in
#'   seconds and values from about 0 to 10. Multiplying the values by a constant divides `tau` by
#'   it. Adding a constant changes the model, unless `gamma` is 1.
#' * **Trials may differ in their number of items.** Gaze shares must sum to 1 in each, and may be 0.
#' * **A person's range of times** runs from their fastest to their slowest fitted trial. People are
#'   told apart by `subject`, or else by the fit's `by` columns and the model's grouping factor; with
#'   none of these the data are one person's. A fit keeps its ranges, and scores new trials with the
#'   same contaminant density, whatever their times.
#' * **Results differ a little from GLAMbox's**, whose likelihood floors the best rival's evidence at
#'   0, loses a term of the survivor function when it underflows, and adds 1e-6. This one is exact.
#'
#' @param formula A formula `response ~ value | trial`, with one numeric term before the bar. See
#'   [cogchoice-data].
#' @param gaze,rt Strings: the columns of gaze shares and of response times in seconds.
#' @param variant String: `"full"`, `"no_bias"` or `"additive"`. `zeta ~ 1` gives both biases.
#' @param contaminant Number from 0 to 0.99: the share of contaminant trials.
#' @param subject String or `NULL`: the column that identifies people, for their ranges of times.
#' @param rt_range Two increasing numbers, or `NULL`: one range of times for everybody. Simulating
#'   from a model needs it if the data have no times.
#' @inheritParams mlba_model
#' @inherit lba_model return
#' @references
#' Thomas, A. W., Molter, F., Krajbich, I., Heekeren, H. R., & Mohr, P. N. C. (2019). *Nature Human
#' Behaviour, 3*, 625-635.
#'
#' Molter, F., Thomas, A. W., Heekeren, H. R., & Mohr, P. N. C. (2019). *PLoS ONE, 14*, e0226428.
#' @seealso [choices_from_glambox()], [gaze_from_fixations()], [gaze_behaviour()], [plot_gaze()],
#'   `vignette("glam")`.
#' @examples
#' model <- glam_model(chosen ~ value | trial, gaze = "gaze", rt = "rt", rt_range = c(0.4, 6))
#' design <- gaze_design(trials = 200, seed = 1)
#' simulated <- simulate(
#'   model, seed = 1, data = design, params = c(v = 0.7, gamma = 0.2, s = 0.25, tau = 0.8)
#' )
#' fit(model, simulated, seed = 1)
#' @export
glam_model <- function(formula, ..., gaze = "gaze", rt = "rt", variant = "full", contaminant = 0.05, subject = NULL,
                       rt_range = NULL, option = NULL, fixed = NULL, bounds = NULL) {
  formulas <- collect_formulas(...)
  parts <- split_formula(formula)
  if (length(labels(parts$right)) != 1) {
    abort("formula", "GLAM takes one term before the bar, the items' values, as in `chosen ~ value | trial`.")
  }
  parts$option <- check_name(option, "option")
  arguments <- list(
    formula = formula, formulas = formulas, gaze = check_name(gaze, "gaze", FALSE), rt = check_name(rt, "rt", FALSE),
    variant = check_one_of(variant, "variant", c("full", "no_bias", "additive")),
    contaminant = check_number(contaminant, "contaminant", 0, 0.99), subject = check_name(subject, "subject"),
    rt_range = check_time_range(rt_range), option = option, fixed = fixed, bounds = bounds
  )
  description <- paste0(
    "GLAM (", sub("_", " ", variant), ") for choices and the times in ", code(rt), ", with gaze in ", code(gaze),
    " and ", as_label(100 * contaminant), "% contaminants"
  )
  model <- new_model(
    "glam", c(description, deparse1(formula)), arguments, parts, glam_parameters(variant, contaminant),
    settings = arguments["contaminant"]
  )
  model$person <- subject %||% if (is.null(rt_range) && contaminant > 0) grouping_person(model)
  model
}

glam_parameters <- function(variant, contaminant) {
  within <- function(range, ...) parameter(..., range = range, link = range)
  list(
    within(c(0, 4), "v", "speed"),
    within(c(-2, 1), "gamma", "weight when not looked at", if (variant == "full") NA else 1, least = -Inf),
    within(c(0, 4), "s", "noise", positive = TRUE),
    within(c(0, 10), "tau", "sensitivity"),
    within(c(-100, 100), "zeta", "bonus when looked at", if (variant == "additive") NA else 0, least = -Inf),
    within(c(0, 0.5), "t0", "non-decision time", 0, below_time = contaminant == 0)
  )
}

check_time_range <- function(range) {
  is_range <- is.numeric(range) && length(range) == 2 && isTRUE(all(is.finite(range), range[1] >= 0, diff(range) > 0))
  if (!is.null(range) && !is_range) {
    abort_type("rt_range", "two increasing times, as in `c(0.3, 10)`", range)
  }
  range
}

# The columns of the grouping factor that stands for people.
grouping_person <- function(model) {
  factors <- unique(lapply(model$effects, `[[`, "variables"))
  named <- Filter(function(variables) identical(tolower(variables) %in% identifier_names, TRUE), factors)
  if (length(factors) > 1 && length(named) != 1) {
    abort(
      "formula", "GLAM needs each person's range of times, and has several grouping factors to take for people.",
      hint = "Name the column of people with `subject =`, or give `rt_range`."
    )
  }
  unlist(if (length(factors) > 1) named else factors)
}
