# Numbers, sorts and matches the rows of key columns.

# Numbers the distinct rows of a list of columns, in order of appearance.
group_ids <- function(columns, rows = vctrs::vec_size(columns[[1]])) {
  as_codes <- function(x) {
    is_plain <- is.null(dim(x)) && (is.factor(x) || (is.numeric(x) && !is.object(x)))
    if (is_plain) x else vctrs::vec_group_id(x)
  }
  call_core(rust_group_ids, lapply(columns, as_codes), as.integer(rows), label = "Reading", brief = rows < 1e5)
}

# The distinct `keys`, and each row's place among them. Numbers sort by value, factors by level and
# text by code point, whatever the locale.
sorted_groups <- function(keys) {
  id <- group_ids(keys, nrow(keys))
  distinct <- vctrs::vec_slice(keys, rust_first_rows(id))
  sorted <- if (length(keys) > 0) do.call(order, c(unname(as.list(distinct)), method = "radix")) else 1L
  list(keys = vctrs::vec_slice(distinct, sorted), of_row = order(sorted)[id])
}

sorted_keys <- function(keys) {
  sorted_groups(keys)$keys
}

# Each label's place among the `known` ones, or 0. Only the distinct labels are turned into text.
label_positions <- function(labels, known) {
  id <- group_ids(list(labels))
  match(as_label(vctrs::vec_slice(labels, rust_first_rows(id))), known, 0L)[id]
}

# Matches rows as they print, so that the number 1 is the label "1".
match_labels <- function(keys, known) {
  codes <- function(key, own) {
    labels <- as_label(vctrs::vec_unique(own))
    c(label_positions(own, labels), label_positions(key, labels))
  }
  id <- group_ids(Map(codes, keys[names(known)], known))
  own <- seq_len(nrow(known))
  rust_first_rows(id[own])[id[nrow(known) + seq_len(nrow(keys))]]
}

bin_sums <- function(x, bin, count = max(bin)) {
  rust_bin_sums(as.double(x), as.integer(bin), count)
}

as_sorted_factor <- function(columns, label) {
  sorted <- sorted_groups(vctrs::new_data_frame(columns))
  structure(sorted$of_row, levels = make.unique(label(sorted$keys)), class = "factor")
}
