# Each instance of a consequence of the choice axiom. `counts` has a row for each distinct set and a
# column for each option, with NA where the set lacks it.

# The G2 of each of two counts against the probability `p` of the first.
binomial_misfit <- function(one, other, p) {
  total <- one + other
  2 * (saturated_terms(one, one / (total * p)) + saturated_terms(other, other / (total * (1 - p))))
}

ratio_instances <- function(counts) {
  offered <- !is.na(counts)
  pairs <- which(crossprod(offered) > 1 & upper.tri(diag(ncol(counts))), arr.ind = TRUE)
  check_limit(nrow(pairs), limits$instances, "pairs of options")
  test <- function(pair) {
    both <- counts[which(counts[, pairs[pair, 1]] + counts[, pairs[pair, 2]] > 0), pairs[pair, ], drop = FALSE]
    shares <- both[, 1] / rowSums(both)
    g2 <- sum(binomial_misfit(both[, 1], both[, 2], sum(both[, 1]) / sum(both)))
    c(nrow(both), min(shares, 1), max(shares, 0), max(g2, 0))
  }
  tests <- vapply(seq_len(nrow(pairs)), test, numeric(4))
  table <- data.frame(
    one = colnames(counts)[pairs[, 1]], other = colnames(counts)[pairs[, 2]], sets = tests[1, ], least = tests[2, ],
    most = tests[3, ], G2 = tests[4, ], df = tests[1, ] - 1,
    p.value = as.double(chi_square_p(tests[4, ], tests[1, ] - 1))
  )
  table[table$sets > 1, ]
}

cycle_instances <- function(counts) {
  pairs <- t(counts[rowSums(!is.na(counts)) == 2, , drop = FALSE])
  cells <- which(!is.na(pairs), arr.ind = TRUE)
  sides <- matrix(cells[, 1], ncol = 2, byrow = TRUE)
  wins <- matrix(NA_real_, ncol(counts), ncol(counts))
  wins[cbind(cells[, 1], as.vector(t(sides[, 2:1, drop = FALSE])))] <- pairs[cells]
  closing <- !is.na(wins[sides[, 1], , drop = FALSE] + wins[sides[, 2], , drop = FALSE])
  third <- which(closing & col(closing) > sides[, 2], arr.ind = TRUE)
  check_limit(nrow(third), limits$instances, "triples of options")
  triples <- cbind(sides[third[, 1], , drop = FALSE], third[, 2])
  triples <- triples[order(triples[, 1], triples[, 2], triples[, 3]), , drop = FALSE]
  along <- function(from, to) matrix(wins[cbind(as.vector(triples[, from]), as.vector(triples[, to]))], ncol = 3)
  forward <- along(1:3, c(2, 3, 1))
  back <- along(c(2, 3, 1), 1:3)
  g2 <- cycle_misfit(forward, back)
  names <- function(place) colnames(counts)[triples[, place]]
  ratio <- exp(rowSums(log(forward) - log(back)))
  data.frame(
    one = names(1), two = names(2), three = names(3), ratio = replace(ratio, is.nan(ratio), NA), G2 = g2,
    p.value = stats::pchisq(g2, 1, lower.tail = FALSE)
  )
}

# Luce's model keeps each option's wins, so its fit moves one number of wins around the cycle.
cycle_misfit <- function(forward, back) {
  low <- -do.call(pmin, asplit(forward, 2))
  high <- do.call(pmin, asplit(back, 2))
  for (halving in 1:60) {
    shift <- as.vector(low + high) / 2
    above <- rowSums(log(forward + shift) - log(back - shift)) > 0
    high <- ifelse(above %in% TRUE, shift, high)
    low <- ifelse(above %in% TRUE, low, shift)
  }
  pmax(rowSums(binomial_misfit(forward, back, (forward + shift) / (forward + back))), 0)
}

# A row for each set and a larger one that holds it.
nested_menus <- function(offered, sizes) {
  small <- which(sizes < max(sizes))
  large <- which(sizes > min(sizes))
  check_limit(as.double(length(small)) * length(large), limits$menu_cells, "comparisons of distinct sets")
  common <- tcrossprod(offered[small, , drop = FALSE], offered[large, , drop = FALSE])
  nested <- which(common == sizes[small] & outer(sizes[small], sizes[large], `<`), arr.ind = TRUE)
  cbind(small[nested[, 1]], large[nested[, 2]])
}

rise_instances <- function(counts) {
  offered <- !is.na(counts)
  sizes <- rowSums(offered)
  nested <- nested_menus(offered, sizes)
  check_limit(sum(sizes[nested[, 1]]), limits$instances, "comparisons of a set with a larger one")
  options <- lapply(seq_along(sizes), function(set) which(offered[set, ]))
  option <- as.integer(unlist(options[nested[, 1]]))
  smaller <- rep(nested[, 1], sizes[nested[, 1]])
  larger <- rep(nested[, 2], sizes[nested[, 1]])
  totals <- rowSums(counts, na.rm = TRUE)
  before <- counts[cbind(smaller, option)]
  after <- counts[cbind(larger, option)]
  chosen <- floor(after) + ceiling(before)
  others <- ceiling(totals[larger] - after) + floor(totals[smaller] - before)
  drawn <- floor(after) + ceiling(totals[larger] - after)
  labels <- vapply(options, function(own) toString(colnames(counts)[own]), "")
  data.frame(
    option = colnames(counts)[option], smaller = labels[smaller], larger = labels[larger],
    before = before / totals[smaller],
    after = after / totals[larger], p.value = stats::phyper(floor(after) - 1, chosen, others, drawn, lower.tail = FALSE)
  )
}
