#' Models that are fitted by simulation
#'
#' The LCA, and MDFT with a threshold, have no closed form. Their probabilities are the shares of
#' `runs` simulated runs of each distinct set, with a standard error of at most `0.5 / sqrt(runs)`.
#' [fit()][fit.cogchoice_model()] takes them like any other model, by maximum likelihood or least
#' squares. Bayesian fits, group effects, FIA, power analysis and profile intervals are refused.
#'
#' @section Random numbers:
#' All sets and all values of the parameters meet the same random numbers, so differences between
#' them are more precise than each is alone. `predict()` and `logLik()` take a `seed`, and a fit keeps
#' its own. What a fit reports comes from other runs than those that its search used.
#'
#' @section What is reported:
#' * `mc_error` in [glance()][glance.cogchoice_fit()] is the Monte Carlo standard error of the
#'   log-likelihood, or for least squares of the MSE. It falls with the root of `runs`. That of AIC is
#'   twice as large, and [compare_fits()] and `anova()` warn if it could decide their result. `logLik()`
#'   has it as an attribute.
#' * A run that reaches no threshold within `max_steps` makes no choice, so that its set's
#'   probabilities sum to less than 1. There is a warning with the count, which is `unfinished` in
#'   `glance()` and, for each set, in [deliberation()].
#' * The likelihood is not floored. It is 0 if no run made an observed choice, and far too low for a
#'   time that no run came near. Both give a warning: raise `runs`, or trim the times. Only the search
#'   adds half a run to each option, to find its way.
#'
#' @section Times:
#' A run of \eqn{n} steps takes `t0` plus \eqn{n} times the length of a step. That length varies from
#' trial to trial: it is log-normal, with mean `step_time`, and `jitter` is the SD of its log. This is
#' the package's own addition. It gives times a density without a bandwidth, and simulations include
#' it. To simulate bare steps, set `t0 = 0`, `step_time = 1` and `jitter = 0`.
#'
#' @section The search:
#' Each start is the best of eight points, and is followed on a 64th of the runs. The best quarter
#' go on with an eighth, and the best with all. The method is Levenberg and Marquardt's, on wide
#' differences in place of derivatives. A fit has converged when a step gains less than simulation
#' noise could explain. A coefficient is "not identified" if the runs cannot tell its effect from
#' that of the others, or if another start fits as well four standard errors away.
#'
#' The time grows with the number of distinct sets, which is limited to 500 in a group. Where
#' attributes are jittered from trial to trial, use their means, as [counts_from_trials()] does. A
#' bootstrap, which `anova()` starts for a test on a bound, takes seconds for each of its `times`.
#'
#' @section What can be recovered:
#' This was measured on eight choice sets, with 500 to 1,000 trials of each. Use
#' [recover_parameters()] for your own design.
#' * **MDFT:** every parameter, from choices or with times. `beta` and `step_time` are the least precise.
#' * **The LCA:** `w` always, `sigma` with fixed steps or with times, and `t0` and `step_time`.
#'   `lambda`, `beta`, `I0` and `theta` trade off, and **cannot be recovered** together. Their standard errors,
#'   where there are any, are too small. Fix them, or read only the fit and its predictions.
#'
#' @examples
#' attraction <- subset(trueblood_inference, experiment == "attraction")
#' model <- lca_model(
#'   n ~ I(p / 10) + I(q / 10) | set, steps = 50, runs = 5000, fixed = c(lambda = 0.9, beta = 0.25)
#' )
#' fit(model, attraction, starts = 4, seed = 1)
#' @name cogchoice-simulated
NULL

is_simulated <- function(model) {
  !is.null(model$settings[["runs"]])
}

refuse_simulated <- function(model, what, hint = NULL) {
  if (is_simulated(model)) {
    abort(
      "method", what, " needs an exact likelihood, and this model is simulated.",
      hint = c(hint, "See `?\"cogchoice-simulated\"` for what it can do.")
    )
  }
}

# A fit's model already has a seed, which holds unless another is given.
with_run_seed <- function(model, seed) {
  if (!is.null(seed) || (is_simulated(model) && is.null(model$settings$seed))) {
    seed <- choose_seed(seed)
    model$settings$seed <- if (is_simulated(model)) seed
  }
  model
}

