# Words for what went wrong in a fit, or deserves a second look.

report_problems <- function(fit) {
  help <- "See \"Diagnostics\" in `?fit.cogchoice_model`."
  if (!all(fit$statistics$converged)) {
    warn("convergence", describe_convergence(fit), hint = help)
  }
  if (any(fit$unidentified)) {
    warn("unidentified", describe_flags(fit, "unidentified", "Not identified"), hint = help)
  }
}

diagnostic_notes <- function(fit) {
  c(
    if (!all(fit$statistics$converged)) describe_convergence(fit),
    if (any(fit$unidentified)) describe_flags(fit, "unidentified", "Not identified"),
    if (any(fit$on_bound)) describe_flags(fit, "on_bound", "On a bound"),
    describe_starts(fit)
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

# How many starts ended at each group's best value.
agreeing_starts <- function(fit) {
  best <- fit$statistics$loss
  margin <- if (fit$search$method == "ls") 1e-3 * best + 1e-8 else 0.01
  rowSums(fit$start_losses <= best + margin)
}

describe_starts <- function(fit) {
  agreeing <- pmax(agreeing_starts(fit), 1)
  paste0(
    paste(unique(range(agreeing, na.rm = TRUE)), collapse = " to "), " of ", count_of(fit$search$starts, "start"),
    " reached the best fit."
  )
}
