#' Multialternative decision field theory
#'
#' In MDFT, preferences grow step by step as attention moves between the attributes, and similar
#' options inhibit each other. It explains the attraction, similarity and compromise effects.
#'
#' With the attributes in a matrix \eqn{M}, of which more is better, preferences start at 0 and
#' \deqn{P_t = S P_{t-1} + C M e_t + C \epsilon_t}
#' Here \eqn{e_t} picks one attribute at random, \eqn{C} takes from each option the mean of the
#' others, and \eqn{\epsilon_t} is normal with variance \eqn{\sigma^2}. For options that differ by
#' \eqn{(\Delta p, \Delta q)}, the feedback uses the distance of Hotaling and others (2010):
#' \deqn{S_{ij} = \delta_{ij} - \phi_2 \exp(-\phi_1 D_{ij}^2)}
#' \deqn{D_{ij} = (\Delta q - \Delta p)^2 / 2 + \beta (\Delta p + \Delta q)^2 / 2}
#'
#' | parameter | meaning | default |
#' |---|---|---|
#' | `w` | probability of attending to the first attribute | free |
#' | `beta` | weight of dominance in the distance | free, 1 to 100 |
#' | `phi1` | fall of inhibition with distance | free |
#' | `phi2` | decay and inhibition | free, 0 to 1 |
#' | `sigma2` | variance of the noise | fixed at 1 |
#' | `theta` | threshold, with `stopping = "threshold"` | free |
#' | `t0`, `step_time`, `jitter` | with times: see [cogchoice-simulated] | free, free, 0.1 |
#'
#' * **After a fixed number of steps** the highest preference wins. As in the published model, the
#'   preferences are taken to be normal, in predictions and in simulations. The cost does not depend
#'   on `steps`. Probabilities are exact for up to four options. For more they are quasi-Monte Carlo
#'   estimates, the same in every call, and good to about three decimals.
#' * **With a threshold** the first preference to reach `theta` wins, and the model is simulated.
#' * **Steps are plain steps.** Some circulating programs fade out all but the last 205 or so of
#'   their "1001" steps. `steps = 205` is within 0.003 of their published test values.
#' * **Units matter**, and nothing is rescaled for you. Multiplying the attributes by \eqn{c} is
#'   the same as multiplying `phi1` by \eqn{c^4}, and dividing `sigma2` by \eqn{c^2} and `theta` by \eqn{c}.
#' * **With \eqn{K > 2} attributes**, \eqn{D = \sum \Delta_k^2 + (\beta - 1) (\sum \Delta_k)^2 / K}.
#'   `w2`, `w3` and so on are each attribute's attention over the first one's, and `w` names them all.
#' * **Fits have many optima,** and their estimates are often not identified. Compare measures of fit
#'   and predictions, and check `best_starts` in [glance()][glance.cogchoice_fit()].
#'
#' @section Unstable feedback:
#' If the spectral radius of \eqn{S} is above 1, preferences grow without limit. That is common: it
#' holds for Hotaling's own values in a compromise set, and for many best fits. The probabilities are
#' still right, down to 1e-300, but they rest on that growth. So there is a warning of class
#' `cogchoice_warning_unstable`, and [glance()][glance.cogchoice_fit()] and [deliberation()] give the
#' radius. Some fits explode by changing sign at every step, which needs `phi2` above 2 over the
#' number of options: for three, `bounds = list(phi2 = c(0, 0.5))` rules that out.
#'
#' @param steps Whole number of steps, with `stopping = "steps"`. For MDFT it may be `Inf`, if the
#'   spectral radius is below 1.
#' @param stopping String: `"steps"` or `"threshold"`. `NULL` is a threshold only if there is `rt`.
#' @param noise String: `"contrast"` for \eqn{C \epsilon_t}, or `"independent"` for \eqn{\epsilon_t}.
#' @param runs Whole number of simulated runs for each set, from 100.
#' @param max_steps Whole number of steps, after which a run that has reached no threshold is given up.
#' @param less_is_better Named numeric vector for attributes such as price: `c(price = 100)`
#'   replaces `price` by `100 - price`. Only differences matter here, so `I(-price)` does the same.
#' @inheritParams mlba_model
#' @inherit lba_model return
#' @references
#' Roe, R. M., Busemeyer, J. R., & Townsend, J. T. (2001). *Psychological Review, 108*, 370-392.
#'
#' Hotaling, J. M., Busemeyer, J. R., & Li, J. (2010). *Psychological Review, 117*, 1294-1298.
#' @seealso [lca_model()], [mlba_model()], [context_effects()], `vignette("context")`.
#' @examples
#' attraction <- subset(trueblood_inference, experiment == "attraction")
#' fit(mdft_model(n ~ I(p / 10) + I(q / 10) | set), attraction, method = "ls", seed = 1)
#'
#' decoy <- data.frame(set = 1, option = c("X", "Y", "decoy"), p = c(1, 3, 0.5), q = c(3, 1, 2.5))
#' hotaling <- c(w = 0.5, beta = 12, phi1 = 0.022, phi2 = 0.05)
#' predict(mdft_model(n ~ p + q | set), decoy, params = hotaling)
#' predict(
#'   mdft_model(n ~ p + q | set, stopping = "threshold"), decoy, params = c(hotaling, theta = 17.5),
#'   seed = 1
#' )
#' @export
mdft_model <- function(formula, ..., steps = 1001, stopping = NULL, noise = "contrast", rt = NULL, runs = 50000,
                       max_steps = 2000, option = NULL, less_is_better = NULL, fixed = NULL, bounds = NULL) {
  formulas <- collect_formulas(...)
  usual <- list(steps = steps, runs = runs, max_steps = max_steps)
  arguments <- c(
    list(
      formula = if (!missing(formula)) formula, formulas = formulas, stopping = stopping, rt = rt, option = option,
      noise = check_one_of(noise, "noise", c("contrast", "independent")), less_is_better = less_is_better,
      fixed = fixed, bounds = bounds
    ),
    usual[c(!missing(steps), !missing(runs), !missing(max_steps))]
  )
  parameters <- list(
    parameter("beta", "weight of dominance", range = c(1, 100)),
    parameter("phi1", "fall of inhibition with distance"),
    parameter("phi2", "decay and inhibition", most = 1),
    parameter("sigma2", "variance of the noise", 1)
  )
  new_dynamic_model("mdft", "MDFT", arguments, usual, parameters, closed_form = TRUE, settings = arguments["noise"])
}

#' @export
family_priors.cogchoice_mdft <- function(model) { # nolint: object_name.
  c(
    if (!"w" %in% model$parameters$name) list(w = prior_lognormal(0, 1)),
    list(
      beta = prior_lognormal(2, 1), phi1 = per_attribute_sd(prior_lognormal(-4, 2), 4), phi2 = prior_beta(1, 9),
      sigma2 = per_attribute_sd(prior_lognormal(0, 2), -2)
    )
  )
}

#' @export
latent_names.cogchoice_mdft <- function(model, prepared) { # nolint: object_name.
  c("spectral_radius", if (!is_simulated(model)) c("mean", "sd"))
}

#' @export
draws_counts.cogchoice_mdft <- function(model) { # nolint: object_name.
  !is_simulated(model)
}

# Over three options, the probabilities are integrals.
#' @export
is_slow.cogchoice_mdft <- function(model, sets) { # nolint: object_name.
  NextMethod() || max(sets$sizes) > 3
}
