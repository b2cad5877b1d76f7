free <- function(model) model$parameters$name[is.na(model$parameters$value)]

test_that("defaults, formulas and fixed values decide what is free", {
  expect_identical(free(means_model()), c("m", "lambda1", "lambda2", "I0"))
  expect_identical(free(timed_model()), c("m", "lambda1", "lambda2", "I0", "gamma", "A", "b", "t0"))
  expect_identical(free(means_model(beta + b ~ 1, fixed = list(I0 = 5))), c("m", "lambda1", "lambda2", "beta", "b"))
  expect_named(means_model(. ~ effect, m ~ 1, fixed = c(I0 = 5))$formulas, c("lambda1", "lambda2"))
})

test_that("a model prints its parameters", {
  expect_snapshot(timed_model(b ~ speed, m ~ age, fixed = c(I0 = 5, "b[fast]" = 2), bounds = list(t0 = c(0.1, 0.5))))
})

test_that("update() changes a model's formulas and values", {
  model <- update(means_model(m ~ effect, fixed = c(I0 = 5, lambda1 = 1)), I0 ~ 1, beta ~ effect, fixed = c(m = 2))
  expect_identical(free(model), c("lambda2", "I0", "beta"))
  expect_named(model$formulas, "beta")
  expect_equal(formula(update(model, n ~ p + q | set)), n ~ p + q | set)
  expect_equal(update(model, beta ~ . + age)$formulas$beta, ~ effect + age, ignore_attr = TRUE)
  expect_identical(free(update(model, fixed = NULL)), c("m", "lambda1", "lambda2", "I0", "beta"))
  expect_refusal(update(model, fixd = 1), "argument", "Did you mean `fixed`?")
})

test_that("mistakes about parameters are named", {
  expect_refusal(means_model(lamda1 ~ 1), "parameter", "Did you mean `lambda1`?")
  expect_refusal(means_model(fixed = c(IO = 5)), "parameter", "`fixed` names `IO`")
  expect_refusal(means_model(fixed = c(t0 = 0.1)), "parameter", "`t0`, which is not a parameter")
  expect_refusal(means_model(fixed = 5), "argument", "a name for each value")
  expect_refusal(means_model(fixed = c(m = 1, m = 2)), "argument", "names `m` twice")
  expect_refusal(means_model(fixed = c(m = 0)), "parameter", "outside its range (0, Inf)")
  expect_refusal(means_model(m ~ 1, fixed = c(m = 2)), "parameter", "also has a formula")
  expect_refusal(means_model(fixed = c(A = 3)), "parameter", "`b` must be at least `A`")
  expect_refusal(means_model(bounds = c(m = 1)), "argument", "`bounds` must be a named list")
  expect_refusal(means_model(bounds = list(m = c(5, 1))), "parameter", "the lower one first")
  expect_refusal(means_model(bounds = list(m = c(-1, 1))), "parameter", "cannot be below 0")
  expect_refusal(means_model(bounds = list(beta = c(1, 2))), "parameter", "Free it with `beta ~ 1`")
  expect_refusal(means_model(fixd = c(m = 1)), "argument", "Did you mean `fixed`?")
})

test_that("mistakes in formulas are named", {
  expect_refusal(mlba_model("n ~ p + q | set"), "formula", "must be a formula")
  expect_refusal(mlba_model(n ~ p + q), "formula", "needs a bar")
  expect_refusal(mlba_model(n ~ p + q | 1), "formula", "no variable after the bar")
  expect_refusal(mlba_model(n ~ p | set), "formula", "two or more attributes")
  expect_refusal(mlba_model(n ~ p / 10 + q | set), "formula", "inside `I()`")
  expect_refusal(mlba_model(n ~ p * q | set), "formula", "with `+` only")
  expect_refusal(mlba_model(n ~ p^2 + q | set), "formula", "with `+` only")
  expect_refusal(mlba_model(n ~ p + q - r | set), "formula", "with `+` only")
  expect_refusal(lba_model(n ~ a + b | set), "formula", "one term before the bar")
  expect_refusal(means_model(~effect), "formula", "must be a formula that names a parameter")
  expect_refusal(means_model(log(m) ~ effect), "formula", "must be a parameter's name")
  expect_refusal(means_model(m ~ 0), "formula", "has no terms")
  expect_refusal(means_model(m ~ a, m ~ b), "formula", "two formulas")
  expect_refusal(means_model(m ~ offset(a)), "formula", "`offset()`")
  expect_refusal(means_model(I0 ~ (1 | gr(subject, dist = "beta"))), "formula", "lacks a bound")
})
