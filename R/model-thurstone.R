#' Thurstone's model
#'
#' Each option has a normal utility, and the largest wins. For a pair,
#' \deqn{P(i, j) = \Phi\left(\frac{\mu_i - \mu_j}{\sqrt{\sigma_i^2 + \sigma_j^2 - 2 r_{ij} \sigma_i \sigma_j}}\right)}
#' With positions as the options, it is the signal-detection model of a forced choice.
#'
#' | parameter | meaning | default |
#' |---|---|---|
#' | `mu` | mean utility | free for each option, 0 for the first |
#' | `variance` | its variance | Case V: 1/2. Case III: free for each option, 1/2 for the first |
#' | `rho_politician`, ... | correlation of options that share this aspect | free, from 0 to 1 |
#' | `advantage` | added to the first option's `mu` | with `first` |
#' | `tau` | a pair ties unless its utilities differ by more | with `ties = "threshold"` |
#'
#' In Case V a pair's probability is thus `pnorm(mu1 - mu2)`. Books that give each utility the
#' variance 1 correspond to `fixed = c(variance = 1)`. Case III needs four options or more, and its
#' variances are poorly determined. If they all grow without end, the first option's is near 0: fix
#' another's.
#'
#' Two options correlate by the sum of `rho` over the aspects that they share. An aspect for each pair
#' gives any correlation matrix, and `bounds = list(rho = c(-1, 1))` lets estimates be negative. A fit
#' warns if they are the correlations of no joint distribution, which pairs alone cannot rule out.
#'
#' Probabilities are exact for independent options, and for up to four that correlate. Sets of 5 to 20
#' with correlations take quasi-Monte Carlo estimates, which are within about 1e-4 and slower.
#'
#' @param case String: `"V"` for equal variances, or `"III"` for one for each option.
#' @param aspects Named list or `NULL`: for each option that has any, a character vector of the aspects
#'   that it shares with others.
#' @param common_rho Logical: one parameter `rho` for all aspects?
#' @param ties String: `"none"` or `"threshold"`.
#' @param ... Formulas for parameters, such as `mu ~ price + quality`. See [cogchoice-parameters].
#' @inheritParams luce_model
#' @inherit lba_model return
#' @references
#' Thurstone, L. L. (1927). *Psychological Review, 34*, 273-286.
#'
#' Glenn, W. A., & David, H. A. (1960). *Biometrics, 16*, 86-109.
#' @seealso [cogchoice-classical], [choice_scale()], `vignette("classical")`.
#' @examples
#' independent <- fit(thurstone_model(n ~ option | set), celebrities)
#' groups <- lapply(split(celebrities$group, celebrities$option), unique)
#' correlated <- update(independent, aspects = groups, common_rho = TRUE)
#' compare_fits(independent, correlated)
#' @export
thurstone_model <- function(formula, ..., case = "V", aspects = NULL, common_rho = FALSE, first = NULL, ties = "none",
                            tie = "tie", penalty = 0, fixed = NULL, bounds = NULL) {
  formulas <- collect_formulas(...)
  parts <- split_formula(formula)
  arguments <- list(
    formula = formula, formulas = formulas, case = case, aspects = check_aspects(aspects), common_rho = common_rho,
    first = first, ties = ties, tie = tie, penalty = penalty, fixed = fixed, bounds = bounds
  )
  unequal <- check_one_of(case, "case", c("V", "III")) == "III"
  shared <- aspect_parameters(arguments$aspects, "rho", common = check_flag(common_rho, "common_rho"))
  correlation <- function(name) {
    parameter(name, "correlation within an aspect", least = -1, most = 1, range = 0:1, link = 0:1, kin = "rho")
  }
  parameters <- c(
    list(
      parameter("mu", "mean utility", least = -Inf, by_option = TRUE, relative = TRUE),
      parameter("variance", "variance of the utility", if (unequal) NA else 0.5, by_option = TRUE, relative = TRUE)
    ),
    lapply(unique(shared), correlation),
    if (check_one_of(ties, "ties", c("none", "threshold")) != "none") list(tie_threshold())
  )
  new_classical_model(
    "thurstone", paste0("Thurstone's model, Case ", case, if (length(shared) > 0) ", with correlations"), arguments,
    parameters, aspect_settings(arguments$aspects, shared, parameters),
    default_formulas = if (unequal) list(variance = stats::formula(parts$right)),
    references = c(mu = 0, variance = 0.5), shared = shared, concave = c("mu", "advantage", "tau"),
    nested = c(variance = NA, rlang::rep_named(unique(shared), 0))
  )
}

# The likelihood sees only the options of one set together.
#' @export
warn_of_estimates.cogchoice_thurstone <- function(model, fit) { # nolint: object_name, object_length.
  shared <- model$shared
  if (length(shared) == 0 || !all(shared %in% colnames(fit$estimates))) {
    return()
  }
  owners <- aspect_owners(model$arguments$aspects)
  least_eigenvalue <- function(rho) {
    correlations <- owners %*% (replace(rho, is.na(rho), 0) * t(owners))
    min(eigen(`diag<-`(correlations, 1), symmetric = TRUE, only.values = TRUE)$values)
  }
  if (min(apply(fit$estimates[, shared, drop = FALSE], 1, least_eigenvalue)) < -1e-6) {
    warn(
      "correlations", "No joint distribution has the estimated correlations, so the fit holds for its own sets only.",
      hint = "Remove aspects, or narrow the `bounds` of `rho`."
    )
  }
}
