source_monitoring <- function(...) {
  mpt_model(shared_file("data", "mpt", "2htsm.eqn"), ..., restrictions = shared_file("data", "mpt", "2htsm.restr"))
}

encoding_group <- function() {
  people <- utils::read.csv(shared_file("data", "mpt", "arnold2013.csv"))
  people[people$group == "encoding", ]
}

# The draws of each row of the reference, in its order.
reference_draws <- function(fit, rows) {
  draws <- posterior::as_draws_array(fit)
  own <- c(D = "D3", d = "d2", g = "g", b = "b")
  of <- function(...) posterior::extract_variable_matrix(draws, paste0(...))
  one <- function(statistic, parameter, other) {
    name <- own[[parameter]]
    switch(statistic,
      mean = of(name),
      mu = stats::qnorm(of(name)),
      sigma = ,
      sd = of("sd(", name, "|subject)"),
      alph = of("shape1(", name, "|subject)"),
      bet = of("shape2(", name, "|subject)"),
      rho = of(with_pairs_in_order(paste0("cor(", name, ",", own[[other]], "|subject)"), posterior::variables(draws))),
      theta = stats::pnorm(stats::qnorm(of(name)) + of("effect(", name, "|subject)[", other, "]"))
    )
  }
  Map(one, rows$statistic, rows$parameter, rows$other)
}

expect_treebugs <- function(fit, model) {
  rows <- utils::read.csv(shared_file("reference", "mpt", "hierarchical.csv"), colClasses = c(other = "character"))
  rows <- rows[rows$model == model, ]
  draws <- reference_draws(fit, rows)
  heavy <- rows$statistic == "sigma" & rows$parameter == "d"
  # `betaMPTcpp()` now and then puts this shape above 200, where its prior has a mass of 2e-9.
  stray <- model == "beta" & rows$statistic == "bet" & rows$parameter == "d"
  error <- sqrt(rows$mcse^2 + vapply(draws, posterior::mcse_mean, 0)^2)
  expect_within(vapply(draws, mean, 0)[!heavy], rows$mean[!heavy], 4 * error[!heavy])
  expect_within(vapply(draws, stats::sd, 0)[!heavy & !stray], rows$sd[!heavy & !stray], 0.1 * rows$sd[!heavy & !stray])
  if (any(stray)) {
    expect_within(
      diff(stats::quantile(draws[[which(stray)]], c(0.025, 0.975))) / (rows$q975 - rows$q025)[stray], 1, 0.2
    )
  }
  if (any(heavy)) {
    expect_within(stats::median(draws[[which(heavy)]]), rows$q50[heavy], 0.1)
  }
}

test_that("the latent-trait model reproduces TreeBUGS, with its T1 and T2", {
  model <- source_monitoring(. ~ 1 + (1 | p | subject))
  trait <- posterior_of(model, encoding_group(), priors = treebugs_priors(), draws = 10000)
  expect_treebugs(trait, "trait")
  expected <- jsonlite::read_json(shared_file("reference", "mpt", "t1t2.json"))$trait_fit
  check <- check_predictions(trait, c("T1", "T2"), draws = 4000, seed = 1)
  expect_within(check$p.value, c(expected$T1_p, expected$T2_p), 0.07)
})

test_that("the beta-MPT reproduces TreeBUGS, with and without truncated shapes", {
  model <- source_monitoring(. ~ (1 | gr(subject, dist = "beta")))
  for (truncated in c(TRUE, FALSE)) {
    beta <- posterior_of(model, encoding_group(), priors = treebugs_priors(truncated), draws = 4000)
    expect_treebugs(beta, if (truncated) "beta_truncated" else "beta")
  }
})

test_that("T1 and T2 match TreeBUGS on given counts", {
  given <- jsonlite::read_json(shared_file("reference", "mpt", "t1t2.json"), simplifyVector = TRUE)
  expect_within(misfit_of_means(given$observed, given$expected, given$tree), given$T1, 1e-9)
  expect_within(misfit_of_covariance(given$observed, given$expected, given$tree), given$T2, 1e-9)
})

test_that("default fits of real people converge, with a group and a covariate too", {
  people <- utils::read.csv(shared_file("data", "mpt", "arnold2013.csv"))
  expect_true(glance(posterior_of(source_monitoring(. ~ 1 + (1 | p | subject)), encoding_group()))$converged)
  model <- source_monitoring(. ~ group + (1 | p | subject), a ~ group + pc + (1 | p | subject))
  expect_true(glance(posterior_of(model, people))$converged)
})
