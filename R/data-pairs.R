#' Convert paired comparisons
#'
#' Turns the usual shapes of paired comparisons into the long data that models take.
#'
#' * `choices_from_pairs()` takes a row for each pair, with both options and their wins.
#' * `choices_from_winners()` takes a row for each comparison, with its winner and its loser.
#' * `choices_from_matrix()` takes a matrix of how often the row was chosen over the column. Rows and
#'   columns are matched by name. The diagonal must be 0 or missing. A pair that has 0 or is missing in
#'   both its cells was not observed, and gets no set.
#' * `choices_from_paircomp()` takes the `paircomp` class of the psychotools package, in which a missing
#'   value is a comparison that was not made. It gets no set.
#'
#' @param data A data frame. For `choices_from_paircomp()`, `NULL` or one with a row for each person,
#'   whose columns are kept.
#' @param first,second,winner,loser Strings: the columns that name the options.
#' @param wins Character vector: the two columns with the wins of `first` and of `second`.
#' @param ties For `choices_from_pairs()`, a string or `NULL`: the column that counts ties. For
#'   `choices_from_matrix()`, a symmetric matrix of ties or `NULL`.
#' @param tied String or `NULL`: a logical column that marks the comparisons that were ties.
#' @param counts String or `NULL`: a column that says how often each row occurred. Rows that agree in
#'   their pair and in all other columns then make one set.
#' @param x A square numeric matrix, table or data frame, or an object of class `paircomp`.
#' @return A data frame with the other columns of `data`, `set_id`, `option`, and `n` (counts) or `chosen`
#'   (logical). With ties, each set has a third row, whose option is `"tie"`. Pairs and ordered `paircomp`
#'   data add the logical column `first`, and `paircomp` data add `subject`.
#' @seealso [choices_from_rankings()], [choices_from_wide()], [luce_model()].
#' @examples
#' wins <- matrix(c(0, 3, 5, 7, 0, 4, 5, 6, 0), 3, dimnames = list(c("a", "b", "c"), c("a", "b", "c")))
#' choices_from_matrix(wins)
#'
#' games <- data.frame(winner = c("a", "b", "c"), loser = c("b", "c", "a"), home = c("a", "c", "c"))
#' transform(choices_from_winners(games), first = option == home)
#' @export
choices_from_pairs <- function(data, first = "first", second = "second", wins = c("wins_first", "wins_second"),
                               ties = NULL) {
  data <- check_data(data)
  if (length(check_names(wins, "wins")) != 2) {
    abort_type("wins", "the names of two columns", wins)
  }
  sides <- c(check_name(first, "first", optional = FALSE), check_name(second, "second", optional = FALSE))
  counted <- c(wins, check_name(ties, "ties"))
  counts <- lapply(counted, count_column, data)
  stack_pairs(data[!names(data) %in% c(sides, counted)], read_pair(sides, data), counts, "n", ordered = TRUE)
}

#' @rdname choices_from_pairs
#' @export
choices_from_winners <- function(data, winner = "winner", loser = "loser", tied = NULL, counts = NULL) {
  data <- check_data(data)
  sides <- c(check_name(winner, "winner", optional = FALSE), check_name(loser, "loser", optional = FALSE))
  pair <- read_pair(sides, data)
  is_tie <- if (!is.null(check_name(tied, "tied"))) named_columns(tied, data)[[1]]
  if (!all(is_tie %in% 0:1) || !is_response_type(is_tie %||% TRUE)) {
    abort("data", code(tied), " must be TRUE for a tie, and FALSE otherwise.", fields = list(column = tied))
  }
  outcomes <- c(
    list(rep_len(!(is_tie %||% FALSE), nrow(data)), logical(nrow(data))), if (!is.null(tied)) list(is_tie > 0)
  )
  kept <- data[!names(data) %in% c(sides, tied, check_name(counts, "counts"))]
  if (is.null(counts)) {
    return(stack_pairs(kept, pair, outcomes, "chosen"))
  }
  merge_pairs(kept, pair, do.call(cbind, outcomes) * count_column(counts, data))
}

#' @rdname choices_from_pairs
#' @export
choices_from_matrix <- function(x, ties = NULL) {
  wins <- read_square(x, "x")
  labels <- rownames(wins)
  cells <- which(lower.tri(wins), arr.ind = TRUE)[, 2:1, drop = FALSE]
  counts <- list(wins[cells], t(wins)[cells])
  if (!is.null(ties)) {
    ties <- read_square(ties, "ties")
    if (!setequal(rownames(ties), labels) || !identical(ties, t(ties))) {
      abort("data", "`ties` must be symmetric, and have the options of `x`.")
    }
    counts[[3]] <- ties[labels, labels][cells]
  }
  missing <- Reduce(`+`, lapply(counts, is.na))
  total <- rowSums(do.call(cbind, counts), na.rm = TRUE)
  partial <- which(missing > 0 & total > 0)
  if (length(partial) > 0) {
    abort(
      "data", "The pair of ", enumerate(quoted(labels[cells[partial[1], ]])),
      " has one count missing and another given.",
      hint = "Write 0 for an outcome that never occurred."
    )
  }
  seen <- which(total > 0)
  pair <- lapply(1:2, function(side) factor(labels, labels)[cells[seen, side]])
  stack_pairs(vctrs::new_data_frame(n = length(seen)), pair, lapply(counts, `[`, seen), "n")
}