# What the runs say of each row, set and group; with a `method`, also of its loss.
assess_runs <- function(prepared, coefficients, method = "none", quiet = FALSE) {
  prepared$model <- with_run_seed(prepared$model, NULL)
  if (method == "ml") {
    check_has_jitter(prepared, coefficients)
  }
  study <- if (method == "none") core_study(prepared) else fitting_study(prepared, method)
  runs <- evaluate_study(rust_assess, prepared, coefficients, method, label = "Simulating", study = study)
  # A group whose fit failed has no runs to count.
  if (!anyNA(coefficients)) {
    check_computed(runs$probabilities, "probability")
  }
  if (!quiet) {
    total <- as.double(length(runs$unfinished)) * prepared$model$settings$runs
    warn_of_unfinished(sum(runs$unfinished, na.rm = TRUE), prepared$model, "run", total)
    warn_of_unreached(runs$unreached[method == "ml"])
  }
  runs
}

check_has_jitter <- function(prepared, coefficients) {
  table <- prepared$coefficients
  own <- table$parameter == "jitter" & !table$linked
  if (is_simulated(prepared$model) && any(coefficients[, own] < 1e-3, na.rm = TRUE)) {
    abort("parameter", "Times have a density only if `jitter` is at least 0.001.")
  }
}

warn_of_unfinished <- function(count, model, noun, total) {
  if (count > 0) {
    warn(
      "no_response", big_number(count), " of ", count_of(total, paste("simulated", noun)),
      " reached no threshold within ", count_of(model$settings$steps, "step"), ", and so made no choice.",
      hint = "Raise `max_steps` in the model, or lower `theta`."
    )
  }
}

warn_of_unreached <- function(costs) {
  if (any(costs > 2, na.rm = TRUE)) {
    warn(
      "simulation", "No simulated run came near some of the responses, so the log-likelihood is ",
      if (Inf %in% costs) "-Inf." else "probably too low.",
      hint = "Raise `runs` in the model, or remove trials with extreme times."
    )
  }
}

# The measures that a simulated fit adds to its statistics, and its loss without padding.
simulated_statistics <- function(prepared, estimates, method) {
  runs <- assess_runs(prepared, estimates, method)
  sets <- prepared$sets
  list(
    loss = group_sums(runs$losses, sets),
    mc_error = runs$errors * if (method == "ls") 2 / group_sums(sets$sizes, sets) else 1,
    unfinished = group_sums(runs$unfinished, sets)
  )
}

describe_runs <- function(fit) {
  statistics <- fit$statistics
  if (!is.null(statistics$mc_error)) {
    is_ls <- fit$search$method == "ls"
    unfinished <- sum(statistics$unfinished, na.rm = TRUE)
    paste0(
      "Monte Carlo error ", significant((if (is_ls) stats::median else sum)(statistics$mc_error, na.rm = TRUE), 2),
      if (is_ls) " in the MSE" else " in the log-likelihood",
      if (has_threshold(fit$model)) paste0("; ", count_of(unfinished, "unfinished run")),
      "."
    )
  }
}

is_decided_by_noise <- function(smaller, larger) {
  change <- function(column) total_of(larger, column) - total_of(smaller, column)
  error <- 2 * sqrt(sum(smaller$statistics$mc_error)^2 + sum(larger$statistics$mc_error)^2)
  error > 0 && isTRUE(abs(2 * change("logLik") - stats::qchisq(0.95, change("npar"))) < 2 * error)
}

# `values` are the fits' AICs or BICs.
warn_if_within_noise <- function(fits, values) {
  errors <- vapply(fits, function(fit) 2 * sum(fit$statistics$mc_error), 0)
  best <- which.min(values)
  close <- setdiff(which(values - values[best] < 2 * sqrt(errors^2 + errors[best]^2) & is.finite(values)), best)
  if (length(close) > 0) {
    warn(
      "comparison", "The lead of ", code(names(fits)[best]), " over ", enumerate(code(names(fits)[close])),
      " is within twice its Monte Carlo error.", hint = "Fit again with more `runs`."
    )
  }
}
