# One trial's likelihood, written straight from the equations.
plain_likelihood <- function(trial, p, width, contaminant = 0.05) {
  evidence <- trial$gaze * trial$value + (1 - trial$gaze) * p[["gamma"]] * trial$value
  lead <- evidence - vapply(seq_along(evidence), function(i) max(evidence[-i]), 0)
  rate <- p[["v"]] * stats::plogis(p[["tau"]] * lead)
  time <- trial$rt[1]
  spread <- p[["s"]] * sqrt(time)
  density <- stats::dnorm(1, rate * time, spread) / time
  mirrored <- exp(2 * rate / p[["s"]]^2 + stats::pnorm(-1, rate * time, spread, log.p = TRUE))
  survival <- stats::pnorm(1, rate * time, spread) - mirrored
  (1 - contaminant) * prod(ifelse(trial$chosen, density, survival)) + contaminant / (nrow(trial) * width)
}

test_that("the likelihood follows the equations, also where the best rival is negative", {
  data <- gaze_trials()
  for (gamma in c(0.4, -1.5)) {
    p <- replace(gaze_example, "gamma", gamma)
    expected <- log(vapply(split(data, data$trial), plain_likelihood, 0, p, diff(range(data$rt))))
    expect_logs(logLik(gaze_model(), data = data, params = p, pointwise = TRUE), expected)
  }
})

test_that("choice probabilities integrate the likelihood over time", {
  trial <- data.frame(subject = 1, trial = 1, value = c(6, 4, 3), gaze = c(0.2, 0.5, 0.3))
  wins <- function(item) {
    at <- function(time) plain_likelihood(cbind(trial, rt = time, chosen = 1:3 == item), gaze_example, 1, 0)
    stats::integrate(Vectorize(at), 0, Inf, rel.tol = 1e-11)$value
  }
  expect_within(predict(gaze_model(), trial, params = gaze_example), 0.95 * vapply(1:3, wins, 0) + 0.05 / 3, 1e-8)
})

test_that("the variants fix what they should", {
  data <- gaze_trials()
  free <- function(variant) names(coef(fit(gaze_model(variant = variant), data, seed = 1)))
  expect_identical(free("full"), c("v", "gamma", "s", "tau"))
  expect_identical(free("no_bias"), c("v", "s", "tau"))
  expect_identical(free("additive"), c("v", "s", "tau", "zeta"))
})

test_that("each person has a range of times, which a fit keeps for new trials", {
  data <- gaze_trials(people = 2)
  alone <- function(person) logLik(gaze_model(), data = data[data$subject == person, ], params = gaze_example)
  expect_logs(logLik(gaze_model(subject = "subject"), data = data, params = gaze_example), alone(1) + alone(2))

  fits <- fit(gaze_model(), data, by = "subject", seed = 1)
  late <- transform(data[data$trial == 101, ], rt = 90)
  expected <- plain_likelihood(late, coef(fits)[2, ], diff(range(data$rt[data$subject == 2])))
  expect_logs(logLik(fits, data = late), log(expected))
})

test_that("estimates on a kink of the likelihood have honest standard errors", {
  fits <- expect_silent(fit(gaze_model(), gaze_trials(people = 150), by = "subject", seed = 1))
  table <- tidy(fits)
  gamma <- table[table$term == "gamma", ]
  expect_within(range(gamma$std.error) / stats::sd(gamma$estimate), 1.2, 0.8)
  expect_gt(mean(abs(gamma$estimate - 0.2) < 1.96 * gamma$std.error), 0.88)
})

test_that("bad gaze and single trials are refused with their cause", {
  data <- gaze_trials(trials = 10)
  with_gaze <- function(share) fit(gaze_model(), replace(data, "gaze", replace(data$gaze, 5, share)))
  expect_refusal(with_gaze(NA), "data", "`gaze` is missing in row 5")
  expect_refusal(with_gaze(-0.1), "data", "`gaze` is negative in row 5")
  expect_refusal(with_gaze(2), "data", "do not sum to 1 in rows 4, 5 and 6")
  expect_refusal(fit(gaze_model(gaze = "look"), data), "data", "`look`")
  expect_refusal(fit(gaze_model(), data[1:3, ]), "data", "only a single trial")
  expect_refusal(simulate(gaze_model(), data = gaze_design(), params = gaze_example), "argument", "rt_range")
  expect_refusal(glam_model(chosen ~ a + b | trial), "formula", "one term")
})

test_that("GLAMbox's columns and fixations convert", {
  wide <- data.frame(
    subject = 0, trial = 0:1, choice = c(2, 0), rt = c(1.8, 2.4), item_value_0 = c(3, 7), item_value_1 = c(6, 5),
    item_value_2 = c(1, NA), gaze_0 = c(0.25, 1), gaze_1 = c(0.5, 0), gaze_2 = c(0.25, NA)
  )
  long <- choices_from_glambox(wide, ragged = TRUE)
  expect_equal(long$value, c(3, 6, 1, 7, 5))
  expect_identical(long$chosen, c(FALSE, FALSE, TRUE, TRUE, FALSE))
  expect_refusal(choices_from_glambox(wide[names(wide) != "gaze_1"]), "data", "`gaze_1`")

  fixations <- data.frame(subject = 0, trial = c(0, 0, 1, 0, 0), item = c(1, 0, 0, 2, 1), duration = c(1, 2, 9, 2, 3))
  bare <- long[names(long) != "gaze"]
  expect_equal(gaze_from_fixations(bare, fixations)$gaze, long$gaze)
  expect_refusal(gaze_from_fixations(bare, fixations[-3, ]), "data", "no fixation")
  expect_refusal(gaze_from_fixations(bare, transform(fixations, item = item + 1)), "data", "not an item of a trial")
})
