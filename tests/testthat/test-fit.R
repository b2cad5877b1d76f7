trials <- timed_trials(800)
timed_fit <- fit(timed_model(), trials, seed = 1)
log_lik <- function(params, model = timed_model(), data = trials) {
  as.numeric(logLik(model, data = data, params = params))
}

test_that("estimates and their covariance agree with R's own optimiser", {
  loss <- function(params) -log_lik(params)
  expect_equal(as.numeric(logLik(timed_fit)), -loss(coef(timed_fit)))
  expect_gt(stats::nlminb(coef(timed_fit), loss, lower = 1e-6)$objective, loss(coef(timed_fit)) - 1e-6)
  hessian <- stats::optimHess(coef(timed_fit), loss, control = list(ndeps = rep(1e-4, 8)))
  expect_within(sqrt(diag(vcov(timed_fit)) / diag(solve(hessian))), 1, 1e-3)
})

test_that("least squares agrees with nls()", {
  model <- means_model(fixed = c(m = 10))
  ours <- fit(model, combined_means, method = "ls", seed = 1)
  curve <- function(lambda1, lambda2, baseline) {
    predict(model, combined_means, params = c(lambda1 = lambda1, lambda2 = lambda2, I0 = baseline))
  }
  peer <- stats::nls(proportion ~ curve(x, y, z), combined_means, list(x = 0.15, y = 0.2, z = 12))
  expect_within(coef(ours) / coef(peer), 1, 1e-4)
  # nls() counts 24 free proportions, where sets that sum to 1 leave 16.
  expect_within(vcov(ours) / vcov(peer), 21 / 13, 1e-3)

  of_proportions <- fit(
    update(model, proportion ~ I(p / 10) + I(q / 10) | set), combined_means, method = "ls", seed = 1
  )
  expect_equal(coef(of_proportions), coef(ours))
  expect_identical(nobs(of_proportions), NA_real_)
  expect_refusal(update(of_proportions, method = "ml"), "method", "has proportions")
  expect_refusal(AIC(ours), "method", "no maximised likelihood")
  expect_refusal(fit(timed_model(), trials, method = "ls"), "method", "has single trials")
})

test_that("measures of fit follow their definitions", {
  f <- fit(means_model(), combined_means, seed = 1)
  n <- combined_means$n
  expected <- n / combined_means$proportion * predict(f)
  g2 <- 2 * sum(n * log(n / expected))
  ll <- sum(n * log(predict(f)))
  error <- combined_means$proportion - predict(f)
  expect_equal(as.list(glance(f)), list(
    logLik = ll, AIC = 8 - 2 * ll, BIC = 4 * log(7800) - 2 * ll, nobs = 7800, npar = 4, converged = TRUE,
    best_starts = sum(f$start_losses < 0.01 - ll), G2 = g2,
    df = 12,
    p.value = stats::pchisq(g2, 12, lower.tail = FALSE), mse = mean(error^2),
    r.squared = 1 - sum(error^2) / (23 * stats::var(combined_means$proportion))
  ))
  expect_equal(c(AIC(f), BIC(f)), c(glance(f)$AIC, glance(f)$BIC))
  expect_equal(residuals(f, "pearson"), (n - expected) / sqrt(expected))
  expect_equal(as.list(augment(f)[c(".fitted", ".resid")]), list(.fitted = fitted(f), .resid = error))
  expect_false(".resid" %in% names(augment(f, newdata = combined_means[c("set", "p", "q")])))
  expect_named(glance(timed_fit), c("logLik", "AIC", "BIC", "nobs", "npar", "converged", "best_starts"))
})

test_that("groups are fitted as if alone, and keep their labels", {
  people <- rbind(cbind(timed_trials(300, 2), subject = 10), cbind(timed_trials(300, 3), subject = 2))
  people <- people[withr::with_seed(1, sample(nrow(people))), ]
  fits <- fit(timed_model(), people, by = "subject", seed = 1)
  alone <- fit(timed_model(), people[people$subject == 10, ], seed = 1)
  expect_identical(glance(fits)$subject, c(2, 10))
  expect_equal(coef(fits)["10", ], coef(alone))
  expect_equal(vcov(fits)[["10"]], vcov(alone))
  expect_equal(predict(fits)[people$subject == 10], predict(alone))
  expect_equal(predict(fits, people[people$subject == 10, ]), predict(alone))
  expect_equal(attr(logLik(fits), "df"), 16)
  expect_refusal(
    predict(fits, transform(people, subject = subject + 1)), "data", "no group with subject = 3 or subject = 11"
  )
})

test_that("a cell that a group never met has no estimate", {
  trials$subject <- ifelse(trials$trial <= 200 & trials$speed == "fast", "S1", "S2")
  fits <- fit(timed_model(b ~ speed, fixed = c(m = 3, A = 1)), trials, by = "subject", seed = 1)
  expect_identical(is.na(coef(fits)[, "b[slow]"]), c(S1 = TRUE, S2 = FALSE))
  expect_identical(diff(glance(fits)$npar), 1)
  expect_false(anyNA(predict(fits)))
  expect_refusal(predict(fits, transform(trials, subject = "S1")), "data", "no estimate of `b[slow]`")
})

