# Encodes group effects. A factor has a column for each effect that its levels have, and its
# coefficients follow the population's, one level's after another's.

encode_effects <- function(prepared, encoding) {
  effects <- prepared$model$effects
  if (length(effects) == 0) {
    return(NULL)
  }
  terms <- lapply(seq_along(effects), function(index) {
    encode_slopes(effects[[index]], prepared, encoding$slopes[[index]])
  })
  is_beta <- effect_field(effects, "distribution") == "beta"
  key <- paste(effect_field(effects, "factor"), ifelse(is_beta, seq_along(effects), 0))
  factors <- unname(split(terms, factor(key, unique(key[order(is_beta)]))))
  first <- nrow(prepared$coefficients)
  for (index in seq_along(factors)) {
    factors[[index]] <- encode_factor(factors[[index]], prepared, first, encoding$levels[[index]])
    first <- first + length(factors[[index]]$names)
  }
  check_limit(first - nrow(prepared$coefficients), limits$effects, "group effects")
  list(
    factors = factors,
    names = unlist(lapply(factors, `[[`, "names")),
    spreads = vctrs::vec_rbind(!!!lapply(factors, spread_table)),
    encoding = list(slopes = lapply(terms, `[[`, "encoding"), levels = lapply(factors, `[[`, "keys"))
  )
}

# Adds a row of `weights` for each of the term's cells, with a column for each of its effects.
encode_slopes <- function(term, prepared, encoding) {
  predictors <- prepared$predictors
  if (is_constant_formula(term$slopes)) {
    return(c(term, list(cell = rep(1L, nrow(predictors$data)), weights = matrix(1), columns = term$parameter)))
  }
  parameter <- parameter_row(prepared$model, term$parameter)
  design <- encode_parameter(parameter, term$slopes, predictors, encoding, as_cells = FALSE)
  columns <- replace(design$names, colnames(design$design) == "(Intercept)", term$parameter)
  c(term, list(cell = design$cell, weights = design$design, columns = columns, encoding = design$encoding))
}

encode_factor <- function(terms, prepared, first, keys) {
  name <- terms[[1]]$factor
  levels <- encode_levels(terms, prepared, keys)
  set_of <- function(term, index) {
    shared <- if (is.null(term$label)) index else paste("label", term$label)
    if (term$correlated) rep(shared, length(term$columns)) else paste(index, term$columns)
  }
  set <- unlist(Map(set_of, terms, seq_along(terms)))
  set <- match(set, unique(set))
  columns <- unlist(lapply(terms, `[[`, "columns"))[order(set)]
  if (anyDuplicated(columns)) {
    abort("formula", code(columns[anyDuplicated(columns)]), " has the same effect of ", code(name), " twice.")
  }
  check_limit(length(columns), limits$effect_columns, paste("effects for each level of", code(name)))
  labels <- rep(group_labels(levels$keys), each = length(columns))
  c(levels, list(
    name = name, terms = terms, first = first, columns = columns, set = sort(set),
    is_beta = terms[[1]]$distribution == "beta", names = paste0("effect(", columns, "|", name, ")[", labels, "]")
  ))
}

encode_levels <- function(terms, prepared, keys) {
  predictors <- prepared$predictors
  name <- terms[[1]]$factor
  given <- vctrs::new_data_frame(named_columns(terms[[1]]$variables, predictors$data))
  cell <- group_ids(given, nrow(given))
  for (term in terms) {
    if (!parameter_row(prepared$model, term$parameter)$by_option) {
      check_set_level(cell, given, term$parameter, predictors$sets)
    }
  }
  keys <- keys %||% sorted_keys(given)
  distinct <- vctrs::vec_slice(given, rust_first_rows(cell))
  level <- match_labels(distinct, keys)
  if (anyNA(level)) {
    unseen <- enumerate(quoted(group_labels(vctrs::vec_slice(distinct, is.na(level)))))
    abort_rows(
      name, paste0("has a level that the fit has not seen (", unseen, ")"), which(is.na(level)[cell]),
      hint = "`predict()` and `simulate()` take `effects = \"new\"` or `effects = \"typical\"` for such levels."
    )
  }
  list(keys = keys, level = level[cell])
}

# The pairs of a factor's columns that are correlated, in the core's order.
correlated_pairs <- function(factor) {
  which(outer(factor$set, factor$set, `==`) & upper.tri(diag(length(factor$set))), arr.ind = TRUE)
}

# What the core reports of a factor's distribution.
spread_table <- function(factor) {
  pairs <- correlated_pairs(factor)
  type <- c(if (factor$is_beta) c("shape1", "shape2"), rep(c("sd", "cor"), c(length(factor$columns), nrow(pairs))))
  of <- c(
    rep(factor$columns, 1 + 2 * factor$is_beta),
    paste(factor$columns[pairs[, 1]], factor$columns[pairs[, 2]], sep = ",")
  )
  vctrs::new_data_frame(list(name = paste0(type, "(", of, "|", factor$name, ")"), type = sub("[12]", "", type)))
}

is_spread_name <- function(names) {
  grepl("^(sd|cor|shape[12])[(]", names)
}

# Adds to a study a second map, in which a varying parameter has a coefficient for each of its cells.
add_effects <- function(study, prepared) {
  model <- prepared$model
  position <- function(names) match(names, model$parameters$name)
  neighbours <- effect_neighbours(model)
  study$expanded <- study$terms
  study$effects <- length(prepared$effects$names)
  first <- nrow(prepared$coefficients) + study$effects
  for (name in names(neighbours)) {
    own <- position(name)
    read <- lapply(study$expanded[c(own, position(unlist(neighbours[[name]])))], `[[`, "cell")
    cells <- varying_cells(prepared, name, read[lengths(read) > 0])
    study$terms[[own]]$below_time <- FALSE
    study$expanded[[own]] <- list(
      first = first, count = cells$count, cell = cells$cell, by_option = cells$by_option, below_time = FALSE
    )
    study$varying[[name]] <- c(
      cells[c("effects", "weights", "width")], lapply(neighbours[[name]], function(side) position(side) - 1L),
      list(parameter = own - 1L, link_range = study$terms[[own]]$link_range)
    )
    first <- first + cells$count
  }
  study
}

# Rows share a cell if they share their effects, their weights, and the cells in `read`.
varying_cells <- function(prepared, parameter, read) {
  sets <- prepared$sets
  source <- in_core_order(rep(seq_len(nrow(prepared$predictors$data)), each = prepared$predictors$rows_each), sets)
  owned <- function(factor) {
    lapply(Filter(function(term) term$parameter == parameter, factor$terms), function(term) list(factor, term))
  }
  pairs <- do.call(c, lapply(prepared$effects$factors, owned))
  keys <- c(read, lapply(pairs, function(x) x[[1]]$level[source]), lapply(pairs, function(x) x[[2]]$cell[source]))
  cell <- group_ids(keys)
  rows <- source[rust_first_rows(cell)]
  coefficients <- function(factor, term) {
    outer(
      factor$first + (factor$level[rows] - 1L) * length(factor$columns), match(term$columns, factor$columns) - 1L, `+`
    )
  }
  effects <- do.call(cbind, lapply(pairs, function(x) coefficients(x[[1]], x[[2]])))
  weights <- do.call(cbind, lapply(pairs, function(x) x[[2]]$weights[x[[2]]$cell[rows], , drop = FALSE]))
  list(
    cell = cell, count = length(rows), effects = as.integer(t(effects)), weights = as.double(t(weights)),
    width = ncol(effects), by_option = any(cell != rep(cell[sets$starts[-length(sets$starts)] + 1L], sets$sizes))
  )
}
