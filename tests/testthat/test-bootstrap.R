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

test_that("simulated trials that never end are drawn again", {
  # With these rates, both accumulators fail in a fifth of the races.
  rates <- c(a = 0.6, b = -0.6)
  shares <- proportions(lba_probabilities(rates, A = 1, b = 2, drifts = "defective"))
  fixed <- c("v[a]" = 0.6, "v[b]" = -0.6, A = 1, b = 2)
  trials <- data.frame(trial = rep(1:500, 2), option = rep(c("a", "b"), each = 500), rt = 3)
  trials$n <- rep(c(1, 0), each = 500)
  counts <- transform(trials[c(1, 501), ], n = c(400, 100))
  replicates <- function(data, ...) {
    f <- unchecked(fit(lba_model(n ~ option | trial, drifts = "defective", ...), data, starts = 1, seed = 1))
    drawn <- draw_parametric(f, prepare_fit(f), 100L, 1L)
    expect_identical(colSums(matrix(drawn$counts, ncol = 100)), rep(500, 100))
    expect_within(sum(drawn$counts[data$option == "a"]) / 5e4, shares[["a"]], 0.006)
    expect_identical(dim(unchecked(bootstrap_fit(f, 3, seed = 1))$estimates)[1], 3L)
    drawn
  }
  replicates(counts, fixed = fixed)
  expect_true(all(is.finite(replicates(trials, fixed = c(fixed, t0 = 0.2), rt = "rt")$times)))
})

test_that("percentile intervals are R's own quantiles of the known values", {
  draws <- cbind(stats::rnorm(41), rep(1:2, length.out = 41), c(NA, stats::rexp(39), Inf), NA)
  for (level in c(0.5, 0.9, 0.99)) {
    expected <- apply(draws, 2, stats::quantile, 0.5 + c(-0.5, 0.5) * level, na.rm = TRUE, names = FALSE)
    expect_equal(percentile_intervals(draws, level), list(conf.low = expected[1, ], conf.high = expected[2, ]))
  }
})
