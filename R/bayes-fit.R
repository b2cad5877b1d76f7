#' Bayesian fits
#'
#' `fit(model, data, method = "bayes")` samples the posterior with the No-U-Turn Sampler, chains in
#' parallel and with nothing to compile. With `by`, each group has a posterior of its own.
#' [cogchoice-priors] describes the priors, and [cogchoice-effects] hierarchical models.
#'
#' Chains start at random points around the posterior's modes, which a search from several `starts`
#' finds. Modes of similar height each get a chain, so that R-hat reveals them. During warm-up each
#' chain finds, for every person, how far to centre the group effects, so there is no choice to make
#' between centred and non-centred forms. If a person's effects have several modes, as they often do
#' in the MLBA, chains also leap between those, and the fit takes a few times as long.
#'
#' @section Diagnostics:
#' Every fit is checked, group effects included, and warns of these:
#'
#' * **Divergent transitions:** the sampler could not follow the posterior somewhere, so estimates
#'   may be biased. Raise `acceptance` to 0.95 or 0.99. If they stay, give narrower priors to what
#'   the data say little about, or simplify the model.
#' * **R-hat above 1.01:** the chains disagree. Raise `warmup` and `draws`. If it stays, the posterior
#'   has several modes: `plot(fit, type = "trace")` shows which quantities have them.
#' * **An effective sample size under 100 for each chain:** estimates or the ends of intervals are
#'   imprecise. Raise `draws`.
#'
#' R-hat and the bulk and tail sample sizes are those of Vehtari et al. (2021).
#'
#' @section Working with a fit:
#' * [coef()], [vcov()], [confint()], [tidy()], [glance()] and [summary()]: see [tidy.cogchoice_bayes()].
#' * [predict()][predict.cogchoice_fit()], [residuals()], [augment()] and [plot()][plot.cogchoice_bayes()]
#'   average over the posterior, and [simulate()][simulate.cogchoice_fit()] draws from it.
#' * [group_estimates()] gives each person's parameters, and [compare_conditions()] contrasts.
#' * [check_predictions()] makes posterior predictive checks.
#' * [loo()][loo.cogchoice_bayes()], [Bayes factors][bridge_sampler.cogchoice_bayes()] and
#'   [compare_fits()] compare models.
#' * [posterior::as_draws_df()] and its relatives give the draws: see [as_draws.cogchoice_bayes()].
#'
#' @references Vehtari, A., Gelman, A., Simpson, D., Carpenter, B., & Buerkner, P.-C. (2021).
#'   *Bayesian Analysis, 16*, 667-718.
#' @examples
#' # The table is a reconstruction, not the original data.
#' model <- pcm_model(n ~ position | knowledge + set_size, inertia ~ knowledge)
#' f <- fit(model, wine_reconstructed, method = "bayes", seed = 1)
#' f
#' compare_conditions(f, "inertia")
#' @name cogchoice-bayes
NULL

#' Sample a model's priors
#'
#' Gives a fit that has seen no responses. Its summaries describe the priors, and
#' [simulate()][simulate.cogchoice_fit()] draws data from the prior predictive distribution. If
#' `data` has responses, [check_predictions()] sets them beside that.
#'
#' @param model A model.
#' @param data The design, in the form that `model` takes. It needs no response.
#' @inheritParams fit.cogchoice_model
#' @return A [Bayesian fit][cogchoice-bayes].
#' @examples
#' prior <- sample_prior(mpt_2ht(restrictions = c("Dn = Do", "g < Do")), seed = 1)
#' prior
#' simulate(prior, nsim = 5, size = 100, seed = 1)
#' @export
sample_prior <- function(model, data = NULL, priors = NULL, chains = NULL, warmup = NULL, draws = NULL, seed = NULL) {
  data <- as_model_data(check_model(model, "model"), data)
  prepared <- prepare(freeze_model(model, names(data)), data, observed = FALSE)
  settings <- list(priors = priors, chains = chains, warmup = warmup, draws = draws)
  fit_posterior(prepared, data, list(method = "bayes", seed = choose_seed(seed)), settings)
}

is_bayes <- function(x) {
  inherits(x, "cogchoice_bayes")
}

check_bayes <- function(x, name = "fit") {
  if (!is_bayes(x)) {
    abort_type(name, "the result of `fit(method = \"bayes\")`", x)
  }
  x
}

check_posterior <- function(x, name = "fit") {
  if (!is_bayes(check_fit(x, name)) || x$kind == "prior") {
    what <- if (is_bayes(x)) "the priors alone" else "point estimates"
    abort("method", "This needs a posterior, not ", what, ".", hint = "Fit with `method = \"bayes\"`.")
  }
  for (failure in describe_failures(x)) {
    abort("data", failure, " This needs every group.", hint = "Fit the others by themselves.")
  }
  x
}

check_not_bayes <- function(fit, what) {
  if (is_bayes(fit)) {
    abort(
      "method", what, " needs a fit by maximum likelihood, not a posterior.",
      hint = "Use `loo()`, `compare_fits(criterion = \"LOO\")` or `check_predictions()`."
    )
  }
  fit
}

