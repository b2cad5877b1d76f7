# Whether fits can be compared: on the same data, and for a test, nested.

# Pooling leaves the likelihood as it is, so fits are compared on the rows before it.
prepare_unpooled <- function(fit) {
  prepare_fit(fit, fit$unpooled)
}

# With `any_order`, sets of counts may come in another order, within groups if `by_group`. So may
# their categories if the models label them differently.
check_same_data <- function(fits, any_order = FALSE, by_group = FALSE) {
  prepared <- lapply(fits, prepare_unpooled)
  labels <- lapply(prepared, function(x) as.character(unique(x$option$labels)))
  same_labels <- all(vapply(labels, setequal, NA, labels[[1]])) && length(labels[[1]]) > 0
  observe <- function(fit, prepared) {
    sets <- prepared$sets
    counts <- prepared$response$values
    list(
      method = fit$search$method,
      timed = !is.null(prepared$times),
      data = if (any_order && prepared$response$kind == "counts") {
        sorted_sets(counts, if (same_labels) as.character(prepared$option$labels) else counts, sets, by_group)
      } else {
        list(counts, sets$first_row[sets$of_row], prepared$times[sets$of_row])
      }
    )
  }
  observations <- Map(observe, fits, prepared)
  differs <- function(field) {
    !all(vapply(observations, function(x) identical(x[[field]], observations[[1]][[field]]), NA))
  }
  if (differs("method")) {
    abort("method", "Fits by least squares and by maximum likelihood cannot be compared.")
  }
  if (differs("timed")) {
    abort("method", "A fit to choices cannot be compared with a fit to choices and times.")
  }
  if (differs("data")) {
    abort("data", "The fits are to different data: they must have the same responses, sets and order of trials.")
  }
}

sorted_sets <- function(counts, key, sets, by_group) {
  sorted <- order(sets$of_row, key, method = "radix")
  text <- vapply(split(counts[sorted], sets$of_row[sorted]), paste, "", collapse = " ", USE.NAMES = FALSE)
  sort(paste(if (by_group) group_of_sets(sets), text), method = "radix")
}

# How much an MPT's restrictions, or a PCM's bounds, take away by orders and narrowed ranges.
count_restrictions <- function(fit) {
  if (is.null(fit$model$operations)) {
    return(0)
  }
  free <- fit$model$parameters[is.na(fit$model$parameters$value), ]
  length(fit$model$orders) + sum(atan(free$lower) - atan(free$least), atan(free$most) - atan(free$upper))
}

# Checks that two fits can be tested, and decides how.
needs_bootstrap <- function(smaller, larger, names, test) {
  check_unpenalised(list(smaller, larger))
  same_kind <- is_same_kind(smaller$model, larger$model)
  restricted <- c(count_restrictions(smaller), count_restrictions(larger))
  equal_size <- total_of(smaller, "npar") == total_of(larger, "npar")
  if (!same_kind || (equal_size && (test == "chisq" || restricted[1] == restricted[2]))) {
    abort(
      "method", names[1], " and ", names[2], " are not nested: they are different models, or equally large.",
      hint = "Compare them with `compare_fits()`. An order can be tested by the bootstrap only."
    )
  }
  warn_of_doubts(smaller, larger, names)
  gains_aspects <- is_classical(larger$model) && !same_structure(smaller$model, larger$model)
  irregular <- any(is_on_edge(smaller$coefficients, larger$coefficients), sum(restricted) > 0, gains_aspects)
  if (irregular && test == "chisq") {
    warn(
      "comparison", names[1], " lies on a bound or an order, so this p-value does not hold. It is usually conservative."
    )
  }
  # Between different structures, a bound cannot be ruled out.
  test == "bootstrap" || (test == "auto" && any(irregular, !same_structure(smaller$model, larger$model)))
}

is_same_kind <- function(smaller, larger) {
  families <- c(smaller$family, larger$family)
  identical(families, c("luce", "eba")) ||
    (families[1] == families[2] && identical(smaller$settings$drifts, larger$settings$drifts))
}

same_structure <- function(one, other) {
  structure_of <- function(model) {
    list(
      model$family, model$settings$equations, model$arguments[["aspects"]], model$settings[["overlap"]],
      model$settings[["independent"]]
    )
  }
  identical(structure_of(one), structure_of(other))
}

check_unpenalised <- function(fits) {
  if (any(vapply(fits, is_penalised, NA))) {
    abort("method", "A likelihood-ratio test needs fits without a `penalty`.", hint = "Use `cross_validate()`.")
  }
}

# Whether the smaller model fixes a coefficient at an end of its range in the larger.
is_on_edge <- function(smaller, larger) {
  position <- match(larger$name, smaller$name)
  held <- smaller$value[ifelse(is.na(position), match(larger$parameter, smaller$name), position)]
  any(larger$free & (held == larger$lower | held == larger$upper), na.rm = TRUE)
}

