# Words for what went wrong in a fit, or deserves a second look.

report_problems <- function(fit) {
  help <- "See \"Diagnostics\" in `?fit.cogchoice_model`."
  for (note in describe_convergence(fit)) {
    warn("convergence", note, hint = help)
  }
  if (any(fit$unidentified)) {
    warn("unidentified", describe_flags(fit, "unidentified", "Not identified"), hint = help)
  }
  warn_of_estimates(fit$model, fit)
}

diagnostic_notes <- function(fit) {
  c(
    describe_failures(fit),
    describe_convergence(fit),
    if (any(fit$unidentified)) describe_flags(fit, "unidentified", "Not identified"),
    if (any(fit$on_bound)) describe_flags(fit, "on_bound", "On a bound"),
    describe_stability(fit),
    describe_runs(fit),
    describe_covariance(fit),
    if (!has_one_optimum(fit$model, fit$coefficients, fit$search$method)) describe_starts(fit)
  )
}

has_failed <- function(fit) {
  is.na(fit$statistics[[if (is_bayes(fit)) "gradients" else "loss"]])
}

describe_failures <- function(fit) {
  if (any(has_failed(fit))) paste0("The fit failed", describe_group(fit$groups, has_failed(fit)), ".")
}

describe_convergence <- function(fit) {
  stuck <- !fit$statistics$converged & !has_failed(fit)
  if (any(stuck)) paste0("The fit did not converge", describe_group(fit$groups, stuck), ".")
}

describe_flags <- function(fit, field, heading) {
  groups <- colSums(fit[[field]])
  groups <- groups[groups > 0]
  counts <- if (!is.null(fit$groups)) paste0(" (", vapply(groups, count_of, "", "group"), ")")
  paste0(heading, ": ", enumerate(paste0(code(names(groups)), counts), 10), ".")
}

describe_starts <- function(fit) {
  agreeing <- paste(unique(range(fit$statistics$best_starts[!has_failed(fit)])), collapse = " to ")
  paste0(agreeing, " of ", count_of(fit$search$starts, "start"), " reached the best fit.")
}
