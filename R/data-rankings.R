#' Convert rankings into successive choices
#'
#' Reads a ranking as the choice of the best option, then of the best of the rest, and so on. On the
#' result, [luce_model()] is the Plackett-Luce model, and its likelihood is that of the rankings. Other
#' models treat the stages as independent choices, which for Thurstone's is not the same as ranking
#' one draw of the utilities. [simulate()][simulate.cogchoice_fit()] draws a choice for each stage as
#' it was observed, and not whole new rankings.
#'
#' @param formula A formula `rank ~ option | ranking`. The lowest rank is the best. A missing rank marks
#'   an option that was offered but left below all ranked ones. Ranks may not be tied.
#' @param data A data frame with a row for each option of each ranking. [choices_from_wide()] makes one
#'   from a column for each option.
#' @return `data`, with each row repeated for the stages at which its option was still there, and the
#'   columns `ranking_id`, `stage`, `set_id` and `chosen`.
#' @references Plackett, R. L. (1975). *Applied Statistics, 24*, 193-202.
#' @examples
#' ranks <- data.frame(
#'   judge = rep(1:3, each = 3), option = c("a", "b", "c"), rank = c(1, 2, 3, 2, 1, 3, 2, 3, 1)
#' )
#' stages <- choices_from_rankings(rank ~ option | judge, ranks)
#' fit(luce_model(chosen ~ option | set_id), stages)
#' @export
choices_from_rankings <- function(formula, data) {
  parts <- split_formula(formula)
  data <- check_data(data)
  if (length(labels(parts$right)) != 1) {
    abort("formula", "One term before the bar must name the options, as in `rank ~ option | judge`.")
  }
  parts$names_options <- TRUE
  check_new_columns(
    c("ranking_id", "stage", "set_id", "chosen"), setdiff(names(data), intersect(labels(parts$set), "set_id"))
  )
  sets <- read_sets(parts, data, NULL)
  read_options(parts, evaluate_terms(parts$right, data), data, sets)
  name <- deparse1(parts$response)
  rank <- numeric_column(evaluate_response(list(parts = parts), data), name)
  ranked <- set_sums(!is.na(rank), sets)
  if (any(ranked == 0)) {
    abort_sets(name, "ranks no option", which(ranked[sets$of_row] == 0), sets)
  }
  id <- group_ids(list(sets$of_row, rank))
  tied <- !is.na(rank) & tabulate(id)[id] > 1
  if (any(tied)) {
    abort_sets(name, "is tied", which(tied), sets, hint = "Options that share the last place may have a missing rank.")
  }

  place <- integer(length(rank))
  place[order(sets$of_row, rank)] <- sequence(sets$sizes)
  stages <- pmin(ranked, sets$sizes - 1)
  lasts <- pmin(place, stages[sets$of_row])
  check_limit(sum(lasts), limits$values, "rows")
  row <- rep(seq_along(place), lasts)
  stage <- sequence(lasts)
  long <- vctrs::vec_slice(`rownames<-`(data, NULL), row)
  long[c("ranking_id", "stage", "set_id", "chosen")] <- list(
    sets$of_row[row], stage, as.integer(c(0, cumsum(stages))[sets$of_row[row]] + stage), place[row] == stage
  )
  vctrs::vec_slice(long, order(long$set_id, method = "radix"))
}
