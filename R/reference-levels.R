# The coefficients that are held because the likelihood cannot see a parameter's origin or unit.

# Fixes, for each relative parameter, the first cell or the intercept, unless the user has fixed another.
hold_references <- function(table, model, designs) {
  table$value[startsWith(table$name, "overlap[(none)") & is.na(table$value) & is_classical(model)] <- 0
  for (name in model$parameters$name[model$parameters$relative]) {
    own <- which(table$parameter == name)
    reference <- c(model$references, rlang::rep_named(name, 1))[[name]]
    encoding <- designs[[name]]$encoding
    kindred <- table$parameter %in% c(name, if (model$family == "eba") model$shared)
    # A value of 0 sets no unit.
    is_anchor <- kindred & !table$linked & !is.na(table$value) & (table$value != 0 | reference == 0)
    if (table$linked[own[1]]) {
      held <- own[is.na(table$value[own]) & table$name[own] %in% c(paste0(name, ":(Intercept)"), encoding$cancelled)]
      level <- rust_apply_link(reference, link_range(model, name))
      table$value[held] <- if (any(is_anchor)) NA else level * encoding$constant[match(held, own)]
    } else if (isTRUE(model$as_shares) && !any(is_anchor, table$linked[kindred])) {
      table$share <- kindred & is.na(table$value)
    } else if (!any(is_anchor[-own])) {
      strata <- encoding$strata %||% rep(1L, length(own))
      open <- which(is.na(table$value[own]) & !strata %in% strata[is_anchor[own]])
      table$value[own[open[!duplicated(strata[open])]]] <- reference
    }
  }
  table
}

# Adds to the encoding of a scale what the options of a set have in common, and so cancels: for cells
# the `strata` that each need a reference, and for a regression the columns that are `cancelled`.
note_cancelling <- function(design, sets) {
  is_constant <- function(x) !varies_within_sets(x[design$cell], sets)
  encoding <- design$encoding
  if (is.null(design[["design"]])) {
    common <- if (length(encoding$cells) > 1) Filter(is_constant, encoding$cells)
    design$encoding$strata <- if (length(common) > 0) group_ids(common)
    return(design)
  }
  used <- attr(encoding$terms, "factors") > 0
  is_marginal <- rowSums(crossprod(used) == colSums(used)) > 1
  columns <- which(c(FALSE, is_marginal)[attr(design$design, "assign") + 1])
  constant <- vapply(columns, function(column) is_constant(design$design[, column]), NA)
  design$encoding$cancelled <- design$names[c(columns[constant], utils::head(which(level_columns(design)), 1))]
  design
}
