sets <- random_design(6)
model <- mlba_model(n ~ p + q | trial, b ~ speed)
params <- c(mlba_example, "b[fast]" = 1.5, "b[slow]" = 3)

test_that("params may name a whole parameter, a fixed one, or cells that the data lack", {
  expect_equal(
    predict(model, sets, params = c(mlba_example, b = 3, beta = 2)),
    predict(mlba_model(n ~ p + q | trial, fixed = c(b = 3, beta = 2)), sets, params = as.list(mlba_example))
  )
  slow <- sets$speed == "slow"
  expect_equal(predict(model, sets[slow, ], params = params), predict(model, sets, params = params)[slow])
})

test_that("bad params are named", {
  refusal <- function(params, text) expect_refusal(predict(model, sets, params = params), "parameter", text)
  refusal(params[-1], "no value for `m`")
  refusal(c(params, lamda1 = 1), "Did you mean `lambda1`?")
  refusal(c(mlba_example, b = 2, "b[fats]" = 3), "`b[fats]`, which is not a coefficient")
  refusal(replace(params, "I0", NA), "gives `I0` the value NA")
  refusal(c(params, A = 2), "`b` must be at least `A`, but is not in row")
  expect_refusal(predict(update(model, m ~ age), sets, params = params), "parameter", "which is a regression")
})

test_that("extreme parameters give probabilities that sum to 1", {
  withr::local_seed(1)
  ragged <- random_design(5, 2:6)
  for (i in 1:60) {
    params <- stats::setNames(10^stats::runif(7, -3, 2.5), c("m", "lambda1", "lambda2", "I0", "beta", "gamma", "A"))
    params["b"] <- params[["A"]] * sample(c(1, 1 + 1e-6, 2, 1e4), 1)
    p <- predict(mlba_model(n ~ p + q | trial), ragged, params = params)
    expect_within(rowsum(p, ragged$trial), 1, 1e-8)
  }
})
