#' Tabulate patterns of repeated answers
#'
#' Builds the table that [true_error_model()] takes. A *unit* answers each problem several times, and is taken
#' to keep one true pattern meanwhile. For the group model it is a person. For the individual model it is a
#' block of one person's trials, and `by` names the person.
#'
#' A pattern has a digit for each problem: 0 if its first option was chosen, and 1 if its second. The
#' table's `form` is one of these, shown for three problems and two replicates.
#'
#' | `form` | a cell | means | cells |
#' |---|---|---|---|
#' | `"full"` | `001/011` | the pattern in each replicate | 64 |
#' | `"reduced"` | `001/same`, `001/other` | the first replicate's, and whether all others are the same | 16 |
#' | `"sums"` | `0+1+2` | how often each problem's second option was chosen | 27 |
#'
#' The sums give the same estimates as the full table, and stay small with many replicates. The reduced form
#' suits small samples, but loses information.
#'
#' @param formula A formula `chosen ~ option | trial`, for single choices between two options.
#' @param data A data frame with a row for each option offered. See [cogchoice-data].
#' @param problems List with a vector of two options for each problem. Trials with other pairs are not used.
#' @param unit Character vector: the columns that identify a unit, within `by`. Every unit must answer
#'   every problem equally often, and at least twice.
#' @param replicate String or `NULL`: the column whose order numbers a unit's answers to a problem. By default
#'   they are in the order of the rows.
#' @param by Character vector of columns, or `NULL`. Each combination of their values gets a table.
#' @param form String: `"full"`, `"reduced"` or `"sums"`.
#' @param x A square matrix of counts for two replicates, with a row for each pattern of the first and a column for
#'   each of the second. Without names, they count upwards from `00...`.
#' @return A data frame with a row for each cell, empty ones included: the `by` columns, `set_id`, `pattern` and
#'   `n`. From trials it also has the column `problems`, which a model checks against its own.
#' @examples
#' # Simulated guesses.
#' pairs <- list(c("a", "b"), c("b", "c"), c("a", "c"))
#' trials <- data.frame(
#'   subject = rep(1:50, each = 12), trial = rep(1:6, each = 2), option = unlist(pairs)
#' )
#' trials$chosen <- rep(runif(300) < 0.5, each = 2) == c(TRUE, FALSE)
#' head(patterns_from_trials(chosen ~ option | subject + trial, trials, pairs, unit = "subject"))
#' @export
patterns_from_trials <- function(formula, data, problems, unit, replicate = NULL, by = NULL, form = "full") {
  problems <- check_problems(problems)
  if (!is.list(problems)) {
    abort_type("problems", "a list of pairs of options", problems)
  }
  check_new_columns(c("set_id", "pattern", "n", "problems"), by)
  read <- read_answers(formula, data, by)
  asked <- match_problems(problems, read$pairs)
  sets <- which(!is.na(asked$problem))
  read$pairs$losses <- abs(read$pairs$losses - asked$is_reversed)
  keys <- c(list(.group = read$pairs$group), set_columns(check_names(unit, "unit"), data, read))
  units <- group_ids(keys)
  time <- set_columns(check_name(replicate, "replicate"), data, read)
  sets <- sets[do.call(order, c(unname(lapply(time, `[`, sets)), list(read$pairs$first[sets], method = "radix")))]
  question <- units[sets] * length(problems) + asked$problem[sets]
  turn <- vctrs::vec_rank(question, ties = "sequential") - vctrs::vec_rank(question, ties = "min") + 1L
  replicates <- check_replicated(max(turn))
  labels <- pattern_cells(length(problems), replicates, form)
  answers <- answer_matrix(
    cbind(units[sets], (turn - 1) * length(problems) + asked$problem[sets]), sets, read, toString(unit),
    "Every unit must answer every problem equally often. No unit is dropped for you.",
    c(max(units), replicates * length(problems)), row_of_set = units
  )
  cell <- pattern_cell(answers, length(problems), form)
  group <- read$pairs$group[rust_first_rows(units)]
  table <- pattern_table(labels, tabulate((group - 1) * length(labels) + cell, max(group) * length(labels)))
  table$problems <- describe_problems(problems)
  vctrs::new_data_frame(c(lapply(read$groups, vctrs::vec_slice, table$set_id), table))
}

