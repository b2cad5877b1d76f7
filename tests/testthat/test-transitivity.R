random_counts <- function(options, seed, trials = 12) {
  withr::local_seed(seed)
  pairs <- choose(options, 2)
  pair_counts_of(stats::rbinom(pairs, trials, stats::rbeta(pairs, 0.6, 0.6)), trials)
}

test_that("a perfect cycle has its closed forms", {
  result <- transitivity_of(
    pair_counts_of(c(20, 0, 20), 20), c("wst", "mst", "sst", "triangle", "mixture"), test = "chibar"
  )
  table <- tidy(result)
  expect_within(table$G2[c(1, 4, 5)], c(40 * log(2), 120 * log(3 / 2), 120 * log(3 / 2)), 1e-8)
  expect_within(table$p.value[5] / stats::pchisq(table$G2[5], 1, lower.tail = FALSE), 0.5, 0.02)
  wrong <- 2^-21
  expect_within(table$bayes_factor[1] * 6 / 8 / (1 - (1 - wrong)^3 - wrong^3), 1, 1e-8)
  expect_identical(table$violated, rep(1L, 5))
  expect_identical(table$is_bound, rep(c(FALSE, TRUE), 3:2))
  expect_within(table$bayes_factor[5] * 2560000 * 2 / 3, 3, 0.1)
  expect_output(print(result), "chi-bar-square.*< 1.7")
  expect_true(all(plot(result, type = "graph")$data$on_cycle))
})

test_that("proportions inside a region have G2 of 0 and p of 1", {
  result <- transitivity_of(pair_counts_of(c(14, 20, 15), 20), c("wst", "mst", "sst", "mixture"))
  expect_identical(c(tidy(result)$G2, tidy(result)$p.value), rep(c(0, 1), each = 4))
  expect_false(any(plot(result, type = "graph")$data$on_cycle))
  expect_equal(plot(result)$data$bayes_factor, tidy(result)$bayes_factor)
})

test_that("stochastic transitivity matches a search over rankings and their inequalities", {
  pairs <- utils::combn(4, 2)
  triples <- utils::combn(4, 3)
  rankings <- all_rankings(4)
  # Every convex piece: `sides` says for each triple which inner pairs bound the outer one.
  piece <- function(ranking, sides) {
    is_pair <- function(i, j) pairs[1, ] == ranking[i] & pairs[2, ] == ranking[j]
    above <- function(i, j) is_pair(i, j) - is_pair(j, i)
    orders <- function(x, own) lapply(own, function(k) above(x[k], x[k + 1]) - above(x[1], x[3]))
    floors <- Map(function(i, j) -above(i, j), pairs[1, ], pairs[2, ])
    rows <- c(floors, do.call(c, Map(orders, asplit(triples, 2), sides)))
    weights <- `colnames<-`(do.call(rbind, rows), colnames(ranking_patterns(4)))
    inequality_theory(weights, rowSums(weights) / 2)
  }
  pieces <- function(sides) do.call(c, lapply(asplit(rankings, 1), function(x) lapply(sides, piece, ranking = x)))
  unions <- list(
    wst = pieces(list(rep(list(NULL), 4))), sst = pieces(list(rep(list(1:2), 4))),
    mst = pieces(asplit(expand.grid(1:2, 1:2, 1:2, 1:2), 1))
  )
  people <- do.call(rbind, lapply(1:8, function(id) cbind(random_counts(4, id), id)))
  people$n[people$id == 8 & people$set_id == 2] <- 0
  g2 <- function(model) tidy(transitivity_of(people, model, by = "id", times = 0, draws = 0))
  for (name in names(unions)) {
    table <- g2(unname(unions[[name]]))
    expect_within(g2(name)$G2, tapply(table$G2, table$id, min), 1e-6)
  }
})

test_that("the mixture is the hull of all rankings, listed or not", {
  for (options in 4:6) {
    listed <- pattern_theory(ranking_patterns(options), mixture = TRUE)
    for (seed in 1:8) {
      g2 <- g2_of(random_counts(options, seed), list("mixture", listed, "triangle", "mst"))
      expect_within(g2[1], g2[2], 1e-6)
      expect_true(g2[3] <= g2[1] + 1e-6 && g2[3] <= g2[4] + 1e-6)
    }
  }
})

