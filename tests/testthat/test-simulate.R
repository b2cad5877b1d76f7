test_that("sets keep their totals, in the data's order", {
  shuffled <- combined_means[withr::with_seed(1, sample(24)), ]
  simulated <- simulate(means_model(), seed = 1, data = shuffled, params = mlba_example)
  expect_equal(rowsum(simulated$n, simulated$set), rowsum(shuffled$n, shuffled$set))
  expect_identical(simulated[c("set", "p")], shuffled[c("set", "p")])
  large <- simulate(means_model(), seed = 1, data = shuffled, params = mlba_example, size = 1e5)
  expect_within(large$n / 1e5, predict(means_model(), shuffled, params = mlba_example), 0.007)
})

test_that("replicates can be fitted together or apart", {
  model <- timed_model(fixed = timed_example[-4])
  simulated <- simulate(model, nsim = 3, seed = 1, data = random_design(100), params = timed_example)
  expect_identical(anyDuplicated(simulated$rt[simulated$chosen]), 0L)
  expect_identical(nobs(fit(model, simulated)), 300)
  expect_identical(glance(fit(model, simulated, by = ".sim"))$nobs, rep(100, 3))
  expect_identical(unique(simulate(fit(model, simulated), nsim = 2)$.sim), 1:6)
})

test_that("simulation obeys seeds, and a given seed leaves R's generator alone", {
  draw <- function(...) simulate(timed_model(), ..., data = random_design(10), params = timed_example)
  withr::local_seed(1)
  first <- draw()
  state <- .Random.seed
  expect_identical(draw(seed = attr(first, "seed")), first)
  expect_identical(.Random.seed, state)
  expect_false(identical(draw()$rt, first$rt))
})

test_that("trials that never end are reported", {
  model <- lba_model(chosen ~ option | trial, rt = "rt", drifts = "defective")
  expect_warning(
    simulated <- simulate(model, seed = 1, data = random_design(4), params = c(v = -9, A = 1, b = 2, t0 = 0)),
    "4 simulated trials never ended", class = "cogchoice_warning_no_response"
  )
  expect_true(all(!simulated$chosen & simulated$rt == Inf))
})

test_that("requests that cannot be met are refused", {
  refusal <- function(formula, kind, text, ...) {
    expect_refusal(simulate(mlba_model(formula), ..., data = combined_means, params = mlba_example), kind, text)
  }
  refusal(proportion ~ p + q | set, "argument", "`size` must give the number of trials")
  refusal(option == 1 ~ p + q | set, "formula", "need a column to go in")
  refusal(n ~ p + q | set, "limit", "simulated trials", nsim = 1e9)
  expect_refusal(
    simulate(timed_model(), data = random_design(2), params = timed_example, size = 2), "argument", "`nsim`"
  )
})

test_that("a column of the counts' proportions follows the new counts, and any other stays", {
  model <- mlba_model(n ~ I(p / 10) + I(q / 10) | set)
  design <- trueblood_inference[c(4:6, 1:3), ]
  simulated <- simulate(model, 2, seed = 1, data = design, params = mlba_example)
  expect_equal(simulated$proportion, simulated$n / stats::ave(simulated$n, simulated$set, simulated$.sim, FUN = sum))
  design$proportion <- 0.9
  expect_identical(simulate(model, seed = 1, data = design, params = mlba_example)$proportion, design$proportion)
})
