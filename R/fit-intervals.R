#' Confidence intervals
#'
#' Intervals for a fit's free coefficients. The default ones stay inside each parameter's range.
#'
#' * `"auto"` gives the link interval for a precise estimate, and the profile interval otherwise:
#'   where the Wald interval reaches a tenth of the way to a bound, or any estimate is on a bound.
#'   [Simulated models][cogchoice-simulated] always get the link interval. Luce's model and Case V,
#'   which are close to normal on that scale, are profiled only on a bound; other
#'   [classical models][cogchoice-classical] with over 40 coefficients also if they reach half the way.
#' * `"link"` builds a normal interval on the scale of the parameter's link and transforms it back.
#'   It is quick, but covers too seldom where the likelihood is skewed, and is `NA` on a bound.
#' * `"profile"` moves one coefficient and refits the others until the likelihood-ratio test (for
#'   least squares, the F test) rejects. It is slower, and better where the likelihood is skewed. An
#'   end that is never rejected is the end of the range.
#' * `"wald"` is the estimate plus and minus a multiple of its standard error, and can leave the
#'   range.
#'
#' Coefficients that are not identified have `NA`, except in a profile.
#'
#' @param object A fit.
#' @param parm Character or numeric vector: names or positions of coefficients. All by default.
#' @param level Number between 0 and 1: the confidence level.
#' @param type String: `"auto"`, `"link"`, `"profile"` or `"wald"`.
#' @param ... Must be empty.
#' @return A matrix with a row for each coefficient. With `by`, a data frame with the `by` columns,
#'   `term`, `conf.low` and `conf.high`.
#' @examples
#' combined <- subset(trueblood_inference, experiment == "combined")
#' f <- fit(mlba_model(n ~ I(p / 10) + I(q / 10) | set), combined, seed = 1)
#' confint(f)
#' confint(f, "I0", type = "profile")
#' @export
confint.cogchoice_fit <- function(object, parm, level = 0.95, type = "auto", ...) {
  check_no_dots(...)
  table <- with_errors(object, select_rows(object, estimate_table(object), parm))
  interval_table(object, table, intervals(object, table, check_level(level, "level"), type), level)
}

select_rows <- function(fit, table, parm) {
  if (missing(parm)) {
    return(table)
  }
  terms <- select_terms(with_own_names(parm, fit$model$aliases), fit$coefficients$name[fit$coefficients$free])
  table <- table[table$term %in% terms, ]
  table[order(table$group, match(table$term, terms)), ]
}

interval_table <- function(fit, table, ends, level) {
  if (!is.null(fit$groups)) {
    return(with_groups(fit, table$group, c(table["term"], ends)))
  }
  percent <- paste(format(50 + c(-50, 50) * level, trim = TRUE, scientific = FALSE, digits = 4), "%")
  matrix(unlist(ends), ncol = 2, dimnames = list(table$term, percent))
}

with_own_names <- function(parm, aliases) {
  if (is.character(parm)) names(resolve_aliases(rlang::rep_named(parm, TRUE), aliases)) else parm
}

select_terms <- function(parm, names, argument = "parm") {
  if (is.numeric(parm) && all(parm %in% seq_along(names))) {
    return(names[parm])
  }
  if (!is.character(parm) || !all(parm %in% names)) {
    abort(
      "parameter", code(argument), " must name or number free coefficients, unlike ",
      describe_value(setdiff(parm, names)[1]), ".",
      hint = paste0("They are ", enumerate(code(names), 20), ".")
    )
  }
  parm
}

# A row for each group's free coefficients.
estimate_table <- function(fit) {
  free <- which(fit$coefficients$free)
  group <- rep(seq_len(nrow(fit$estimates)), each = length(free))
  column <- rep(free, nrow(fit$estimates))
  cell <- cbind(group, column)
  vctrs::new_data_frame(list(
    group = group,
    column = column,
    term = fit$coefficients$name[column],
    estimate = fit$estimates[cell],
    std.error = sqrt(fit$covariance[cbind(column, column, group)] %||% rep(NA_real_, length(column))),
    on_bound = fit$on_bound[cell],
    identified = !fit$unidentified[cell] & !is.na(fit$estimates[cell])
  ))
}

intervals <- function(fit, table, level, type) {
  check_one_of(type, "type", c("auto", "link", "profile", "wald"))
  df <- if (fit$search$method == "ls") fit$statistics$df else rep(Inf, nrow(fit$statistics))
  critical <- stats::qt((1 + level) / 2, ifelse(df > 0, df, NA))
  margin <- critical[table$group] * table$std.error
  if (type == "wald") {
    return(list(conf.low = table$estimate - margin, conf.high = table$estimate + margin))
  }
  ends <- link_intervals(fit, table, margin)
  profiled <- switch(type,
    auto = table$identified & needs_profile(fit, table, margin),
    link = FALSE,
    profile = !is.na(table$estimate)
  )
  profiled <- which(profiled & !is.na(critical[table$group]))
  if (length(profiled) > 0) {
    profile <- profile_intervals(fit, table[profiled, ], critical)
    ends$conf.low[profiled] <- profile$lower
    ends$conf.high[profiled] <- profile$upper
  }
  ends
}

needs_profile <- function(fit, table, margin) {
  cell <- cbind(table$group, table$column)
  room <- pmin(table$estimate - fit$lower[cell], fit$upper[cell] - table$estimate)
  if (has_one_optimum(fit$model, fit$coefficients, fit$search$method)) {
    return(table$on_bound & nrow(fit$coefficients) <= limits$coefficients)
  }
  if (is_classical(fit$model) && sum(fit$coefficients$free) > 40) {
    # A profile for each of so many options would take minutes.
    return(table$on_bound | margin > room / 2)
  }
  !is_simulated(fit$model) & (rowSums(fit$on_bound)[table$group] > 0 | margin > room / 10)
}

link_intervals <- function(fit, table, margin) {
  coefficients <- fit$coefficients[table$column, ]
  parameters <- fit$model$parameters[match(coefficients$parameter, fit$model$parameters$name), ]
  lower <- ifelse(coefficients$linked, -Inf, parameters$link_lower)
  upper <- ifelse(coefficients$linked, Inf, parameters$link_upper)
  cell <- cbind(table$group, table$column)
  # The fastest response bounds a non-decision time, whose likelihood has its long tail below.
  upper <- ifelse(parameters$below_time, pmin(upper, fit$upper[cell]), upper)
  end <- function(side) {
    moved <- rust_move_on_link(table$estimate, side * margin, as.double(lower), as.double(upper))
    ifelse(is.na(moved), NA_real_, pmin(pmax(moved, fit$lower[cell]), fit$upper[cell]))
  }
  list(conf.low = end(-1), conf.high = end(1))
}

profile_intervals <- function(fit, table, critical) {
  refuse_simulated(fit$model, "A profile interval", hint = "Use `type = \"link\"`, or `bootstrap_fit()`.")
  prepared <- prepare_fit(fit)
  check_dense_size(prepared)
  method <- fit$search$method
  rise <- fit$statistics$dispersion * critical^2 / 2
  profile <- evaluate_study(
    rust_profile, prepared, prepared$estimates,
    list(method = method, rise = rise, group = table$group, coefficient = table$column),
    label = "Profiling", brief = FALSE, study = fitting_study(prepared, method)
  )
  better <- profile$improvement > 0.01 * fit$statistics$dispersion[table$group]
  if (any(better)) {
    warn(
      "convergence", "Profiling found a better fit", describe_group(fit$groups, unique(table$group[better])), ".",
      hint = "Fit again with more `starts` before you use these intervals."
    )
  }
  profile
}
