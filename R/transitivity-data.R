# Each person's choices between pairs, and the triples that violate a rule.

# A row for each set: its `group`, its `first` row in the data, its options `one` and `other` as factors
# in sorted order, and their `wins` and `losses`.
read_pairs <- function(formula, data, by) {
  read <- read_luce_data(formula, data, by)
  sets <- read$sets
  check_all_pairs(read$option$name, sets, "This takes choices between two options. Leave out larger sets.")
  counts <- read$response$values
  if (any(counts != trunc(counts) | counts > 1e6)) {
    abort_sets(
      deparse1(formula[[2]]), "is not a whole number up to a million", which(counts != trunc(counts) | counts > 1e6),
      sets,
      hint = "Give counts of choices. Proportions do not say how many trials there were."
    )
  }
  option <- option_factor(read)
  rows <- matrix(order(sets$of_row, option, method = "radix"), 2)
  pairs <- data.frame(
    group = group_of_sets(sets), first = sets$first_row, one = option[rows[1, ]], other = option[rows[2, ]],
    wins = counts[rows[1, ]], losses = counts[rows[2, ]]
  )
  list(pairs = pairs, sets = sets, groups = sets$groups)
}

# `counts` has a matrix for each person, of how often the row beat the column, among the options that they met.
read_pair_counts <- function(formula, data, by) {
  read <- read_pairs(formula, data, by)
  pairs <- read$pairs
  sides <- cbind(as.integer(pairs$one), as.integer(pairs$other))
  of_person <- function(sets) {
    sets <- sets[pairs$wins[sets] + pairs$losses[sets] > 0]
    met <- sort(unique(c(sides[sets, ])))
    size <- length(met)
    check_limit(size, limits$options, "options for one person")
    cell <- match(sides[sets, ], met) + size * (match(sides[sets, 2:1], met) - 1)
    wins <- bin_sums(c(pairs$wins[sets], pairs$losses[sets]), cell, size^2)
    matrix(wins, size, dimnames = rep(list(levels(pairs$one)[met]), 2))
  }
  counts <- unname(lapply(split(seq_len(nrow(pairs)), pairs$group), of_person))
  few <- which(vapply(counts, nrow, 0L) < 3)[1]
  if (!is.na(few)) {
    abort("data", "Transitivity needs choices among three options or more", describe_group(read$groups, few), ".")
  }
  list(counts = counts, groups = read$groups)
}

violated_triples <- function(wins, person) {
  p <- wins / (wins + t(wins))
  triples <- utils::combn(nrow(p), 3)
  triples <- triples[, !is.na(p[t(triples[1:2, ])] + p[t(triples[2:3, ])] + p[t(triples[-2, ])]), drop = FALSE]
  violations <- function(order) {
    between <- function(from, to) p[cbind(triples[order[from], ], triples[order[to], ])]
    ab <- between(1, 2)
    bc <- between(2, 3)
    ac <- between(1, 3) + 1e-12
    chain <- ab >= 0.5 & bc >= 0.5
    list(
      wst = chain & ac < 0.5, mst = chain & ac < pmin(ab, bc), sst = chain & ac < pmax(ab, bc),
      triangle = ab + bc - ac > 1
    )
  }
  orders <- list(1:3, c(1, 3, 2), c(2, 1, 3), c(2, 3, 1), c(3, 1, 2), 3:1)
  labels <- function(place) rownames(p)[triples[place, ]]
  vctrs::new_data_frame(c(
    list(person = rep(person, ncol(triples)), one = labels(1), two = labels(2), three = labels(3)),
    do.call(Map, c(function(...) Reduce(`|`, list(...)), lapply(orders, violations)))
  ))
}

count_violations <- function(triples, person, kind) {
  rules <- c("wst", "mst", "sst", "triangle")
  counts <- do.call(
    cbind, lapply(triples[rules], function(is_violated) tabulate(triples$person[is_violated], max(person)))
  )
  counts[cbind(person, match(replace(kind, kind == "mixture", "triangle"), rules))]
}

# The same as `read_pairs()`, for single trials. `losses` is then 1 if the second option was chosen.
read_answers <- function(formula, data, by) {
  read <- read_pairs(formula, data, by)
  several <- read$pairs$wins + read$pairs$losses != 1
  if (any(several)) {
    abort_sets(deparse1(formula[[2]]), "must have single trials, but does not", read$pairs$first[several], read$sets)
  }
  read
}

# Columns that belong to whole sets, with a value for each.
set_columns <- function(names, data, read) {
  of_sets <- function(x, name) {
    check_constant_in_sets(group_ids(list(x)), name, read$sets)
    x[read$pairs$first]
  }
  Map(of_sets, named_columns(names, data), names)
}

# The answers of `sets` at their `places` in a matrix, which they must fill exactly.
answer_matrix <- function(places, sets, read, column, hint, size = apply(places, 2, max), row_of_set = NULL) {
  filled <- matrix(tabulate(places[, 1] + (places[, 2] - 1) * size[1], prod(size)), size[1])
  wrong <- which(rowSums(filled != 1) > 0)
  if (length(wrong) > 0) {
    example <- if (is.null(row_of_set)) sets[match(wrong, places[, 1])] else match(wrong, row_of_set)
    abort_sets(
      column, "lacks or repeats an answer for the trials that begin", read$pairs$first[example], read$sets, hint
    )
  }
  replace(filled + 0, places, read$pairs$losses[sets])
}
