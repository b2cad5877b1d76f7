# What a fit of a classical model adds: its checks, its penalty, and the engine that suits it.

#' @export
ready_to_fit.cogchoice_classical <- function(model, data, method) { # nolint: object_name, object_length.
  if (model$penalty > 0 && method != "ml") {
    abort("method", "A `penalty` is for maximum likelihood.", hint = "A Bayesian fit has its `priors` instead.")
  }
  if (length(model$arguments[["aspects"]]) > 0) {
    labels <- as_label(vctrs::vec_unique(drop_classes(evaluate_terms(model$parts$right, data)[[1]])))
    options <- setdiff(labels, if (model$has_ties) model$tie_label)
    check_aspect_options(model$arguments$aspects, options)
    model <- if (length(model$shared) > 0) hold_idle_aspects(model, options) else model
  }
  weights <- c("weight", model$shared)
  model$as_shares <- method != "bayes" && isFALSE(model$settings[["overlap"]]) && !has_own_bounds(model, weights)
  model
}

is_classical <- function(model) {
  inherits(model, "cogchoice_classical")
}

is_penalised <- function(fit) {
  isTRUE(fit$model$penalty > 0)
}

# Whether the likelihood has one optimum, which Newton's method finds for any number of coefficients.
has_one_optimum <- function(model, table, method = "ml") {
  if (is.null(model$concave) || method != "ml") {
    return(FALSE)
  }
  free <- table$parameter[table$free]
  all(free %in% model$concave) && !has_own_bounds(model, free) && length(c(model$effects, model$shared)) == 0
}

# What the core's study has for these models alone.
classical_study <- function(prepared) {
  table <- prepared$coefficients
  c(
    list(concave = has_one_optimum(prepared$model, table), nested = nested_values(prepared)),
    if (prepared$model$penalty > 0) penalty_terms(prepared)
  )
}

# An NA in the model's `nested` stands for the value of the parameter's reference.
nested_values <- function(prepared) {
  table <- prepared$coefficients
  nested <- prepared$model$nested
  if (is.null(nested)) {
    return(NULL)
  }
  reference <- table$value[!table$free][match(table$parameter, table$parameter[!table$free])]
  values <- unname(nested[table$parameter])
  is_equal <- is.na(values) & table$parameter %in% names(nested)
  values[is_equal] <- reference[is_equal]
  values[table$linked] <- ifelse(is_equal[table$linked], 0, NA)
  pmin(pmax(values, table$lower), table$upper)
}

penalty_terms <- function(prepared) {
  table <- prepared$coefficients
  model <- prepared$model
  weights <- numeric(nrow(table))
  pools <- integer(nrow(table))
  for (name in intersect(c(model$scale, "advantage"), table$parameter)) {
    design <- prepared$designs[[name]]
    own <- table$parameter == name
    if (table$linked[own][1]) {
      weights[own] <- describe_predictors(design$design, design$cell)$unit^2 * table$free[own]
    } else {
      weights[own] <- name == "mu" | !table$value[own] %in% 0
      pools[own] <- if (name == model$scale) design$encoding$strata %||% 1L else 0L
    }
  }
  list(penalty_weights = model$penalty * weights, penalty_pools = pools)
}

# A parameter of the scale that is the same for all options of a set has no effect.
check_scale_varies <- function(prepared) {
  model <- prepared$model
  if (is.null(model$concave)) {
    return()
  }
  name <- model$scale
  if (name %in% names(model$formulas) && !prepared$designs[[name]]$by_option) {
    abort(
      "formula", code(name), " must differ between the options of a set, but ",
      code(deparse1(model$formulas[[name]][[2]])), " does not.",
      hint = paste0("Cross it with the options, as in `", name, " ~ option * condition`.")
    )
  }
  for (factor in prepared$effects$factors) {
    is_idle <- function(term) {
      varies <- function(x) varies_within_sets(x, prepared$sets)
      term$parameter == name && !varies(term$cell) && !varies(factor$level)
    }
    for (term in Filter(is_idle, factor$terms)) {
      abort(
        "formula", code(deparse1(term$written)), " moves the ", code(name),
        " of all options together, and so has no effect.",
        hint = paste0("Use `(1 | ", factor$name, ":option)`, or slopes as in `(0 + price | ", factor$name, ")`.")
      )
    }
  }
}

# For each group, whether Newton's method left the range of numbers.
has_infinite_estimates <- function(prepared, result, method) {
  table <- prepared$coefficients
  if (!has_one_optimum(prepared$model, table, method)) {
    return(logical(length(result$loss)))
  }
  worth <- matrix(result$coefficients, nrow(table))[table$parameter == "worth" & !table$linked, , drop = FALSE]
  lengths(result$infinite) > 0 | colSums(abs(log(worth)) > 300, na.rm = TRUE) > 0
}

explain_infinite <- function(prepared, result, group) {
  names <- prepared$coefficients$name[result$infinite[[group]]]
  if (length(names) > 0) {
    abort_no_estimate(
      prepared, group, paste("the fit improves without end as", enumerate(code(names), 10), "moves"), parameters = names
    )
  }
  abort(
    "numerical", "The estimates of `worth` differ by more than 130 orders of magnitude.",
    hint = "Use `thurstone_model()`, whose scale is additive, or a `penalty`."
  )
}

abort_no_estimate <- function(prepared, group, reason, ..., hint = NULL) {
  abort(
    "no_estimate", "There is no finite estimate", describe_group(prepared$sets$groups, group), ": ", reason, ".",
    hint = c(hint, "For a penalised fit, give the model `penalty = 0.25`. See `?\"cogchoice-classical\"`."),
    fields = list(...)
  )
}
