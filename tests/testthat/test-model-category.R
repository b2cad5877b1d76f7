test_conformance(
  "the exemplar model", five_four_models(gamma ~ 1, bias ~ option)$exemplar, five_four_design,
  c(s_d1 = 0.2, s_d2 = 0.5, s_d3 = 0.3, s_d4 = 0.1, gamma = 1.5, "bias[B]" = 1.3), size = 2000
)
test_conformance(
  "the prototype model", five_four_models()$prototype, five_four_design,
  c(s_d1 = 0.2, s_d2 = 0.7, s_d3 = 0.3, s_d4 = 0.5),
  size = 200
)

test_that("features may be labels, and categories more than two", {
  items <- data.frame(
    kind = c("x", "x", "y", "z"), hue = c("red", "blue", "red", "blue"), big = c(TRUE, TRUE, FALSE, FALSE)
  )
  model <- exemplar_model(n ~ hue + big | trial, exemplars = items, category = "kind", option = "answer")
  data <- data.frame(trial = 1, answer = c("z", "x", "y"), hue = factor("red"), big = 0)
  evidence <- c(0.2, 0.5 + 0.2 * 0.5, 1)
  expect_equal(predict(model, data, c(s_hue = 0.2, s_big = 0.5)), evidence / sum(evidence))
  expect_equal(predict(model, data, c(s = 0)), c(0, 0, 1))

  expect_refusal(predict(model, transform(data, hue = "green"), c(s = 1)), "data", "`hue` must have two values")
  expect_refusal(predict(model, transform(data, big = c(0, 1, 1)), c(s = 1)), "data", "`big` varies within a set")
  expect_refusal(predict(model, transform(data, answer = 1:3), c(s = 1)), "data", "is not a category")
  expect_refusal(update(model, exemplars = items[-2]), "data", "`exemplars` has no column `hue`")
  expect_refusal(exemplar_model(n ~ d1 | stimulus, exemplars = five_four), "data", "Leave transfer stimuli out")
  expect_refusal(prototype_model(n ~ d1 | stimulus, prototypes = five_four[1:9, ]), "data", "names a category again")
  expect_refusal(exemplar_model(n ~ d1 | stimulus), "argument", "`exemplars` must be a data frame")
})

test_that("a similarity can be estimated at 0, and the prototype's gamma not at all", {
  models <- five_four_models()
  params <- c(s_d1 = 0, s_d2 = 0.4, s_d3 = 0.3, s_d4 = 0.2)
  data <- cbind(five_four_design, n = predict(models$exemplar, five_four_design, params))
  expect_within(coef(fit(models$exemplar, data, method = "ls", seed = 1)), params, 1e-6)
  expect_warning(fit(update(models$prototype, gamma ~ 1), data, method = "ls", seed = 1), "`gamma`")
})
