counts <- c(3, 17, 5, 15, 8, 12)
errors <- function(restrictions, data = counts) fit(binomials(c("e1", "e2", "e3"), restrictions = restrictions), data)

test_that("criteria, deltas and weights follow their definitions, in the order given", {
  free <- errors(NULL)
  equal <- errors("e1 = e2 = e3")
  for (criterion in c("AIC", "BIC")) {
    table <- compare_fits(free, same = equal, criterion = criterion)
    values <- c(get(criterion)(free), get(criterion)(equal))
    expect_identical(table$model, c("free", "same"))
    expect_equal(unlist(table[2:4], use.names = FALSE), c(values, values - min(values), prop.table(exp(-values / 2))))
  }
})

test_that("FIA warns below the lower-bound sample size", {
  expect_warning(
    table <- compare_fits(errors("e1 = e2 = e3 < 0.5"), errors("e1 < e3 < e2 < 0.5"), criterion = "FIA", seed = 1),
    "at least 80 choices"
  )
  expect_within(table$n_min, 2 * pi * exp(1.579816 - 1.299771 + log(60 / (2 * pi))), 0.1)
  expect_equal(table$weight, prop.table(exp(-table$FIA)))
})

test_that("fits with different groups have a lower bound for all their choices", {
  data <- rbind(c(5, 5), c(12, 18))
  compared <- compare_fits(
    fit(binomials("e"), data), fit(update(binomials("e"), e ~ 1), data), criterion = "FIA", seed = 1
  )
  # A binomial's integral is pi, so the penalties cross where N / (2 pi) * pi^2 * 1/4 * 3/4 is 1.
  expect_within(compared$n_min, 32 / (3 * pi), 0.05)
})

test_that("groups are compared in sum or one by one", {
  data <- rbind(counts, c(1, 19, 10, 10, 19, 1), c(5, 15, 5, 15, 5, 15))
  fits <- list(free = errors(NULL, data), equal = errors("e1 = e2 = e3", data))
  each <- compare_fits(fits, each = TRUE)
  expect_equal(each$AIC, c(rbind(glance(fits$free)$AIC, glance(fits$equal)$AIC)))
  expect_identical(compare_fits(fits)$wins, c(1L, 2L))
  expect_equal(compare_fits(fits, criterion = "FIA", seed = 1)$FIA[1], sum(fia(fits$free, seed = 1)$FIA))
})

test_that("fits that cannot be compared are refused", {
  expect_refusal(compare_fits(errors(NULL), errors(NULL, counts + 1)), "data", "different data")
  expect_refusal(compare_fits(errors(NULL), errors(NULL), criterium = "BIC"), "argument", "Did you mean `criterion`?")
  trials <- timed_trials(200)
  timed <- fit(timed_model(fixed = timed_example[-4]), trials)
  expect_refusal(
    compare_fits(timed, fit(mlba_model(chosen ~ p + q | trial, fixed = mlba_example[-4]), trials)), "method",
    "and times"
  )
  expect_refusal(fia(timed), "method", "without response times")
})

test_that("a null on a bound or an order gets the chi-bar-square p-value", {
  half_tail <- function(table) stats::pchisq(table$Chisq[2], 1, lower.tail = FALSE) / 2
  rates <- function(restrictions) fit(binomials(c("a", "b"), restrictions = restrictions), c(1040, 960, 985, 1015))
  order_itself <- anova(rates("a < b"), rates(NULL), times = 4000, seed = 1)
  expect_within(order_itself$`Pr(>Chisq)`[2], half_tail(order_itself), 0.012)
  against_order <- anova(rates("a = b"), rates("a > b"), times = 4000, seed = 1)
  expect_within(against_order$`Pr(>Chisq)`[2], half_tail(against_order), 0.012)

  detection <- function(...) fit(mpt_2ht(...), c(Hit = 1040, Miss = 960, FA = 985, CR = 1015))
  on_bound <- anova(detection(fixed = c(Do = 0)), detection(), times = 4000, seed = 1)
  expect_within(on_bound$`Pr(>Chisq)`[2], half_tail(on_bound), 0.012)
  expect_warning(anova(errors("e1 = e2 = 0.5"), errors("e2 = e3")), "does not look like a special case")
})

test_that("ranges, orders and people are part of what must agree", {
  unrelated <- function(...) expect_warning(anova(..., times = 20), "does not look like a special case")
  unrelated(errors("e1 = 0.5"), errors("e1 < 0.45"))
  unrelated(errors(c("e1 < e2", "e1 < e3")), errors("e3 < e2"))
  expect_no_warning(anova(errors("e1 < e2 < e3"), errors("e1 < e3"), times = 20))
  expect_identical(rownames(anova(errors("e3 < 0.7"), errors("e3 < 0.3"), times = 20)), c("fit 2", "fit 1"))
  expect_refusal(binomials("a", restrictions = "a < 0.3", fixed = c(a = 0.6)), "parameter", "keep it within [0, 0.3]")

  people <- unname(rbind(counts, rev(counts) + c(1, -1)))
  expect_refusal(compare_fits(errors(NULL, people), errors(NULL, people[2:1, ])), "data", "different data")
  expect_refusal(compare_fits(errors(NULL), errors(NULL, counts[c(2, 1, 3:6)])), "data", "different data")
})
