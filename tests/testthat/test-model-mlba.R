parameter_names <- c("m", "lambda1", "lambda2", "I0", "beta", "gamma")

test_that("probabilities and drifts meet the reference", {
  reference <- fixture("mlba")
  # This case's attributes are logs of whole numbers, which the table prints to ten decimals only.
  logged <- reference$case == "gamma"
  reference[logged, c("p", "q")] <- log(round(exp(reference[logged, c("p", "q")])))
  for (case in split(reference, reference$case)) {
    params <- unlist(case[1, parameter_names])
    probability <- function(drifts) predict(mlba_model(n ~ p + q | case, drifts = drifts), case, params = params)
    expect_within(probability("conditional"), case$prob, 1e-8)
    expect_within(probability("truncated"), case$prob_truncated, 1e-8)
    if (!anyNA(case$prob_published)) {
      expect_within(probability("conditional"), case$prob_published, 1e-5)
    }

    # With almost no noise, an option's time is its threshold over its drift.
    thresholds <- rlang::rep_named(paste0("b[", case$option, "]"), 1e6)
    drift <- function(option) {
      race <- c(params, replace(thresholds, option, 1), A = 0, t0 = 0, s = 1e-18)
      model <- mlba_model(chosen ~ p + q | case, b ~ option, rt = "rt")
      1 / simulate(model, seed = 1, data = case, params = race)$rt[1]
    }
    expect_within(vapply(case$option, drift, 0), case$drift, 1e-12)
  }
})

test_that("a lower threshold weakens each context effect as in the reference", {
  reference <- fixture("mlba_threshold")
  decoys <- list(
    range = c(3.4, 6), range_frequency = c(3.7, 5.7), frequency = c(4, 5.4), similarity = c(3.8, 6.2),
    compromise = c(2, 8)
  )
  for (effect in names(decoys)) {
    sets <- data.frame(
      deadline = rep(reference$b, each = 3), p = c(4, 6, decoys[[effect]][1]), q = c(6, 4, decoys[[effect]][2])
    )
    sets$deadline <- factor(sets$deadline)
    thresholds <- stats::setNames(reference$b, paste0("b[", reference$b, "]"))
    p <- matrix(predict(mlba_model(n ~ p + q | deadline, b ~ deadline), sets, params = c(mlba_example, thresholds)), 3)
    expect_within(p[1, ] / (p[1, ] + p[2, ]), reference[[effect]], 1e-7)
  }
})

test_that("the published estimates give the published fits, and refits do as well as the best known", {
  reference <- fixture("mlba_fits")
  r_squared <- c(attraction = 0.916, similarity = 0.891, compromise = 0.936, combined = 0.866)
  for (row in split(reference, seq_len(nrow(reference)))) {
    data <- trueblood_inference[trueblood_inference$experiment == row$experiment, ]
    at_estimates <- glance(fit(means_model(fixed = row[names(mlba_example)]), data, method = "ls"))
    expect_within(at_estimates$mse, row$mse, 1e-7)
    if (row$model == "mlba_published") {
      expect_equal(round(at_estimates$r.squared, 3), r_squared[[row$experiment]])
    } else {
      refit <- function(seed) glance(suppressWarnings(fit(means_model(), data, method = "ls", seed = seed)))$mse
      expect_lte(max(vapply(1:5, refit, 0)), 1.01 * row$mse)
    }
  }
})

test_that("more attributes follow the stated formula", {
  set <- random_design(1, 4)
  x <- as.matrix(set[c("p", "q", "r")])
  u <- x * rowSums(x) / rowSums(x^3)^(1 / 3)
  drift <- function(i) {
    gap <- u[i, ] - t(u[-i, ])
    2 + 0.7 * sum(gap * exp(-ifelse(gap >= 0, 0.2, 0.4) * c(1, 1.5, 0.5) * abs(gap)))
  }
  params <- c(m = 3, lambda1 = 0.2, lambda2 = 0.4, I0 = 2, gamma = 0.7, beta2 = 1.5, beta3 = 0.5)
  expect_within(
    predict(mlba_model(n ~ p + q + r | trial), set, params = params), lba_probabilities(vapply(1:4, drift, 0), 1, 2),
    1e-12
  )
})

test_that("less is better means a distance below the worst value", {
  sets <- random_design(3)
  probability <- function(...) predict(mlba_model(...), sets, params = mlba_example)
  expect_equal(probability(n ~ p + q | trial, less_is_better = c(q = 7)), probability(n ~ p + I(7 - q) | trial))
  expect_refusal(probability(n ~ p + q | trial, less_is_better = c(q = 2)), "data", "`q` is above 2")
  expect_refusal(probability(n ~ p + q | trial, less_is_better = "q"), "argument", "each attribute's worst value")
  expect_refusal(
    probability(n ~ p + q | trial, less_is_better = c(z = 1)), "argument", "`z`, which is not an attribute"
  )
})

test_that("the units of the attributes and of time do not change the fit", {
  trials <- timed_trials(1000)
  plain <- fit(timed_model(), trials, seed = 1)
  rescaled <- transform(trials, p = 1000 * p, q = 1000 * q, rt = 1000 * rt)
  expect_warning(other <- fit(timed_model(), rescaled, seed = 1), class = "cogchoice_warning_milliseconds")
  factor <- c(m = 1, lambda1 = 1e-3, lambda2 = 1e-3, I0 = 1, gamma = 1e-3, A = 1e3, b = 1e3, t0 = 1e3)
  expect_within(coef(other) / (coef(plain) * factor), 1, 1e-3)
})

test_that("the real inference trials meet the reference likelihoods and maximum", {
  wide <- real_trials("inference")
  trials <- choices_from_wide(wide[wide$effect != "filler" & wide$low_accuracy == 0, ], wide_attributes)
  model <- mlba_model(chosen ~ I(p / 10) + I(q / 10) | subject + trial, beta ~ 1, rt = "rt")
  reference <- fixture("mlba_loglik")
  for (row in split(reference, seq_len(nrow(reference)))) {
    params <- unlist(row[c(parameter_names, "A", "b", "t0", "s")])
    expect_within(logLik(model, data = trials, params = params), row$loglik_conditional, 1e-6)
    expect_within(
      logLik(update(model, drifts = "truncated"), data = trials, params = params), row$loglik_truncated, 1e-6
    )
  }
  for (seed in 1:3) {
    expect_gte(as.numeric(logLik(fit(model, trials, seed = seed))), -28507.89)
  }

  counts <- counts_from_trials(chosen ~ p + q | subject + trial, trials, by = "set")
  shipped <- combined_means[order(combined_means$condition), ]
  expect_equal(counts[c("p", "q", "n")], shipped[c("p", "q", "n")], ignore_attr = TRUE)
})

test_that("the real rectangle trials fit person by person, once they are cleaned", {
  wide <- real_trials("perceptual")
  error <- expect_refusal(choices_from_wide(wide, wide_attributes), "data", "`choice` is missing in rows")
  expect_identical(error$rows, which(is.na(wide$choice)))

  trials <- choices_from_wide(wide[!is.na(wide$choice) & wide$rt >= 0.1 & wide$rt <= 30, ], wide_attributes)
  model <- mlba_model(chosen ~ I(p / 10) + I(q / 10) | subject + trial, beta ~ 1, rt = "rt")
  fits <- suppressWarnings(fit(model, trials, by = "subject", seed = 1), classes = "cogchoice_warning_unidentified")
  expect_identical(glance(fits)$subject, 1:75)
  expect_true(all(glance(fits)$converged))
})
