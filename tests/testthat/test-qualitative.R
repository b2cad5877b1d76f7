a2_over_a1 <- data.frame(stimulus = c("A2", "A1"), option = "A")

test_that("the exemplar model usually puts A2 first, and the prototype model never", {
  tests <- lapply(five_four_models(), qualitative_test, five_four_design, a2_over_a1, seed = 1)
  # An independent program found 98% in 3,000 draws.
  expect_within(glance(tests$exemplar)$holds, 0.98, 0.01)
  expect_identical(unlist(glance(tests$prototype)[1:4]), c(points = 10000, holds = 0, tied = 0, violated = 1))
  expect_output(print(tests$exemplar), "P(stimulus = A2, option = A) > P(stimulus = A1, option = A)", fixed = TRUE)
  expect_identical(nrow(plot(tests$exemplar)$data), 40000L)

  point <- tidy(tests$exemplar)[17, ]
  predicted <- predict(five_four_models()$exemplar, five_four_design, point[1:4])
  expect_equal(point$lead, predicted[3] - predicted[1])
})

test_that("a grid finds where equal similarities change the order", {
  points <- tidy(
    qualitative_test(five_four_models()$exemplar, five_four_design, a2_over_a1, data.frame(s = 1:200 / 200))
  )
  expect_within(max(points$s_d1[points$outcome == "holds"]), 0.835, 0.0051)
  expect_identical(as.character(points$outcome[200]), "tied")
})

test_that("an order of three exchangeable options holds a sixth of the time", {
  model <- luce_model(n ~ option | set)
  test <- function(...) qualitative_test(model, menus(list(c(3, 1, 2))), data.frame(option = 1:3), ...)
  shares <- glance(test(list(worth = c(1, 5)), seed = 1))
  expect_within(shares$holds, 1 / 6, 4 * shares$std.error)
  expect_refusal(test(), "parameter", "a value or a range for `worth[2]` and `worth[3]`")
})

test_that("a posterior supplies its draws, and an MPT its categories", {
  posterior <- posterior_of(mpt_2ht(), c(Hit = 30, Miss = 20, FA = 22, CR = 28))
  test <- qualitative_test(posterior, ordering = data.frame(category = c("Hit", "CR")))
  expect_equal(glance(test)$holds, mean(posterior::as_draws_df(posterior)$g > 0.5))
})

test_that("the ordering must pick rows", {
  test <- function(ordering) qualitative_test(five_four_models()$exemplar, five_four_design, ordering)
  expect_refusal(test(data.frame(stimulus = c("A1", "A9"))), "data", "stimulus = A9 repeats another, or matches no row")
  expect_refusal(test(data.frame(stimuli = c("A1", "A2"))), "data", "has no column `stimuli`")
  expect_refusal(test("A2 > A1"), "argument", "`ordering` must be a data frame")
})
