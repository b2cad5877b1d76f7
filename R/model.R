# `arguments` are the constructor's own, kept so that `update()` can call it again; `specification`
# has the formulas, fixed values and bounds to apply. `parts` come from `split_formula()`, and
# `parameters` from `parameter()`. Each of `orders` names a parameter and one that it may not exceed.
# `settings` go to the family's type in the core. `aliases` are other names of parameters.
new_model <- function(family, description, arguments, parts, parameters, settings, orders = list(),
                      default_formulas = list(), aliases = character(), specification = arguments, ...) {
  specified <- specify_parameters(parameters, specification, default_formulas, aliases)
  model <- structure(
    list(
      family = family,
      description = description,
      arguments = arguments,
      parts = parts,
      rt = check_name(arguments[["rt"]], "rt"),
      parameters = specified$parameters,
      formulas = specified$formulas,
      effects = specified$effects,
      fixed_coefficients = specified$fixed_coefficients,
      orders = orders,
      settings = settings,
      aliases = aliases,
      ...,
      format_version = format_version
    ),
    class = c(paste0("cogchoice_", family), "cogchoice_model")
  )
  check_orders_possible(model)
  check_effects(model)
  model
}

# Copies the workspace values and functions that the formulas use, so that a fit neither changes
# with them nor needs them once it is saved.
freeze_model <- function(model, columns) {
  freeze <- function(formula, names = all.names(formula)) {
    found <- mget(setdiff(names, columns), environment(formula), ifnotfound = list(NULL), inherits = TRUE)
    is_own <- function(x) !is.null(x) && (!is.function(x) || (!is.primitive(x) && !isNamespace(environment(x))))
    own <- Filter(is_own, found)
    if (length(own) > 0) {
      environment(formula) <- list2env(own, parent = environment(formula))
    }
    formula
  }
  if (!is.null(model$parts$right)) {
    model$arguments$formula <- freeze(model$arguments$formula)
    environment(model$parts$right) <- environment(model$parts$set) <- environment(model$arguments$formula)
  }
  model$formulas <- lapply(model$formulas, freeze)
  for (index in seq_along(model$effects)) {
    model$effects[[index]]$slopes <- freeze(model$effects[[index]]$slopes)
  }
  model$arguments$formulas <- lapply(
    model$arguments$formulas, function(formula) freeze(formula, all.names(formula[[3]]))
  )
  model
}

check_orders_possible <- function(model) {
  for (order in model$orders) {
    pair <- lapply(model$parameters, `[`, match(order, model$parameters$name))
    least <- if (is.na(pair$value[1])) pair$lower[1] else pair$value[1]
    most <- if (is.na(pair$value[2])) pair$upper[2] else pair$value[2]
    if (least > most) {
      abort(
        "parameter", code(order[2]), " must be at least ", code(order[1]), ", but ", code(order[1]),
        " is held at ", least, " or above and ", code(order[2]), " at ", most, " or below."
      )
    }
  }
}

#' @export
print.cogchoice_model <- function(x, ...) {
  parameters <- x$parameters
  status <- vapply(parameters$name, function(name) describe_formula(whole_formula(x, name)), "")
  fixed <- !is.na(parameters$value)
  status[fixed] <- paste("fixed at", as_label(parameters$value[fixed]))
  writeLines(c(x$description, ""))
  print_table(Filter(function(column) any(nzchar(column)), list(
    parameter = parameters$name,
    meaning = parameters$meaning,
    range = describe_range(parameters$lower, parameters$upper, parameters$positive),
    link = link_name(parameters$link_lower, parameters$link_upper),
    status = status,
    prior = ifelse(fixed | is_simulated(x), "", vapply(default_priors(x), format, ""))
  )))
  writeLines(describe_ties(x))
  if (length(x$fixed_coefficients) > 0) {
    writeLines(paste("Also fixed:", describe_keys(as.list(x$fixed_coefficients))))
  }
  invisible(x)
}

describe_outcome <- function(rt) {
  if (is.null(rt)) "choices" else paste("choices and the times in", code(rt))
}

describe_reversed <- function(worst) {
  if (length(worst) > 0) paste("Less is better:", toString(paste(worst, "-", names(worst))))
}

describe_ties <- function(model) {
  c(
    character(),
    if (length(model$aliases) > 0) paste("Equal:", toString(paste(names(model$aliases), "=", model$aliases))),
    if (length(model$orders) > 0) paste("Ordered:", toString(vapply(model$orders, paste, "", collapse = " <= ")))
  )
}

describe_formula <- function(formula) {
  if (identical(formula[[2]], 1)) "free" else paste("free ~", deparse1(formula[[2]]))
}

#' @export
formula.cogchoice_model <- function(x, ...) {
  x$arguments$formula
}
