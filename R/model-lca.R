#' The leaky competing accumulator with loss aversion
#'
#' In the multi-attribute LCA, attention moves between the attributes at random. Each option gains
#' from its advantages on the attended attribute, loses more from its disadvantages, and inhibits all
#' others alike. It has no closed form: see [cogchoice-simulated].
#'
#' Activations start at 0. In a step that attends to attribute \eqn{k}, of which more is better,
#' \deqn{I_i = I_0 + \sum_{j \ne i} V(x_{ik} - x_{jk})}
#' \deqn{a_i \leftarrow \max(0, \lambda a_i + (1 - \lambda)(I_i - \beta \sum_{j \ne i} a_j + \xi_i))}
#' where \eqn{\xi_i} is normal with SD \eqn{\sigma}. With \eqn{z = \log(1 + |d|)}, the value
#' \eqn{V(d)} is \eqn{z} for an advantage, and \eqn{-z - \kappa z^2} for a disadvantage. The highest
#' activation after `steps` wins, or the first to reach `theta`. Ties are broken at random.
#'
#' | parameter | meaning | default |
#' |---|---|---|
#' | `w` | probability of attending to the first attribute | free |
#' | `lambda` | share of activation that a step keeps | free, 0 to 0.999 |
#' | `beta` | inhibition | free |
#' | `sigma` | SD of the noise | free |
#' | `I0` | baseline input | free |
#' | `aversion` | \eqn{\kappa}; 0 treats losses like gains | fixed at 1 |
#' | `theta` | threshold, with `stopping = "threshold"` | free |
#' | `t0`, `step_time`, `jitter` | with times: see [cogchoice-simulated] | free, free, 0.1 |
#'
#' Units matter, because \eqn{V} is not linear, and nothing is rescaled for you. With more than two
#' attributes, `w2`, `w3` and so on are each attribute's attention over the first one's.
#'
#' @section What was checked:
#' The model follows Usher and McClelland (2004), but **its equations have not been checked against
#' that paper**, of which only the opening was available. That confirms the ingredients: loss aversion,
#' switching attention, nonlinearity, and inhibition that does not depend on similarity. The simulator
#' agrees with an independent program of the equations above, and is no replication of the paper's
#' results. `aversion` is this package's addition.
#'
#' @inheritParams mdft_model
#' @inherit lba_model return
#' @references Usher, M., & McClelland, J. L. (2004). Loss aversion and inhibition in dynamical
#'   models of multialternative choice. *Psychological Review, 111*, 757-769.
#' @seealso [mdft_model()], [mlba_model()], [context_effects()], `vignette("context")`.
#' @examples
#' decoy <- data.frame(
#'   set = 1, option = c("X", "Y", "decoy"), p = c(0.25, 0.75, 0.15), q = c(0.75, 0.25, 0.65)
#' )
#' params <- c(w = 0.5, lambda = 0.94, beta = 0.25, sigma = 0.2, I0 = 0.75)
#' predict(lca_model(n ~ p + q | set), decoy, params = params, seed = 1)
#'
#' timed <- lca_model(chosen ~ p + q | set, rt = "rt")
#' simulate(
#'   timed, nsim = 2, seed = 1, data = decoy,
#'   params = c(params, theta = 0.7, t0 = 0.3, step_time = 0.02)
#' )
#' @export
lca_model <- function(formula, ..., steps = 500, stopping = NULL, rt = NULL, runs = 50000, max_steps = 2000,
                      option = NULL, less_is_better = NULL, fixed = NULL, bounds = NULL) {
  formulas <- collect_formulas(...)
  usual <- list(steps = steps, runs = runs, max_steps = max_steps)
  arguments <- c(
    list(
      formula = if (!missing(formula)) formula, formulas = formulas, stopping = stopping, rt = rt, option = option,
      less_is_better = less_is_better, fixed = fixed, bounds = bounds
    ),
    usual[c(!missing(steps), !missing(runs), !missing(max_steps))]
  )
  parameters <- list(
    parameter("lambda", "share of activation kept", most = 1, range = c(0, 0.999)),
    parameter("beta", "inhibition"),
    parameter("sigma", "SD of the noise"),
    parameter("I0", "baseline input"),
    parameter("aversion", "loss aversion", 1)
  )
  new_dynamic_model("lca", "LCA", arguments, usual, parameters, closed_form = FALSE)
}

#' @export
latent_names.cogchoice_lca <- function(model, prepared) { # nolint: object_name.
  paste0("input_", seq_along(prepared$attributes))
}
