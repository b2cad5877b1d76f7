test_that("binomial rates have their beta posteriors and marginal likelihoods", {
  f <- posterior_of(binomials(c("a", "b")), c(7, 3, 0, 12), priors = list(a = prior_beta(2, 5)))
  expect_means(f, c(a = 9 / 17, b = 1 / 14))
  expect_within(confint(f, "a"), stats::qbeta(c(0.025, 0.975), 9, 8), 0.02)
  expect_within(sqrt(diag(vcov(f))), sqrt(c(72 / 17^2 / 18, 13 / 14^2 / 15)), 0.006)
  expect_within(predict(f)[c(1, 3)], coef(f), 1e-12)
  bridge <- bridgesampling::bridge_sampler(f, seed = 1)
  expect_within(bridge$logml, lbeta(9, 8) - lbeta(2, 5) + lbeta(1, 13), 0.02)
})

test_that("an order cuts the posterior, and its prior is renormalised", {
  counts <- c(6, 4, 5, 5)
  free <- posterior_of(binomials(c("a", "b")), counts)
  ordered <- update(free, restrictions = "a < b")
  weight <- function(a, power = 0) a^power * stats::dbeta(a, 7, 5) * stats::pbeta(a, 6, 6, lower.tail = FALSE)
  mass <- stats::integrate(weight, 0, 1)$value
  expect_means(ordered, c(a = stats::integrate(weight, 0, 1, power = 1)$value / mass))
  expect_within(bridgesampling::bayes_factor(ordered, free, log = TRUE, seed = 1)$bf, log(2 * mass), 0.03)
  table <- compare_fits(ordered, free, criterion = "BF", seed = 1)
  expect_within(table$BF, c(2 * mass, 1), 0.03)
  expect_within(table$weight, c(2 * mass, 1) / (1 + 2 * mass), 0.01)
})

test_that("a hierarchy's posterior and marginal likelihood match quadrature", {
  people <- data.frame(subject = 1:6, yes = c(0, 3, 9, 14, 40, 1), no = c(8, 7, 11, 2, 35, 0))
  grid <- expand.grid(mean = seq(-3, 3, by = 0.05), sd = seq(0.01, 4, by = 0.02))
  z <- seq(-6, 6, by = 0.05)
  rates <- stats::pnorm(grid$mean + outer(grid$sd, z))
  each <- Map(function(yes, no) drop((rates^yes * (1 - rates)^no) %*% stats::dnorm(z)) * 0.05, people$yes, people$no)
  mass <- Reduce(`*`, each) * stats::dnorm(grid$mean) * 2 * stats::dnorm(grid$sd) * 0.05 * 0.02

  f <- posterior_of(mpt_model(c("a", "1 - a"), a ~ (1 | subject)), people, draws = 3000)
  expect_means(f, c(a = sum(mass * stats::pnorm(grid$mean)), "sd(a|subject)" = sum(mass * grid$sd)) / sum(mass))
  expect_within(bridgesampling::bridge_sampler(f, seed = 1)$logml, log(sum(mass)), 0.05)
})

test_that("chains leap between the modes of each person's effect, in the right proportion", {
  # The likelihood is the same at `a` and `1 - a`, with a gulf between.
  model <- mpt_model(c("(2 * a - 1)^2", "1 - (2 * a - 1)^2"), a ~ (1 | subject))
  people <- data.frame(subject = 1:5, yes = c(30, 45, 60, 20, 50), no = c(70, 55, 40, 80, 50))
  priors <- list(a = prior_normal(0.4, 0.2, link = TRUE), sd = prior_lognormal(0, 0.2))
  grid <- expand.grid(mean = seq(-0.6, 1.4, by = 0.04), sd = seq(0.4, 2.4, by = 0.04))
  probit <- seq(-3, 3, by = 0.01)
  rate <- (2 * stats::pnorm(probit) - 1)^2
  spread <- stats::dnorm(outer(grid$mean, probit, `-`) / grid$sd) / grid$sd
  each <- Map(function(yes, no) stats::dbinom(yes, yes + no, rate), people$yes, people$no)
  mass <- Reduce(
    `*`, lapply(each, function(x) spread %*% x)
  ) * stats::dnorm(grid$mean, 0.4, 0.2) * stats::dlnorm(grid$sd, 0, 0.2)
  expected <- vapply(each, function(x) sum(mass * spread %*% (x * stats::pnorm(probit)) / spread %*% x) / sum(mass), 0)

  f <- posterior_of(model, people, priors = priors)
  expect_true(glance(f)$converged)
  expect_within(group_estimates(f)$estimate, expected, 0.025)
  expect_means(f, c(a = sum(mass * stats::pnorm(grid$mean)), "sd(a|subject)" = sum(mass * grid$sd)) / sum(mass))
})

