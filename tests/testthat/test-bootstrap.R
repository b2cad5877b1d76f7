test_that("both bootstraps of a binomial rate have its standard error and quantiles", {
  f <- fit(binomials("p"), rbind(c(30, 70), c(360, 40)))
  for (type in c("parametric", "nonparametric")) {
    table <- tidy(bootstrap_fit(f, 4000, type, seed = 1))
    expect_within(table$std.error / sqrt(c(0.21 / 100, 0.09 / 400)), 1, 0.04)
    expect_within(table$conf.low, stats::qbinom(0.025, c(100, 400), c(0.3, 0.9)) / c(100, 400), c(0.0101, 0.00251))
  }
})

test_that("with large counts, the bootstrap's p-value is the chi-square one", {
  f <- fit(mpt_pair_clustering(), pair_counts, seed = 1)
  replicates <- bootstrap_fit(f, 4000, seed = 1)
  expect_within(glance(replicates)$p.value, glance(f)$p.value, 0.03)
  expect_within(mean(replicates$G2), 1, 0.1)
  expect_identical(dimnames(confint(replicates, "r", 0.9)), list("r", c("5 %", "95 %")))
  expect_identical(with_threads(1, bootstrap_fit(f, 50, seed = 2)), with_threads(2, bootstrap_fit(f, 50, seed = 2)))
  expect_null(bootstrap_fit(f, 10, "nonparametric")$G2)
})

test_that("race models are bootstrapped too, by trial and by least squares", {
  trials <- timed_trials(400)[withr::with_seed(1, sample(1200)), ]
  f <- fit(timed_model(b ~ speed, fixed = timed_example[-c(4, 7)]), trials, seed = 1)
  std_error <- function(type) tidy(bootstrap_fit(f, 500, type, seed = 1))$std.error
  expect_within(std_error("parametric") / tidy(f)$std.error, 1, 0.12)
  # Resampled trials estimate the sandwich covariance.
  terms <- function(name, by) logLik(f$model, trials, replace(coef(f), name, coef(f)[name] + by), pointwise = TRUE)
  scores <- vapply(names(coef(f)), function(name) (terms(name, 1e-5) - terms(name, -1e-5)) / 2e-5, numeric(400))
  expect_within(std_error("nonparametric") / sqrt(diag(vcov(f) %*% crossprod(scores) %*% vcov(f))), 1, 0.12)
  squares <- fit(means_model(fixed = mlba_example[-4]), combined_means, method = "ls", seed = 1)
  table <- tidy(bootstrap_fit(squares, 200, seed = 1))
  expect_within(table$bias, 0, 4 * table$std.error / sqrt(200))
  expect_refusal(bootstrap_fit(f, 1e9), "limit", "bootstrap estimates")
})
