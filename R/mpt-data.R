# Reads an MPT's counts, which come with a row for each person, into the long form of other models.

identifier_names <- c("id", "subject", "participant", "person", "row")

#' @export
as_model_data.cogchoice_mpt <- function(model, data) { # nolint: object_name.
  if (missing(data)) {
    return(check_data(data))
  }
  if (is.null(data)) {
    return(vctrs::new_data_frame(n = 1L))
  }
  if (rlang::is_string(data)) {
    return(read_mdt(data))
  }
  if (is.numeric(data) && length(dim(data)) <= 2) {
    data <- table_of_counts(model, if (is.matrix(data)) data else matrix(data, 1, dimnames = list(NULL, names(data))))
  }
  if (!is.data.frame(data)) {
    abort_type("data", "a numeric vector or matrix of counts, a data frame, or the path of an .mdt file", data)
  }
  check_data(data)
}

table_of_counts <- function(model, counts) {
  categories <- model$categories
  names <- colnames(counts)
  if (is.null(names)) {
    chosen <- model$arguments$counts
    names <- if (is.character(chosen) && length(chosen) == ncol(counts) && categories$sorted) {
      chosen
    } else if (is.numeric(chosen)) {
      paste0("V", seq_len(ncol(counts)))
    } else {
      check_column_count(ncol(counts), categories)
      check_order_is_clear(categories)
      categories$category
    }
  }
  columns <- stats::setNames(lapply(seq_len(ncol(counts)), function(column) as.vector(counts[, column])), names)
  data <- vctrs::new_data_frame(columns, n = nrow(counts))
  if (nrow(counts) > 1 && !is.null(rownames(counts))) {
    rownames(data) <- make.unique(rownames(counts))
  }
  data
}

check_column_count <- function(count, categories, names = NULL) {
  if (count != length(categories$category)) {
    abort(
      "data", "The model has ", length(categories$category), " categories, but `data` has ", count_of(count, "column"),
      " of counts", if (length(names) > 0) paste0(" (", enumerate(code(names)), ")"), ".",
      hint = "`counts` picks the columns."
    )
  }
}

check_order_is_clear <- function(categories) {
  if (!categories$sorted) {
    abort(
      "data", "The counts are not named after the categories, and could be in the order of the model's file or sorted.",
      hint = paste0(
        "Name them, or give the model `order = \"file\"` or `order = \"sorted\"` (",
        enumerate(code(categories$category), 12), ")."
      )
    )
  }
}

# The names of the columns of counts, in the order of the model's categories.
count_columns <- function(model, data, by = NULL) {
  categories <- model$categories
  chosen <- picked_columns(model$arguments$counts, data)
  candidates <- chosen %||% names(data)[!names(data) %in% c(by, predictor_names(model), ".sim")]
  by_name <- match_categories(categories, candidates)
  if (!anyNA(by_name)) {
    return(by_name)
  }
  if (is.null(chosen) && categories$named) {
    absent <- categories$category[is.na(by_name)]
    abort(
      "data", "`data` has no column for the categories ", enumerate(code(absent)), ".",
      hint = c(did_you_mean(absent[1], setdiff(candidates, by_name)), "`counts` picks columns that have other names.")
    )
  }
  if (is.null(chosen)) {
    chosen <- candidates[!tolower(candidates) %in% identifier_names & vapply(data[candidates], is_count_like, NA)]
    check_order_is_clear(categories)
  }
  check_column_count(length(chosen), categories, chosen)
  check_not_misplaced(chosen, categories)
  chosen
}

# The column for each category, or NA. Numbers must agree as a whole, since X1 to X21 can be an
# identifier and 20 categories.
match_categories <- function(categories, columns) {
  by_name <- columns[match(categories$category, columns)]
  if (categories$named || (!anyNA(by_name) && anyNA(column_number(categories$category)))) {
    return(by_name)
  }
  wanted <- column_number(categories$category)
  numbers <- column_number(columns)
  columns[match(wanted, if (all(numbers %in% c(wanted, NA))) numbers, incomparables = NA)]
}

# `read.csv()` turns the name 1 into X1, and categories without names are called c1 and so on.
column_number <- function(names) {
  as.numeric(ifelse(grepl("^[Xc]?[0-9]+$", names), sub("^[Xc]", "", names), NA))
}

is_count_like <- function(x) {
  is.numeric(x) || all(is.na(x))
}

# Matching by position must not go against the names that the columns do have.
check_not_misplaced <- function(chosen, categories) {
  numbers <- column_number(chosen)
  misplaced <- if (categories$named) {
    any(chosen %in% categories$category & chosen != categories$category)
  } else {
    is.unsorted(numbers, na.rm = TRUE)
  }
  if (misplaced) {
    abort(
      "data", "Only some of the columns ", enumerate(code(chosen)),
      " are named after categories, and those are out of place.",
      hint = paste0("The categories are ", enumerate(code(categories$category), 40), ".")
    )
  }
}

picked_columns <- function(counts, data) {
  if (is.numeric(counts)) {
    if (!all(counts %in% seq_along(data)) || anyDuplicated(counts)) {
      abort_type("counts", paste("distinct positions from 1 to", length(data)), counts)
    }
    counts <- names(data)[counts]
  }
  check_columns(check_names(counts, "counts"), data)
  counts
}

optional_count_columns <- function(model, data, by = NULL) {
  if (length(data) >= length(model$categories$category)) {
    tryCatch(count_columns(model, data, by), cogchoice_error_data = function(error) NULL)
  }
}

