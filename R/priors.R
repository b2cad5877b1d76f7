#' Priors
#'
#' Every free quantity has a proper default prior. A model prints those of its parameters,
#' `list_priors()` lists them all for given data, and the `priors` of
#' [fit()][fit.cogchoice_model()] replace them by name. [sample_prior()] shows what they predict.
#'
#' | name in `priors` | applies to | default |
#' |---|---|---|
#' | `g`, `"g[easy]"`, `.` | a parameter, one of its cells, every parameter | see below |
#' | `"m:age"` | one coefficient of a regression, on the link's scale | |
#' | `slopes` | every slope, per SD of its predictor | `prior_normal(0, 1)` |
#' | `"sd(v\|subject)"`, `"sd(v)"`, `sd` | SDs of group effects | `prior_normal(0, 1)`, above 0 |
#' | `"cor(subject)"`, `cor` | each set of correlated effects | `prior_lkj(1)` |
#' | `"shape1(g\|subject)"`, `shape` | the shapes of a beta distribution | `prior_gamma(1, 0.1)` |
#'
#' The most specific name holds. With group effects, a parameter's prior is that of the median
#' person. In a regression, it is that of the parameter at the predictors' means, so it does not
#' depend on where their zeros are. A predictor with two values has its slope's prior per the step
#' between them, and so does the SD of people's slopes.
#'
#' @section Defaults for parameters:
#' * A parameter with two bounds, as in MPTs, the PCM and GLAM, is uniform between them.
#' * The LBA's and the MLBA's are wide for times in seconds and `s` = 1. Those of `lambda1`,
#'   `lambda2` and `gamma` are divided by the attributes' SD within sets, so that units do not matter.
#' * MDFT's `phi1` and `sigma2` are likewise per that SD to the powers 4 and -2. Its `phi2` is
#'   `prior_beta(1, 9)`.
#' * Those of the classical and category models are wide, and relative to any reference option.
#' * Any other is normal with an SD of 2.5, around its one bound or around 0.
#'
#' Orders cut the joint prior, which is then renormalised. A Bayes factor depends on the priors of
#' the quantities that its models do not share, so choose those with care.
#'
#' @param object A model, or a Bayesian fit, whose own priors are listed.
#' @param data For a model, the data that it would be fitted to; no response is needed.
#' @param priors For a model, a named list of priors, such as those of [prior_normal()], or `NULL`.
#' @return A tibble with a row for each `term`: its `prior`, with the range that it is cut to, and
#'   whether that is the `default`.
#' @examples
#' model <- mpt_2ht(g ~ age + (1 | subject))
#' people <- data.frame(subject = 1:20, age = 21:40)
#' list_priors(model, people)
#' list_priors(model, people, priors = list(Do = prior_beta(2, 2), sd = prior_gamma(2, 4)))
#' @name cogchoice-priors
#' @export
list_priors <- function(object, data = NULL, priors = NULL) {
  if (is_bayes(object)) {
    return(object$priors)
  }
  check_model(object, "object")
  core_priors(prepare(object, as_model_data(object, data), observed = FALSE), priors)$table
}

# A prior for each parameter.
default_priors <- function(model) {
  own <- family_priors(model)
  by_range <- function(kin, lower, upper) {
    ends <- c(lower, upper)[is.finite(c(lower, upper))]
    own[[kin]] %||% if (length(ends) == 2) prior_uniform() else prior_normal(sum(ends), 2.5)
  }
  parameters <- model$parameters
  stats::setNames(Map(by_range, parameters$kin, parameters$link_lower, parameters$link_upper), parameters$name)
}

check_priors <- function(priors, model) {
  is_list <- is.list(priors) && !is.object(priors) && rlang::is_named2(priors)
  if (!is.null(priors) && !(is_list && all(vapply(priors, inherits, NA, "cogchoice_prior")))) {
    abort_type("priors", "a named list such as `list(v = prior_normal(1, 2))`", priors)
  }
  check_distinct(names(priors), "priors")
  resolve_aliases(as.list(priors), model$aliases)
}

