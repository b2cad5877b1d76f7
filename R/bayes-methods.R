#' Summaries of a posterior
#'
#' Estimates are posterior means, their standard errors are posterior SDs, and intervals run between
#' the posterior's quantiles. [coef()] gives the means of the population's coefficients.
#'
#' @param x,object A Bayesian fit.
#' @param conf.int Logical: add intervals?
#' @param conf.level,level Number between 0 and 1: their posterior probability.
#' @param effects Logical: add a row for each group effect? [group_estimates()] has the parameters
#'   that these lead to.
#' @param parm Character vector of terms or parameters, or their positions. By default all.
#' @param digits Whole number of significant digits.
#' @param ... Must be empty.
#' @return
#' * `tidy()`: a tibble with a row for each free coefficient, SD and correlation: `term`, `type`,
#'   `estimate`, `std.error`, optionally `conf.low` and `conf.high`, `rhat`, `ess_bulk` and `ess_tail`.
#' * `glance()`: a tibble with a row for each group: `nobs`, the worst `rhat`, `ess_bulk` and
#'   `ess_tail`, the number of `divergences`, and `converged`, which says that all of these pass.
#'   `logLik`, `AIC` and `BIC` are `NA`, since nothing was maximised.
#' * `vcov()` and `confint()`: the coefficients' covariance and intervals, laid out as for other fits.
#' * `summary()`: a list of `coefficients`, `statistics` and `priors`, which prints them all.
#' @seealso [cogchoice-bayes]
#' @examples
#' f <- fit(mpt_2ht(), c(Hit = 75, Miss = 25, FA = 30, CR = 70), method = "bayes", seed = 1)
#' summary(f)
#' tidy(f, conf.int = TRUE)
#' glance(f)
#' @export
tidy.cogchoice_bayes <- function(x, conf.int = FALSE, conf.level = 0.95, ..., effects = FALSE) { # nolint: object_name.
  check_no_dots(...)
  variables <- x$variables
  cells <- variable_cells(x, variables$free & (check_flag(effects, "effects") | variables$type != "effect"))
  level <- if (check_flag(conf.int, "conf.int")) check_level(conf.level, "conf.level")
  with_groups(x, cells$group, c(
    list(term = variables$name[cells$variable], type = variables$type[cells$variable]),
    summarise_columns(draw_columns(x, cells), level), lapply(x$diagnostics, `[`, cbind(cells$group, cells$variable))
  ))
}

#' @rdname tidy.cogchoice_bayes
#' @export
glance.cogchoice_bayes <- function(x, ...) {
  check_no_dots(...)
  none <- rep(NA_real_, nrow(x$statistics))
  columns <- x$statistics[c("nobs", "converged", "rhat", "ess_bulk", "ess_tail", "divergences")]
  with_groups(x, seq_along(none), c(list(logLik = none, AIC = none, BIC = none), columns))
}

#' @rdname tidy.cogchoice_bayes
#' @export
vcov.cogchoice_bayes <- function(object, ...) {
  check_no_dots(...)
  wanted <- object$variables$free & object$variables$type == "population"
  matrices <- lapply(seq_len(nrow(object$estimates)), function(group) {
    draws <- draw_columns(object, list(variable = which(wanted), group = group))
    stats::cov(`colnames<-`(draws, object$variables$name[wanted]))
  })
  if (is.null(object$groups)) matrices[[1]] else stats::setNames(matrices, rownames(object$estimates))
}

#' @rdname tidy.cogchoice_bayes
#' @export
confint.cogchoice_bayes <- function(object, parm, level = 0.95, ...) {
  check_no_dots(...)
  variables <- object$variables
  terms <- variables$name[variables$free & variables$type == "population"]
  if (!missing(parm)) {
    terms <- select_terms(with_own_names(parm, object$model$aliases), variables$name[variables$free])
  }
  cells <- variable_cells(object, variables$name %in% terms)
  cells$term <- variables$name[cells$variable]
  cells <- cells[order(cells$group, match(cells$term, terms)), ]
  ends <- summarise_columns(draw_columns(object, cells), check_level(level, "level"))[c("conf.low", "conf.high")]
  interval_table(object, cells, ends, level)
}

#' @rdname tidy.cogchoice_bayes
#' @export
summary.cogchoice_bayes <- function(object, level = 0.95, ...) {
  check_no_dots(...)
  coefficients <- tidy(object, conf.int = TRUE, conf.level = check_level(level, "level"))
  structure(
    list(fit = object, level = level, coefficients = coefficients, statistics = glance(object), priors = object$priors),
    class = "cogchoice_bayes_summary"
  )
}

#' @rdname tidy.cogchoice_bayes
#' @export
print.cogchoice_bayes <- function(x, digits = 3, ...) {
  print_posterior(x, tidy(x, conf.int = is.null(x$groups)), 0.95, check_whole(digits, "digits", upper = 17))
  invisible(x)
}

#' @export
print.cogchoice_bayes_summary <- function(x, digits = 3, ...) {
  print_posterior(x$fit, x$coefficients, x$level, check_whole(digits, "digits", upper = 17))
  if (!is.null(x$fit$groups)) {
    writeLines("")
    print(
      as.data.frame(x$statistics[setdiff(names(x$statistics), c("logLik", "AIC", "BIC"))]),
      digits = digits, row.names = FALSE
    )
  }
  writeLines("")
  print_table(x$priors[c("term", "prior")])
  invisible(x)
}

print_posterior <- function(fit, table, level, digits) {
  heading <- if (fit$kind == "prior") paste("The priors alone, for", fit$sets) else describe_fitting(fit)
  writeLines(c(
    fit$model$description, if (fit$kind != "prior") describe_columns(fit$model), heading, describe_factors(fit), ""
  ))
  terms <- unique(table$term)
  if (is.null(fit$groups)) {
    numbers <- lapply(table[c("estimate", "std.error", "conf.low", "conf.high")], significant, digits)
    names(numbers) <- c("mean", "SD", paste(50 + c(-50, 50) * level, "%"))
    numbers <- c(
      numbers, list(`R-hat` = sprintf("%.3f", table$rhat), ESS = as_label(round(pmin(table$ess_bulk, table$ess_tail))))
    )
  } else {
    means <- split(table$estimate, factor(table$term, terms))
    numbers <- lapply(
      estimate_quartiles(do.call(cbind, lapply(means, `length<-`, nrow(fit$groups)))), significant, digits
    )
  }
  print_table(c(list(term = terms), numbers), right = names(numbers))
  writeLines(c(describe_constraints(fit), "", describe_sampling(fit)))
}

describe_factors <- function(fit) {
  counts <- unique(vapply(fit$encoding$effects$levels, function(keys) {
    paste0(paste(names(keys), collapse = ":"), " (", count_of(nrow(keys), "level"), ")")
  }, ""))
  if (length(counts) > 0) paste("Group effects of", enumerate(counts))
}
