#' Luce's choice model
#'
#' Each option is chosen in proportion to its `worth`:
#' \deqn{P(i \mid S) = \frac{v_i}{\sum_{j \in S} v_j}}
#' For pairs this is the Bradley-Terry model. With `worth ~ price + quality` it is conditional logit,
#' whose coefficients are on the log scale. On the data of [choices_from_rankings()] it is the
#' Plackett-Luce model.
#'
#' | parameter | meaning | present |
#' |---|---|---|
#' | `worth` | an option's worth, relative to the first option's | always |
#' | `advantage` | the log of the factor on the first option's worth | with `first` |
#' | `nu` | a tie has the worth `nu * sqrt(v1 * v2)` | with `ties = "davidson"` |
#' | `tau` | an option wins with the logistic of its lead in log worth, less `tau` | with `ties = "rao_kupper"` |
#'
#' [cogchoice-classical] describes the reference option, ties, data with no finite estimate, and fits
#' to thousands of options.
#'
#' @param formula A formula `response ~ option | set`. The term before the bar names the options. It
#'   may be `1` if the options' scale has a formula. See [cogchoice-data].
#' @param ... Formulas for parameters, such as `worth ~ price + quality`. See [cogchoice-parameters].
#' @param first String or `NULL`: a logical column that marks the option that came first, or played at
#'   home. A set with none is neutral.
#' @param ties String: `"none"`, `"davidson"` or `"rao_kupper"`.
#' @param tie String: the label of the rows that count ties. `NULL` if an option has that name.
#' @param penalty Number, 0 or above: how strongly to shrink the options together. See
#'   [cogchoice-classical].
#' @inheritParams lba_model
#' @inherit lba_model return
#' @references
#' Luce, R. D. (1959). *Individual choice behavior*. Wiley.
#'
#' Davidson, R. R. (1970). *Journal of the American Statistical Association, 65*, 317-328.
#'
#' Rao, P. V., & Kupper, L. L. (1967). *Journal of the American Statistical Association, 62*, 194-204.
#' @seealso [test_choice_axiom()], [choice_scale()], `vignette("classical")`.
#' @examples
#' f <- fit(luce_model(n ~ option | set), celebrities)
#' f
#' plot(f, type = "scale")
#'
#' shop <- data.frame(
#'   trial = rep(1:500, each = 3), option = 1:3, price = runif(1500), quality = runif(1500)
#' )
#' logit <- luce_model(chosen ~ option | trial, worth ~ price + quality)
#' simulated <- simulate(
#'   logit, seed = 1, data = shop, params = c("worth:price" = -2, "worth:quality" = 3)
#' )
#' coef(fit(logit, simulated))
#' @export
luce_model <- function(formula, ..., first = NULL, ties = "none", tie = "tie", penalty = 0, fixed = NULL,
                       bounds = NULL) {
  formulas <- collect_formulas(...)
  split_formula(formula)
  arguments <- list(
    formula = formula, formulas = formulas, first = first, ties = ties, tie = tie, penalty = penalty, fixed = fixed,
    bounds = bounds
  )
  of_ties <- switch(check_one_of(ties, "ties", c("none", "davidson", "rao_kupper")),
    davidson = list(parameter("nu", "relative worth of a tie")),
    rao_kupper = list(tie_threshold())
  )
  new_classical_model(
    "luce", "Luce's choice model", arguments,
    c(list(parameter("worth", "an option's worth", positive = TRUE, by_option = TRUE, relative = TRUE)), of_ties),
    concave = c("worth", "advantage", "nu", "tau")
  )
}

tie_threshold <- function() {
  parameter("tau", "the lead that a win needs")
}