test_that("the diagnostics are those of the posterior package", {
  f <- posterior_of(mpt_2ht(g ~ (1 | subject)), recognition_people(6), draws = 500)
  theirs <- posterior::summarise_draws(posterior::as_draws_df(f))
  ours <- tidy(f, effects = TRUE)
  expect_identical(ours$term, theirs$variable)
  expect_within(ours$rhat, as.numeric(theirs$rhat), 1e-9)
  expect_within(c(ours$ess_bulk / theirs$ess_bulk, ours$ess_tail / theirs$ess_tail), 1, 1e-6)
})

test_that("poor sampling warns, and says what to do", {
  warning <- expect_warning(
    short <- posterior_of(mpt_2ht(), recognition_counts, draws = 20),
    class = "cogchoice_warning_convergence"
  )
  expect_match(conditionMessage(warning), "Raise `draws`")
  expect_false(glance(short)$converged)
  expect_output(print(short), "independent ones")

  mirrored <- mpt_model(c("(2 * a - 1)^2", "1 - (2 * a - 1)^2"))
  expect_warning(posterior_of(mirrored, c(300, 700)), "The chains disagree")
  walled <- mpt_model(c("a", "b", "1 - a - b"))
  expect_warning(posterior_of(walled, c(30, 30, 0)), "diverged")
})

test_that("a seed fixes the draws, whatever the threads, and a saved fit is whole", {
  sample <- function(threads) {
    with_threads(threads, unchecked(posterior_of(mpt_2ht(. ~ (1 | p | subject)), recognition_people(5), draws = 100)))
  }
  f <- sample(2)
  expect_identical(sample(1)$draws, f$draws)
  plain <- function(threads) with_threads(threads, posterior_of(gaze_model(), gaze_trials(), chains = 2))$draws
  expect_identical(plain(1), plain(2))
  restored <- unserialize(serialize(f, NULL))
  expect_identical(simulate(restored, 2, seed = 1), simulate(f, 2, seed = 1))
})

test_that("groups have posteriors of their own", {
  counts <- data.frame(subject = c("S2", "S1"), yes = c(9, 1), no = c(1, 19))
  f <- posterior_of(mpt_model(c("a", "1 - a")), counts)
  expect_within(coef(f), c(10 / 12, 2 / 22), 0.01)
  expect_identical(posterior::variables(posterior::as_draws_df(f)), c("a[S2]", "a[S1]"))
  expect_equal(group_estimates(f)[c("subject", "estimate")], tidy(f)[c("subject", "estimate")])
})

test_that("methods and arguments that do not go together are refused", {
  people <- recognition_people(4)
  point <- fit(mpt_2ht(), recognition_counts)
  f <- update(point, method = "bayes", seed = 1)
  expect_refusal(fit(mpt_2ht(g ~ (1 | subject)), people), "method", "Fit with `method = \"bayes\"`")
  expect_refusal(fia(mpt_2ht(g ~ (1 | subject)), people), "method", "group effect")
  expect_refusal(posterior_of(mpt_2ht(g ~ (1 | subject)), people[1:2, ]), "data", "only one level")
  expect_refusal(update(point, chains = 2), "argument", "`chains` does not apply")
  expect_refusal(update(f, draws = 1e6, chains = 1000), "limit", "stored values")
  for (call in list(AIC, deviance, fia, bootstrap_fit, function(f) anova(f, f), function(f) compare_fits(point, f))) {
    expect_refusal(call(f), "method", "not a posterior")
  }
  expect_refusal(loo::loo(point), "method", "needs a posterior")
  expect_refusal(loo::loo(sample_prior(mpt_2ht(), recognition_counts, seed = 1)), "method", "the priors alone")
})
