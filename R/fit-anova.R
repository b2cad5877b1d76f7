#' Test nested fits
#'
#' Tests each fit against the next larger one: by the likelihood ratio, or for least squares by the
#' F ratio. A fit with `by` counts as one model of all its groups, so it can be tested against the
#' pooled fit.
#'
#' The test holds only if the smaller model is a special case of the larger. It is conservative if
#' the smaller fixes a parameter on a bound of the larger, such as `t0 = 0`. There is a warning for
#' that, and where the models do not look nested.
#'
#' @param object,... Two or more fits of one model family to the same data, by the same method.
#' @return A table of class `anova`, with a row for each fit, from the fewest coefficients up.
#' @examples
#' combined <- subset(trueblood_inference, experiment == "combined")
#' unbiased <- fit(mlba_model(n ~ I(p / 10) + I(q / 10) | set), combined, seed = 1)
#' biased <- update(unbiased, beta ~ 1)
#' anova(unbiased, biased)
#' @export
anova.cogchoice_fit <- function(object, ...) {
  fits <- list(object, ...)
  if (length(fits) < 2 || !all(vapply(fits, inherits, NA, "cogchoice_fit"))) {
    abort("argument", "`anova()` takes two or more fits, and nothing else.")
  }
  names(fits) <- fit_names(as.list(substitute(list(object, ...)))[-1])
  check_same_data(fits)
  total <- function(column) vapply(fits, total_of, 0, column)
  fits <- fits[order(total("npar"))]
  for (i in seq_along(fits)[-1]) {
    check_nested(fits[[i - 1]], fits[[i]], code(names(fits)[i - 1:0]))
  }
  gain <- c(NA, pmax(-2 * diff(total("loss")), 0))
  df <- c(NA, diff(total("npar")))
  table <- if (object$search$method == "ml") {
    list(
      npar = total("npar"), logLik = total("logLik"), AIC = total("AIC"), BIC = vapply(fits, stats::BIC, 0),
      Chisq = gain, Df = df, `Pr(>Chisq)` = stats::pchisq(gain, df, lower.tail = FALSE)
    )
  } else {
    residual_df <- ifelse(total("df") > 0, total("df"), NA)
    ratio <- (gain / df) / (2 * total("loss") / residual_df)
    list(
      npar = total("npar"), Res.Df = total("df"), RSS = 2 * total("loss"), Df = df,
      `F` = ratio, `Pr(>F)` = stats::pf(ratio, df, residual_df, lower.tail = FALSE)
    )
  }
  table <- data.frame(table, row.names = names(fits), check.names = FALSE)
  structure(table, heading = "Tests of nested fits\n", class = c("anova", "data.frame"))
}

total_of <- function(fit, column) {
  sum(fit$statistics[[column]])
}

fit_names <- function(expressions) {
  name <- function(expression, given, position) {
    if (nzchar(given)) given else if (is.symbol(expression)) as.character(expression) else paste("fit", position)
  }
  make.unique(unlist(Map(name, expressions, rlang::names2(expressions), seq_along(expressions))))
}
