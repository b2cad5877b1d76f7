#' The course of deliberation in MDFT and the LCA
#'
#' Gives the quantities behind each choice probability.
#'
#' @param object A model from [mdft_model()] or [lca_model()], or a point estimate of one.
#' @param params For a model, a named numeric vector with a value for each free coefficient.
#' @inheritParams predict.cogchoice_model
#' @return A tibble with a row for each row of `data`: the variables that identify its set, its
#'   option and its `probability`, and then
#' * for MDFT, the `spectral_radius` of the set's feedback, and with fixed steps the `mean` and `sd`
#'   of the option's last preference;
#' * for the LCA, the option's input while each attribute is attended to, as `input_1` and so on;
#' * for simulated models, the probability's `mc_error`, the set's count of `unfinished` runs, and
#'   the `mean_steps` of its other runs.
#' @examples
#' sets <- context_sets(c(p = 1, q = 3), c(p = 3, q = 1), "compromise")
#' deliberation(mdft_model(n ~ p + q | set), sets, c(w = 0.5, beta = 12, phi1 = 0.022, phi2 = 0.05))
#' @export
deliberation <- function(object, data = NULL, params = NULL, seed = NULL) {
  prepared <- prepare_prediction(object, data, params, seed)
  if (is.null(prepared$model$settings$steps) || is_bayes(object)) {
    abort_type("object", "an MDFT or LCA model, or a point estimate of one", object)
  }
  sets <- prepared$sets
  latent <- latent_values(prepared, prepared$estimates)
  check_has_limit(latent$spectral_radius, prepared$model)
  columns <- if (is_simulated(prepared$model)) {
    runs <- assess_runs(prepared, prepared$estimates, quiet = TRUE)
    p <- in_data_order(runs$probabilities, sets)
    c(list(probability = p), latent, list(
      mc_error = sqrt(p * (1 - p) / prepared$model$settings$runs),
      unfinished = runs$unfinished[sets$of_row], mean_steps = runs$mean_steps[sets$of_row]
    ))
  } else {
    c(list(probability = row_probabilities(prepared, prepared$estimates)), latent)
  }
  keys <- c(as.list(sets$keys), stats::setNames(list(prepared$option$labels), prepared$option$name %||% "option"))
  with_groups(list(groups = Filter(Negate(is.null), keys)), seq_along(sets$of_row), columns)
}

# A list of columns in the data's order, for one draw after another.
latent_values <- function(prepared, coefficients) {
  names <- latent_names(prepared$model, prepared)
  values <- matrix(evaluate_study(rust_latent_values, prepared, coefficients, label = "Evaluating"), length(names))
  rows <- in_data_order(seq_along(prepared$sets$of_row), prepared$sets)
  column <- function(index) as.vector(matrix(values[index, ], length(rows))[rows, ])
  lapply(stats::setNames(seq_along(names), names), column)
}