test_that("six options can meet every triangle inequality and be no mixture", {
  wins <- matrix(200, 6, 6) - diag(200, 6)
  wins[4:6, 1:3] <- 400 - diag(200, 3)
  wins[1:3, 4:6] <- diag(200, 3)
  table <- tidy(transitivity_of(choices_from_matrix(wins), c("triangle", "mixture"), times = 200))
  expect_identical(c(table$G2[1], table$violated), c(0, 0, 0))
  expect_lt(table$p.value[2], 0.01)
  expect_lt(table$bayes_factor[2], 0.01 * table$bayes_factor[1])
})

test_that("no ranking can improve the estimate for ten options", {
  data <- random_counts(10, 1)
  pairs <- tidy(transitivity_of(data, "mixture", times = 0), "pairs")
  slope <- with(pairs, ifelse(wins > 0, wins / fitted, 0) - ifelse(wins < trials, (trials - wins) / (1 - fitted), 0))
  gain <- matrix(0, 10, 10)
  gain[cbind(match(pairs$first, letters), match(pairs$second, letters))] <- slope
  best <- numeric(1024)
  for (subset in 1:1023) {
    members <- which(bitwAnd(subset, 2^(0:9)) > 0)
    best[subset + 1] <- max(rowSums(gain[members, members, drop = FALSE]) + best[subset + 1 - 2^(members - 1)])
  }
  expect_within(best[1024] - sum(slope * pairs$fitted), 0, 1e-4)
})

test_that("exact Bayes factors match counting, and prior masses their known values", {
  wins <- c(9, 10, 11, 8, 9, 7)
  p <- withr::with_seed(1, matrix(stats::rbeta(6 * 2e5, wins + 1, 13 - wins), 6))
  between <- function(a, b) if (a < b) p[c(0, 3, 5)[a] + b - a, ] else 1 - between(b, a)
  holds <- function(bound) {
    Reduce(`&`, lapply(asplit(unique(all_rankings(4)[, 1:3]), 1), function(x) {
      ab <- between(x[1], x[2])
      bc <- between(x[2], x[3])
      ab < 0.5 | bc < 0.5 | between(x[1], x[3]) >= bound(ab, bc)
    }))
  }
  mass <- function(kind, options) {
    zeros <- numeric(choose(options, 2))
    none <- list(wins = zeros, trials = zeros, pairs = length(zeros))
    exp(order_mass(list(kind = kind, options = as.integer(options)), none, 1e6, 1e6, 0, 1L)$log)
  }
  counted <- vapply(list(function(...) 0.5, pmin, pmax), function(bound) mean(holds(bound)), 0)
  factors <- tidy(transitivity_of(pair_counts_of(wins, 12), c("wst", "mst", "sst"), times = 0))$bayes_factor
  expect_within(factors * vapply(c("wst", "mst", "sst"), mass, 0, 4), counted, 4 * sqrt(counted * (1 - counted) / 2e5))
  expect_within(
    vapply(c("wst", "mst", "sst"), mass, 0, 5) / (120 / 1024 * c(1, c(158592, 768) / factorial(10))), 1, 1e-5
  )
  expect_within(vapply(3:5, mass, 0, kind = "mixture"), vapply(triangle_volumes, `[`, 0, 1), c(0.002, 0.002, 0.001))
})

test_that("an unobserved pair is unconstrained, not 0", {
  data <- pair_counts_of(c(18, 0, 17), c(20, 0, 20))
  result <- transitivity_of(data, c("wst", "sst", "mixture"))
  expect_identical(c(tidy(result)$G2, nrow(tidy(result, "triples"))), c(0, 0, 0, 0))
  expect_identical(is.na(tidy(result, "pairs")$fitted), rep(c(FALSE, TRUE, FALSE), 3))
  expect_identical(tidy(transitivity_of(data[data$set_id != 2, ], c("wst", "sst", "mixture"))), tidy(result))
})

test_that("a proportion of 1/2 counts for both options", {
  triples <- tidy(transitivity_of(pair_counts_of(c(10, 8, 15), 20), "wst", times = 0), "triples")
  expect_identical(unlist(triples[4:7]), c(wst = TRUE, mst = TRUE, sst = TRUE, triangle = FALSE))
})

