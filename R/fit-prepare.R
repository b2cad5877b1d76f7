# Prepares data again for a fit's methods, in the fit's own encoding.

# The fit's own data, or new data in its encoding, with the row of estimates for each group there.
# `within` names further columns that split the groups.
prepare_fit <- function(fit, data = NULL, observed = TRUE, within = NULL) {
  model <- fit$model
  data <- if (is.null(data)) fit$data else as_model_data(model, data)
  prepared <- prepare(model, data, unique(c(names(fit$groups), within)), observed, fit$encoding)
  row <- rep(1, length(prepared$sets$group_starts) - 1)
  if (!is.null(fit$groups)) {
    row <- match_labels(prepared$sets$groups[names(fit$groups)], fit$groups)
    if (anyNA(row)) {
      unseen <- describe_keys(vctrs::vec_slice(prepared$sets$groups, is.na(row)))
      abort("data", "The fit has no group with ", enumerate(unseen, last = "or"), ".")
    }
  }
  prepared$data <- data
  prepared$estimates <- fit$estimates[row, , drop = FALSE]
  prepared$posterior <- if (is_bayes(fit)) list(fit = fit, groups = row)
  prepared
}

# The columns that `condition` names, with a value for each long row.
condition_columns <- function(condition, prepared) {
  columns <- named_columns(check_names(condition, "condition"), prepared$data)
  lapply(columns, rep, each = prepared$predictors$rows_each)
}

# With `by`, a group has no estimate for a cell that it never met, or if its fit failed.
check_estimated <- function(prepared) {
  group <- function() group_of_sets(prepared$sets)[prepared$sets$of_row]
  table <- prepared$coefficients
  # A tree reads only some parameters, so its probabilities show whether one is lacking.
  if (anyNA(prepared$estimates) && !is.null(prepared$model$operations)) {
    return(prepared)
  }
  for (j in which(colSums(is.na(prepared$estimates)) > 0)) {
    design <- prepared$designs[[table$parameter[j]]]
    column <- match(table$name[j], design$names)
    used <- if (table$linked[j]) design$design[design$cell, column] != 0 else (design[["cell"]] %||% 1) == column
    rows <- which(used & is.na(prepared$estimates[group(), j]))
    if (length(rows) > 0) {
      abort("data", "The fit has no estimate of ", code(table$name[j]), " for the group of ", describe_rows(rows), ".")
    }
  }
  prepared
}

# As `prepare_fit()`, for the fitted members of a hierarchy, a typical one, or new ones.
prepare_members <- function(fit, data, effects, seed) {
  check_one_of(effects, "effects", c("fitted", "typical", "new"))
  if (effects != "fitted" && length(fit$model$effects) == 0) {
    abort("argument", "`effects = ", quoted(effects), "` needs a model with group effects.")
  }
  if (effects == "typical") {
    fit$model <- without_effects(fit$model)
  }
  if (effects == "new") {
    fit$encoding$effects$levels <- NULL
  }
  prepared <- prepare_fit(fit, data, observed = FALSE)
  prepared$posterior$new_seed <- if (effects == "new") choose_seed(seed)
  prepared
}

# The columns that tell a fit's people apart.
person_columns <- function(fit) {
  model <- fit$model
  union(names(fit$groups), model$person %||% if (length(model$effects) > 0) model$effects[[1]]$variables)
}