test_that("estimates reach bounds and orders exactly, and say so", {
  bounded <- fit(timed_model(bounds = list(I0 = c(0, 1))), trials, seed = 1)
  expect_identical(coef(bounded)[["I0"]], 1)
  expect_identical(is.na(tidy(bounded)$std.error), tidy(bounded)$on_bound)
  expect_equal(logLik(bounded)[1], logLik(fit(timed_model(fixed = c(I0 = 1)), trials, seed = 1))[1])
  expect_output(print(bounded), "On a bound: `I0`")

  # A fast guess is likely only if starting points reach the threshold.
  guess <- transform(trials, rt = ifelse(trial == 1, 1e-3, rt))
  for (model in list(timed_model(), timed_model(A ~ speed), timed_model(b ~ speed + I(age > 0)))) {
    f <- fit(update(model, fixed = c(t0 = 0)), guess, seed = 1)
    expect_true(glance(f)$converged)
    expect_equal(log_lik(coef(f), f$model, guess), as.numeric(logLik(f)))
  }

  # Even counts call for all the starting noise that the threshold allows.
  even <- transform(combined_means, n = 100)
  squeezed <- fit(means_model(A ~ effect, fixed = mlba_example), even, seed = 1)
  expect_identical(unname(coef(squeezed)), rep(2, 3))
  expect_true(all(tidy(squeezed)$on_bound))
})

test_that("unidentified parameters are named, and the others keep their errors", {
  expect_warning(
    loose <- update(timed_fit, s ~ 1), "`I0`, `gamma`, `A`, `b` and `s`", class = "cogchoice_warning_unidentified"
  )
  kept <- c("m", "lambda1", "lambda2", "t0")
  expect_identical(tidy(loose)$identified, tidy(loose)$term %in% kept)
  expect_within(diag(vcov(loose))[kept] / diag(vcov(timed_fit))[kept], 1, 1e-3)
  expect_warning(fit(means_model(), combined_means[1:3, ], seed = 1), class = "cogchoice_warning_unidentified")
})

test_that("a search that is cut short warns", {
  expect_warning(
    short <- suppressWarnings(update(timed_fit, iterations = 1), classes = "cogchoice_warning_unidentified"),
    class = "cogchoice_warning_convergence"
  )
  expect_false(glance(short)$converged)
})

test_that("starts obey seeds and the user", {
  refit <- function(...) fit(means_model(), combined_means, method = "ls", ...)
  expect_identical(withr::with_seed(1, refit())$starts, withr::with_seed(1, refit())$starts)
  expect_false(identical(refit()$starts, refit()$starts))
  local <- refit(starts = 1, start = c(m = 8, lambda1 = 0.15, lambda2 = 0.2, I0 = 12))
  expect_within(coef(local)[["m"]], 8, 0.1)
  expect_refusal(refit(start = c(m = 99)), "parameter", "outside its bounds")
  expect_refusal(refit(start = c(b = 3)), "parameter", "it is fixed at 2")
})

test_that("bad calls are refused", {
  expect_refusal(fit(timed_model(), trials, strats = 3), "argument", "Did you mean `starts`?")
  expect_refusal(fit(timed_model(), trials, "mle"), "argument", "`method` must be \"ml\", \"ls\" or \"bayes\"")
  expect_refusal(fit(timed_model(), trials, starts = 0), "argument", "`starts` must be a whole number")
  expect_refusal(fit(timed_model(), trials, by = "sped"), "data", "Did you mean `speed`?")
  expect_refusal(fit(timed_model(fixed = c(t0 = 0.7)), trials), "data", "not above the least value allowed for `t0`")
  expect_refusal(with_threads(0, fit(timed_model(), trials)), "argument", "`cogchoice.threads`")
  expect_refusal(coef(timed_fit, 1), "argument", "an argument too many")
})

test_that("fits print", {
  expect_snapshot(print(fit(means_model(), combined_means, method = "ls", seed = 1), digits = 3))
  expect_snapshot(print(summary(fit(means_model(I0 ~ effect), combined_means, seed = 1, starts = 1)), digits = 2))
  by_effect <- fit(means_model(fixed = c(m = 5, I0 = 10)), combined_means, by = "effect", seed = 1, starts = 1)
  expect_snapshot(print(summary(by_effect), digits = 2))
})

test_that("a fit keeps the workspace values that its formulas used", {
  unit <- 10
  shrink <- function(x) x / 10
  f <- fit(mlba_model(n ~ I(p / unit) + shrink(q) | set), combined_means, seed = 1)
  unit <- 1
  shrink <- identity
  expect_equal(fitted(f), fitted(fit(means_model(), combined_means, seed = 1)))
  expect_equal(coef(update(f, . ~ .)), coef(f))
})

test_that("a fit scores other data, and reports its deviance", {
  other <- timed_trials(50, 9)
  expect_equal(as.numeric(logLik(timed_fit, data = other)), log_lik(coef(timed_fit), data = other))
  expect_equal(sum(logLik(timed_fit, pointwise = TRUE)), as.numeric(logLik(timed_fit)))
  f <- fit(means_model(), combined_means, seed = 1)
  expect_identical(c(deviance(f), df.residual(f)), c(glance(f)$G2, 12))
  expect_refusal(deviance(timed_fit), "method", "not single trials")
  expect_identical(model.frame(f), combined_means)
})

test_that("an infinite estimate is flagged, and one squeezed by an order is not", {
  design <- expand.grid(option = c("L", "R"), trial = 1:200)
  always <- transform(design, chosen = option == "L")
  model <- lba_model(chosen ~ option | trial, fixed = c("v[R]" = 1))
  expect_warning(fit(model, always, seed = 1), class = "cogchoice_warning_unidentified")
  model <- lba_model(chosen ~ option | trial, rt = "rt", fixed = c(b = 0.5))
  simulated <- simulate(
    model, seed = 1, data = design, params = c("v[L]" = 2.5, "v[R]" = 1.5, A = 0.8, b = 1.5, t0 = 0.2)
  )
  expect_true(all(tidy(fit(model, simulated, seed = 1))$identified))
})
