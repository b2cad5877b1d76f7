#' Read a multiTree data file
#'
#' Each data set in an `.mdt` file is a title line, a line `category count` for each category, and a
#' line of three or more `=`.
#'
#' @param file String: the path of the file.
#' @return A data frame with a row for each data set: its `title`, and a column for each category.
#' @examples
#' file <- tempfile(fileext = ".mdt")
#' writeLines(c("Young adults", "Hit 75", "Miss 25", "FA 30", "CR 70", "==="), file)
#' read_mdt(file)
#' @export
read_mdt <- function(file) {
  if (!rlang::is_string(file)) {
    abort_type("file", "the path of a file", file)
  }
  source <- paste("file", quoted(file))
  lines <- trimws(sub("^\ufeff", "", read_lines(file)), whitespace = "[\\h\\v]")
  closing <- startsWith(lines, "===")
  filled <- which(nzchar(lines) & !closing)
  if (length(filled) == 0) {
    abort_syntax(source, 1, 1, "there are no data")
  }
  blocks <- unname(split(filled, cumsum(closing)[filled]))
  counts <- lapply(blocks, function(numbers) read_mdt_block(lines, numbers, source))
  categories <- unique(unlist(lapply(counts, names)))
  for (block in seq_along(blocks)) {
    absent <- setdiff(categories, names(counts[[block]]))
    if (length(absent) > 0) {
      abort_syntax(source, blocks[[block]][1], 1, paste("this data set has no count for", enumerate(code(absent))))
    }
  }
  columns <- lapply(stats::setNames(nm = categories), function(category) vapply(counts, `[[`, 0, category))
  titles <- vapply(counts, attr, "", "title")
  vctrs::new_data_frame(c(list(title = titles), columns))
}

# Counts named by category, with the attribute `title`.
read_mdt_block <- function(lines, numbers, source) {
  # Two numbers are a count, so the title is missing.
  titled <- !grepl("^[0-9]+[[:space:]]+[0-9.]+$", lines[numbers[1]])
  title <- if (titled) lines[numbers[1]] else ""
  numbers <- if (titled) numbers[-1] else numbers
  entries <- trimws(sub("#.*", "", lines[numbers]))
  numbers <- numbers[nzchar(entries)]
  fields <- strsplit(entries[nzchar(entries)], "[[:space:]]+")
  counts <- suppressWarnings(as.numeric(vapply(fields, `[`, "", 2)))
  categories <- vapply(fields, `[`, "", 1)
  bad <- which(lengths(fields) != 2 | !is.finite(counts) | counts < 0)[1]
  if (!is.na(bad)) {
    abort_syntax(
      source, numbers[bad], 1,
      paste("expected a category and a count of 0 or more, but found", quoted(lines[numbers[bad]]))
    )
  }
  if (anyDuplicated(categories)) {
    abort_syntax(
      source, numbers[anyDuplicated(categories)], 1,
      paste(code(categories[anyDuplicated(categories)]), "is given twice")
    )
  }
  structure(stats::setNames(counts, categories), title = title)
}

#' Count an MPT's categories in data with a row for each trial
#'
#' @param data A data frame with a row for each trial.
#' @param model A model from [mpt_model()].
#' @param category String: the column with each trial's category, as its name in the model or its
#'   position there.
#' @param tree String: the column with each trial's tree, or `NULL`. It is needed where trees share
#'   names of categories, such as yes and no.
#' @param by Character vector: the columns, such as person and condition, that get a row each.
#' @return A data frame with the `by` columns and a column for each category, zeros included.
#' @examples
#' trials <- data.frame(person = c(1, 1, 1, 2, 2), response = c("Hit", "CR", "Hit", "Miss", "FA"))
#' counts_from_categories(trials, mpt_2ht(), "response", by = "person")
#' @export
counts_from_categories <- function(data, model, category = "category", tree = NULL, by = NULL) {
  data <- check_data(data)
  categories <- check_mpt(model)$categories
  labels <- as_label(named_columns(check_name(category, "category", optional = FALSE), data)[[1]])
  position <- match(labels, categories$category)
  if (!is.null(check_name(tree, "tree"))) {
    trees <- as_label(named_columns(tree, data)[[1]])
    position <- ifelse(is.na(position), match(paste0(trees, "_", labels), categories$category), position)
    position[which(categories$tree[position] != trees)] <- NA
  } else if (all(is.na(position))) {
    position <- match(labels, seq_along(categories$category))
  }
  if (anyNA(position)) {
    problem <- paste0("is not a category of the model", if (!is.null(tree)) "'s tree")
    abort_rows(category, problem, which(is.na(position)), hint = paste0(
      "It has ", enumerate(quoted(unique(labels[is.na(position)]))), ", and the categories are ",
      enumerate(quoted(categories$category), 20), "."
    ))
  }
  check_new_columns(categories$category, check_names(by, "by"))
  sorted <- sorted_groups(vctrs::new_data_frame(named_columns(by, data), n = nrow(data)))
  groups <- sorted$keys
  group <- sorted$of_row
  counts <- lapply(split(group, factor(position, seq_along(categories$category))), tabulate, nrow(groups))
  vctrs::new_data_frame(c(groups, stats::setNames(counts, categories$category)))
}