test_that("people keep their own options, and threads change nothing", {
  people <- rbind(cbind(random_counts(6, 1), id = 10), cbind(random_counts(4, 2), id = 2))
  test <- function(data) tidy(transitivity_of(data, c("wst", "mixture"), by = "id", times = 60, draws = 6000))
  both <- with_threads(2, test(people))
  expect_identical(both$id, c(2, 2, 10, 10))
  expect_identical(with_threads(1, test(people[rev(seq_len(nrow(people))), ])), both)
  expect_identical(test(people[people$id == 2, ]), both[1:2, ])
})

test_that("the semiorder has Tversky's patterns", {
  gambles <- data.frame(option = letters[1:5], chance = 7:11 / 24, prize = c(5, 4.75, 4.5, 4.25, 4))
  steps <- apply(utils::combn(5, 2), 2, diff)
  expect_equal(unname(semiorder_theory(gambles)$matrix), outer(0:4, steps, `>=`) + 0)
  one <- semiorder_theory(gambles, list(chance = 1 / 24), error = 0.25)
  expect_equal(unname(one$matrix[1, ]), as.double(steps == 1))

  wins <- ifelse(steps == 1, c(12, 18), 3)
  table <- tidy(transitivity_of(pair_counts_of(wins, 20), list(semiorder = one), times = 0))
  p <- ifelse(steps == 1, pmax(wins / 20, 0.75), 0.15)
  expect_within(
    table$G2, 2 * sum(stats::dbinom(wins, 20, wins / 20, log = TRUE) - stats::dbinom(wins, 20, p, log = TRUE)), 1e-10
  )
  errors <- ifelse(steps == 1, 20 - wins, wins)
  expect_within(table$bayes_factor / prod(4 * stats::pbeta(0.25, errors + 1, 21 - errors)), 1, 1e-10)
})

test_that("a mixture of two patterns has its closed forms", {
  data <- pair_counts_of(c(15, 4, 12), 20)
  theory <- pattern_theory(data.frame("a>b" = 1:0, "c>a" = 1:0, check.names = FALSE), mixture = TRUE)
  table <- tidy(transitivity_of(data, theory))
  expect_within(
    table$G2, 2 * sum(stats::dbinom(15:16, 20, 15:16 / 20, log = TRUE) - stats::dbinom(15:16, 20, 31 / 40, log = TRUE)),
    1e-8
  )
  expect_within(table$bayes_factor, beta(32, 10) / (beta(16, 6) * beta(17, 5)), 4 * table$std.error)
  impossible <- list(pattern_theory(cbind("a>b" = 1), mixture = TRUE), inequality_theory(cbind("a>b" = 1), 0))
  expect_identical(
    unlist(tidy(transitivity_of(data, impossible, draws = 0))[c("G2", "p.value")], use.names = FALSE), c(Inf, Inf, 0, 0)
  )
})

test_that("bad data and theories are refused", {
  data <- pair_counts_of(c(15, 4, 12), 20)
  expect_refusal(transitivity_of(transform(data, n = n / 20), "wst"), "data", "Proportions do not say")
  expect_refusal(transitivity_of(transform(menus(list(1:3), 1:3), set_id = 1), "wst"), "data", "more than two options")
  expect_refusal(transitivity_of(data[1:2, ], "wst"), "data", "three options or more")
  trials <- data.frame(set_id = rep(1:30, each = 2), option = unlist(triple), n = c(1, 1, rep(1:0, 29)))
  expect_warning(transitivity_of(trials, "wst"), class = "cogchoice_warning_counts")
  expect_refusal(transitivity_of(data, "weak"), "argument", "`model` must be \"wst\"")
  expect_refusal(
    transitivity_of(random_counts(9, 1), "mst"), "limit", "9 options under `model = \"mst\"`, and the limit is 8"
  )
  expect_refusal(transitivity_of(random_counts(13, 1), "mixture"), "limit", "the limit is 12")
  expect_refusal(transitivity_of(random_counts(6, 1), "mixture", test = "chibar"), "method", "needs inequalities")
  expect_refusal(transitivity_of(data, pattern_theory(cbind("a>x" = 1))), "data", "`a>x` does not name two options")
  expect_refusal(transitivity_of(data, pattern_theory(cbind("a>b" = 1, "b>a" = 0))), "argument", "two columns")
  expect_refusal(pattern_theory(cbind("a>b" = 2)), "argument", "only 0 and 1")
  expect_refusal(inequality_theory(matrix(1), 1), "argument", "columns named like")
  expect_refusal(transitivity_of(data, inequality_theory(cbind("a>b" = 1), -1)), "model", "may contradict")
})
