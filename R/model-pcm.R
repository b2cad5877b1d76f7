#' The pairwise-competition model
#'
#' A model of choice among options that come one after another. A person holds one favourite, at
#' first option 1. At each later step the favourite stays, without a comparison, with probability
#' `inertia`. Otherwise the newcomer takes over with probability
#' \deqn{\frac{new \cdot s_{newcomer}}{new \cdot s_{newcomer} + (1 - new) s_{favourite}}}
#' which is `new` for options of equal `strength`, and Luce's rule for `new` = 1/2.
#'
#' | parameter | meaning | default |
#' |---|---|---|
#' | `inertia` | chance that the favourite stays unchallenged | free |
#' | `new` | chance that an equal newcomer wins a comparison | fixed at 1/2 |
#' | `strength` | an option's strength | absent, unless it has a formula |
#'
#' All three belong to an option, so their predictors may vary within a set. `step`, the position as
#' a factor from 2 on, is built in: `inertia ~ step * knowledge`. For inertia that grows smoothly,
#' write `inertia ~ as.integer(step)`. Only ratios of strengths matter, so the first cell (or the
#' intercept) is fixed unless you fix another. `inertia` and `new` cannot both be estimated.
#'
#' The response is the final choice. [pcm_steps()] converts data with the favourite after each step.
#'
#' @param formula A formula `response ~ position | set`. In each set, the positions must run from 1
#'   with none missing. See [cogchoice-data].
#' @inheritParams lba_model
#' @inherit lba_model return
#' @references
#' Mantonakis, A., Rodero, P., Lesschaeve, I., & Hastie, R. (2009). *Psychological Science, 20*,
#' 1309-1312.
#'
#' Canic, E., & Pachur, T. (2014). *Frontiers in Psychology, 5*, 902.
#' @seealso [pcm_order_effects()], [as_mpt()], `vignette("pcm")`.
#' @examples
#' # The table is a reconstruction, not the original data.
#' model <- pcm_model(n ~ position | knowledge + set_size, inertia ~ knowledge)
#' fit(model, wine_reconstructed)
#' @export
pcm_model <- function(formula, ..., fixed = NULL, bounds = NULL) {
  formulas <- collect_formulas(...)
  parts <- split_formula(formula)
  if (length(labels(parts$right)) != 1) {
    abort("formula", "The PCM takes one term before the bar: the options' positions.")
  }
  unequal <- "strength" %in% names(parameter_formulas(formulas))
  parts$names_options <- TRUE
  parts$most_options <- if (unequal) limits$options else limits$sequence
  parameters <- list(
    parameter("inertia", "the favourite stays unchallenged", most = 1, by_option = TRUE),
    parameter("new", "an equal newcomer wins", 0.5, most = 1, by_option = TRUE),
    parameter("strength", "strength in Luce's rule", by_option = TRUE, relative = TRUE)
  )
  new_model(
    "pcm", c("Pairwise-competition model", deparse1(formula)),
    list(formula = formula, formulas = formulas, fixed = fixed, bounds = bounds), parts,
    parameters[seq_len(2 + unequal)],
    settings = list(longest = as.integer(parts$most_options)), operations = if (unequal) 1e3 else 30
  )
}

#' @export
read_data.cogchoice_pcm <- function(model, data, by, observed, encoding) { # nolint: object_name.
  read <- NextMethod()
  sets <- read$sets
  position <- check_positions(read$option$labels, read$option$name, sets)
  read$sets <- sort_within_sets(sets, position)
  read$attributes <- list(as.double(sets$sizes[sets$of_row]))
  # Nothing happens at position 1, which borrows the first step's cell.
  read$predictors$data$step <- factor(data[[".step"]] %||% pmax(as.integer(position), 2L))
  read
}

#' @export
family_priors.cogchoice_pcm <- function(model) { # nolint: object_name.
  list(strength = prior_lognormal(0, 1.5))
}

check_positions <- function(labels, name, sets) {
  position <- if (is.numeric(labels)) labels else suppressWarnings(as.numeric(as.character(labels)))
  bad <- which(is.na(position) | position != round(position) | position < 1 | position > sets$sizes[sets$of_row])
  if (length(bad) > 0) {
    abort_sets(
      name, "does not run from 1 to the size of its set", bad, sets,
      hint = "Give every position a row, with a count of 0 if nobody chose it."
    )
  }
  position
}
