test_that("the LBA's likelihood is the density of its trials", {
  model <- lba_model(chosen ~ option | trial, b ~ option, rt = "rt")
  params <- c("v[a]" = 2, "v[b]" = 1, "v[c]" = 0, A = 1, "b[a]" = 2, "b[b]" = 1.5, "b[c]" = 1, t0 = 0.2)
  trials <- simulate(model, seed = 1, data = random_design(100), params = params)
  chosen <- trials[trials$chosen, ]
  expected <- dlba(chosen$rt, match(chosen$option, letters), c(2, 1, 0), 1, c(2, 1.5, 1), 0.2, log = TRUE)
  expect_equal(logLik(model, data = trials, params = params, pointwise = TRUE), expected)
  expect_identical(as.numeric(logLik(model, data = trials, params = replace(params, "t0", 5))), -Inf)
})

test_that("numbers that name options are labels", {
  sets <- data.frame(set = 1, side = c(10, 2, 1))
  p <- predict(lba_model(n ~ side | set), sets, params = c("v[1]" = 1, "v[2]" = 2, "v[10]" = 3))
  expect_equal(p, lba_probabilities(3:1, 1, 2))
})

test_that("a formula for every parameter keeps a rate for each option", {
  model <- lba_model(n ~ option | trial, . ~ speed)
  expect_identical(prepare(model, random_design(20, 2), observed = FALSE)$designs$v$names, c(
    "v[a,fast]", "v[a,slow]", "v[b,fast]", "v[b,slow]"
  ))
})
