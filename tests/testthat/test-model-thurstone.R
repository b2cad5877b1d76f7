test_conformance(
  "Case V", thurstone_model(n ~ option | set), all_menus(1:5), cells("mu", c(0.5, -0.4, 1, 0.2), 2:5), size = 100
)
test_conformance(
  "Case III", thurstone_model(n ~ option | set, case = "III"), all_menus(1:4),
  c(cells("mu", c(0.5, -0.4, 1), 2:4), cells("variance", c(0.1, 2, 0.7), 2:4)), size = 3000
)
test_conformance(
  "correlated Thurstone",
  thurstone_model(
    n ~ option | set, variance ~ option, aspects = list(a = "x", b = c("x", "y"), c = "y"), first = "first"
  ),
  transform(all_menus(letters[1:4]), first = option == "b" & set %% 2 == 1),
  c(
    cells("mu", c(0.5, -0.4, 0.3), letters[2:4]), cells("variance", c(0.3, 1, 0.7), letters[2:4]), rho_x = 0.5,
    rho_y = 0.3, advantage = 0.2
  ),
  size = 1e5
)
test_conformance(
  "Thurstone with ties", thurstone_model(n ~ option | set, case = "III", ties = "threshold", first = "first"),
  ordered_pairs(1:4, "tie"),
  c(cells("mu", c(0.5, -0.4, 1), 2:4), cells("variance", c(0.3, 1, 0.7), 2:4), tau = 0.3, advantage = 0.2), size = 2000
)

case_iii <- thurstone_model(n ~ option | set, case = "III")

# The first option's log probability, by adaptive quadrature around the integrand's mode.
largest_by_quadrature <- function(mu, sd) {
  logs <- function(z) {
    stats::dnorm(z, log = TRUE) + colSums(stats::pnorm(outer(mu[1] - mu[-1], sd[1] * z, `+`) / sd[-1], log.p = TRUE))
  }
  mode <- stats::optimize(logs, c(-1, 1e4), maximum = TRUE, tol = 1e-10)
  steps <- (mu[-1] - mu[1] + outer(sd[-1], c(-8, 0, 8))) / sd[1]
  ends <- sort(c(mode$maximum + c(-1, 1) %o% 10^(-4:1), steps[abs(steps - mode$maximum) < 10]))
  panel <- function(from, to) {
    stats::integrate(function(z) exp(logs(z) - mode$objective), from, to, rel.tol = 1e-10, abs.tol = 1e-15)$value
  }
  mode$objective + log(sum(unlist(Map(panel, ends[-length(ends)], ends[-1]))))
}

test_that("independent utilities match quadrature, with very unequal variances and in the tails", {
  withr::local_seed(1)
  for (case in 1:60) {
    size <- sample(c(3:6, 20, 100), 1)
    mu <- stats::rnorm(size, sd = sample(c(0.1, 1, 5), 1))
    sd <- exp(stats::runif(size, -1, 1) * sample(c(0, 1, 3), 1))
    params <- c(cells("mu", mu), cells("variance", sd^2))
    data <- menus(list(seq_len(size)), c(1, numeric(size - 1)))
    expect_logs(logLik(case_iii, data, params), largest_by_quadrature(mu, sd))
    expect_within(sum(predict(case_iii, data, params)), 1, 1e-9)
  }
})

test_that("a variance may be 0", {
  data <- menus(list(1:3), c(3, 4, 5))
  params <- c(cells("mu", c(0, 0.3, -0.2)), cells("variance", c(0, 1, 0.25)))
  expect_within(predict(case_iii, data, params)[1], stats::pnorm(-0.3) * stats::pnorm(0.4), 1e-9)
  moved <- function(by) as.numeric(logLik(case_iii, data, replace(params, 4, by)))
  expect_within(exact_gradient(case_iii, data, params)[4], (moved(2e-6) - moved(1e-6)) / 1e-6, 1e-3)
  certain <- c(cells("mu", c(0, 0.3, 0.3)), variance = 0)
  expect_within(predict(case_iii, menus(list(1:2, 2:3, 1:3)), certain), c(0, 1, 0.5, 0.5, 0, 0.5, 0.5), 1e-9)
})

test_that("Case V is a probit regression, in either unit", {
  f <- fit(thurstone_model(n ~ option | set), celebrities)
  design <- rowsum(c(1, -1) * stats::model.matrix(~option, celebrities)[, -1], celebrities$set)
  peer <- stats::glm(matrix(celebrities$n, ncol = 2, byrow = TRUE) ~ 0 + design, stats::binomial("probit"))
  expect_within(coef(f), coef(peer), 1e-6)
  expect_within(coef(update(f, fixed = c(variance = 1))), sqrt(2) * coef(f), 1e-7)
  expect_within(confint(f, 1, type = "profile"), confint(f, 1), 1e-3)
})

test_that("correlation gives the similarity effect", {
  model <- thurstone_model(n ~ option | set, aspects = list(a = "bus", b = "bus"))
  predicted <- predict(model, menus(list(c("a", "b", "c"))), c(mu = 0, rho = 0.95))
  expect_within(predicted[3], 1 / 4 + asin((1 + 0.95) / 2) / (2 * pi), 1e-10)
})

test_that("estimates for five correlated options have nearly the right gradient", {
  model <- thurstone_model(n ~ option | set, aspects = list(a = "x", b = "x", c = "y", d = "y"))
  truth <- c(cells("mu", c(0.5, -0.4, 1, 0.2), letters[2:5]), rho_x = 0.6, rho_y = 0.3)
  data <- menus(list(letters[1:5]), c(10, 30, 20, 25, 15))
  moved <- function(name, by) as.numeric(logLik(model, data, replace(truth, name, truth[name] + by)))
  numeric <- vapply(names(truth), function(name) (moved(name, 1e-3) - moved(name, -1e-3)) / 2e-3, 0)
  expect_within(exact_gradient(model, data, truth), numeric, 0.002 * max(abs(numeric)))
  expect_refusal(predict(model, menus(list(letters[1:21])), c(mu = 0, rho = 0)), "limit", "the limit is 20")
})

test_that("correlations that no distribution has are reported", {
  model <- thurstone_model(n ~ option | set, aspects = list(a = c("x", "y"), b = "x", c = "y"))
  truth <- c(cells("mu", c(0.2, -0.2, 0.6, -0.7), letters[2:5]), rho = 0.9)
  data <- simulate(model, seed = 1, data = all_menus(letters[1:5], 2), params = truth, size = 1e5)
  expect_warning(fit(model, data, seed = 1), class = "cogchoice_warning_correlations")
  expect_refusal(predict(model, menus(list(letters[1:3])), truth), "numerical", "cannot be computed")
})

test_that("larger models never fit worse than Case V, and are tested against it", {
  plain <- fit(thurstone_model(n ~ option | set), celebrities)
  data <- simulate(plain, 10, seed = 1)
  g2 <- function(...) glance(quietly(update(plain, ..., data = data, by = ".sim", seed = 1)))$G2
  expect_lte(max(g2(case = "III") - g2(), g2(aspects = celebrity_groups) - g2()), 1e-7)
  unequal <- update(plain, case = "III", seed = 1)
  expect_identical(expect_no_warning(anova(plain, unequal))$Df[2], 8)
})
