# Reads the text of trees, and copies them over conditions.

# The lines of a file, or `x` itself. `source` names them in messages.
read_text <- function(x, argument) {
  if (!missing(x) && is.list(x) && all(vapply(x, is.character, NA))) {
    x <- as.character(unlist(x))
  }
  if (missing(x) || !is.character(x) || anyNA(x)) {
    abort("argument", code(argument), " must be the path of a file, or text.")
  }
  source <- "the text"
  if (is_path(x)) {
    source <- paste("file", quoted(x))
    x <- read_lines(x)
  }
  check_limit(sum(nchar(x, "bytes")), limits$characters, "characters of text")
  lines <- unlist(strsplit(paste(iconv(enc2utf8(x), "UTF-8", "UTF-8", sub = "?"), collapse = "\n"), "\r\n|\n|\r"))
  # Two lines at least, so that the text cannot pass for a path when the model is built again.
  list(lines = c(sub("^\ufeff", "", lines), rep("", max(0, 2 - length(lines)))), source = source)
}

is_path <- function(x) {
  length(x) == 1 && nchar(x, "bytes") < 4096 && !grepl("[\n\r]", x, useBytes = TRUE) &&
    (file.exists(x) || grepl("^[^=<>*+]*[.][[:alpha:]]+$", x, useBytes = TRUE))
}

read_lines <- function(path) {
  if (!utils::file_test("-f", path)) {
    abort("argument", "There is no file ", quoted(path), ".")
  }
  check_limit(file.size(path), 10 * limits$characters, "bytes in a file")
  iconv(readLines(path, warn = FALSE, encoding = "UTF-8", skipNul = TRUE), "UTF-8", "UTF-8", sub = "?")
}

abort_syntax <- function(source, line, column, message) {
  abort(
    "syntax", "In ", source, ", line ", line, ", column ", column, ": ", message, ".",
    fields = list(line = line, column = column)
  )
}

read_trees <- function(text, format, order = NULL) {
  format <- if (is.null(format)) "" else check_one_of(format, "format", c("easy", "eqn", "string"))
  trees <- call_core(function(...) rust_read_model(paste(text$lines, collapse = "\n"), format), brief = TRUE)
  if (!is.null(trees$message)) {
    abort_syntax(text$source, trees$line, trees$column, trees$message)
  }
  if (length(trees$symbols) == 0) {
    abort("model", "The model in ", text$source, " has no parameters.")
  }
  check_tree_limits(trees)
  trees$named <- trees$format == "eqn" && !all(grepl("^[0-9]+$", trees$category))
  trees <- arrange_trees(trees, if (!is.null(order)) check_one_of(order, "order", c("sorted", "file")))
  if (trees$format != "eqn") {
    trees$category <- paste0("c", seq_along(trees$category))
  } else if (anyDuplicated(trees$category)) {
    trees$category <- make.unique(paste0(trees$tree, "_", trees$category))
  }
  trees$kin <- trees$symbols
  trees
}

# The core sorts EQN. `sorted` says whether counts without names can be trusted to follow the result.
arrange_trees <- function(trees, arrangement) {
  trees$sorted <- !is.null(arrangement) || trees$format != "eqn" || has_evident_order(trees)
  if (identical(arrangement, "file") && trees$format == "eqn") {
    fields <- c("tree", "category", "equation", "line")
    trees[fields] <- lapply(trees[fields], `[`, order(stats::ave(trees$line, trees$tree, FUN = min), trees$line))
  }
  trees
}

# Whether sorting leaves the file's order, or merely follows the numbers in the labels.
has_evident_order <- function(trees) {
  if (!trees$named && !anyDuplicated(trees$category)) {
    return(!is.unsorted(as.numeric(trees$category)))
  }
  if (!trees$named && all(grepl("^[0-9]+$", trees$tree))) {
    return(TRUE)
  }
  stem <- if (trees$named) sub("[0-9]$", "", trees$category)
  !is.unsorted(stats::ave(trees$line, paste(trees$tree, stem), FUN = min))
}

check_tree_limits <- function(trees, copies = 1) {
  check_limit(length(trees$category) * copies, limits$categories, "categories")
  check_limit(sum(nchar(trees$equation)) * copies, 10 * limits$characters, "characters of equations")
  check_limit(length(trees$symbols), limits$coefficients, "parameters")
}

copy_trees <- function(trees, conditions, shared) {
  if (is.null(conditions)) {
    if (!is.null(shared)) {
      abort("argument", "`shared` needs `conditions`.")
    }
    return(trees)
  }
  conditions <- if (is.atomic(conditions)) as_label(conditions)
  if (length(conditions) == 0 || !all(grepl("^[[:alnum:]_.]+$", conditions))) {
    abort("argument", "`conditions` become parts of names, so they may hold only letters, digits, `_` and `.`.")
  }
  check_parameter_names(check_names(shared, "shared"), list(name = trees$symbols), "`shared`")
  check_tree_limits(trees, length(conditions))
  own <- setdiff(trees$symbols, shared)
  in_each <- function(x) as.vector(outer(x, conditions, paste, sep = "_"))
  kin <- c(rep(own, length(conditions)), shared)
  copied <- list(
    tree = in_each(trees$tree), category = in_each(trees$category), line = rep(trees$line, length(conditions)),
    equation = unlist(lapply(conditions, function(condition) append_to_names(trees$equation, own, condition))),
    symbols = c(in_each(own), shared), kin = kin, in_call = trees$in_call[match(kin, trees$symbols)],
    conditions = conditions
  )
  check_distinct(copied$symbols, "conditions")
  check_tree_limits(copied)
  utils::modifyList(trees, copied)
}

append_to_names <- function(equations, names, suffix) {
  # Numbers are matched whole, so that the `e` in `1e-3` is left alone.
  words <- gregexpr("[0-9.][\\p{L}\\p{N}_.]*|\\p{L}[\\p{L}\\p{N}_.]*+(?!\\s*\\()", equations, perl = TRUE)
  rename <- function(word) ifelse(word %in% names, paste0(word, "_", suffix), word)
  regmatches(equations, words) <- lapply(regmatches(equations, words), rename)
  equations
}