warn_of_doubts <- function(smaller, larger, names) {
  doubt <- function(...) warn("comparison", ...)
  worse_by <- total_of(larger, "loss") - total_of(smaller, "loss")
  if (!looks_nested(prepare_unpooled(smaller), prepare_unpooled(larger))) {
    doubt(names[1], " does not look like a special case of ", names[2], ", so the test may not hold.")
  } else if (isTRUE(worse_by > 1e-6 + 1e-8 * abs(total_of(smaller, "loss")))) {
    doubt(names[2], " fits worse than ", names[1], ".", hint = "Fit it again with more `starts`.")
  }
  if (is_decided_by_noise(smaller, larger)) {
    doubt("Monte Carlo error could decide this test at the 5% level.", hint = "Fit again with more `runs`.")
  }
  is_doubtful <- function(fit) any(fit$unidentified) || !all(fit$statistics$converged)
  if (is_doubtful(smaller) || is_doubtful(larger)) {
    doubt("A fit did not converge or is not identified, so the test may not hold.")
  }
}

# Whether the larger model can give every parameter the values that the smaller can, row by row.
looks_nested <- function(smaller, larger) {
  symbols <- lapply(list(smaller, larger), function(prepared) parameter_of_symbol(prepared$model))
  if (!same_structure(smaller$model, larger$model)) {
    # Trees and aspects can be nested under other names, which only their fits can show.
    return(TRUE)
  }
  shared <- intersect(names(symbols[[1]]), names(symbols[[2]]))
  within <- function(symbol) {
    is_within(variation(smaller, symbols[[1]][[symbol]]), variation(larger, symbols[[2]][[symbol]]))
  }
  # Names that the larger model makes equal must be equal in the smaller, if only by their values.
  own <- smaller$model$parameters$value[match(symbols[[1]][shared], smaller$model$parameters$name)]
  tied <- ifelse(is.na(own), symbols[[1]][shared], own)
  has_attributes_of(smaller, larger) && all(vapply(shared, within, NA)) &&
    all(tied == tied[match(symbols[[2]][shared], symbols[[2]][shared])]) && keeps_limits(smaller$model, larger$model)
}

# A classical model may add an advantage for the first option, but must treat ties alike.
has_attributes_of <- function(smaller, larger) {
  kept <- if (is_classical(larger$model)) names(smaller$attributes) else seq_along(larger$attributes)
  isTRUE(all.equal(unname(smaller$attributes), unname(larger$attributes[kept]))) &&
    identical(smaller$model$arguments[["ties"]], larger$model$arguments[["ties"]]) &&
    identical(smaller$model$settings[["items"]], larger$model$settings[["items"]])
}

# Whether the smaller model stays within the larger one's ranges and orders.
keeps_limits <- function(smaller, larger) {
  own <- function(names) match(parameter_of_symbol(smaller)[names], smaller$parameters$name)
  held <- smaller$parameters$value
  lower <- ifelse(is.na(held), smaller$parameters$lower, held)
  upper <- ifelse(is.na(held), smaller$parameters$upper, held)
  links <- vapply(smaller$orders, own, integer(2))
  follows <- function(order) {
    ends <- own(order)
    above <- ends[1]
    for (link in seq_len(ncol(links))) {
      above <- union(above, links[2, links[1, ] %in% above])
    }
    ends[2] %in% above || upper[ends[1]] <= lower[ends[2]]
  }
  wider <- larger$parameters[is.na(larger$parameters$value), ]
  in_range <- lower[own(wider$name)] >= wider$lower & upper[own(wider$name)] <= wider$upper
  all(in_range, vapply(larger$orders, follows, NA), na.rm = TRUE)
}

parameter_of_symbol <- function(model) {
  c(stats::setNames(nm = model$parameters$name), model$aliases)
}

# How a parameter varies over the rows: its fixed value or NA, the rows that must share a value,
# and for a regression its free columns.
variation <- function(prepared, name) {
  design <- prepared$designs[[name]]
  own <- prepared$coefficients[prepared$coefficients$parameter == name, ]
  if (identical(name, prepared$model$scale) && name %in% names(prepared$model$formulas)) {
    # A reference level restricts nothing.
    own$free <- !own$name %in% names(prepared$model$fixed_coefficients) | sum(!own$free) == 1
    own$value[own$free] <- NA
  }
  group <- group_of_sets(prepared$sets)[prepared$sets$of_row]
  cell <- design[["cell"]] %||% rep(1L, length(group))
  value <- if (own$linked[1]) rep(NA_real_, length(group)) else own$value[cell]
  list(
    value = value, group = group, cell = cell, linked = own$linked[1],
    share = vctrs::vec_group_id(cbind(group * is.na(value), cell * is.na(value), value)),
    columns = function(rows) design$design[cell[rows], own$free, drop = FALSE]
  )
}

is_within <- function(smaller, larger) {
  determines <- function(fine, coarse) identical(as.vector(coarse), as.vector(coarse)[match(fine, fine)])
  held <- !is.na(larger$value)
  if (!larger$linked) {
    return(identical(smaller$value[held], larger$value[held]) && determines(larger$share, smaller$share))
  }
  if (!anyNA(smaller$value)) {
    return(TRUE)
  }
  rows <- vctrs::vec_unique_loc(cbind(as.vector(smaller$share), as.vector(larger$share)))
  cell <- smaller$cell[rows]
  columns <- if (smaller$linked) smaller$columns(rows) else outer(cell, unique(cell), `==`) + 0
  determines(larger$group, smaller$group) && all(
    abs(qr.resid(qr(larger$columns(rows)), columns)) < 1e-6 * max(abs(columns))
  )
}
