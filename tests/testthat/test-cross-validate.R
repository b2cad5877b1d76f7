test_that("even and odd trials predict each other, within each person", {
  data <- gaze_trials(people = 2, trials = 61)
  folds <- cross_validate(fit(gaze_model(), data, by = "subject", seed = 1), "even_odd")
  is_even <- (data$trial - 61 * (data$subject - 1)) %% 2 == 0
  expect_identical(folds$data$even, data[is_even, ])
  by_hand <- fit(gaze_model(), data[!is_even, ], by = "subject", seed = 1)
  scores <- tidy(folds)
  expect_identical(scores$nobs, c(30, 31, 30, 31))
  expect_logs(sum(scores$logLik[scores$fold == "even"]), logLik(by_hand, data = data[is_even, ]))
  expect_equal(glance(folds)$logLik, as.vector(rowsum(scores$logLik, scores$subject)))
  predictions <- augment(folds)
  expect_equal(predictions$.fitted[predictions$.fold == "even"], predict(by_hand, data[is_even, ]))
  expect_identical(nrow(simulate(folds, 2, seed = 1)), 2L * nrow(data))
})

test_that("as many folds as choices give the closed form of leave-one-out", {
  point <- fit(binomials("a"), c(7, 3))
  expect_within(glance(cross_validate(point, 10, seed = 1))$logLik, 7 * log(6 / 9) + 3 * log(2 / 9), 1e-5)
  bayes <- cross_validate(point, 10, method = "bayes", seed = 1)
  expect_within(glance(bayes)$logLik, 7 * log(7 / 11) + 3 * log(3 / 11), 0.08)
})

test_that("every choice is held out once, and people are spread over the folds", {
  folds <- cross_validate(fit(wine_model(), wine_reconstructed), 4, seed = 1)
  held <- stats::aggregate(n ~ position + set_size + knowledge, do.call(rbind, folds$data), sum)
  expect_identical(nrow(merge(held, wine_reconstructed)), nrow(wine_reconstructed))
  expect_output(print(folds), "142 choices held out in 4 folds")

  rows <- cross_validate(fit(mpt_2ht(), unname(rbind(recognition_counts, 2 * recognition_counts))), 5, seed = 1)
  expect_identical(tidy(rows)$nobs, rep(c(40, 80), each = 5))
})

test_that("a vector of folds holds out whole sets", {
  f <- fit(wine_model(), wine_reconstructed)
  folds <- cross_validate(f, wine_reconstructed$knowledge)
  for (name in names(folds$fits)) {
    expect_false(name %in% model.frame(folds$fits[[name]])$knowledge)
  }
  expect_refusal(cross_validate(f, wine_reconstructed$position), "data", "`folds` varies within a set")
  expect_refusal(cross_validate(f, 1:3), "argument", "one for each of")
  expect_refusal(cross_validate(f, "even_odd"), "argument", "Counts have no even and odd trials")
})