#' @rdname choices_from_pairs
#' @export
choices_from_paircomp <- function(x, data = NULL) {
  if (!inherits(x, "paircomp")) {
    abort_type("x", "an object of class `paircomp`", x)
  }
  if (max(abs(attr(x, "mscale"))) > 1) {
    abort("data", "`x` has graded preferences.", hint = "To keep only their direction: `mscale(x) <- sign(mscale(x))`.")
  }
  answers <- t(unclass(x))
  people <- if (is.null(data)) vctrs::new_data_frame(n = ncol(answers)) else check_data(data)
  if (nrow(people) != ncol(answers)) {
    abort("data", "`data` has ", count_of(nrow(people), "row"), ", but `x` has ", ncol(answers), " people.")
  }
  people <- people[!vapply(people, inherits, NA, "paircomp")]
  people$subject <- people[["subject"]] %||% seq_len(nrow(people))
  labels <- factor(attr(x, "labels"), attr(x, "labels"))
  cells <- which(upper.tri(diag(length(labels))), arr.ind = TRUE)
  cells <- rbind(cells, cells[, 2:1])
  made <- which(!is.na(answers), arr.ind = TRUE)
  stack_pairs(
    vctrs::vec_slice(people, made[, 2]), lapply(1:2, function(side) labels[cells[made[, 1], side]]),
    lapply(c(1, -1, intersect(0, attr(x, "mscale"))), `==`, answers[made]), "chosen", ordered = attr(x, "ordered")
  )
}

count_column <- function(name, data) {
  counts <- numeric_column(named_columns(name, data)[[1]], name)
  if (any(counts < 0)) {
    abort_rows(name, "is negative", which(counts < 0))
  }
  counts
}

# The two columns, in one type.
read_pair <- function(names, data) {
  check_columns(names, data)
  pair <- unname(as.list(data)[names])
  for (side in which(vapply(pair, function(x) any(is_blank(x)), NA))) {
    abort_rows(names[side], "is missing", which(is_blank(pair[[side]])))
  }
  if (is.numeric(pair[[1]]) != is.numeric(pair[[2]])) {
    pair <- lapply(pair, as_label)
  }
  pair <- tryCatch(vctrs::vec_cast_common(!!!pair), error = function(error) lapply(pair, as_label))
  same <- vctrs::vec_equal(pair[[1]], pair[[2]])
  if (any(same)) {
    abort_rows(names[2], paste("is the same as", code(names[1])), which(same))
  }
  pair
}

# A matrix whose columns are in the order of its rows.
read_square <- function(x, name) {
  square <- if (is.data.frame(x) || is.matrix(x)) as.matrix(x)
  if (!is.numeric(square) || nrow(square) < 2 || nrow(square) != ncol(square)) {
    abort(
      "argument", code(name), " must be a square numeric matrix, with a row and a column for each option.",
      hint = "If a column names the options, make it the row names, as `read.csv(file, row.names = 1)` does."
    )
  }
  rows <- rownames(square) %||% colnames(square) %||% as.character(seq_len(nrow(square)))
  square <- matrix(as.double(square[, match_sides(rows, colnames(square) %||% rows, name)]), length(rows))
  wrong <- which(square < 0 | is.infinite(square) | (square != 0 & row(square) == col(square)), arr.ind = TRUE)
  if (nrow(wrong) > 0) {
    abort(
      "data", code(name), " has ", square[wrong][1], " for ", quoted(rows[wrong[1, 1]]), " against ",
      quoted(rows[wrong[1, 2]]), ".", hint = "Counts must be 0 or more, and the diagonal 0 or missing."
    )
  }
  `dimnames<-`(square, list(rows, rows))
}

# `read.csv()` and `data.frame()` change the names of columns, but not those of rows.
match_sides <- function(rows, columns, name) {
  check_distinct(rows, name)
  place <- if (setequal(rows, columns)) match(rows, columns) else match(make.names(rows), columns)
  if (anyNA(place) || anyDuplicated(place)) {
    abort(
      "data", "The rows and columns of ", code(name), " must name the same options, but no column is ",
      enumerate(quoted(setdiff(rows, columns)), last = "or"), "."
    )
  }
  place
}

# One set for the rows that agree in their pair, in either order, and in the `kept` columns.
merge_pairs <- function(kept, pair, counts) {
  code <- matrix(group_ids(list(vctrs::list_unchop(pair))), ncol = 2)
  set <- group_ids(c(kept, list(pmin(code[, 1], code[, 2]), pmax(code[, 1], code[, 2]))))
  first <- rust_first_rows(set)
  reversed <- code[, 1] != code[first[set], 1]
  counts[reversed, 1:2] <- counts[reversed, 2:1]
  sums <- unname(rowsum(counts, set))
  stack_pairs(vctrs::vec_slice(kept, first), lapply(pair, `[`, first), lapply(asplit(sums, 2), as.vector), "n")
}

# `outcomes` has the response of each option of `pair`, and then of any tie.
stack_pairs <- function(kept, pair, outcomes, response, ordered = FALSE) {
  check_new_columns(c("set_id", "option", if (ordered) "first", response), names(kept))
  if (nrow(kept) == 0) {
    abort("data", "There are no comparisons.")
  }
  if (length(outcomes) > 2) {
    pair <- lapply(pair, function(x) if (is.factor(x)) x else as_label(x))
    if (any(pair[[1]] == "tie", pair[[2]] == "tie")) {
      abort("data", "An option is called \"tie\", which is the label of the rows of ties.", hint = "Rename it.")
    }
    pair[[3]] <- rep(if (is.factor(pair[[1]])) factor("tie") else "tie", nrow(kept))
  }
  set <- rep(seq_len(nrow(kept)), each = length(outcomes))
  long <- c(vctrs::vec_slice(kept, set), list(set_id = set, option = vctrs::vec_interleave(!!!pair)))
  long$first <- if (ordered) rep_len(seq_along(outcomes) == 1, length(set)) else long[["first"]]
  long[[response]] <- vctrs::vec_interleave(!!!outcomes)
  vctrs::new_data_frame(long)
}
