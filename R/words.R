# Puts values into words, for messages and printing.

describe_rows <- function(rows) {
  paste(if (length(rows) == 1) "row" else "rows", enumerate(rows))
}

code <- function(x) {
  paste0("`", x, "`")
}

quoted <- function(x) {
  encodeString(as.character(x), quote = "\"")
}

enumerate <- function(x, most = 5, last = "and") {
  if (length(x) > most + 1) {
    x <- c(x[seq_len(most)], paste(big_number(length(x) - most), "more"))
  }
  if (length(x) == 1) as.character(x) else paste(toString(x[-length(x)]), last, x[length(x)])
}

big_number <- function(x) {
  format(x, big.mark = ",", scientific = FALSE, trim = TRUE)
}

count_of <- function(n, noun) {
  paste0(big_number(n), " ", noun, if (n != 1) "s")
}

describe_value <- function(x) {
  if (is.atomic(x) && !is.object(x) && length(x) == 1) {
    return(if (is.character(x)) quoted(x) else format(x))
  }
  if (is.null(x)) "NULL" else paste0("<", class(x)[1], "> of length ", length(x))
}

# "subject = 3, trial = 17" for each row of `keys`.
describe_keys <- function(keys) {
  do.call(paste, c(unname(Map(paste, names(keys), "=", lapply(keys, as_label))), sep = ", "))
}

describe_group <- function(groups, group) {
  if (!is.null(groups)) paste(" for", enumerate(describe_keys(vctrs::vec_slice(groups, group))))
}

as_label <- function(x) {
  if (is.double(x) && !is.object(x)) trimws(formatC(x, digits = 15, format = "fg")) else as.character(x)
}

did_you_mean <- function(name, choices) {
  distance <- utils::adist(name, choices, ignore.case = TRUE)
  if (length(choices) > 0 && min(distance) <= min(2, nchar(name) / 2)) {
    paste0("Did you mean ", code(choices[which.min(distance)]), "?")
  }
}

significant <- function(x, digits) {
  vapply(x, format, "", digits = digits)
}

group_labels <- function(groups) {
  if (!is.null(groups)) do.call(paste, c(unname(lapply(groups, as_label)), sep = ", "))
}

# Left-aligned text under its names, unless `right` says otherwise.
print_table <- function(columns, right = character()) {
  pad <- function(column, name) format(c(name, column), justify = if (name %in% right) "right" else "left")
  lines <- do.call(paste, c(unname(Map(pad, columns, names(columns))), sep = "  "))
  writeLines(trimws(lines, "right"))
}
