#' Free, fixed and varying parameters
#'
#' Every model constructor takes formulas, `fixed` and `bounds` for its parameters. Print a model
#' to see its parameters, their ranges and their links.
#'
#' @section Formulas:
#' * `beta ~ 1` frees a parameter that is fixed by default.
#' * `b ~ deadline` or `b ~ deadline * block`, with factors, text or logicals alone, gives each
#'   cell its own value. These are estimated and reported on the natural scale, as `b[short]` or
#'   `b[short,2]`, and each can reach a bound.
#' * Any other formula, such as `m ~ age` or `b ~ deadline + block`, is a regression on the scale of
#'   the parameter's link, with coefficients such as `m:(Intercept)` and `m:age`. The link is the log
#'   for a positive parameter and a rescaled probit for one with two bounds. A numeric predictor is
#'   a slope: write `factor(x)` for cells.
#' * `A + b ~ deadline` gives two parameters the same formula, and `. ~ deadline` gives it to every
#'   free parameter without one of its own.
#'
#' * `m ~ condition + (1 | subject)` adds group effects: see [cogchoice-effects].
#'
#' Predictors must be constant within a set, except for parameters that belong to an option, such
#' as the LBA's `v`, `A`, `b` and `s`, or Luce's `worth`.
#'
#' @section Fixed values:
#' `fixed = c(I0 = 5)` fixes a parameter, and `fixed = c("s[TRUE]" = 1)` one coefficient of a
#' formula.
#'
#' @section Bounds:
#' `bounds = list(m = c(1, 200))` changes the range in which a parameter is estimated, and with it
#' the link. The MLBA's default range for `m` holds for its constants and cells, while a regression
#' on `m` has a plain log link.
#'
#' @examples
#' mlba_model(chosen ~ p + q | trial, beta ~ 1, b ~ deadline, fixed = c(I0 = 5, "b[long]" = 2))
#' @name cogchoice-parameters
NULL

# A parameter may take any value from `least` (only above it, if `positive`) to `most`. It is
# estimated within `range`, and its link maps onto `link`. A `value` fixes it by default. Users can
# name all of a `kin` at once. Only ratios of a `relative` parameter matter.
parameter <- function(name, meaning, value = NA, least = 0, most = Inf, positive = FALSE, range = c(least, most),
                      link = c(least, most), by_option = FALSE, below_time = FALSE, kin = name, relative = FALSE) {
  list(
    name = name, meaning = meaning, value = as.double(value), least = least, most = most, positive = positive,
    lower = range[1], upper = range[2], link_lower = link[1], link_upper = link[2],
    by_option = by_option, below_time = below_time, kin = kin, relative = relative
  )
}

# Applies a constructor's formulas, `fixed` and `bounds` to its declared parameters.
specify_parameters <- function(declared, arguments, default_formulas, aliases) {
  parameters <- vctrs::new_data_frame(do.call(Map, c(c, declared)))
  formulas <- resolve_aliases(parameter_formulas(arguments$formulas), aliases)
  fallback <- formulas[["."]]
  formulas <- expand_kin(formulas[names(formulas) != "."], parameters, "A formula")

  fixed <- resolve_aliases(check_named_numbers(arguments$fixed, "fixed"), aliases)
  is_coefficient <- names(fixed) != parameter_of(names(fixed))
  check_values(fixed, parameters, "`fixed`")
  whole <- expand_kin(fixed[!is_coefficient], parameters, "`fixed`")
  both <- intersect(names(whole), names(formulas))
  if (length(both) > 0) {
    abort("parameter", code(both[1]), " is in `fixed` and also has a formula.", hint = "Remove one of the two.")
  }
  parameters$value[match(names(formulas), parameters$name)] <- NA
  parameters$value[match(names(whole), parameters$name)] <- whole

  free <- parameters$name[is.na(parameters$value)]
  effects <- do.call(c, lapply(free, function(name) group_terms(formulas[[name]] %||% fallback %||% ~1, name)))
  formulas <- lapply(formulas, population_formula)
  for (name in setdiff(free, names(formulas))) {
    inherited <- Filter(Negate(is.null), list(default_formulas[[name]], fallback))
    inherited <- lapply(inherited, population_formula)
    formulas[[name]] <- if (length(inherited) > 0) Reduce(cross_formulas, inherited)
  }
  list(
    parameters = apply_bounds(parameters, arguments$bounds),
    formulas = Filter(Negate(is_constant_formula), formulas),
    effects = effects,
    fixed_coefficients = fixed[is_coefficient]
  )
}

parameter_row <- function(model, name) {
  lapply(model$parameters, `[[`, match(name, model$parameters$name))
}

