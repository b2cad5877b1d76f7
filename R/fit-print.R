#' Print and summarise a fit
#'
#' Both show the model, its sets, the estimates, the measures of fit and the diagnostics of
#' [fit()][fit.cogchoice_model()]. `summary()` adds intervals. With `by`, both show the quartiles of
#' the estimates over groups, and `summary()` adds the fit of each group, and for an MPT the fit
#' of the pooled counts.
#'
#' @param object,x A fit.
#' @param level Number between 0 and 1: the confidence level.
#' @param digits Whole number of significant digits.
#' @param ... Must be empty in `summary()`.
#' @return `summary()` returns a list, with the tables of [tidy()][tidy.cogchoice_fit()] and
#'   [glance()][glance.cogchoice_fit()] as `coefficients` and `statistics`, and any `pooled` fit.
#' @examples
#' combined <- subset(trueblood_inference, experiment == "combined")
#' summary(fit(mlba_model(n ~ I(p / 10) + I(q / 10) | set), combined, seed = 1))
#' @export
summary.cogchoice_fit <- function(object, level = 0.95, ...) {
  check_no_dots(...)
  has_intervals <- is.null(object$groups) && !is.null(object$covariance)
  coefficients <- tidy(object, conf.int = has_intervals, conf.level = check_level(level, "level"))
  can_pool <- !is.null(object$groups) && !is.null(object$model$categories) && !any(has_failed(object))
  pooled <- if (can_pool) update(object, by = NULL, pooled = TRUE)
  structure(
    list(fit = object, level = level, coefficients = coefficients, statistics = glance(object), pooled = pooled),
    class = "cogchoice_summary"
  )
}

#' @rdname summary.cogchoice_fit
#' @export
print.cogchoice_fit <- function(x, digits = 4, ...) {
  print_fit(x, tidy(x), check_whole(digits, "digits", upper = 17))
  invisible(x)
}

#' @export
print.cogchoice_summary <- function(x, digits = 4, ...) {
  coefficients <- x$coefficients
  ends <- match(c("conf.low", "conf.high"), names(coefficients), 0)
  names(coefficients)[ends] <- paste(50 + c(-50, 50) * x$level, "%")[ends > 0]
  print_fit(x$fit, coefficients, check_whole(digits, "digits", upper = 17))
  if (!is.null(x$fit$groups)) {
    writeLines("")
    shown <- Filter(function(column) !all(is.na(column)), as.data.frame(x$statistics))
    print(shown, digits = digits, row.names = FALSE)
  }
  if (!is.null(x$pooled)) {
    writeLines(c("", "Pooled over all rows:"))
    print(summary(x$pooled, level = x$level), digits = digits)
  }
  invisible(x)
}

print_fit <- function(fit, coefficients, digits) {
  writeLines(c(fit$model$description, describe_columns(fit$model), describe_fitting(fit), ""))
  if (nrow(coefficients) > 0) {
    numbers <- if (is.null(fit$groups)) Filter(is.double, as.list(coefficients)) else estimate_quartiles(coef(fit))
    terms <- fit$coefficients$name[fit$coefficients$free]
    shown <- seq_len(if (length(terms) > limits$coefficients) 20 else length(terms))
    columns <- lapply(numbers, function(x) significant(x[shown], digits))
    print_table(c(list(term = terms[shown]), columns), right = names(numbers))
    if (length(shown) < length(terms)) {
      writeLines(paste("and", big_number(length(terms) - length(shown)), "more, which `tidy()` lists"))
    }
  }
  writeLines(c(describe_constraints(fit), "", describe_statistics(fit, digits), diagnostic_notes(fit)))
}

describe_constraints <- function(fit) {
  shares <- if (is_classical(fit$model)) "weights" else "shares"
  fixed <- fit$coefficients[!fit$coefficients$free, ]
  linked <- c(fit$coefficients$parameter[fit$coefficients$linked], varying_parameters(fit$model))
  linked <- fit$model$parameters[fit$model$parameters$name %in% linked, ]
  c(
    if (nrow(fixed) > 0) paste("Fixed:", toString(paste(fixed$name, "=", as_label(fixed$value)))),
    if (any(fit$coefficients[["share"]])) paste("The", shares, "sum to 1."),
    if (nrow(linked) > 0) paste(
      "Links:", toString(paste(link_name(linked$link_lower, linked$link_upper), "for", linked$name))
    ),
    if (!is.null(fit$model$categories)) describe_ties(fit$model)
  )
}

estimate_quartiles <- function(estimates) {
  quartiles <- apply(estimates, 2, stats::quantile, na.rm = TRUE, names = FALSE)
  stats::setNames(asplit(quartiles, 1), c("min", "25%", "median", "75%", "max"))
}

# Columns that were matched by position are shown, so that a wrong one is seen.
describe_columns <- function(model) {
  if (!identical(model$arguments$counts, model$categories$category)) {
    paste("Counts:", enumerate(model$arguments$counts, 40))
  }
}

describe_fitting <- function(fit) {
  paste0(
    method_titles[[fit$search$method]], " on ",
    if (fit$kind == "proportions") "the proportions" else count_of(nobs(fit), "choice"), " in ", fit$sets,
    if (!is.null(fit$groups)) paste0(
      ", by ", toString(names(fit$groups)), " (", count_of(nrow(fit$groups), "group"), ")"
    )
  )
}

describe_statistics <- function(fit, digits) {
  statistics <- fit$statistics
  decimals <- function(x) formatC(x, format = "f", digits = 2)
  single <- is.null(fit$groups)
  c(
    if (fit$search$method == "ml") {
      paste0(
        if (single) "Log-likelihood " else "Summed log-likelihood ", decimals(sum(statistics$logLik)),
        ", AIC ", decimals(stats::AIC(fit)), ", BIC ", decimals(stats::BIC(fit))
      )
    },
    if (!is.null(statistics$G2)) {
      summed <- glance(fit, summed = TRUE)
      paste0(
        if (!single) "Summed ", "G2 ", decimals(summed$G2), " on ", summed$df, " df, p ", describe_p(summed$p.value)
      )
    },
    if (!is.null(statistics$mse)) {
      middle <- function(x) significant(stats::median(x, na.rm = TRUE), digits)
      paste0(if (!single) "Median ", "MSE ", middle(statistics$mse), ", R2 ", middle(statistics$r.squared))
    }
  )
}

describe_p <- function(p) {
  if (isTRUE(p < 0.001)) "< 0.001" else paste("=", format(p, digits = 2))
}
