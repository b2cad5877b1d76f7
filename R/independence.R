#' Test whether repeated choices are independent and stationary
#'
#' Birnbaum's permutation tests of the assumption behind [test_transitivity()]. A person answers the same
#' problems in several blocks, and the distance between two blocks is the number of problems answered
#' differently.
#'
#' * The `variance` of the distances is large if answers change together. Its test is one-sided.
#' * The `lag` correlation, between how far apart blocks are and their mean distance, is positive if preferences
#'   drift. Its test is two-sided, and needs four blocks. It is 0 if the means are all equal.
#'
#' The null distribution shuffles each problem's answers by itself. If there are at most `times` arrangements,
#' all are tried.
#'
#' @param formula A formula `chosen ~ option | trial`, for single choices between two options.
#' @param data A data frame with a row for each option offered. See [cogchoice-data].
#' @param block String: a numeric column, or a factor, that gives the blocks in the order of time. Each of a
#'   person's 3 to 1,000 blocks must have each problem once.
#' @param problem Character vector of columns that tell apart problems with the same two options, or `NULL`.
#' @param times Whole number of shuffles.
#' @inheritParams test_transitivity
#' @return A tibble with a row for each person: `blocks`, `problems`, `variance`, `p.variance`, `lag`, `p.lag`, and
#'   whether the p-values are `exact`.
#' @references Birnbaum, M. H. (2012). *Judgment and Decision Making, 7*, 97-109.
#' @examples
#' # Simulated: preferences change after the fifth block.
#' trials <- expand.grid(option = 1:2, problem = 1:6, block = 1:10)
#' trials$chosen <- (rep(runif(60) < 0.15, each = 2) != (trials$block > 5)) == (trials$option == 1)
#' test_independence(chosen ~ option | block + problem, trials, block = "block", problem = "problem")
#' @export
test_independence <- function(formula, data, by = NULL, block = "block", problem = NULL, times = 10000, seed = NULL) {
  request <- list(times = check_whole(times, "times", upper = 1e7), seed = choose_seed(seed))
  read <- read_answers(formula, data, by)
  blocks <- set_columns(check_name(block, "block", optional = FALSE), data, read)[[1]]
  if (is.character(blocks)) {
    abort("data", code(block), " must be numeric or a factor, so that the order of the blocks is clear.")
  }
  problems <- group_ids(c(read$pairs[c("one", "other")], set_columns(check_names(problem, "problem"), data, read)))
  of_person <- function(sets) {
    place <- cbind(vctrs::vec_rank(blocks[sets], ties = "dense"), group_ids(list(problems[sets])))
    if (max(place[, 1]) < 3) {
      abort("data", "The tests need three blocks or more", describe_group(read$groups, read$pairs$group[sets[1]]), ".")
    }
    check_limit(max(place[, 1]), limits$blocks, "blocks")
    answer_matrix(
      place, sets, read, block, "Each block must have each problem once. `problem` tells repeated pairs apart."
    )
  }
  answers <- unname(lapply(split(seq_along(problems), read$pairs$group), of_person))
  sizes <- vapply(answers, dim, integer(2))
  arguments_of <- function(people) list(c(request, list(answers = answers[people], blocks = sizes[1, people])))
  result <- call_for_units(rust_permutation_test, length(answers), arguments_of, "Shuffling")
  lagged <- function(x) replace(x[c(FALSE, TRUE)], sizes[1, ] < 4, NA)
  with_groups(read, seq_along(answers), list(
    blocks = sizes[1, ], problems = sizes[2, ], variance = result$statistic[c(TRUE, FALSE)],
    p.variance = result$p_value[c(TRUE, FALSE)], lag = lagged(result$statistic), p.lag = lagged(result$p_value),
    exact = result$exact
  ))
}
