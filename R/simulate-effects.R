# New group effects, drawn from their distributions.

# A column with the coefficients and the spreads in `params`. Correlations are 0 unless given.
resolve_hierarchy <- function(params, prepared) {
  params <- check_named_numbers(params, "params")
  table <- prepared$effects$spreads
  given <- params[is_spread_name(names(params))]
  names(given) <- with_pairs_in_order(names(given), table$name)
  unknown <- setdiff(names(given), table$name)
  if (length(unknown) > 0) {
    abort(
      "parameter", "`params` names ", code(unknown[1]), ", which this model does not have.",
      hint = paste0("It has ", enumerate(code(table$name), 20), ".")
    )
  }
  spreads <- stats::setNames(given[table$name], table$name)
  spreads[table$type == "cor" & is.na(spreads)] <- 0
  for (factor in Filter(function(factor) factor$is_beta, prepared$effects$factors)) {
    own <- spread_table(factor)$name
    spreads[own[3]] <- 0
    params[factor$columns] <- beta_mean(spreads[own[1:2]], link_range(prepared$model, factor$columns))
  }
  check_spreads(spreads, table$type)
  prepared$model <- without_effects(prepared$model)
  coefficients <- resolve_params(params[!is_spread_name(names(params))], prepared)
  values <- c(stats::setNames(as.vector(coefficients), prepared$coefficients$name), spreads)
  array(values, c(length(values), 1, 1), list(names(values), NULL, NULL))
}

with_pairs_in_order <- function(names, known) {
  swapped <- sub("^cor[(](.*),(.*)[|]", "cor(\\2,\\1|", names)
  ifelse(!names %in% known & swapped %in% known, swapped, names)
}

beta_mean <- function(shapes, range) {
  range[1] + diff(range) * shapes[[1]] / sum(shapes)
}

check_spreads <- function(spreads, type) {
  if (anyNA(spreads)) {
    abort("parameter", "`params` has no value for ", enumerate(code(names(spreads)[is.na(spreads)]), 10), ".")
  }
  bad <- which(!is.finite(spreads) | ifelse(type == "cor", abs(spreads) >= 1, spreads < smallest * (type == "shape")))
  if (length(bad) > 0) {
    abort("parameter", "`params` gives ", code(names(bad)[1]), " the impossible value ", spreads[bad[1]], ".")
  }
}

# `values` has coefficients and spreads, by groups, by draws that are recycled to `count`. The result
# has coefficients and effects.
with_new_effects <- function(prepared, values, count, seed) {
  names <- c(prepared$coefficients$name, prepared$effects$names)
  groups <- dim(values)[2]
  check_limit(as.double(length(names)) * groups * count, limits$values, "simulated effects")
  sources <- matrix(values, dim(values)[1], dimnames = list(rownames(values), NULL))
  # The responses take the seed itself.
  uniforms <- matrix(
    rust_uniforms(length(prepared$effects$names) * groups * count, bitwXor(seed, 1L)), ncol = groups * count
  )
  draw <- function(index) {
    source <- sources[, (index - 1) %% ncol(sources) + 1]
    effects <- lapply(prepared$effects$factors, function(factor) {
      own <- uniforms[factor$first - nrow(prepared$coefficients) + seq_along(factor$names), index]
      draw_factor(factor, source[spread_table(factor)$name], own)
    })
    c(source[prepared$coefficients$name], unlist(effects))
  }
  array(
    vapply(seq_len(groups * count), draw, numeric(length(names))),
    c(length(names), groups, count), list(names, NULL, NULL)
  )
}

draw_factor <- function(factor, spreads, uniforms) {
  if (factor$is_beta) {
    return(stats::qnorm(stats::qbeta(uniforms, spreads[1], spreads[2])) - stats::qnorm(beta_mean(spreads[1:2], 0:1)))
  }
  size <- length(factor$columns)
  correlations <- replace(diag(size), correlated_pairs(factor), spreads[-seq_len(size)])
  root <- tryCatch(chol(correlations), error = function(error) {
    abort("parameter", "No effects of ", code(factor$name), " can have all these correlations at once.")
  })
  as.vector(spreads[seq_len(size)] * crossprod(root, matrix(stats::qnorm(uniforms), size)))
}
