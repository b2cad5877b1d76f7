test_that("Pearson's statistic and G2 match those of a contingency table", {
  table <- rbind(c(12, 8), c(5, 15), c(0, 10))
  f <- fit(binomials(c("a", "b", "c"), restrictions = "a = b = c"), c(t(table)))
  peer <- suppressWarnings(stats::chisq.test(table))
  expect_within(unlist(goodness_of_fit(f, "pearson")), c(peer$statistic, 2, peer$p.value, min(peer$expected)), 1e-4)
  expect_equal(goodness_of_fit(f)$statistic, glance(f)$G2)
  expect_within(goodness_of_fit(f, 1e-7)$statistic, glance(f)$G2, 1e-5)
})

test_that("heterogeneity sums the trees' contingency tables", {
  people <- rbind(c(12, 8, 30, 10), c(7, 13, 25, 15), c(10, 10, 33, 7))
  f <- fit(binomials(c("a", "b")), people)
  test <- test_heterogeneity(f, times = 0)
  expect_equal(
    unname(test$statistic),
    unname(stats::chisq.test(people[, 1:2])$statistic + stats::chisq.test(people[, 3:4])$statistic)
  )
  expect_identical(unname(test$parameter), 4)
  expect_within(test_heterogeneity(f, times = 5000, seed = 1)$p.value, test$p.value, 0.025)
  expect_refusal(test_heterogeneity(update(f, pooled = TRUE)), "data", "No two groups")

  by_knowledge <- fit(wine_model(), wine_reconstructed, by = "knowledge")
  expect_identical(unname(test_heterogeneity(by_knowledge, times = 0)$parameter), 10)
})
