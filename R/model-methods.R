# What a family may do in its own way. Its data are read by the methods of `read_data()`.

# A family's attribute columns, from the model frame of the formula's right side.
model_attributes <- function(model, frame) {
  UseMethod("model_attributes")
}

#' @export
model_attributes.default <- function(model, frame) {
  list()
}

# The model as it is fitted to `data` by `method`.
ready_to_fit <- function(model, data, method) {
  UseMethod("ready_to_fit")
}

#' @export
ready_to_fit.default <- function(model, data, method) {
  model
}

# The defaults that a family states, by kin.
family_priors <- function(model) {
  UseMethod("family_priors")
}

#' @export
family_priors.default <- function(model) {
  list()
}

check_can_simulate <- function(model, prepared) {
  UseMethod("check_can_simulate")
}

#' @export
check_can_simulate.default <- function(model, prepared) {
  NULL
}

default_starts <- function(model, prepared) {
  UseMethod("default_starts")
}

# Few trials give a rougher likelihood, and also make each start cheap.
#' @export
default_starts.default <- function(model, prepared) {
  if (is.null(prepared$times)) 14 else min(max(round(30000 / stats::median(diff(prepared$sets$group_starts))), 14), 80)
}

# Warns of what is doubtful in a fit's point estimates.
warn_of_estimates <- function(model, fit) {
  UseMethod("warn_of_estimates")
}

#' @export
warn_of_estimates.default <- function(model, fit) {
  NULL
}

# Warns if the process runs away at `coefficients`, and returns each group's largest spectral radius.
report_instability <- function(prepared, coefficients) {
  UseMethod("report_instability", prepared$model)
}

#' @export
report_instability.default <- function(prepared, coefficients) {
  NULL
}

# The names of the values that the core's `Model::latent` gives.
latent_names <- function(model, prepared) {
  UseMethod("latent_names")
}

# Whether a set's counts are drawn at once, however many they are.
draws_counts <- function(model) {
  UseMethod("draws_counts")
}

#' @export
draws_counts.default <- function(model) {
  isTRUE(model$draws_counts) || !is.null(model$operations)
}

# Whether even a few of these `sets` take long to evaluate.
is_slow <- function(model, sets) {
  UseMethod("is_slow")
}

#' @export
is_slow.default <- function(model, sets) {
  is_simulated(model)
}
