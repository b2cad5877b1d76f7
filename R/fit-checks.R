# Whether a model can be fitted to its data, by the method and from the start that were given.

check_fittable <- function(prepared, method) {
  if (method != "ls") {
    check_has_counts(prepared, method_titles[[method]])
  } else if (prepared$response$kind == "trials") {
    abort(
      "method", "Least squares needs counts or proportions, but ", code(response_name(prepared$model)),
      " has single trials.",
      hint = "Use `method = \"ml\"`, or sum the trials with `counts_from_trials()`."
    )
  }
  table <- prepared$coefficients
  for (name in names(prepared$model$formulas)) {
    aliased <- prepared$designs[[name]]$encoding$aliased
    if (length(aliased) > 0 && !name %in% parameter_of(names(prepared$model$fixed_coefficients))) {
      abort(
        "formula", "In the formula for ", code(name), ", ", enumerate(code(aliased)),
        " cannot be told from the other terms in these data.",
        hint = "Remove the term that repeats the others."
      )
    }
  }
  check_scale_varies(prepared)
  check_has_jitter(prepared, rbind(ifelse(table$free, table$lower, table$value)))
  check_time_allows(prepared)
}

check_has_counts <- function(prepared, what) {
  if (prepared$response$kind == "proportions") {
    abort(
      "method", what, " needs counts or single trials, but ", code(response_name(prepared$model)), " has proportions.",
      hint = "Give the counts, or fit with `method = \"ls\"`."
    )
  }
}

check_dense_size <- function(prepared) {
  check_limit(nrow(prepared$coefficients), limits$coefficients, "coefficients")
}

# A non-decision time held at or above a response time makes that trial impossible.
check_time_allows <- function(prepared) {
  table <- prepared$coefficients
  for (name in prepared$model$parameters$name[prepared$model$parameters$below_time]) {
    own <- table[table$parameter == name, ]
    least <- ifelse(own$linked, -Inf, ifelse(own$free, own$lower, own$value))
    cell <- if (!own$linked[1]) prepared$designs[[name]][["cell"]][prepared$sets$first_row]
    early <- prepared$times <= least[cell %||% 1]
    if (any(early)) {
      abort_sets(
        prepared$model$rt, paste("is not above the least value allowed for", code(name)),
        which(early[prepared$sets$of_row]), prepared$sets,
        hint = paste0("Lower ", code(name), ", or remove these trials.")
      )
    }
  }
}

check_start <- function(start, prepared) {
  table <- prepared$coefficients
  values <- match_values(start, prepared, "start")
  bad <- which(ifelse(table$free, values < table$lower | values > table$upper, values != table$value))[1]
  if (!is.na(bad)) {
    why <- if (table$free[bad]) "outside its bounds" else paste("but it is fixed at", table$value[bad])
    abort("parameter", "`start` gives ", code(table$name[bad]), " the value ", values[bad], ", ", why, ".")
  }
  values
}
