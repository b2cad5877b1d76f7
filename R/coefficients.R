# The coefficients of a model on its data, and users' values for them.

coefficient_table <- function(model, designs) {
  names <- lapply(designs, `[[`, "names")
  check_limit(sum(lengths(names)), if (is.null(model$concave)) limits$coefficients else limits$concave, "coefficients")
  owner <- lapply(model$parameters, rep, lengths(names))
  linked <- rep(vapply(designs, function(design) !is.null(design[["design"]]), NA), lengths(names))
  # Like a regression, a parameter with group effects ranges over its whole link.
  varying <- owner$name %in% varying_parameters(model)
  owner$lower[varying] <- owner$link_lower[varying]
  owner$upper[varying] <- owner$link_upper[varying]
  table <- list(
    name = unlist(names, use.names = FALSE),
    parameter = owner$name,
    linked = unname(linked),
    value = owner$value,
    lower = unname(ifelse(linked, -Inf, owner$lower)),
    upper = unname(ifelse(linked, Inf, owner$upper))
  )
  fixed <- model$fixed_coefficients
  check_coefficient_names(names(fixed), table, "`fixed`")
  table$value[match(names(fixed), table$name)] <- fixed
  if (any(model$parameters$relative)) {
    table <- hold_references(table, model, designs)
  }
  if (!is.null(model[["patterns"]])) {
    table$share <- table$parameter %in% model$patterns$parameter & is.na(table$value)
  }
  table$free <- is.na(table$value)
  vctrs::new_data_frame(table)
}

check_coefficient_names <- function(names, table, source) {
  unknown <- setdiff(names, table$name)
  if (length(unknown) > 0) {
    siblings <- table$name[table$parameter == parameter_of(unknown[1])]
    abort(
      "parameter", source, " names ", code(unknown[1]), ", which is not a coefficient for these data.",
      hint = if (length(siblings) > 0) paste0("That parameter has ", enumerate(code(siblings), 10), ".")
    )
  }
}

# A value for each coefficient, NA where `values` has none.
match_values <- function(values, prepared, argument) {
  if (is.null(values)) {
    return(rep(NA_real_, nrow(prepared$coefficients)))
  }
  values <- resolve_aliases(check_named_numbers(values, argument), prepared$model$aliases)
  check_values(values, prepared$model$parameters, code(argument))
  spread_values(values, prepared, code(argument))
}

# A parameter's name sets all its cells.
spread_values <- function(values, prepared, source) {
  table <- prepared$coefficients
  is_whole <- names(values) == parameter_of(names(values))
  whole <- expand_kin(values[is_whole], prepared$model$parameters, source)
  linked <- intersect(names(whole), table$parameter[table$linked])
  if (length(linked) > 0) {
    abort(
      "parameter", source, " gives one value for ", code(linked[1]), ", which is a regression.",
      hint = paste0("Give ", enumerate(code(table$name[table$parameter == linked[1]]), 10), ".")
    )
  }
  matched <- unname(whole[table$parameter])
  # A cell that is fixed by name keeps its value unless it is named again.
  matched[table$name %in% names(prepared$model$fixed_coefficients)] <- NA
  single <- values[!is_whole]
  position <- match(names(single), table$name)
  matched[position[!is.na(position)]] <- single[!is.na(position)]
  check_coefficient_names(setdiff(names(single), spare_cells(names(single), table)), table, source)
  matched
}

# Values for cells that these data lack are harmless once every cell that they have is named.
spare_cells <- function(names, table) {
  is_cell <- startsWith(table$name, paste0(table$parameter, "["))
  complete <- setdiff(table$parameter[is_cell & table$free], table$parameter[table$free & !table$name %in% names])
  names[parameter_of(names) %in% complete & startsWith(names, paste0(parameter_of(names), "["))]
}

# One row of coefficients from `params`, which must cover the free ones and may replace fixed ones.
resolve_params <- function(params, prepared) {
  check_no_effects(prepared$model, "A likelihood at given `params`")
  table <- prepared$coefficients
  values <- match_values(params, prepared, "params")
  values[is.na(values)] <- table$value[is.na(values)]
  if (anyNA(values)) {
    abort("parameter", "`params` has no value for ", enumerate(code(table$name[is.na(values)]), 10), ".")
  }
  matrix(values, 1)
}

# The same for each row of a matrix.
resolve_rows <- function(params, prepared) {
  # Values are in range if the extremes are.
  resolve_params(apply(params, 2, min), prepared)
  resolved <- resolve_params(apply(params, 2, max), prepared)[rep(1, nrow(params)), , drop = FALSE]
  # Aliases must agree in every row, and so must be the same column.
  twins <- stats::setNames(group_ids(list(as.list(as.data.frame(params)))), colnames(params))
  source <- match(spread_values(resolve_aliases(twins, prepared$model$aliases), prepared, "`params`"), twins)
  resolved[, !is.na(source)] <- params[, source[!is.na(source)]]
  resolved
}