link_range <- function(model, name) {
  unlist(parameter_row(model, name)[c("link_lower", "link_upper")], use.names = FALSE)
}

parameter_of <- function(coefficients) {
  sub("(\\[|:).*", "", coefficients)
}

# Renames values that were given under a parameter's other name.
resolve_aliases <- function(x, aliases) {
  if (length(aliases) == 0 || length(x) == 0) {
    return(x)
  }
  given <- names(x)
  owners <- parameter_of(given)
  names(x) <- ifelse(owners %in% names(aliases), paste0(aliases[owners], substring(given, nchar(owners) + 1)), given)
  first <- match(names(x), names(x))
  differs <- which(!mapply(identical, x, x[first]))[1]
  if (!is.na(differs)) {
    abort(
      "parameter", code(given[first[differs]]), " and ", code(given[differs]),
      " are equal, but are given different values."
    )
  }
  x[!duplicated(first)]
}

check_parameter_names <- function(names, parameters, source) {
  unknown <- setdiff(names, c(parameters$name, parameters$kin))
  if (length(unknown) > 0) {
    abort(
      "parameter", source, " names ", code(unknown[1]), ", which is not a parameter of this model.",
      hint = c(
        did_you_mean(unknown[1], parameters$name),
        paste0("The parameters are ", enumerate(code(parameters$name), 20), ".")
      )
    )
  }
}

# Repeats each element that names a kin for its members, unless they have their own.
expand_kin <- function(x, parameters, source) {
  check_parameter_names(names(x), parameters, source)
  position <- match(parameters$name, names(x))
  position[is.na(position)] <- match(parameters$kin, names(x))[is.na(position)]
  stats::setNames(x[position[!is.na(position)]], parameters$name[!is.na(position)])
}

# Values of parameters, cells and regression coefficients; the last may be any finite number.
check_values <- function(values, parameters, source) {
  if (length(values) == 0) {
    return()
  }
  owners <- parameter_of(names(values))
  check_parameter_names(owners, parameters, source)
  row <- (match(owners, c(parameters$name, parameters$kin)) - 1) %% nrow(parameters) + 1
  owner <- lapply(parameters[c("least", "most", "positive")], `[`, row)
  natural <- !startsWith(names(values), paste0(owners, ":"))
  least <- ifelse(natural, owner$least, -Inf)
  most <- ifelse(natural, owner$most, Inf)
  bad <- which(!is.finite(values) | values < least | values > most | (values == least & owner$positive))[1]
  if (!is.na(bad)) {
    abort(
      "parameter", source, " gives ", code(names(values)[bad]), " the value ", values[bad], ", outside its range ",
      describe_range(least[bad], most[bad], owner$positive[bad]), "."
    )
  }
}

check_bounds_list <- function(bounds) {
  if (length(bounds) > 0 && !(is.list(bounds) && rlang::is_named(bounds))) {
    abort_type("bounds", "a named list such as `list(m = c(1, 100))`", bounds)
  }
  check_distinct(names(bounds), "bounds")
  as.list(bounds)
}

apply_bounds <- function(parameters, bounds) {
  bounds <- expand_kin(check_bounds_list(bounds), parameters, "`bounds`")
  for (name in names(bounds)) {
    row <- match(name, parameters$name)
    range <- check_bound(bounds[[name]], parameters[row, ])
    parameters[row, c("lower", "upper", "link_lower", "link_upper")] <- as.list(c(range, range))
  }
  parameters
}

check_bound <- function(range, parameter) {
  name <- code(parameter$name)
  if (!is.numeric(range) || length(range) != 2 || !isTRUE(range[1] < range[2])) {
    abort("parameter", "The bounds of ", name, " must be two numbers, the lower one first.")
  }
  if (range[1] < parameter$least || range[2] > parameter$most) {
    abort("parameter", "The bounds of ", name, " cannot be below ", parameter$least, " or above ", parameter$most, ".")
  }
  if (!is.na(parameter$value)) {
    abort(
      "parameter", name, " has bounds, but is fixed at ", parameter$value, ".",
      hint = paste0("Free it with ", code(paste(parameter$name, "~ 1")), ".")
    )
  }
  as.double(range)
}

describe_range <- function(lower, upper, positive) {
  opening <- ifelse(lower == -Inf | (positive & lower == 0), "(", "[")
  paste0(opening, as_label(lower), ", ", as_label(upper), ifelse(upper == Inf, ")", "]"))
}

link_name <- function(lower, upper) {
  c("identity", "log", "probit")[1 + is.finite(lower) + is.finite(upper)]
}
