# Finds the choice sets in long data. The core needs each group's sets, and each set's rows, to be
# adjacent: `order` sorts the rows so, and is NULL if they already are.

# `keys` are the columns that identify a set, and `by` those that identify a group.
find_sets <- function(keys, by = list()) {
  keys <- vctrs::new_data_frame(c(by, keys[setdiff(names(keys), names(by))]))
  set <- group_ids(keys)
  first <- rust_first_rows(set)
  groups <- NULL
  group <- rep(1L, length(first))
  if (length(by) > 0) {
    sorted <- sorted_groups(vctrs::vec_slice(keys[names(by)], first))
    groups <- sorted$keys
    group <- sorted$of_row
    by_group <- order(group, method = "radix")
    set <- order(by_group)[set]
    first <- first[by_group]
  }
  sizes <- tabulate(set, length(first))
  list(
    keys = keys,
    of_row = set,
    first_row = first,
    sizes = sizes,
    starts = c(0L, cumsum(sizes)),
    order = if (is.unsorted(set)) order(set, method = "radix"),
    groups = groups,
    group_starts = c(0L, cumsum(tabulate(group)))
  )
}

# For a model that needs each set's rows in the order of `key`.
sort_within_sets <- function(sets, key) {
  sorted <- order(sets$of_row, key, method = "radix")
  replace(sets, "order", list(if (is.unsorted(sorted)) sorted))
}

in_core_order <- function(x, sets) {
  if (is.null(sets$order)) x else x[sets$order]
}

in_data_order <- function(x, sets) {
  if (!is.null(sets$order)) {
    x[sets$order] <- x
  }
  x
}

group_of_sets <- function(sets) {
  rep.int(seq_len(length(sets$group_starts) - 1), diff(sets$group_starts))
}

# The coarser groups that some of the `by` columns of `sets` make, and each set's among them.
coarser_groups <- function(sets, by) {
  if (length(by) == 0) {
    return(list(groups = NULL, of_set = rep(1L, length(sets$sizes))))
  }
  sorted <- sorted_groups(sets$groups[by])
  list(groups = sorted$keys, of_set = sorted$of_row[group_of_sets(sets)])
}

# `x` is in the data's order.
set_sums <- function(x, sets) {
  rust_run_sums(as.double(in_core_order(x, sets)), sets$starts)
}

# `x` has a value for each set.
group_sums <- function(x, sets) {
  rust_run_sums(as.double(x), sets$group_starts)
}

describe_first_set <- function(sets, row) {
  paste0("The first is in the set with ", describe_keys(vctrs::vec_slice(sets$keys, row)), ".")
}

abort_sets <- function(column, problem, rows, sets, hint = NULL) {
  abort_rows(column, problem, rows, hint = c(describe_first_set(sets, min(rows)), hint))
}

merged_hint <- paste(
  "If different sets share these values, add the variable that tells them apart after the bar,",
  "as in `| subject + trial`."
)

# `x` is numeric.
varies_within_sets <- function(x, sets) {
  rust_varies(as.double(x), sets$of_row, sets$first_row)
}

check_constant_in_sets <- function(x, name, sets, hint = NULL) {
  if (varies_within_sets(x, sets)) {
    rows <- which(x != x[sets$first_row][sets$of_row])
    abort_sets(name, "varies within a set", rows, sets, hint = c(hint, merged_hint))
  }
}

check_set_sizes <- function(sets, most) {
  name <- paste(names(sets$keys), collapse = " + ")
  if (min(sets$sizes) < 2) {
    abort_sets(name, "identifies a set of one option", sets$first_row[sets$sizes < 2], sets, hint = paste(
      "Data need a row for each option offered.", "`choices_from_wide()` converts data with a row for each trial."
    ))
  }
  if (max(sets$sizes) > most) {
    row <- sets$first_row[which.max(sets$sizes)]
    abort(
      "limit", "The set with ", describe_keys(vctrs::vec_slice(sets$keys, row)), " has ",
      big_number(max(sets$sizes)), " options, and the limit is ", most, ".",
      hint = merged_hint
    )
  }
}

check_distinct_options <- function(labels, name, sets) {
  label <- group_ids(list(labels))
  if (rust_runs_repeat(in_core_order(label, sets), sets$starts)) {
    rows <- which(duplicated(as.double(sets$of_row) * max(label) + label))
    abort_sets(name, "names an option twice in a set", rows, sets, hint = merged_hint)
  }
}

describe_sets <- function(sizes, trees) {
  range <- unique(range(sizes))
  nouns <- if (trees) c("tree", "categories") else c("set", "options")
  paste0(count_of(length(sizes), nouns[1]), " of ", paste(range, collapse = " to "), " ", nouns[2])
}

# Unlabelled options are numbered by their position in the set.
option_factor <- function(prepared) {
  labels <- prepared$option$labels %||% in_data_order(sequence(prepared$sets$sizes), prepared$sets)
  as_sorted_factor(list(option = labels), function(keys) as_label(keys$option))
}
