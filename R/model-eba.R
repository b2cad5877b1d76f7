#' Elimination by aspects
#'
#' Each option is a set of weighted aspects: one of its own, and those that it shares. A person picks,
#' in proportion to its weight, an aspect that some of the options have, drops the options that lack
#' it, and goes on until one is left (Tversky, 1972). For a pair, shared aspects cancel (Restle, 1961):
#' \deqn{P(i, j) = \frac{w(A_i \setminus A_j)}{w(A_i \setminus A_j) + w(A_j \setminus A_i)}}
#' Without shared aspects this is Luce's rule. If the aspects' owners are nested or disjoint, it is a
#' preference tree, which `plot(fit, type = "tree")` draws.
#'
#' | parameter | meaning |
#' |---|---|
#' | `weight` | the weight of an option's own aspect |
#' | `shared_politician`, ... | the weight of a shared aspect; `shared` names them all |
#' | `advantage` | with `first`: the log of the factor on the weights of the first option's aspects |
#'
#' Only ratios of weights matter. Point estimates sum to 1, so that any may be 0. The first option's
#' `weight` is fixed at 1 instead in a Bayesian fit, in the overlap form, and if the weights have
#' `bounds` or a regression. Fixing a weight above 0 yourself replaces both rules.
#' `fixed = c("weight[a]" = 0)` says that `a` has nothing of its own.
#'
#' The search always includes a start at the best fit of Luce's model, so it never ends worse. An
#' aspect that all options have, or only one, or the same ones as another aspect, cannot be estimated:
#' it is held at 0, with a warning that names it. If other weights cannot be told apart, they are named
#' too, and the df count only what can be estimated.
#'
#' Unless the aspects form a tree, either they or the options of a set may number at most 16.
#'
#' @section The overlap form:
#' With `overlap = TRUE`, each pair of options that share an aspect has an `overlap` of its own, which
#' may not exceed either's `weight` (Rumelhart & Greeno, 1971):
#' \deqn{P(i, j) = \frac{w_i - o_{ij}}{w_i + w_j - 2 o_{ij}}}
#' This form is for pairs only. `overlap[(none)]`, fixed at 0, is that of all other pairs.
#'
#' @param tie String: the label of rows that count ties, which this model refuses. `NULL` if an option has
#'   that name.
#' @param overlap Logical: use the overlap form?
#' @param ... Formulas for parameters, such as `shared ~ condition`. See [cogchoice-parameters].
#' @inheritParams thurstone_model
#' @inherit lba_model return
#' @references
#' Restle, F. (1961). *Psychology of judgment and choice*. Wiley.
#'
#' Rumelhart, D. L., & Greeno, J. G. (1971). *Journal of Mathematical Psychology, 8*, 370-381.
#'
#' Tversky, A. (1972). *Psychological Review, 79*, 281-299.
#'
#' Tversky, A., & Sattath, S. (1979). *Psychological Review, 86*, 542-573.
#' @seealso [cogchoice-classical], [choice_scale()], `vignette("classical")`.
#' @examples
#' groups <- lapply(split(celebrities$group, celebrities$option), unique)
#' tree <- fit(eba_model(n ~ option | set, aspects = groups), celebrities, seed = 1)
#' tree
#' plot(tree, type = "tree")
#' @export
eba_model <- function(formula, ..., aspects = NULL, overlap = FALSE, first = NULL, tie = "tie", penalty = 0,
                      fixed = NULL, bounds = NULL) {
  formulas <- collect_formulas(...)
  split_formula(formula)
  arguments <- list(
    formula = formula, formulas = formulas, aspects = check_aspects(aspects), overlap = overlap, first = first,
    tie = tie, penalty = penalty, fixed = fixed, bounds = bounds
  )
  if (check_flag(overlap, "overlap")) {
    return(overlap_model(arguments))
  }
  shared <- aspect_parameters(arguments$aspects, "shared")
  parameters <- c(
    list(parameter("weight", "weight of an option's own aspect", by_option = TRUE, relative = TRUE)),
    lapply(unname(shared), parameter, "weight of a shared aspect", kin = "shared")
  )
  new_classical_model(
    "eba", "Elimination by aspects", arguments, parameters,
    c(aspect_settings(arguments$aspects, shared, parameters), overlap = FALSE),
    shared = shared, nested = rlang::rep_named(unname(shared), 0)
  )
}

overlap_model <- function(arguments) {
  new_classical_model(
    "eba", "Restle's model, with an overlap for each similar pair", arguments,
    list(
      parameter("weight", "weight of all an option's aspects", by_option = TRUE, relative = TRUE),
      parameter("overlap", "weight of what a pair shares")
    ),
    list(overlap = TRUE),
    default_formulas = list(overlap = rlang::new_formula(NULL, quote(similar_pair), baseenv())),
    orders = list(c("overlap", "weight")), nested = c(overlap = 0)
  )
}
