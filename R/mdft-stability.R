# Whether MDFT's feedback lets preferences grow without limit.

# Below this, preferences grow by under a thousandth in a thousand steps.
unstable_radius <- 1 + 1e-6

#' @export
report_instability.cogchoice_mdft <- function(prepared, coefficients) { # nolint: object_name, object_length.
  sets <- prepared$sets
  radii <- matrix(latent_values(prepared, coefficients)$spectral_radius, length(sets$of_row))
  radii <- radii[sets$first_row, , drop = FALSE]
  check_has_limit(radii, prepared$model)
  unstable <- radii > unstable_radius
  if (any(unstable, na.rm = TRUE)) {
    where <- if (ncol(radii) > 1) {
      paste("at", big_number(sum(colSums(unstable) > 0)), "of", count_of(ncol(radii), "point"))
    } else {
      paste("in", big_number(sum(unstable, na.rm = TRUE)), "of", count_of(nrow(radii), "set"))
    }
    warn(
      "unstable", "The feedback matrix is unstable ", where, ", with a spectral radius of up to ",
      format(max(radii, na.rm = TRUE), digits = 7), ".", hint = "See \"Unstable feedback\" in `?mdft_model`."
    )
  }
  as.vector(tapply(radii, group_of_sets(sets)[row(radii)], max))
}

check_has_limit <- function(radii, model) {
  if (model$settings$steps == Inf && any(radii >= 1, na.rm = TRUE)) {
    abort(
      "parameter", "`steps = Inf` needs a spectral radius below 1, but it reaches ",
      format(max(radii, na.rm = TRUE), digits = 7), ".", hint = "Use a finite number of steps, or raise `phi1`."
    )
  }
}

describe_stability <- function(fit) {
  radii <- fit$statistics$spectral_radius
  if (!is.null(radii)) {
    unstable <- sum(radii > unstable_radius, na.rm = TRUE)
    paste0(
      "Largest spectral radius ", format(max(radii, na.rm = TRUE), digits = 7),
      if (unstable > 0) ": the feedback is unstable",
      if (unstable > 0 && !is.null(fit$groups)) paste(" in", count_of(unstable, "group")), "."
    )
  }
}
