transitivity_data <- function(name) {
  utils::read.csv(shared_file("data", "transitivity", paste0(name, ".csv")))
}

transitivity_json <- function(name) {
  jsonlite::read_json(test_path("fixtures", paste0(name, ".json")), simplifyVector = TRUE, simplifyDataFrame = FALSE)
}

# `wins` are those of the earlier option, for the pairs in the order of `combn()`.
pair_counts_of <- function(wins, trials, options = (1 + sqrt(1 + 8 * length(wins))) / 2) {
  pairs <- utils::combn(letters[seq_len(options)], 2)
  choices_from_pairs(
    data.frame(first = pairs[1, ], second = pairs[2, ], wins_first = wins, wins_second = trials - wins)
  )
}

transitivity_of <- function(data, model, ..., seed = 1) {
  test_transitivity(n ~ option | set_id, data, model = model, ..., seed = seed)
}

g2_of <- function(data, model) {
  tidy(transitivity_of(data, model, times = 0, draws = 0))$G2
}

all_rankings <- function(options) {
  if (options == 1) {
    return(matrix(1))
  }
  do.call(rbind, lapply(seq_len(options), function(top) {
    rest <- all_rankings(options - 1)
    cbind(top, rest + (rest >= top), deparse.level = 0)
  }))
}

ranking_patterns <- function(options) {
  pairs <- utils::combn(options, 2)
  places <- all_rankings(options)
  `colnames<-`(places[, pairs[1, ]] < places[, pairs[2, ]], paste0(letters[pairs[1, ]], ">", letters[pairs[2, ]]))
}

triple <- list(c("a", "b"), c("b", "c"), c("a", "c"))

error_model <- function(..., problems = triple) {
  true_error_model(n ~ pattern | set_id, ..., problems = problems)
}
