draws_of <- function(fit, name) {
  posterior::extract_variable(posterior::as_draws(fit), name)
}

# The draws' distribution function must follow `cdf`, at about five standard errors.
expect_distribution <- function(draws, cdf) {
  shares <- c(0.1, 0.3, 0.5, 0.7, 0.9)
  expect_within(cdf(stats::quantile(draws, shares)), shares, 0.04)
}

test_that("each family is sampled as it is stated, cut to its range", {
  cut <- function(cdf, lower = 0, upper = 1) function(x) (cdf(x) - cdf(lower)) / (cdf(upper) - cdf(lower))
  families <- list(
    list(prior_uniform(0.2, 0.5), cut(identity, 0.2, 0.5)),
    list(prior_normal(0.8, 0.3), cut(function(x) stats::pnorm(x, 0.8, 0.3))),
    list(prior_normal(1, 0.5, link = TRUE), function(x) stats::pnorm(stats::qnorm(x), 1, 0.5)),
    list(prior_cauchy(0.1, 0.2), cut(function(x) stats::pcauchy(x, 0.1, 0.2))),
    list(prior_lognormal(-1, 0.7, lower = 0.2), cut(function(x) stats::plnorm(x, -1, 0.7), 0.2)),
    list(prior_gamma(2, 5), cut(function(x) stats::pgamma(x, 2, 5))),
    list(prior_beta(3, 2), function(x) stats::pbeta(x, 3, 2))
  )
  for (family in families) {
    prior <- sample_prior(binomials("a"), priors = list(a = family[[1]]), draws = 3000, seed = 1)
    expect_distribution(draws_of(prior, "a"), family[[2]])
    expect_within(bridge_groups(prior, prepare_fit(prior, observed = FALSE))[[1]]$logml, 0, 0.02)
  }
})

test_that("priors of covariances and of betas are the stated ones, and integrate to 1", {
  people <- data.frame(subject = 1:3)
  sample <- function(formula, ...) {
    prior <- unchecked(sample_prior(binomials(c("a", "b", "c"), formula), people, list(...), draws = 5000, seed = 1))
    expect_within(bridge_groups(prior, prepare_fit(prior, observed = FALSE))[[1]]$logml, 0, 0.1)
    prior
  }
  withr::local_seed(1)
  lkj <- sample(. ~ (1 | p | subject), cor = prior_lkj(2))
  expect_distribution(draws_of(lkj, "cor(b,c|subject)"), function(x) stats::pbeta((x + 1) / 2, 2.5, 2.5))
  expect_distribution(draws_of(lkj, "sd(b|subject)"), function(x) 2 * stats::pnorm(x) - 1)
  expect_distribution(draws_of(lkj, "effect(c|subject)[2]") / draws_of(lkj, "sd(c|subject)"), stats::pnorm)

  wishart <- sample(. ~ (1 | p | subject), cor = prior_wishart())
  direct <- stats::runif(20000, 0, 10) * sqrt(apply(stats::rWishart(20000, 4, diag(3)), 3, function(x) solve(x)[1]))
  expect_distribution(draws_of(wishart, "sd(c|subject)"), stats::ecdf(direct))
  expect_distribution(draws_of(wishart, "cor(a,c|subject)"), function(x) (x + 1) / 2)

  beta <- sample(a ~ (1 | gr(subject, dist = "beta")), shape = prior_gamma(4, 1))
  expect_distribution(draws_of(beta, "a"), function(x) stats::pbeta(x, 4, 4))
})

test_that("a regression's priors do not depend on a predictor's origin or unit", {
  people <- recognition_people(8)
  predictions <- function(data) {
    predict(posterior_of(mpt_2ht(g ~ age), data, priors = list(slopes = prior_normal(0, 0.05))))
  }
  expect_within(predictions(transform(people, age = 2000 + 365 * age)), predictions(people), 0.003)
})

test_that("priors are listed, and the most specific holds", {
  priors <- list(. = prior_beta(2, 2), "g[low]" = prior_beta(1, 3), "sd(g)" = prior_gamma(2, 4))
  table <- list_priors(mpt_2ht(g ~ bias + (1 | subject), Do ~ (1 | subject)), recognition_people(3), priors)
  prior <- stats::setNames(sub(" in .*", "", table$prior), table$term)
  expect_identical(
    unname(prior[c("Do", "g[high]", "g[low]", "sd(g|subject)", "sd(Do|subject)")]),
    c("beta(2, 2)", "beta(2, 2)", "beta(1, 3)", "gamma(2, 4)", "normal(0, 1)")
  )
})

test_that("priors that cannot apply are refused", {
  with_priors <- function(..., model = mpt_2ht()) posterior_of(model, recognition_counts, priors = list(...))
  expect_refusal(with_priors(gg = prior_beta()), "parameter", "`priors` names `gg`")
  expect_refusal(with_priors(sd = prior_normal()), "parameter", "`priors` names `sd`")
  expect_refusal(with_priors(g = prior_beta(), model = mpt_2ht(fixed = c(g = 0.5))), "parameter", "is fixed")
  expect_refusal(with_priors(g = prior_uniform(2, 3)), "parameter", "has no mass")
  expect_refusal(with_priors(g = prior_lkj()), "parameter", "cannot have the prior")
  expect_refusal(with_priors(g = "beta(1, 1)"), "argument", "a named list")
  expect_refusal(
    posterior_of(means_model(), combined_means, priors = list(I0 = prior_uniform())), "parameter", "improper"
  )
  expect_refusal(prior_normal(0, -1), "argument", "`sd` must be a positive number")
})

test_that("the prior predicts data", {
  prior <- sample_prior(binomials("a"), seed = 1)
  expect_distribution(simulate(prior, 4000, seed = 1, size = 1000)$c1, function(x) x / 1000)
  expect_output(print(prior), "The priors alone")
})
