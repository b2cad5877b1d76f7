celebrity_groups <- lapply(split(celebrities$group, celebrities$option), unique)

celebrity_wins <- function() {
  wins <- matrix(0, 9, 9, dimnames = rep(list(levels(celebrities$option)), 2))
  replace(wins, cbind(celebrities$option, celebrities$option[seq_len(72) + c(1, -1)]), celebrities$n)
}

classical_data <- function(name) {
  utils::read.csv(shared_file("data", "classical", paste0(name, ".csv")))
}

classical_json <- function(name) {
  jsonlite::read_json(
    test_path("fixtures", paste0("classical_", name, ".json")), simplifyVector = TRUE, simplifyDataFrame = FALSE
  )
}

# Long data for sets that are given as vectors of options.
menus <- function(sets, n = NULL) {
  long <- data.frame(set = rep(seq_along(sets), lengths(sets)), option = unlist(sets))
  long$n <- n
  long
}

all_menus <- function(options, sizes = 2:length(options)) {
  menus(do.call(c, lapply(sizes, function(size) utils::combn(options, size, simplify = FALSE))))
}

# Every ordered pair, with a row for its ties if `tie` is its label.
ordered_pairs <- function(options, tie = NULL) {
  pairs <- utils::combn(options, 2, simplify = FALSE)
  long <- menus(lapply(c(pairs, lapply(pairs, rev)), c, tie))
  long$first <- !duplicated(long$set)
  long
}

cells <- function(parameter, values, labels = seq_along(values)) {
  stats::setNames(values, paste0(parameter, "[", labels, "]"))
}

# Simulated games between players with standard normal abilities.
tournament <- function(players, games, seed = 1) {
  withr::local_seed(seed)
  ability <- stats::rnorm(players)
  one <- sample.int(players, games, replace = TRUE)
  other <- (one + sample.int(players - 1, games, replace = TRUE) - 1) %% players + 1
  won <- stats::runif(games) < stats::plogis(ability[one] - ability[other])
  data.frame(winner = ifelse(won, one, other), loser = ifelse(won, other, one))
}

five_four_design <- choices_from_wide(five_four, choice = NULL, options = c("A", "B"))

five_four_models <- function(...) {
  formula <- n ~ d1 + d2 + d3 + d4 | stimulus
  ideals <- data.frame(category = c("A", "B"), d1 = 1:0, d2 = 1:0, d3 = 1:0, d4 = 1:0)
  list(
    exemplar = exemplar_model(formula, ..., exemplars = five_four[1:9, ]),
    prototype = prototype_model(formula, ..., prototypes = ideals)
  )
}
