test_that("recovery of a binomial rate has its known error and coverage", {
  recovery <- recover_parameters(binomials("a"), params = list(a = c(0.3, 0.7)), times = 2000, size = 100, seed = 1)
  table <- summary(recovery)
  expect_within(c(table$bias, table$rmse), c(0, sqrt((0.25 - 0.4^2 / 12) / 100)), 0.004)
  expect_within(table$coverage, 0.945, 0.02)
  expect_within(range(recovery$truth), c(0.3, 0.7), 0.005)
  expect_silent(ggplot2::ggplot_build(plot(recovery)))
})

test_that("each group of a fit is recovered from its own estimates", {
  counts <- rbind(z = c(9000, 1000), y = c(2000, 8000))
  recovery <- recover_parameters(fit(binomials("a"), counts), times = 3, seed = 1)
  expect_within(recovery$truth, c(z = 0.9, y = 0.2)[recovery$row_name], 1e-6)
  expect_within(recovery$estimate, recovery$truth, 0.02)

  gaze <- recover_parameters(fit(gaze_model(), gaze_trials(3, 400), by = "subject", seed = 1), times = 1, seed = 1)
  expect_within(gaze$estimate, gaze$truth, 4 * gaze$std.error)
})

test_that("a table gives a truth for each data set, also of group effects", {
  truths <- data.frame(a = c(0.3, 0.7), "sd(a|subject)" = c(0.2, 1), check.names = FALSE)
  model <- binomials("a", a ~ (1 | subject))
  recovery <- recover_parameters(model, data.frame(subject = 1:60), truths, method = "bayes", size = 50, seed = 1)
  expect_identical(recovery$truth, c(0.3, 0.2, 0.7, 1))
  expect_within(recovery$estimate, recovery$truth, 3.5 * recovery$std.error)
  expect_refusal(recover_parameters(model, data.frame(subject = 1:9), list(a = 1:3)), "argument", "ranges")
})

# Simulation-based calibration: the ranks of each term must be uniform.
expect_calibrated <- function(model, design, times, ...) {
  recovery <- unchecked(recover_parameters(model, design, times = times, method = "bayes", ..., seed = 1))
  p <- tapply(recovery$rank, recovery$term, function(rank) {
    stats::chisq.test(tabulate(pmin(floor(10 * rank), 9) + 1, 10))$p.value
  })
  expect_gt(min(p), 0.01 / length(p))
  if (times > 200) message(toString(sprintf("%s p = %.3f", names(p), p)))
}

test_that("the sampler is calibrated for a small MPT", {
  expect_calibrated(mpt_2ht(), NULL, 200, size = 15, chains = 1, warmup = 100, draws = 300)
})

test_that("the sampler is calibrated for an ordered MPT, for GLAM and for a hierarchy", {
  skip_if(Sys.getenv("COGCHOICE_SLOW") == "", "COGCHOICE_SLOW is not set")
  ordered <- mpt_source_monitoring(restrictions = c("DA = DN", "dA = dB", "a = g", "DN < DB"))
  expect_calibrated(ordered, NULL, 1000, size = 30, chains = 2)
  expect_calibrated(gaze_model(rt_range = c(0.1, 10)), gaze_design(trials = 60, seed = 1), 1000, chains = 2)
  design <- data.frame(subject = 1:12, age = c(1:11, 20))
  expect_calibrated(mpt_2ht(Do ~ age + (1 | p | subject), g ~ (1 | p | subject)), design, 500, size = 30, chains = 2)
})

test_that("a table of truths is checked in every row, and reaches cells and aliases", {
  model <- mpt_2ht(g ~ speed)
  design <- data.frame(speed = c("fast", "slow"))
  truths <- data.frame(Dn = c(0.3, 0.5, 0.4), g = c(0.6, 0.4, 0.5), `g[slow]` = c(0.3, 0.5, 0.4), check.names = FALSE)
  recovery <- recover_parameters(model, design, truths, size = 200, seed = 1)
  expect_identical(recovery$truth, as.vector(t(truths)))
  expect_refusal(
    recover_parameters(model, design, cbind(truths, Do = c(0.4, 0.5, 0.3)), size = 9), "parameter", "different values"
  )
  truths$g[3] <- 1.5
  expect_refusal(recover_parameters(model, design, truths, size = 9), "parameter", "`g` the value 1.5")
})

test_that("trials that never end are reported, and the study goes on without them", {
  model <- lba_model(chosen ~ option | trial, rt = "rt", drifts = "defective", fixed = c(v = 0, A = 1, b = 2))
  design <- data.frame(trial = rep(1:200, each = 2), option = 1:2)
  expect_warning(
    recovery <- recover_parameters(model, design, c(t0 = 0.5), times = 3, seed = 1), "trials never ended"
  )
  expect_within(recovery$estimate, 0.5, 0.15)
})
