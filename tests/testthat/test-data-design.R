design <- transform(random_design(40), block = factor(trial %% 2, 0:2))
names_for <- function(...) prepare(timed_model(...), design, observed = FALSE)$designs$m$names

test_that("factors alone give cells, and anything else a regression", {
  expect_identical(names_for(m ~ speed), c("m[fast]", "m[slow]"))
  expect_identical(names_for(m ~ 0 + block), c("m[0]", "m[1]"))
  expect_identical(names_for(m ~ I(age > 0)), c("m[FALSE]", "m[TRUE]"))
  expect_identical(names_for(m ~ speed * block), c("m[fast,0]", "m[fast,1]", "m[slow,0]", "m[slow,1]"))
  expect_identical(names_for(m ~ speed + block), c("m:(Intercept)", "m:speedslow", "m:block1"))
  expect_identical(names_for(m ~ speed * age), c("m:(Intercept)", "m:speedslow", "m:age", "m:speedslow:age"))
})

test_that("a regression acts through the link of the parameter's range", {
  one <- design[design$trial == 3, ]
  at <- function(m) predict(timed_model(), one, params = replace(timed_example, "m", m))
  regressed <- function(...) {
    predict(timed_model(m ~ age, ...), design, params = c(timed_example[-1], "m:(Intercept)" = 0.5, "m:age" = 2))
  }
  eta <- 0.5 + 2 * one$age[1]
  expect_equal(regressed()[7:9], at(exp(eta)))
  expect_equal(regressed(bounds = list(m = c(1, 5)))[7:9], at(1 + 4 * stats::pnorm(eta)))
})

test_that("a fit replays its encoding on new data", {
  trials <- transform(timed_trials(600), block = ordered(trial %% 3))
  f <- fit(timed_model(b ~ speed, I0 ~ poly(age, 2) + block, gamma ~ scale(age)), trials, seed = 1, starts = 2)
  rows <- rev(which(trials$speed == "slow" & trials$block == 2)[1:6])
  new <- droplevels(trials[rows, c("trial", "speed", "age", "block", "p", "q")])
  expect_equal(predict(f, newdata = new), predict(f)[rows])
  expect_refusal(predict(f, transform(new, speed = "warp")), "data", "a level that the fit has not seen (\"warp\")")
  expect_refusal(predict(f, transform(new, speed = 1)), "data", "`speed` was a factor")
})

test_that("designs that cannot be fitted are refused", {
  trials <- timed_trials(600)
  expect_refusal(fit(timed_model(m ~ age + I(2 * age)), trials), "formula", "`I(2 * age)` cannot be told from")
  expect_refusal(fit(timed_model(m ~ age + speed), trials[trials$speed == "fast", ]), "data", "only one level")
  expect_refusal(fit(timed_model(m ~ factor(trial)), trials), "limit", "the limit is 500")
  expect_refusal(fit(timed_model(m ~ factor(trial) * factor(age) + age), trials), "limit", "coefficients for `m`")
  expect_refusal(fit(timed_model(m ~ speed, fixed = c("m[warp]" = 1)), trials), "parameter", "`m[fast]` and `m[slow]`")
})

test_that("a factor's own contrasts are used", {
  design$speed <- factor(design$speed)
  coding <- function(model) prepare(model, design, observed = FALSE)$designs$m$design[, 2]
  expect_setequal(coding(timed_model(m ~ C(speed, contr.sum) + age)), c(-1, 1))
  contrasts(design$speed) <- c(-0.5, 0.5)
  expect_setequal(coding(timed_model(m ~ speed + age)), c(-0.5, 0.5))
  contrasts(design$block) <- stats::contr.sum(3)
  expect_refusal(coding(timed_model(m ~ block + age)), "data", "contrasts for levels that do not occur")
})