# The list that the bridge reads, with a `table` for users.
core_priors <- function(prepared, priors) {
  priors <- check_priors(priors, prepared$model)
  factors <- prepared$effects$factors
  is_beta <- vapply(factors, `[[`, NA, "is_beta")
  owners <- setdiff(prepared$model$parameters$name, unlist(lapply(factors[is_beta], `[[`, "columns")))
  # A parameter may be called `sd`.
  kinds <- priors[setdiff(names(priors), prepared$model$parameters$name)]
  defaults <- default_priors(prepared$model)
  coefficients <- do.call(c, lapply(owners, function(name) {
    coefficient_priors(prepared, name, defaults[[name]], priors, kinds)
  }))
  normal <- lapply(factors[!is_beta], normal_priors, kinds)
  beta <- lapply(factors[is_beta], beta_priors, prepared, kinds)
  all <- c(coefficients, do.call(c, lapply(c(normal, beta), function(factor) c(factor$priors, factor$sets))))
  check_priors_used(priors, unlist(lapply(all, `[[`, "keys")), prepared$model)
  listed <- Filter(function(x) !is.null(x$text), all)
  column <- function(field, type) vapply(listed, `[[`, type, field, USE.NAMES = FALSE)
  table <- list(term = column("term", ""), prior = column("text", ""), default = column("is_default", NA))
  list(
    coefficients = coefficients, normal = normal, beta = beta, table = tibble::new_tibble(table, nrow = length(listed))
  )
}

check_priors_used <- function(priors, keys, model) {
  unused <- setdiff(names(Filter(function(prior) !prior$optional, priors)), keys)
  if (length(unused) > 0) {
    is_fixed <- unused[1] %in% model$parameters$name[!is.na(model$parameters$value)]
    abort(
      "parameter", "`priors` names ", code(unused[1]), ", which ",
      if (is_fixed) "is fixed." else "is nothing that takes a prior in this model.",
      hint = c(
        if (is_fixed) paste0("Free it with ", code(paste(unused[1], "~ 1")), ".") else did_you_mean(unused[1], keys),
        paste0("The names are ", enumerate(code(unique(keys)), 30), ".")
      )
    )
  }
}

# The prior under the first of `keys` that has one. Unless that is the term's own, it is per `unit`.
find_prior <- function(term, keys, priors, default, unit = 1) {
  key <- keys[keys %in% names(priors)][1]
  prior <- if (is.na(key)) default else priors[[key]]
  if ((prior$family %in% c("lkj", "wishart")) != (default$family == "lkj")) {
    abort("parameter", code(term), " cannot have the prior ", format(prior), ".", hint = "See `?prior_normal`.")
  }
  if (unit != 1 && !identical(key, term)) {
    prior <- scale_prior(prior, unit)
  }
  list(term = term, keys = keys, prior = prior, is_default = is.na(key))
}

real_line <- c(-Inf, Inf)

# Cuts a prior to the `range` of its quantity, whose link maps onto `link`.
cut_prior <- function(found, range, link = real_line) {
  prior <- found$prior
  ends <- cbind(range, prior$range, prior_support(prior))
  prior$range <- c(max(ends[1, ]), min(ends[2, ]))
  stated_on <- if (prior$link) link else real_line
  mass <- if (prior$range[1] < prior$range[2]) prior_mass(prior, rust_apply_link(prior$range, stated_on)) else 0
  if (!isTRUE(mass > 0 && mass < Inf)) {
    abort(
      "parameter", "The prior ", format(found$prior), " of ", code(found$term),
      if (isTRUE(mass == 0)) " has no mass" else " is improper", " in its range, ",
      describe_range(range[1], range[2], FALSE), ".",
      hint = "Change the prior, or the parameter's `bounds`."
    )
  }
  c(
    found, prior[c("family", "values", "range")],
    list(stated_on = stated_on, log_mass = log(mass), text = format(prior))
  )
}

coefficient_priors <- function(prepared, name, default, priors, kinds) {
  table <- prepared$coefficients
  own <- which(table$parameter == name)
  link <- link_range(prepared$model, name)
  keys <- unique(c(name, parameter_row(prepared$model, name)$kin, "."))
  if (!is.null(default$attribute_power)) {
    default <- scale_prior(default, attribute_sd(prepared)^default$attribute_power)
  }
  columns <- if (table$linked[own[1]]) describe_design(prepared$designs[[name]])
  one <- function(index) {
    term <- table$name[index]
    at <- match(index, own)
    spec <- if (is.null(columns)) {
      cut_prior(
        find_prior(term, unique(c(term, keys)), priors, default), c(table$lower[index], table$upper[index]), link
      )
    } else if (term %in% names(priors) || !columns$is_level[at]) {
      cut_prior(find_prior(term, c(term, "slopes"), kinds, prior_normal(), columns$unit[at]), real_line)
    } else {
      level <- cut_prior(find_prior(term, c(term, keys), priors, default), link, link)
      level$text <- paste0(level$text, ", for ", name, " at the predictors' means")
      c(level, list(link_range = link, slopes = own[!columns$is_level] - 1L, means = columns$mean[!columns$is_level]))
    }
    spec$link_range <- spec$link_range %||% real_line
    c(spec, coefficient = index - 1L)
  }
  lapply(own[table$free[own]], one)
}

