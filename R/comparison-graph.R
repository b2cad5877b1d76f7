# Whether the choices connect the options well enough for a finite estimate.

# Whether each group is `sound`, and a function that raises the error of one that is not.
judge_comparisons <- function(prepared) {
  groups <- seq_len(length(prepared$sets$group_starts) - 1)
  graph <- if (is_classical(prepared$model) && prepared$model$penalty == 0) comparison_graph(prepared)
  if (is.null(graph)) {
    return(list(sound = groups > 0))
  }
  component <- graph_components(graph, graph$counts)
  # An aspect's weight can be 0, which explains an option that never wins.
  counted <- if (isFALSE(prepared$model$settings[["overlap"]])) graph$is_fixed | !is_winless(graph) else TRUE
  is_split <- tabulate(graph$group[counted][!duplicated(component[counted])], length(groups)) > 1
  explain <- function(group) {
    if (is_split[group]) {
      explain_graph(prepared, graph, component, group)
    }
    abort(
      "data", "The sets with ", describe_keys(vctrs::vec_slice(prepared$sets$groups, group)),
      " lack the reference option, ", quoted(graph$labels[graph$cell[graph$is_fixed][1]]), ".",
      hint = "Put one that every group has in `fixed`, or fit the groups one by one."
    )
  }
  list(sound = !is_split & (groups %in% graph$group[graph$is_fixed] | !any(graph$is_fixed)), explain = explain)
}

# A node for each cell of the scale in each group. Fixed cells have known ratios, and so share one.
# Rows are in the core's order. NULL if the graph does not decide whether there is an estimate.
comparison_graph <- function(prepared) {
  model <- prepared$model
  design <- prepared$designs[[model$scale]]
  table <- prepared$coefficients[prepared$coefficients$parameter == model$scale, ]
  spans_sets <- is.null(model$concave) && length(design$encoding$levels) > 1
  if (any(!isTRUE(design$by_option), table$linked, !any(table$free), spans_sets, has_own_bounds(model, model$scale))) {
    return(NULL)
  }
  sets <- prepared$sets
  is_fixed <- !table$free & (model$scale == "mu" | table$value != 0)
  cell <- in_core_order(design$cell, sets)
  merged <- replace(seq_along(is_fixed), is_fixed, which(is_fixed)[1])[cell]
  group <- rep(group_of_sets(sets), sets$sizes)
  node <- group_ids(list(group, merged))
  first <- rust_first_rows(node)
  counts <- in_core_order(prepared$response$values, sets)
  if (model$has_ties) {
    counts <- counts + rep(counts[c(FALSE, FALSE, TRUE)], each = 3)
  }
  list(
    node = node, counts = counts, observed = rep(prepared$response$totals > 0, sets$sizes), starts = sets$starts,
    cell = merged[first], group = group[first], is_fixed = is_fixed[merged[first]],
    labels = substring(table$name, nchar(model$scale) + 2, nchar(table$name) - 1)
  )
}

is_winless <- function(graph) {
  occurs <- function(rows) tabulate(graph$node[rows], length(graph$cell)) > 0
  occurs(graph$observed) & !occurs(graph$counts > 0)
}

graph_components <- function(graph, counts) {
  rust_components(graph$node, as.double(counts), graph$starts, length(graph$cell))
}

# The strongly connected component of each node, for a row of `arrows` from one to another.
graph_of_arrows <- function(arrows, nodes) {
  rust_components(as.integer(t(arrows)), rep(c(1, 0), nrow(arrows)), 2L * 0:nrow(arrows), nodes)
}

explain_graph <- function(prepared, graph, component, group) {
  own <- which(graph$group == group)
  own <- own[order(graph$cell[own])]
  members <- function(parts) unname(split(graph$labels[graph$cell[own]], parts[own]))
  islands <- members(graph_components(graph, graph$observed))
  if (length(islands) > 1) {
    islands <- islands[order(lengths(islands))]
    reason <- paste0(
      "the options fall into ", length(islands), " parts that were never compared with each other: ",
      enumerate(vapply(islands, describe_options, ""))
    )
    abort_no_estimate(prepared, group, reason, options = islands, hint = "Fit each part by itself.")
  }
  of_row <- component[graph$node]
  set <- rep(seq_len(length(graph$starts) - 1), diff(graph$starts))
  chosen <- which(graph$counts > 0)
  winner <- of_row[chosen][match(set, set[chosen])]
  across <- which(of_row != winner)
  parts <- members(component)
  ids <- sort(unique(component[own]))
  # The bulk of the options needs no naming.
  is_named <- lengths(parts) <= sort(lengths(parts), decreasing = TRUE)[2]
  ends <- list(lose = parts[is_named & !ids %in% of_row[across]], win = parts[is_named & !ids %in% winner[across]])
  ends <- ends[lengths(ends) > 0]
  reason <- paste(unlist(Map(describe_end, ends, names(ends))), collapse = "; ")
  abort_no_estimate(prepared, group, reason, options = unname(do.call(c, ends)))
}

describe_options <- function(labels) {
  if (length(labels) == 1) quoted(labels) else paste0("{", enumerate(quoted(labels)), "}")
}

describe_end <- function(parts, verb) {
  paste0(
    enumerate(vapply(parts, describe_options, ""), 10), " never ", verb, if (sum(lengths(parts)) == 1) "s",
    if (max(lengths(parts)) > 1) " against the others"
  )
}
