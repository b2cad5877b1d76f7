# Whether fits can be compared: on the same data, and for a test, nested.

check_same_data <- function(fits) {
  observations <- lapply(fits, function(fit) {
    prepared <- prepare_fit(fit)
    sets <- prepared$sets
    list(
      method = fit$search$method,
      timed = !is.null(prepared$times),
      data = list(prepared$response$values, sets$first_row[sets$of_row], prepared$times[sets$of_row])
    )
  })
  differs <- function(field) length(unique(lapply(observations, `[[`, field))) > 1
  if (differs("method")) {
    abort("method", "Fits by least squares and by maximum likelihood cannot be compared.")
  }
  if (differs("timed")) {
    abort("method", "A fit to choices cannot be compared with a fit to choices and times.")
  }
  if (differs("data")) {
    abort("data", "The fits must be to the same responses, with the same sets and in the same order.")
  }
}

check_nested <- function(smaller, larger, names) {
  same <- function(field) identical(smaller$model[[field]], larger$model[[field]])
  if (!same("family") || !same("settings") || total_of(smaller, "npar") == total_of(larger, "npar")) {
    abort(
      "method", names[1], " and ", names[2], " are not nested: they are different models, or equally large.",
      hint = "Compare them with `AIC()` or `BIC()`."
    )
  }
  warn_of_doubts(smaller, larger, names)
}

warn_of_doubts <- function(smaller, larger, names) {
  doubt <- function(...) warn("comparison", ...)
  worse_by <- total_of(larger, "loss") - total_of(smaller, "loss")
  if (!looks_nested(prepare_fit(smaller), prepare_fit(larger))) {
    doubt(names[1], " does not look like a special case of ", names[2], ", so the test may not hold.")
  } else if (isTRUE(worse_by > 1e-6 + 1e-8 * abs(total_of(smaller, "loss")))) {
    doubt(names[2], " fits worse than ", names[1], ".", hint = "Fit it again with more `starts`.")
  }
  held <- smaller$model$parameters$value
  wider <- larger$model$parameters[match(smaller$model$parameters$name, larger$model$parameters$name), ]
  on_bound <- is.na(wider$value) & (held == wider$lower | held == wider$upper)
  if (any(on_bound, na.rm = TRUE)) {
    doubt(
      names[1], " fixes ", enumerate(code(wider$name[which(on_bound)])), " on a bound, so the test is conservative."
    )
  }
  is_doubtful <- function(fit) any(fit$unidentified) || !all(fit$statistics$converged)
  if (is_doubtful(smaller) || is_doubtful(larger)) {
    doubt("A fit did not converge or is not identified, so the test may not hold.")
  }
}

# Whether the larger model can give every parameter the values that the smaller can, row by row.
looks_nested <- function(smaller, larger) {
  shared <- intersect(names(smaller$designs), names(larger$designs))
  isTRUE(all.equal(unname(smaller$attributes), unname(larger$attributes))) &&
    all(vapply(shared, function(name) is_within(variation(smaller, name), variation(larger, name)), NA))
}

# How a parameter varies over the rows: its fixed value or NA, the rows that must share a value,
# and for a regression its free columns.
variation <- function(prepared, name) {
  design <- prepared$designs[[name]]
  own <- prepared$coefficients[prepared$coefficients$parameter == name, ]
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
