#' The linear ballistic accumulator as a model
#'
#' A race between one accumulator for each option, whose mean rates are parameters. [dlba()]
#' describes the race. Option \eqn{i} finishes at \eqn{t_0 + (b_i - k_i) / d_i}, where its start \eqn{k_i} is
#' uniform from 0 to \eqn{A_i}, and its rate \eqn{d_i} is normal with mean \eqn{v_i} and SD \eqn{s_i}.
#'
#' | parameter | meaning | with times | choices only |
#' |---|---|---|---|
#' | `v` | mean rate | free for each option | free for each option |
#' | `A` | top of the starting range | free | fixed at 1 |
#' | `b` | threshold, at least `A` | free | fixed at 2 |
#' | `t0` | non-decision time | free | absent |
#' | `s` | standard deviation of the rates | fixed at 1 | fixed at 1 |
#'
#' `v`, `A`, `b` and `s` belong to an option, so their predictors may vary within a set:
#' `v ~ correct * difficulty` replaces the default of one rate for each option, and `b ~ option` is
#' a response bias. `. ~ x` keeps the rates' default and crosses it with `x`.
#'
#' Scaling `v`, `A`, `b` and `s` together changes nothing, so one value among them must stay fixed.
#' Choices alone from one kind of set cannot identify every rate: fix one.
#'
#' @param formula A formula `response ~ option | set`. The term before the bar names the options;
#'   numbers there are labels. See [cogchoice-data].
#' @param ... Formulas for parameters, such as `b ~ deadline`. See [cogchoice-parameters].
#' @param rt String: the column of response times, in seconds. `NULL` models the choices alone.
#' @param fixed Named numeric vector of parameters or coefficients to hold fixed.
#' @param bounds Named list with a numeric lower and upper bound for each parameter whose range
#'   should change.
#' @inheritParams lba
#' @inheritSection lba Negative rates
#' @inherit lba references
#' @return A model, to pass to [fit()][fit.cogchoice_model()], [predict()][predict.cogchoice_model()]
#'   or [simulate()][simulate.cogchoice_model()].
#' @examples
#' model <- lba_model(chosen ~ option | trial, rt = "rt")
#' model
#'
#' design <- expand.grid(option = c("left", "right"), trial = 1:2000)
#' truth <- c("v[left]" = 2.5, "v[right]" = 1.5, A = 0.8, b = 1.5, t0 = 0.2)
#' simulated <- simulate(model, seed = 1, data = design, params = truth)
#' fit(model, simulated, seed = 1)
#' @export
lba_model <- function(formula, ..., rt = NULL, drifts = "conditional", fixed = NULL, bounds = NULL) {
  formulas <- collect_formulas(...)
  parts <- split_formula(formula)
  if (length(labels(parts$right)) != 1) {
    abort(
      "formula", "The LBA takes one term before the bar, which names the options.",
      hint = "Give predictors to a parameter, as in `v ~ option * difficulty`."
    )
  }
  parts$names_options <- TRUE
  new_race_model(
    "lba", "LBA",
    list(formula = formula, formulas = formulas, rt = rt, drifts = drifts, fixed = fixed, bounds = bounds),
    parts,
    list(parameter("v", "mean rate", least = -Inf, by_option = TRUE)),
    default_formulas = list(v = stats::formula(parts$right))
  )
}

# Adds the race's own parameters to those that set its drifts.
new_race_model <- function(family, title, arguments, parts, drift_parameters, ...) {
  timed <- !is.null(arguments[["rt"]])
  race <- list(
    parameter("A", "top of the starting range", if (timed) NA else 1, by_option = TRUE),
    parameter("b", "threshold", if (timed) NA else 2, positive = TRUE, by_option = TRUE),
    if (timed) parameter("t0", "non-decision time", below_time = TRUE),
    parameter("s", "SD of the rates", 1, positive = TRUE, by_option = TRUE)
  )
  drifts <- check_one_of(arguments$drifts, "drifts", drift_conventions)
  description <- c(
    paste0(title, " for ", describe_outcome(arguments[["rt"]]), " (", drifts, " drifts)"),
    deparse1(arguments$formula), describe_reversed(arguments$less_is_better)
  )
  new_model(
    family, description, arguments, parts,
    parameters = c(drift_parameters, Filter(Negate(is.null), race)),
    settings = list(drifts = drifts),
    orders = list(c("A", "b")),
    ...
  )
}

race_priors <- function() {
  list(A = prior_lognormal(0, 1), b = prior_lognormal(1, 1), t0 = prior_lognormal(-1, 1), s = prior_lognormal(0, 1))
}

#' @export
family_priors.cogchoice_lba <- function(model) { # nolint: object_name.
  c(race_priors(), list(v = prior_normal(2, 3)))
}
