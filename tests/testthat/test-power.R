test_that("power and sample size match the published values", {
  expect_within(c(power_analysis(0.3, 1, 142)$power, power_analysis(0.1, 1, 142)$power), c(0.9468391, 0.2219585), 1e-7)
  expect_identical(power_analysis(0.1, 1, power = 0.8)$n, 785)
  expect_refusal(power_analysis(0.1, 1), "argument", "one of `n` and `power`")
  expect_refusal(power_analysis(0.1, 1, power = 80), "argument", "`power` must be a number from 0.05")
})

test_that("effect sizes from population parameters match multiTree's", {
  effect <- function(values) {
    params <- stats::setNames(values, outer(1:2, c("c", "r", "u"), function(k, name) paste0(name, "_", k)))
    model <- function(...) mpt_pair_clustering(conditions = c("1", "2"), ...)
    effect_size(model(shared = "r"), model(), params, size = 400)
  }
  first <- effect(c(0.44813, 0.41563, 0.50209, 0.25263, 0.25431, 0.15793))
  expect_within(c(first$ncp, first$w, first$df, power_analysis(first)$power), c(3.76648, 0.04852, 1, 0.49238), 2e-5)
  expect_within(power_analysis(first, power = 0.95)$n_exact, 5520.151912, 0.01)
  second <- effect(c(0.47148, 0.23597, 0.5, 0.25, 0.26008, 0.13548))
  expect_within(c(second$w, power_analysis(second, power = 0.8)$n_exact), c(0.02345, 14269.92865), c(2e-5, 0.05))
})

test_that("computed power is the rate at which simulated data reject", {
  null <- wine_model()
  alternative <- wine_model(inertia ~ knowledge)
  params <- c("inertia[high]" = 0.4, "inertia[low]" = 0.6)
  power <- power_analysis(effect_size(null, alternative, params, wine_reconstructed))$power
  simulated <- simulate(alternative, nsim = 1500, seed = 1, data = wine_reconstructed, params = params)
  g2 <- function(model) glance(fit(model, simulated, by = ".sim", starts = 1))$G2
  expect_within(mean(g2(null) - g2(alternative) > stats::qchisq(0.95, 1)), power, 0.045)
})
