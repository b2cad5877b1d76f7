trials <- timed_trials(300)
timed_fit <- fit(timed_model(), trials, seed = 1)

test_that("Wald and link intervals follow their formulas", {
  margin <- stats::qnorm(0.95) * sqrt(diag(vcov(timed_fit)))
  estimate <- coef(timed_fit)
  expect_equal(
    confint(timed_fit, level = 0.9, type = "wald"), cbind(`5 %` = estimate - margin, `95 %` = estimate + margin)
  )
  on_log <- estimate[["gamma"]] * exp(c(-1, 1) * margin[["gamma"]] / estimate[["gamma"]])
  expect_equal(as.vector(confint(timed_fit, "gamma", 0.9, "link")), on_log)
  expect_equal(tidy(timed_fit, conf.int = TRUE)$conf.high, unname(confint(timed_fit)[, 2]))
})

test_that("default intervals stay in range where Wald's leave it", {
  few <- suppressWarnings(fit(timed_model(), trials[1:150, ], seed = 1))
  expect_lt(min(confint(few, type = "wald"), na.rm = TRUE), 0)
  expect_gte(min(confint(few), na.rm = TRUE), 0)
  expect_lt(confint(few, "t0")[2], min(trials$rt[1:150]))
})

test_that("a profile ends where the likelihood-ratio test starts to reject", {
  ends <- confint(timed_fit, c("b", "lambda1"), type = "profile")
  for (name in rownames(ends)) {
    for (end in ends[name, ]) {
      held <- update(timed_fit, fixed = stats::setNames(end, name))
      expect_within(2 * (logLik(timed_fit) - logLik(held)), stats::qchisq(0.95, 1), 2e-3)
    }
  }
})

test_that("an estimate on a bound is profiled, for least squares by the F test", {
  f <- fit(means_model(), combined_means, method = "ls", seed = 1)
  ends <- confint(f, "m")
  expect_identical(ends[2], 50)
  held <- update(f, fixed = c(m = ends[1]))
  expect_within(anova(held, f)$`Pr(>F)`[2], 0.05, 1e-4)
})

test_that("intervals by group come as a table", {
  fits <- fit(timed_model(), trials, by = "speed", seed = 1)
  ends <- confint(fits, c("t0", "I0"), type = "profile")
  alone <- confint(fit(timed_model(), trials[trials$speed == "slow", ], seed = 1), c("t0", "I0"), type = "profile")
  expect_identical(ends$speed, c("fast", "fast", "slow", "slow"))
  expect_equal(ends$conf.high[3:4], unname(alone[, 2]))
  expect_refusal(confint(fits, "s"), "parameter", "`parm` must name or number free coefficients")
  expect_refusal(confint(fits, level = 95), "argument", "between 0 and 1")
})

test_that("near a bound, default intervals are profiles", {
  bounded <- update(timed_fit, bounds = list(I0 = c(0, 1)))
  expect_equal(confint(bounded, "t0"), confint(bounded, "t0", type = "profile"))
})
