#' Group effects
#'
#' Any parameter's formula may let it vary between people, items or other groups, which makes the
#' model hierarchical. Fit such a model with `method = "bayes"`.
#'
#' | term | meaning |
#' |---|---|
#' | `(1 \| subject)` | each person has an effect |
#' | `(1 + x \| subject)` | and a slope, correlated with it |
#' | `(1 + x \|\| subject)` | the same, uncorrelated |
#' | `(0 + condition \| subject)` | an effect in each condition |
#' | `(1 \| p \| subject)` | correlated with every other term that has the label `p` |
#' | `(1 \| subject) + (1 \| item)` | crossed effects |
#' | `(1 \| school/pupil)` | effects of `school` and of `school:pupil` |
#' | `(1 \| gr(subject, dist = "beta"))` | people's values follow a beta distribution |
#'
#' `. ~ 1 + (1 | p | subject)` thus gives every free parameter correlated effects. For an MPT that
#' is the latent-trait model, and `. ~ (1 | gr(subject, dist = "beta"))` is the beta-MPT.
#'
#' Effects are normal on the scale of the parameter's link, and are added there to the value that
#' the rest of the formula gives. The coefficients therefore keep their names and scales, and
#' describe the median person: `v`, `gamma[easy]`, `m:age`. The SDs and correlations, such as
#' `sd(v|subject)` and `cor(v,gamma|subject)`, are on the link's scale. [group_estimates()] gives
#' each person's values.
#'
#' Orders hold for every person, because the link then spans only the room that the order leaves.
#' For the LBA's `b`, which is at least `A`, effects act on the log of `b - A`.
#'
#' A beta distribution needs a parameter with two bounds, and with no predictor, order or other
#' effect. Its coefficient is the mean, and its `sd()` is on the parameter's own scale. Its priors
#' are those of its shapes, `shape1()` and `shape2()`.
#'
#' @references
#' Klauer, K. C. (2010). *Psychometrika, 75*, 70-98.
#'
#' Smith, J. B., & Batchelder, W. H. (2010). *Journal of Mathematical Psychology, 54*, 167-183.
#' @seealso [cogchoice-bayes], [cogchoice-priors], `vignette("hierarchical")`.
#' @examples
#' model <- mpt_2ht(. ~ 1 + (1 | p | subject))
#' truth <- c(Do = 0.6, g = 0.4, "sd(Do|subject)" = 0.5, "sd(g|subject)" = 0.3)
#' simulated <- simulate(model, seed = 1, data = data.frame(subject = 1:30), params = truth, size = 50)
#' fit(model, simulated, method = "bayes", seed = 1)
#' @name cogchoice-effects
NULL

effect_field <- function(effects, field) {
  vapply(effects, `[[`, "", field)
}

varying_parameters <- function(model) {
  unique(effect_field(model$effects, "parameter"))
}

without_effects <- function(model) {
  replace(model, "effects", list(NULL))
}

predictor_names <- function(model) {
  of_effects <- lapply(model$effects, function(term) c(term$variables, all.vars(term$slopes)))
  unique(unlist(c(lapply(model$formulas, all.vars), of_effects), use.names = FALSE))
}

whole_formula <- function(model, name) {
  population <- model$formulas[[name]] %||% ~1
  own <- model$effects[effect_field(model$effects, "parameter") == name]
  sum_formula(c(population[[2]], unique(lapply(own, `[[`, "written"))), environment(population))
}

check_effects <- function(model) {
  owners <- effect_field(model$effects, "parameter")
  for (term in Filter(function(term) term$distribution == "beta", model$effects)) {
    name <- term$parameter
    own <- model$parameters[model$parameters$name == name, ]
    faults <- c(
      "lacks a bound" = link_name(own$link_lower, own$link_upper) != "probit",
      "has predictors" = name %in% names(model$formulas) || !is_constant_formula(term$slopes),
      "is in an order" = name %in% unlist(model$orders),
      "has other or correlated effects" = sum(owners == name) > 1 || !is.null(term$label)
    )
    if (any(faults)) {
      abort(
        "formula", code(name), " cannot follow a beta distribution, because it ", names(which(faults))[1], ".",
        hint = paste0("Use normal effects, as in `(1 | ", term$factor, ")`.")
      )
    }
  }
}

check_no_effects <- function(model, what) {
  if (length(model$effects) > 0) {
    term <- model$effects[[1]]
    abort(
      "method", what, " cannot handle the group effect ", code(deparse1(term$written)),
      " of ", code(term$parameter), ".",
      hint = paste0(
        "Fit with `method = \"bayes\"`, or remove it and fit each group with `by = ", quoted(term$variables[1]), "`."
      )
    )
  }
}

# The varying parameters, each after those that may not exceed it, with the parameters that limit
# its room: those just below it, and the nearest above it that have no effects to make room with.
effect_neighbours <- function(model) {
  varying <- varying_parameters(model)
  lesser <- vapply(model$orders, `[`, "", 1)
  greater <- vapply(model$orders, `[`, "", 2)
  reach <- function(names, from, to, through) {
    further <- union(names, to[from %in% intersect(names, through)])
    if (length(further) > length(names)) reach(further, from, to, through) else names
  }
  below <- vapply(varying, function(name) length(reach(name, greater, lesser, greater)), 0)
  lapply(stats::setNames(nm = varying[order(below)]), function(name) {
    list(floors = lesser[greater == name], ceilings = setdiff(reach(name, lesser, greater, varying), varying))
  })
}