# One row's counts after another's.
read_counts <- function(data, columns) {
  check_columns(columns, data)
  counts <- unclass(data)[columns]
  values <- if (all(vapply(counts, is.numeric, NA))) as.double(do.call(rbind, unname(counts)))
  if (length(values) != nrow(data) * length(columns) || !all_within(values, 0, 1e15)) {
    for (name in columns) {
      column <- numeric_column(check_complete(data[[name]], name), name)
      if (any(column < 0 | column > 1e15)) {
        abort_rows(name, if (any(column < 0)) "is negative" else "is above 1e15", which(column < 0 | column > 1e15))
      }
    }
  }
  values
}

# The column that labels each row's own fit, which `read_data()` makes up if there is none.
row_key <- function(data) {
  keys <- names(data)[tolower(names(data)) %in% c(identifier_names, ".sim")]
  c(Filter(function(name) !anyNA(data[[name]]) && !anyDuplicated(data[[name]]), keys), "row_name")[1]
}

with_row_names <- function(data, by) {
  if (identical(by, "row_name") && is.null(data[["row_name"]])) {
    data$row_name <- attr(data, "row.names")
  }
  data
}

#' @export
read_data.cogchoice_mpt <- function(model, data, by, observed, encoding) { # nolint: object_name.
  categories <- model$categories
  columns <- if (observed) count_columns(model, data, by) else optional_count_columns(model, data, by)
  columns <- columns %||% categories$category
  data <- with_row_names(data, by)
  rows <- seq_len(nrow(data))
  sets <- tree_sets(model, named_columns(by, data), rows)
  read <- list(
    sets = sets,
    columns = columns,
    shape = list(order = order(match(columns, names(data))), rows = if (.row_names_info(data) > 0) rownames(data)),
    option = list(
      name = "category", labels = structure(rep(seq_along(columns), length(rows)), levels = columns, class = "factor")
    ),
    attributes = list(rep(match(categories$tree, unique(categories$tree)) - 1, length(rows))),
    predictors = list(data = data, sets = list(first_row = rows, of_row = rows), rows_each = length(columns))
  )
  read$response <- if (observed) count_response(read_counts(data, columns), sets, columns)
  read
}

# The same fields as `find_sets()` gives, for a set in each tree of each row.
tree_sets <- function(model, by, rows) {
  starts <- model$settings$tree_starts
  sizes <- diff(starts)
  trees <- length(sizes)
  groups <- NULL
  group <- rep(1L, length(rows))
  if (length(by) > 0) {
    keys <- vctrs::new_data_frame(by)
    groups <- if (isTRUE(model$each_row)) vctrs::vec_unique(keys) else sorted_keys(keys)
    group <- vctrs::vec_match(keys, groups)
  }
  sorted <- if (is.unsorted(group)) order(group) else rows
  of_row <- rep((match(rows, sorted) - 1L) * trees, each = sum(sizes)) + rep.int(seq_len(trees), sizes)
  list(
    keys = vctrs::new_data_frame(
      list(row = rep(rows, each = sum(sizes)), tree = rep(model$categories$tree, length(rows)))
    ),
    of_row = of_row,
    first_row = rep((sorted - 1L) * sum(sizes), each = trees) + starts[-length(starts)] + 1L,
    sizes = rep(sizes, length(rows)),
    starts = c(0L, cumsum(rep(sizes, length(rows)))),
    order = if (is.unsorted(group)) order(of_row, method = "radix"),
    groups = groups,
    group_starts = c(0L, cumsum(tabulate(group) * trees))
  )
}

count_response <- function(values, sets, columns) {
  totals <- set_sums(values, sets)
  empty <- which(colSums(matrix(values, length(columns))) == 0)
  if (length(empty) > 0) {
    abort_rows(columns[1], "is 0, like every other count,", empty)
  }
  # Counts need not be whole, since users add a half to empty cells.
  proportions <- max(values) <= 1 && any(values != trunc(values)) && all(abs(totals - 1) < 0.05)
  list(values = values, totals = totals, kind = if (proportions) "proportions" else "counts")
}

pool_rows <- function(model, data, by) {
  columns <- count_columns(model, data, by)
  counts <- matrix(read_counts(data, columns), ncol = length(columns), byrow = TRUE, dimnames = list(NULL, columns))
  kept <- named_columns(unique(c(by, intersect(predictor_names(model), names(data)))), data)
  kept <- vctrs::new_data_frame(kept, n = nrow(data))
  cell <- group_ids(kept, nrow(kept))
  sums <- table_of_counts(model, `rownames<-`(rowsum(counts, cell), NULL))
  vctrs::new_data_frame(c(vctrs::vec_slice(kept, rust_first_rows(cell)), sums))
}

# A value for each long row, laid out like the user's counts.
in_data_shape <- function(x, prepared) {
  if (is.null(prepared$columns)) {
    return(x)
  }
  x <- matrix(x, ncol = length(prepared$columns), byrow = TRUE, dimnames = list(prepared$shape$rows, prepared$columns))
  x[, prepared$shape$order]
}

long_counts <- function(data, prepared) {
  others <- vctrs::vec_slice(
    data[setdiff(names(data), c(prepared$columns, "row", "tree", "category", "n"))], prepared$sets$keys$row
  )
  vctrs::new_data_frame(
    c(
      others, prepared$sets$keys, list(category = prepared$option$labels),
      list(n = prepared$response$values)[!is.null(prepared$response)]
    )
  )
}
