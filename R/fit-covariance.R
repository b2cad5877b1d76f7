# A fit to very many options holds no covariance matrix, and computes the part that is asked for.

keeps_covariance <- function(prepared, concave) {
  size <- as.double(nrow(prepared$coefficients))
  !concave || (size <= limits$covariance && (length(prepared$sets$group_starts) - 1) * size^2 <= limits$values / 4)
}

# The `columns` of the covariance by themselves by groups, or only their variances by groups.
computed_covariance <- function(fit, columns, only_variances) {
  count <- as.double(length(columns))
  if (count * 10 >= nrow(fit$coefficients)) {
    check_limit(nrow(fit$coefficients), limits$inverted, "coefficients in a covariance matrix")
  }
  check_limit(count * nrow(fit$coefficients) * nrow(fit$estimates), limits$inverted^2, "covariances")
  prepared <- prepare_fit(fit)
  values <- evaluate_study(
    rust_covariance, prepared, prepared$estimates, list(wanted = columns - 1L, only_variances = only_variances),
    label = "Inverting", brief = FALSE
  )
  if (anyNA(values)) {
    values[is.nan(values)] <- NA
  }
  values
}

computed_vcov <- function(fit) {
  free <- which(fit$coefficients$free)
  values <- computed_covariance(fit, free, only_variances = FALSE)
  names <- rep(list(fit$coefficients$name[free]), 2)
  if (is.null(fit$groups)) {
    attributes(values) <- list(dim = lengths(names), dimnames = names)
    return(list(values))
  }
  asplit(array(values, c(lengths(names), nrow(fit$estimates)), c(names, list(NULL))), 3)
}

# Fills in the standard errors of some rows of `estimate_table()`.
with_errors <- function(fit, table) {
  if (is.null(fit$covariance) && nrow(table) > 0) {
    columns <- sort(unique(table$column))
    variances <- matrix(computed_covariance(fit, columns, only_variances = TRUE), length(columns))
    table$std.error <- sqrt(variances[cbind(match(table$column, columns), table$group)])
  }
  table
}

describe_covariance <- function(fit) {
  if (is.null(fit$covariance)) {
    "Standard errors are computed on request: by `confint(fit, parm)` for a few coefficients, or by `vcov()`."
  }
}
