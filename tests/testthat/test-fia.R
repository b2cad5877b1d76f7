penalty <- function(model, size) fia(model, size = size, seed = 1, std_error = 3e-4)
errors <- function(restrictions) binomials(c("e1", "e2", "e3"), restrictions = restrictions)

test_that("penalties match exact values under every kind of restriction", {
  cases <- list(
    list(NULL, 5.170972), list("e1 = e2 = e3 < 0.5", 1.579816), list("e1 < e3 < e2 < 0.5", 1.299771),
    list("e1 = e2 = e3 = 0.5", 0), list(list("e2<e3", "e1<e2"), 5.170972 - log(6)),
    list(c("e1 < e3", "e2 < e3"), 5.170972 - log(3))
  )
  for (case in cases) {
    expect_within(penalty(errors(case[[1]]), 20)$penalty, case[[2]], 1.5e-3)
  }
  expect_within(penalty(errors(c("e1 = e2 < 0.5", "e3 = 0.5")), 20)$penalty, 1.37376, 0.005)
  # Two of the 24 orders of four rates keep the diamond.
  diamond <- binomials(letters[1:4], restrictions = c("a < b < d", "a < c < d"))
  expect_within(
    penalty(diamond, c(10, 20, 30, 40))$log_integral, 4 * log(pi) + sum(log(1:4 / 10)) / 2 - log(12), 1.5e-3
  )
})

test_that("the way that a model is written does not matter", {
  detection <- function(text, ...) penalty(mpt_model(text, ...), 100)$penalty
  plain <- c("D + (1-D)*g", "(1-D)*(1-g)", "", "(1-D)*g", "D + (1-D)*(1-g)")
  expect_within(detection(gsub("g", "0.5", plain)), detection(plain, restrictions = "g = 0.5"), 1e-9)
  expect_within(detection(c("g*(1-D) + D", "1 - D - g + D*g", "", "g - g*D", "1 - g*(1-D)")), detection(plain), 1e-6)
  powers <- c("c*r", "(1-c)*u^2", "2*(1-c)*u*(1-u)", "c*(1-r) + (1-c)*(1-u)^2", "", "u", "1-u")
  expect_within(detection(powers), penalty(mpt_pair_clustering(), 100)$penalty, 1e-6)
})

test_that("the standard error describes the spread between seeds", {
  runs <- do.call(rbind, lapply(1:30, function(seed) fia(mpt_source_monitoring(), size = 100, seed = seed)))
  expect_within(log(stats::sd(runs$penalty) / mean(runs$std.error)), 0, 0.5)
})

test_that("each group gets its own penalty, and other count models get one if they are bounded", {
  f <- fit(binomials(c("a", "b")), rbind(c(1, 9, 5, 5), c(2, 18, 3, 17), c(1, 4, 5, 10)))
  shares <- c(0.25, 0.25, 3 / 16)
  expect_within(fia(f)$FIA, -glance(f)$logLik + 2 * log(pi) + log(shares) / 2 + log(c(20, 40, 20) / (2 * pi)), 1e-5)

  model <- means_model(fixed = mlba_example[-4], bounds = list(I0 = c(2, 20)))
  root_information <- Vectorize(function(baseline) {
    p <- function(shift) predict(model, combined_means, params = c(I0 = baseline + shift))
    sqrt(sum(combined_means$n / combined_means$proportion / 7800 * ((p(1e-4) - p(-1e-4)) / 2e-4)^2 / p(0)))
  })
  ours <- fia(model, combined_means, seed = 1)
  expect_within(ours$log_integral, log(stats::integrate(root_information, 2, 20)$value), 4 * ours$std.error + 1e-4)
  expect_refusal(fia(means_model(), combined_means), "method", "needs a bounded range for `lambda1`")
})

test_that("an integral that stays imprecise warns", {
  large <- mpt_source_monitoring(conditions = 1:18)
  expect_warning(fia(large, size = 50, seed = 1), "standard error", class = "cogchoice_warning_convergence")
})
