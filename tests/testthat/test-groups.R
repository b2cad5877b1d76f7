# The second person makes an error that the model rules out.
no_guessing <- mpt_2ht(. ~ 1, fixed = c(g = 0))
three_people <- data.frame(id = 1:3, Hit = c(70, 60, 50), Miss = c(30, 40, 50), FA = c(0, 5, 0), CR = 100)

test_that("a group with impossible data is reported, and the others are kept", {
  f <- expect_failed(fit(no_guessing, three_people, by = "id", seed = 1), "for id = 2 are impossible at every start")
  expect_within(tidy(f)$estimate[-2], c(0.7, 0.5), 1e-6)
  expect_identical(is.na(tidy(f)$estimate), c(FALSE, TRUE, FALSE))
  expect_identical(glance(f)$converged, c(TRUE, FALSE, TRUE))
  expect_output(print(f), "The fit failed for id = 2.", fixed = TRUE)
  expect_refusal(fit(no_guessing, three_people[2, ]), "numerical", "The data are impossible at every start")
})

test_that("the same holds for posteriors", {
  f <- expect_failed(posterior_of(no_guessing, three_people, by = "id"), "for id = 2 are impossible wherever")
  expect_within(tidy(f)$estimate[-2], c(71, 51) / 102, 0.01)
  expect_identical(is.na(tidy(f, conf.int = TRUE)$conf.low), c(FALSE, TRUE, FALSE))
  expect_identical(glance(f)$converged, c(TRUE, FALSE, TRUE))
  expect_output(print(summary(f)), "The fit failed for id = 2.", fixed = TRUE)
  expect_refusal(loo::loo(f), "data", "The fit failed for id = 2. This needs every group")
  expect_refusal(posterior_of(no_guessing, three_people[2, ]), "numerical", "The data are impossible wherever")
})

test_that("a group without a finite estimate leaves the others as they are alone", {
  games <- data.frame(id = rep(1:3, each = 4), trial = rep(1:2, each = 2), option = c("a", "b"), x = c(1, 0))
  games$n <- c(3, 1, 3, 1, 4, 0, 4, 0, 1, 2, 1, 2)
  model <- luce_model(n ~ option | trial)
  f <- expect_failed(fit(model, games, by = "id"), "for id = 2: \"a\" never loses")
  expect_equal(tidy(f)$estimate, c(1 / 3, NA, 2))
  expect_identical(is.na(tidy(f, conf.int = TRUE)$conf.low), c(FALSE, TRUE, FALSE))
  expect_output(print(summary(f)), "The fit failed for id = 2.", fixed = TRUE)

  f <- expect_failed(fit(update(model, worth ~ x), games, by = "id"), "for id = 2: the fit improves without end")
  expect_equal(tidy(f)$estimate, log(c(3, NA, 1 / 2)))
  expect_identical(is.na(tidy(f)$std.error), c(FALSE, TRUE, FALSE))
})

test_that("a replicate without an estimate does not end a recovery study", {
  design <- data.frame(trial = 1, option = c("a", "b"))
  recovery <- expect_failed(
    recover_parameters(luce_model(n ~ option | trial), design, c("worth[b]" = 2), times = 40, size = 4, seed = 1),
    "never wins"
  )
  expect_setequal(round(recovery$estimate, 6), c(0.333333, 1, 3, NA))
  expect_identical(summary(recovery)$fits, sum(!is.na(recovery$estimate)))
})

test_that("a fold without an estimate has no score, and the other folds keep theirs", {
  games <- data.frame(id = rep(1:2, each = 6), trial = rep(1:3, each = 2), option = c("a", "b"))
  games$n <- c(2, 2, 3, 0, 1, 0, 1, 1, 1, 1, 1, 1)
  model <- luce_model(n ~ option | trial)
  one <- games[games$id == 1, ]
  folds <- expect_failed(cross_validate(fit(model, one), one$trial), "without fold 1")
  expect_equal(tidy(folds)$logLik, c(NA, 3 * log(3 / 5), log(5 / 7)))
  expect_identical(glance(folds)$logLik, NA_real_)
  expect_named(folds$fits, c("2", "3"))

  folds <- expect_failed(cross_validate(fit(model, games, by = "id"), games$trial), "for id = 1")
  expect_equal(tidy(folds)$logLik, c(NA, 3 * log(3 / 5), log(5 / 7), rep(2 * log(1 / 2), 3)))
})

test_that("a bootstrap goes on without a group whose fit failed", {
  f <- expect_failed(fit(no_guessing, three_people, by = "id", seed = 1), "for id = 2")
  for (type in c("parametric", "nonparametric")) {
    expect_warning(resampled <- bootstrap_fit(f, 2000, type, seed = 1), "2,000 failed outright")
    expect_equal(tidy(resampled)$std.error, sqrt(c(0.7 * 0.3, NA, 0.5 * 0.5) / 100), tolerance = 0.05)
  }
})
