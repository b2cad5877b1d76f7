# The sampler's gradient against differences of its density, at a few of the fit's draws.
expect_density_gradient <- function(model, data, priors = NULL) {
  f <- unchecked(posterior_of(model, data, priors = priors, chains = 1, warmup = 50, draws = 20, starts = 2))
  errors <- with_density(f, prepare_fit(f), 1, function(positions, density) {
    apply(positions[c(1, 10, 20), , drop = FALSE], 1, function(position) {
      moved <- function(at, by) density(replace(position, at, position[at] + by))[1]
      numeric <- vapply(seq_along(position), function(at) (moved(at, 1e-6) - moved(at, -1e-6)) / 2e-6, 0)
      (density(position)[-1] - numeric) / pmax(1, abs(numeric))
    })
  })
  expect_within(errors, 0, 1e-4)
}

people <- recognition_people(people = 11)

test_that("gradients are exact for every family of priors, and under orders", {
  priors <- list(
    prior_beta(2, 3), prior_gamma(2, 3), prior_lognormal(-1, 1), prior_student(3, 0.2, 0.5, link = TRUE),
    prior_normal(0.5, 0.2, upper = 0.9)
  )
  for (prior in priors) {
    expect_density_gradient(mpt_2ht(restrictions = c("Dn = Do", "g < Do")), recognition_counts, list(. = prior))
  }
})

test_that("gradients are exact for correlated, crossed and beta effects", {
  correlated <- mpt_2ht(Do ~ age + (1 | p | subject), g ~ bias + (1 + bias | p | subject))
  expect_density_gradient(correlated, people, list(cor = prior_lkj(2)))
  expect_density_gradient(correlated, people, treebugs_priors())
  expect_density_gradient(mpt_2ht(Do ~ (1 | subject) + (1 | age), g ~ (1 | gr(subject, dist = "beta"))), people)
})

test_that("gradients are exact for effects within an order", {
  ordered <- function(...) mpt_2ht(..., restrictions = c("Dn = Do", "g < Do"))
  expect_density_gradient(ordered(. ~ (1 | subject)), people)
  expect_density_gradient(ordered(g ~ bias + (1 | subject)), people)
  expect_density_gradient(ordered(Do ~ (1 | subject)), people)
  trials <- transform(timed_trials(120), subject = trial %% 4)
  expect_density_gradient(timed_model(A ~ (1 | p | subject), b ~ speed + (1 | p | subject), t0 ~ (1 | subject)), trials)
})

test_that("gradients are exact for effects of options", {
  model <- lba_model(chosen ~ option | trial, v ~ p + (1 | option), rt = "rt")
  expect_density_gradient(model, timed_trials(120))
})