# Samples the prior if `prepared` has no response.
fit_posterior <- function(prepared, data, search, settings) {
  refuse_simulated(prepared$model, "Sampling", hint = "Fit with `method = \"ml\"` or `\"ls\"`.")
  check_dense_size(prepared)
  search <- c(search, list(
    chains = check_whole(settings$chains %||% 4, "chains", upper = 1000),
    warmup = check_whole(settings$warmup %||% 500, "warmup", 50, 1e6),
    draws = check_whole(settings$draws %||% 1000, "draws", 20, 1e6),
    acceptance = check_level(settings$acceptance %||% 0.9, "acceptance"),
    starts = check_whole(settings$starts %||% 12, "starts", upper = 10000),
    priors = settings$priors
  ))
  variables <- variable_table(prepared)
  if (!any(variables$free)) {
    abort("parameter", "The model has no free parameter to sample.")
  }
  check_several_levels(prepared)
  shape <- c(search$draws, search$chains, nrow(variables), length(prepared$sets$group_starts) - 1)
  check_limit(prod(shape), limits$values, "stored values (draws x chains x quantities x groups)")
  priors <- posterior_priors(prepared, search$priors)
  result <- call_for_groups(rust_sample, core_study(prepared), priors, search = search, label = "Sampling")
  report_failed_groups(!result$started, prepared$sets$groups, function(group) {
    abort_impossible(prepared$sets$groups, group, "wherever the priors were tried", "`priors`")
  })
  result <- with_blank_groups(result[names(result) != "started"], result$started)
  dim(result$draws) <- shape
  result <- normalise_draws(result, prepared$coefficients)
  fitted <- new_bayes_fit(prepared, data, search, variables, priors$table, result)
  fitted$totals <- result$totals
  report_sampling(fitted)
  if (!is.null(prepared$response)) {
    report_instability(prepared, typical_coefficients(prepare_fit(fitted)))
  }
  fitted
}

posterior_priors <- function(prepared, priors) {
  c(core_priors(prepared, priors), alone = is.null(prepared$response))
}

variable_table <- function(prepared) {
  table <- prepared$coefficients
  effects <- prepared$effects
  name <- c(table$name, effects$names, effects$spreads$name)
  vctrs::new_data_frame(list(
    name = name, type = c(rep(c("population", "effect"), c(nrow(table), length(effects$names))), effects$spreads$type),
    free = c(table$free, rep(TRUE, length(name) - nrow(table)))
  ))
}

check_several_levels <- function(prepared) {
  for (factor in prepared$effects$factors) {
    if (nrow(factor$keys) < 2) {
      abort("data", code(factor$name), " has only one level, so it cannot have group effects.", hint = "Remove them.")
    }
  }
}

# `draws` is an array of iterations by chains by `variables` by groups. `estimates`, the posterior
# means of the coefficients, and the diagnostics have a row for each group.
new_bayes_fit <- function(prepared, data, search, variables, priors, result) {
  groups <- prepared$sets$groups
  by_group <- function(x) {
    matrix(
      replace(x, is.nan(x), NA), ncol = nrow(variables), byrow = TRUE,
      dimnames = list(group_labels(groups), variables$name)
    )
  }
  diagnostics <- lapply(result[c("rhat", "ess_bulk", "ess_tail")], by_group)
  means <- by_group(colMeans(result$draws, dims = 2))
  # A quantity that never moved has no R-hat, and must not pass for that.
  worst <- function(field, pick, stuck) {
    x <- replace(diagnostics[[field]], is.na(diagnostics[[field]]) & !is.na(means), stuck)
    unname(apply(x[, variables$free, drop = FALSE], 1, pick, 1 / stuck, na.rm = TRUE))
  }
  statistics <- list(
    nobs = if (is.null(prepared$response)) 0 else group_sums(prepared$response$totals, prepared$sets),
    rhat = worst("rhat", max, Inf), ess_bulk = worst("ess_bulk", min, 0), ess_tail = worst("ess_tail", min, 0),
    divergences = colSums(matrix(result$divergent, ncol = nrow(means))), gradients = result$gradients
  )
  failed <- is.na(result$gradients)
  statistics[-1] <- lapply(statistics[-1], replace, failed, NA)
  statistics$converged <- !Reduce(`|`, sampling_problems(statistics, search$chains), failed)
  structure(
    list(
      model = prepared$model, data = data, search = search, encoding = prepared$encoding, groups = groups,
      kind = prepared$response$kind %||% "prior",
      sets = describe_sets(prepared$sets$sizes, trees = !is.null(prepared$columns)),
      coefficients = prepared$coefficients, estimates = means[, variables$type == "population", drop = FALSE],
      variables = variables, draws = result$draws, divergent = array(result$divergent, dim(result$draws)[-3]),
      diagnostics = diagnostics, statistics = vctrs::new_data_frame(statistics), priors = priors,
      format_version = format_version
    ),
    class = c("cogchoice_bayes", "cogchoice_fit")
  )
}