#' @rdname patterns_from_trials
#' @export
patterns_from_matrix <- function(x, form = "full") {
  counts <- if (is.matrix(x) || is.data.frame(x)) as.matrix(x)
  problems <- log2(NROW(counts))
  is_square <- is.numeric(counts) && nrow(counts) == ncol(counts) && problems %in% seq_len(limits$problems)
  if (!is_square || !all(is.finite(counts) & counts >= 0)) {
    abort_type("x", "a square matrix of counts, with a row for each pattern: 2, 4, 8 and so on", x)
  }
  labels <- pattern_cells(problems, 2, form)
  digits <- pattern_digits(problems)
  place <- function(names) match(sub("^X", "", names %||% binary_labels(problems)), binary_labels(problems))
  places <- lapply(list(rownames(counts), colnames(counts)), place)
  if (!all(vapply(places, setequal, NA, seq_len(nrow(counts))))) {
    abort("data", "The names of `x` must be the patterns ", enumerate(quoted(binary_labels(problems))), ", as text.")
  }
  answers <- cbind(digits[places[[1]][row(counts)], , drop = FALSE], digits[places[[2]][col(counts)], , drop = FALSE])
  pattern_table(labels, as.vector(rowsum(as.vector(counts), pattern_cell(answers, problems, form))))
}

pattern_table <- function(labels, counts) {
  data.frame(
    set_id = rep(seq_len(length(counts) / length(labels)), each = length(labels)), pattern = labels, n = counts
  )
}

# A number of problems, or a list of pairs of labels.
check_problems <- function(problems) {
  if (!is.list(problems)) {
    return(check_whole(problems, "problems", upper = limits$problems))
  }
  is_pair <- function(x) is.atomic(x) && length(x) == 2 && !anyNA(x) && x[1] != x[2]
  if (length(problems) == 0 || is.data.frame(problems) || !all(vapply(problems, is_pair, NA))) {
    abort_type(
      "problems", "a list of pairs of different options, such as `list(c(\"a\", \"b\"), c(\"b\", \"c\"))`", problems
    )
  }
  check_limit(length(problems), limits$problems, "problems")
  problems <- unname(lapply(problems, function(pair) unname(as_label(pair))))
  check_distinct(vapply(problems, function(pair) enumerate(sort(pair)), ""), "problems")
  problems
}

describe_problems <- function(problems) {
  if (is.list(problems)) toString(vapply(problems, paste, "", collapse = " vs ")) else count_of(problems, "problem")
}

# Each set's problem, or NA, and whether that names its options the other way round.
match_problems <- function(problems, pairs) {
  codes <- matrix(match(unlist(problems), levels(pairs$one)), 2)
  key <- function(one, other) pmin(one, other) * (nlevels(pairs$one) + 1) + pmax(one, other)
  problem <- match(key(as.integer(pairs$one), as.integer(pairs$other)), key(codes[1, ], codes[2, ]))
  absent <- setdiff(seq_along(problems), problem)
  if (length(absent) > 0) {
    abort("data", "No trial offers the problem ", describe_problems(problems[absent[1]]), ".")
  }
  list(problem = problem, is_reversed = (codes[1, ] > codes[2, ])[problem])
}

check_replicated <- function(replicates) {
  if (replicates < 2) {
    abort(
      "model", "Without replications the model is not identified: errors cannot be told from true differences.",
      hint = "Each unit must answer each problem at least twice."
    )
  }
  replicates
}

# A row for each pattern, counting upwards.
pattern_digits <- function(places, base = 2) {
  outer(seq_len(base^places) - 1, base^((places - 1):0), `%/%`) %% base
}

binary_labels <- function(places) {
  apply(pattern_digits(places), 1, paste, collapse = "")
}

# The labels of a table's cells, in the core's order.
pattern_cells <- function(problems, replicates, form) {
  check_one_of(form, "form", c("full", "reduced", "sums"))
  size <- c(full = 2^(problems * replicates), reduced = 2^(problems + 1), sums = (replicates + 1)^problems)[[form]]
  if (size > limits$cells) {
    abort(
      "limit", "The table would have ", big_number(size), " cells, and the limit is ", big_number(limits$cells), ".",
      hint = "`form = \"sums\"` and `form = \"reduced\"` give smaller ones."
    )
  }
  patterns <- binary_labels(problems)
  switch(form,
    full = apply(pattern_digits(replicates, 2^problems), 1, function(own) paste(patterns[own + 1], collapse = "/")),
    reduced = paste0(rep(patterns, each = 2), c("/same", "/other")),
    sums = apply(pattern_digits(problems, replicates + 1), 1, paste, collapse = "+")
  )
}

# Each unit's cell. `answers` has one replicate's columns after another's.
pattern_cell <- function(answers, problems, form) {
  number <- function(digits, base) as.vector(digits %*% base^((ncol(digits) - 1):0))
  first <- answers[, seq_len(problems), drop = FALSE]
  1 + switch(form,
    full = number(answers, 2),
    reduced = 2 * number(first, 2) + (rowSums(answers != as.vector(first)) > 0),
    sums = number(t(rowsum(t(answers), rep_len(seq_len(problems), ncol(answers)))), ncol(answers) / problems + 1)
  )
}
