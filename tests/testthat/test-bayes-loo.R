test_that("LOO of counts is that of their single choices, in closed form", {
  f <- posterior_of(binomials("a"), c(14, 6), draws = 3000)
  result <- loo::loo(f)
  expect_within(result$pointwise[, "elpd_loo"], rep(log(c(14, 6) / 21), c(14, 6)), 0.015)
  expect_within(logLik(f, data = c(2, 1)), 2 * log(15 / 22) + log(7 / 22), 0.02)
  expect_output(print(result), "12000 by 20")
})

test_that("chunks and groups give what loo gives on the whole matrix, in the data's order", {
  data <- gaze_trials(people = 2, trials = 600)
  data <- data[order(data$trial %% 7), ]
  f <- posterior_of(gaze_model(), data, by = "subject", chains = 2, draws = 1500)
  logs <- logLik(f, pointwise = TRUE)[, order(order(data$subject[!duplicated(data$trial)]))]
  draw <- f$draws[7, 1, f$variables$free, 1]
  first <- data[data$subject == 1, ]
  own <- logLik(gaze_model(), data = first, params = stats::setNames(draw, names(gaze_example)), pointwise = TRUE)
  expect_logs(logs[7, data$subject[!duplicated(data$trial)] == 1], own)

  expect_equal(unclass(unchecked(loo::waic(f)))[1:8], unclass(suppressWarnings(loo::waic(logs)))[1:8])
  whole <- loo::loo(logs, r_eff = loo::relative_eff(exp(logs), rep(1:2, each = 1500)))
  chunked <- loo::loo(f)
  expect_equal(chunked$pointwise, whole$pointwise, tolerance = 1e-3)
  expect_equal(chunked$estimates, whole$estimates, tolerance = 1e-6)
})

test_that("compare_fits() agrees with loo_compare()", {
  one <- posterior_of(wine_model(), wine_reconstructed)
  two <- update(one, inertia ~ knowledge)
  table <- compare_fits(one, two)
  theirs <- loo::loo_compare(list(one = loo::loo(one), two = loo::loo(two)))[c("one", "two"), ]
  expect_equal(
    unname(as.matrix(table[c("LOO", "delta", "npar", "std.error")])),
    unname(theirs[, c("looic", "elpd_diff", "p_loo", "se_diff")] %*% diag(c(1, -2, 1, 2)))
  )
  expect_refusal(compare_fits(one, update(one, data = wine_reconstructed[1:5, ])), "data", "different data")
})

test_that("doubtful approximations warn, and counts that are not whole need whole sets", {
  f <- posterior_of(mpt_2ht(), recognition_counts + 0.5)
  expect_refusal(loo::loo(f), "data", "unit = \"set\"")
  expect_warning(loo::waic(f, unit = "set"), "unreliable for 2 of 2", class = "cogchoice_warning_comparison")
})