describe_design <- function(design) {
  c(describe_predictors(design$design, design$cell), list(is_level = level_columns(design)))
}

# A level is an intercept, or one of the indicators that stand in for it.
level_columns <- function(design) {
  is_level <- design$encoding$constant == 1
  indicators <- design$design[, is_level, drop = FALSE]
  is_level & all(indicators %in% 0:1) & all(rowSums(indicators) == 1)
}

describe_predictors <- function(design, cell) {
  share <- tabulate(cell, nrow(design)) / length(cell)
  mean <- colSums(design * share)
  unit <- function(column) {
    x <- design[, column]
    if (length(unique(x)) > 2) sqrt(sum(share * (x - mean[column])^2)) else diff(range(x))
  }
  units <- vapply(seq_along(mean), unit, 0)
  list(mean = unname(mean), unit = replace(units, units == 0, 1))
}

# Marks a default prior as that of the parameter times this power of the attributes' SD.
per_attribute_sd <- function(prior, power = 1) {
  replace(prior, "attribute_power", power)
}

attribute_sd <- function(prepared) {
  sets <- prepared$sets
  squares <- vapply(prepared$attributes, function(x) sum((x - (set_sums(x, sets) / sets$sizes)[sets$of_row])^2), 0)
  if (any(squares > 0)) sqrt(mean(squares) / sum(sets$sizes - 1)) else 1
}

factor_levels <- function(factor) {
  list(first = as.integer(factor$first), levels = nrow(factor$keys))
}

normal_priors <- function(factor, kinds) {
  units <- unlist(lapply(factor$terms, function(term) {
    stats::setNames(describe_predictors(term$weights, term$cell)$unit, term$columns)
  }))
  sets <- lapply(split(seq_along(factor$set), factor$set), correlation_prior, factor, kinds)
  sd_prior <- function(column, set) {
    term <- paste0("sd(", column, "|", factor$name, ")")
    if (set$prior$family == "wishart") {
      return(list(family = "uniform", stated_on = real_line, range = c(0, Inf), log_mass = 0))
    }
    cut_prior(
      find_prior(term, c(term, paste0("sd(", column, ")"), "sd"), kinds, prior_normal(), units[[column]]), c(0, Inf)
    )
  }
  c(factor_levels(factor), list(priors = Map(sd_prior, factor$columns, sets[factor$set]), sets = sets))
}

correlation_prior <- function(members, factor, kinds) {
  term <- paste0("cor(", paste(factor$columns[members], collapse = ","), "|", factor$name, ")")
  found <- find_prior(term, c(term, paste0("cor(", factor$name, ")"), "cor"), kinds, prior_lkj())
  is_wishart <- found$prior$family == "wishart"
  found$prior$values[is.na(found$prior$values)] <- length(members) + 1
  if (is_wishart && found$prior$values[1] <= length(members) - 1) {
    abort("parameter", "The Wishart prior of ", code(term), " needs `df` above ", length(members) - 1, ".")
  }
  set <- list(prior = found$prior, values = found$prior$values, first = members[1] - 1L, count = length(members))
  if (is_wishart || length(members) > 1) {
    c(set, found[c("term", "keys", "is_default")], text = format(found$prior))
  } else {
    set
  }
}

beta_priors <- function(factor, prepared, kinds) {
  shape <- function(term) cut_prior(find_prior(term, c(term, "shape"), kinds, prior_gamma(1, 0.1)), c(0, Inf))
  coefficient <- match(factor$columns, prepared$coefficients$name)
  c(factor_levels(factor), list(
    priors = lapply(spread_table(factor)$name[1:2], shape), coefficient = coefficient - 1L,
    link_range = link_range(prepared$model, factor$columns)
  ))
}
