#' What the classical models share
#'
#' [luce_model()], [thurstone_model()] and [eba_model()] give each option a place on a scale:
#' its `worth`, `mu` or `weight`. [choice_scale()] and `plot(fit, type = "scale")` show it.
#'
#' @section Data:
#' The term before the bar names the options, and numbers there are labels. See [choices_from_pairs()]
#' for other shapes of data. Counts need not be whole, so a tie may be half a win for each. A set of
#' counts that are all 0 was not observed, and adds no degrees of freedom.
#'
#' A tie is an outcome, and so has a row of its own in each pair, with the label `tie` in the column of
#' options. Only that row's response and set are read.
#'
#' @section The reference option:
#' Only differences in `mu`, and ratios of `worth`, affect a choice. So the first option is fixed, at 0
#' or 1, unless `fixed` names another. With `worth ~ option * condition`, each condition has its own
#' reference. In a regression, the intercept is fixed, and so is the main effect of a predictor that is
#' constant within sets and enters an interaction.
#'
#' @section When no estimate exists:
#' Draw an arrow from each chosen option to the others of its set. The likelihood has one finite
#' maximum only if arrows lead from every option to every other (Ford, 1957). Otherwise `fit()` stops
#' and names the options: those that were never compared, never lose or never win. It also stops if a
#' predictor of `worth` or Case V's `mu` decides the choices perfectly. With `by`, such a group gives
#' `NA` and a warning instead. Elimination by aspects can give an option that never wins the weight 0, and does.
#'
#' `penalty` gives finite estimates in all these cases. It subtracts from the log-likelihood
#' `penalty / 2` times the summed squares of
#' * each option's `mu`, or the log of its `worth` or `weight`, less their mean;
#' * the `advantage`, and each slope per SD of its predictor (per step, for one with two values).
#'
#' That is a normal prior with the SD `1 / sqrt(penalty)`; 0.25 is mild. Standard errors and intervals
#' include the penalty. The log-likelihood and G2 do not, and the df count every coefficient, so
#' [anova()][anova.cogchoice_fit()] refuses such fits. A Bayesian fit needs no penalty.
#'
#' @section Many options:
#' Luce's model and Case V have one optimum, unless they have `bounds` or `aspects`. Maximum
#' likelihood then takes one start and up to a million coefficients; other fits take 500. Beyond 2,000
#' coefficients a fit holds no covariance matrix. `confint(fit, parm)` computes what it needs for a few
#' coefficients quickly. [vcov()], and intervals for all, invert the whole matrix, for up to 20,000.
#'
#' @references Ford, L. R. (1957). *American Mathematical Monthly, 64*(8), 28-33.
#' @examples
#' games <- data.frame(winner = c("A", "A", "B", "C"), loser = c("B", "C", "C", "B"))
#' model <- luce_model(chosen ~ option | set_id)
#' try(fit(model, choices_from_winners(games)))
#' fit(update(model, penalty = 0.25), choices_from_winners(games))
#' @name cogchoice-classical
NULL

# The first of `parameters` is the options' scale. `arguments` may have `first`, `ties`, `tie`,
# `penalty` and checked `aspects`. `concave` names the parameters in which there is one optimum, the
# scale first, and `nested` has the values that leave a simpler model.
new_classical_model <- function(family, title, arguments, parameters, settings = list(), default_formulas = list(),
                                ...) {
  parts <- split_formula(arguments$formula)
  scale <- parameters[[1]]$name
  check_option_term(parts, scale, arguments)
  parts$names_options <- parts$any_counts <- TRUE
  first <- check_name(arguments[["first"]], "first")
  advantage <- parameter("advantage", "added to the first option's utility", least = -Inf)
  penalty <- check_number(arguments$penalty, "penalty", 0, 1e6)
  model <- new_model(
    family, c(paste0(title, if (penalty > 0) paste(", with the penalty", penalty)), deparse1(arguments$formula)),
    arguments, parts, c(parameters, if (!is.null(first)) list(advantage)), settings,
    default_formulas = c(rlang::rep_named(scale, list(stats::formula(parts$right))), default_formulas),
    scale = scale, first = first, penalty = penalty, has_ties = (arguments[["ties"]] %||% "none") != "none",
    tie_label = check_tie_label(arguments[["tie"]]), draws_counts = TRUE, ...
  )
  if (penalty > 0 && has_own_bounds(model, scale)) {
    abort("argument", code(scale), " can have `bounds` or a `penalty`, but not both.")
  }
  `class<-`(model, append(class(model), "cogchoice_classical", 1))
}

check_option_term <- function(parts, scale, arguments) {
  terms <- length(labels(parts$right))
  needs_labels <- !scale %in% names(parameter_formulas(arguments$formulas)) || length(arguments[["aspects"]]) > 0 ||
    (arguments[["ties"]] %||% "none") != "none"
  if (terms > 1 || (terms == 0 && needs_labels)) {
    abort(
      "formula", "This model takes one term before the bar, which names the options.",
      hint = paste0("Give attributes to a parameter, as in `", scale, " ~ price + quality`.")
    )
  }
}

check_tie_label <- function(tie) {
  if (!is.null(tie) && !rlang::is_string(tie)) {
    abort_type("tie", "a label in quotes, or NULL", tie)
  }
  tie
}

has_own_bounds <- function(model, names) {
  own <- model$parameters[model$parameters$name %in% names, ]
  any(own$lower != own$least | own$upper != own$most)
}

#' @export
family_priors.cogchoice_classical <- function(model) { # nolint: object_name, object_length.
  list(
    worth = prior_lognormal(0, 2.5), mu = prior_normal(0, 1.5), weight = prior_lognormal(0, 2),
    advantage = prior_normal(0, 1), nu = prior_lognormal(-1, 1.5), tau = prior_lognormal(-1, 1),
    variance = prior_lognormal(-0.7, 1), shared = prior_lognormal(-1, 2), overlap = prior_lognormal(-1, 2)
  )
}
