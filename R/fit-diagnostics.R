# Words for what went wrong in a fit, or deserves a second look.

report_problems <- function(fit) {
  help <- "See \"Diagnostics\" in `?fit.cogchoice_model`."
  if (!all(fit$statistics$converged)) {
    warn("convergence", describe_convergence(fit), hint = help)
  }
  if (any(fit$unidentified)) {
    warn("unidentified", describe_flags(fit, "unidentified", "Not identified"), hint = help)
  }
  warn_if_not_correlations(fit)
}

diagnostic_notes <- function(fit) {
  c(
    if (!all(fit$statistics$converged)) describe_convergence(fit),
    if (any(fit$unidentified)) describe_flags(fit, "unidentified", "Not identified"),
    if (any(fit$on_bound)) describe_flags(fit, "on_bound", "On a bound"),
    describe_stability(fit),
    describe_runs(fit),
    describe_covariance(fit),
    if (!has_one_optimum(fit$model, fit$coefficients, fit$search$method)) describe_starts(fit)
  )
}

describe_convergence <- function(fit) {
  if (is.null(fit$groups)) {
    return("The fit did not converge.")
  }
  name <- function(which) enumerate(describe_keys(vctrs::vec_slice(fit$groups, which)))
  failed <- is.na(fit$statistics$loss)
  paste0(
    "The fit did not converge for ", name(!fit$statistics$converged), ".",
    if (any(failed)) paste0(" No start was possible for ", name(failed), ".")
  )
}

describe_flags <- function(fit, field, heading) {
  groups <- colSums(fit[[field]])
  groups <- groups[groups > 0]
  counts <- if (!is.null(fit$groups)) paste0(" (", vapply(groups, count_of, "", "group"), ")")
  paste0(heading, ": ", enumerate(paste0(code(names(groups)), counts), 10), ".")
}

describe_starts <- function(fit) {
  agreeing <- paste(unique(range(fit$statistics$best_starts)), collapse = " to ")
  paste0(agreeing, " of ", count_of(fit$search$starts, "start"), " reached the best fit.")
}
