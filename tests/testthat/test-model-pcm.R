formulas <- list(one = inertia ~ step * knowledge, two = inertia ~ knowledge, three = inertia ~ 1)
fits <- lapply(formulas, function(formula) fit(wine_model(formula), wine_reconstructed, seed = 1))

test_that("the published analysis is reproduced from the reconstructed table", {
  statistics <- do.call(rbind, lapply(fits, glance))
  expect_within(statistics$logLik, c(-155.801408, -161.302179, -161.408488), 1e-6)
  expect_within(statistics$G2, c(9.604229, 20.605772, 20.818388), 1e-6)
  expect_identical(c(statistics$df, nobs(fits$one)), c(12, 18, 19, 142))
  expect_within(coef(fits$one), c(0.521739, 0.411765, 0.578947, 0.5, 0.68, 0.588235, 0.043478, 0.809524), 1e-5)
  expect_within(confint(fits$two, type = "wald"), c(0.335648, 0.399581, 0.634049, 0.663710), 1e-5)
  expect_within(confint(fits$three, type = "wald"), c(0.411368, 0.609321), 1e-5)
  expect_true(all(confint(fits$one) >= 0 & confint(fits$one) <= 1))

  tests <- anova(fits$one, fits$two, fits$three)
  expect_within(c(tests$Chisq[-1], tests$`Pr(>Chisq)`[-1]), c(0.21, 11, 0.64, 0.09), 0.005)
  compared <- compare_fits(fits, criterion = "FIA", seed = 1)
  expect_identical(compared$model, names(fits))
  expect_within(compared$FIA, c(166.429, 165.410, 163.809), 4 * compared$std.error + 5e-4)
  expect_within(compared$weight, c(0.057, 0.158, 0.785), 1.5e-3)
  expect_within(compared$n_min, 16.2, 0.1)
})

test_that("inertia by step has its closed form, on the bound too, in long sequences", {
  sets <- data.frame(set = 1, position = 1:50)
  data <- simulate(pcm_model(n ~ position | set), seed = 1, data = sets, params = c(inertia = 0.9), size = 3000)
  data$n[50] <- 4000
  took_over <- (data$n / cumsum(data$n))[-1]
  f <- fit(pcm_model(n ~ position | set, inertia ~ step), data[50:1, ], seed = 1)
  expect_within(coef(f), pmax(0, 1 - 2 * took_over), 1e-5)
})

test_that("strengths follow Luce's rule, summed over every path", {
  strength <- c(1, 3, 0.5, 2)
  inertia <- c(NA, 0.2, 0.5, 0.7)
  paths <- function(step, favourite) {
    if (step > 4) {
      return(as.numeric(1:4 == favourite))
    }
    switches <- (1 - inertia[step]) * strength[step] / (strength[step] + strength[favourite])
    switches * paths(step + 1, step) + (1 - switches) * paths(step + 1, favourite)
  }
  model <- pcm_model(n ~ position | set, inertia ~ step, strength ~ wine)
  params <- stats::setNames(
    c(inertia[-1], strength[-1]), c(paste0("inertia[", 2:4, "]"), paste0("strength[", c("b", "c", "d"), "]"))
  )
  expect_equal(
    predict(model, data.frame(set = 1, position = 4:1, wine = letters[4:1]), params = params), rev(paths(2, 1))
  )
})

test_that("favourites after each step are Bernoulli trials", {
  held <- c(1, 2, 2, 1, 1, 1, 1, 1, 3, 1, 1, 1, 1, 1, 1)
  tasting <- data.frame(person = rep(1:5, each = 3), position = 1:3, favourite = held, wine = letters[1:15])
  steps <- pcm_steps(tasting[15:1, ], "person")
  expect_identical(steps$wine[steps$person == 1], c("a", "b", "b", "c"))
  expect_within(coef(fit(pcm_model(chosen ~ position | set_id, inertia ~ step), steps)), c(0.6, 0.6), 1e-6)
  expect_refusal(
    pcm_steps(transform(tasting, favourite = replace(held, 3, 1)), "person"), "data", "neither the newcomer nor"
  )
})

test_that("the exported tree is the same model", {
  tree <- as_mpt(fits$one$model, wine_reconstructed)
  again <- fit(mpt_model(write_mpt(tree), restrictions = "new = 0.5"), wine_reconstructed$n)
  expect_within(coef(again), coef(fits$one), 1e-5)
  expect_refusal(as_mpt(wine_model(inertia ~ set_size), wine_reconstructed), "method", "regression")
})

test_that("order effects follow the closed form, and Canic and Pachur's findings", {
  same <- pcm_order_effects(4, 0.5)
  expect_equal(same$probability, c(0.75^3, 0.25 * 0.75^(2:0)))
  expect_equal(same$primacy, 0.75^3 - mean(0.25 * 0.75^(2:1)))
  for (other in list(pcm_order_effects(4, 0.5, quality_sd = 1.5, seed = 1), pcm_order_effects(4, 0.5, growth = 0.3))) {
    expect_gt(other$primacy, same$primacy)
    expect_lt(other$recency, same$recency)
  }
})

test_that("positions must be complete, and inertia and new cannot both be free", {
  expect_refusal(fit(wine_model(), wine_reconstructed[-3, ]), "data", "`position` does not run from 1")
  expect_warning(
    fit(wine_model(new ~ 1), wine_reconstructed), "`inertia` and `new`", class = "cogchoice_warning_unidentified"
  )
})

test_that("a fit to many distinct sets reaches the maximum, on any number of threads", {
  design <- data.frame(trial = rep(1:4000, each = 2), position = 1:2, age = rep(stats::rnorm(4000), each = 2))
  model <- pcm_model(chosen ~ position | trial, inertia ~ age)
  trials <- simulate(model, seed = 1, data = design, params = c("inertia:(Intercept)" = 0, "inertia:age" = 0.5))
  f <- with_threads(2, fit(model, trials, seed = 1))
  expect_identical(coef(with_threads(1, fit(model, trials, seed = 1))), coef(f))
  last <- trials[trials$position == 2, ]
  loss <- function(x) -sum(stats::dbinom(last$chosen, 1, stats::pnorm(-x[1] - x[2] * last$age) / 2, log = TRUE))
  best <- stats::optim(c(0, 0), loss, method = "BFGS", control = list(reltol = 1e-14))
  expect_within(unname(coef(f)), best$par, 1e-4)
})
