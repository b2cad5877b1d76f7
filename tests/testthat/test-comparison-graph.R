scale_models <- list(
  luce = luce_model(n ~ option | set_id), thurstone = thurstone_model(n ~ option | set_id),
  eba = eba_model(n ~ option | set_id)
)

winless <- function(option = "CY") {
  wins <- celebrity_wins()
  wins[, option] <- wins[, option] + wins[option, ]
  wins[option, ] <- 0
  wins
}

test_that("an unobserved pair reduces the df", {
  data <- transform(celebrities, set_id = set, n = replace(n, set == 7, 0))
  for (model in scale_models) {
    f <- fit(model, data, seed = 1)
    without <- fit(model, data[data$set != 7, ], seed = 1)
    expect_identical(df.residual(f), 27)
    expect_equal(glance(f), glance(without), tolerance = 1e-6)
    expect_equal(coef(update(f, method = "ls")), coef(update(without, method = "ls")), tolerance = 1e-5)
  }
  expect_identical(simulate(f, seed = 1)$n[data$set == 7], c(0L, 0L))
  wins <- replace(celebrity_wins(), cbind(c(1, 8), c(8, 1)), NA)
  expect_equal(deviance(fit(model, choices_from_matrix(wins), seed = 1)), deviance(f), tolerance = 1e-6)
})

test_that("half counts are counts", {
  data <- choices_from_matrix(celebrity_wins())
  for (model in scale_models) {
    whole <- fit(model, data, seed = 1)
    halved <- fit(model, transform(data, n = n / 2), seed = 1)
    expect_equal(coef(halved), coef(whole), tolerance = 1e-5)
    expect_equal(c(2 * deviance(halved), nobs(halved)), c(deviance(whole), 4212), tolerance = 1e-6)
  }
  games <- data.frame(set_id = rep(1:4, each = 2), option = c("a", "b"), n = c(1, 0, 0.5, 0.5, 1, 0, 0.5, 0.5))
  expect_equal(coef(expect_no_warning(fit(scale_models$luce, games))), c("worth[b]" = 1 / 3))
  expect_refusal(fit(scale_models$luce, transform(data, n = n / 234)), "method", "has proportions")
  expect_refusal(fit(scale_models$luce, transform(data, n = replace(n, 3, NA))), "data", "`n` is missing in row 3")
})

test_that("separate components are named", {
  wins <- celebrity_wins()
  wins[1:3, 4:9] <- wins[4:9, 1:3] <- 0
  for (model in scale_models) {
    error <- expect_refusal(
      fit(model, choices_from_matrix(wins)), "no_estimate",
      "2 parts that were never compared with each other: {\"LBJ\", \"HW\" and \"CDG\"} and {\"JU\""
    )
    expect_match(conditionMessage(error), "penalty = 0.25", fixed = TRUE)
  }
  anchored <- update(scale_models$luce, fixed = c("worth[LBJ]" = 1, "worth[JU]" = 1))
  expect_identical(df.residual(fit(anchored, choices_from_matrix(wins))), 11)
})

test_that("options that never lose or never win are named", {
  for (model in scale_models) {
    expect_refusal(fit(model, choices_from_matrix(t(winless()))), "no_estimate", "estimate: \"CY\" never loses.")
  }
  for (model in scale_models[1:2]) {
    expect_refusal(fit(model, choices_from_matrix(winless("LBJ"))), "no_estimate", "estimate: \"LBJ\" never wins.")
  }
  wins <- celebrity_wins()
  wins[7:9, 1:6] <- 0
  expect_refusal(
    fit(scale_models$eba, choices_from_matrix(wins)), "no_estimate",
    "{\"BB\", \"ET\" and \"SL\"} never win against the others"
  )
  people <- rbind(cbind(choices_from_matrix(celebrity_wins()), id = 1), cbind(choices_from_matrix(winless()), id = 2))
  expect_failed(fit(scale_models$luce, people, by = "id"), "for id = 2: \"CY\" never wins")
  people <- people[people$id == 1 | !people$set_id %in% people$set_id[people$option %in% c("LBJ", "CY")], ]
  expect_failed(fit(scale_models$luce, people, by = "id"), "id = 2 lack the reference option, \"LBJ\"")
})

test_that("elimination by aspects gives a winless option no weight", {
  for (option in c("CY", "LBJ")) {
    kept <- rownames(winless()) != option
    rest <- fit(scale_models$luce, choices_from_matrix(celebrity_wins()[kept, kept]))
    f <- expect_no_warning(fit(scale_models$eba, choices_from_matrix(winless(option)), seed = 1))
    expect_within(deviance(f), deviance(rest), 1e-6)
    expect_identical(unname(coef(f)[!kept]), 0)
  }
})

test_that("two options, and two hundred, can be fitted", {
  two <- fit(scale_models$luce, choices_from_matrix(matrix(c(0, 3, 9, 0), 2)))
  expect_equal(c(coef(two), sqrt(vcov(two))), c("worth[2]" = 1 / 3, sqrt(1 / 3 + 1 / 9) / 3), tolerance = 1e-6)
  expect_equal(choice_scale(two)$estimate, c(0.5, -0.5) * log(3))
  games <- tournament(200, 20000)
  many <- fit(scale_models$luce, choices_from_matrix(table(games)))
  expect_equal(coef(many), coef(fit(luce_model(chosen ~ option | set_id), choices_from_winners(games))))
})

test_that("the check agrees with reachability on random tournaments", {
  for (seed in 1:40) {
    games <- tournament(6, 6 + seed %/% 2, seed)
    players <- sort(unique(unlist(games)))
    reach <- table(factor(games$winner, players), factor(games$loser, players)) + diag(length(players))
    connected <- all(Reduce(`%*%`, rep(list(reach), 6)) > 0)
    result <- tryCatch(
      fit(luce_model(chosen ~ option | set_id), choices_from_winners(games)),
      cogchoice_error_no_estimate = conditionMessage
    )
    expect_identical(!is.character(result), connected)
    expect_true(if (connected) glance(result)$converged else grepl("\"\\d\".* never|never compared", result))
  }
})

test_that("a tie connects its pair both ways", {
  data <- menus(list(c("a", "b", "tie"), c("b", "c", "tie")), c(4, 0, 2, 3, 2, 1))
  model <- luce_model(n ~ option | set, ties = "davidson")
  expect_true(glance(fit(model, data))$converged)
  expect_refusal(fit(model, transform(data, n = replace(n, 3, 0))), "no_estimate", "\"a\" never loses")
  expect_refusal(fit(model, transform(data, n = 3 * (option == "tie"))), "no_estimate", "`nu`")
})

test_that("a predictor that decides every choice has no estimate", {
  data <- random_design(100)
  data$chosen <- data$p == stats::ave(data$p, data$trial, FUN = max)
  formula <- chosen ~ option | trial
  for (model in list(luce_model(formula, worth ~ p), thurstone_model(formula, mu ~ p))) {
    expect_refusal(fit(model, data), "no_estimate", ":p`")
    expect_true(glance(fit(update(model, penalty = 0.25), data))$converged)
  }
  # Here it decides only the sets that it applies to.
  data$sale <- data$chosen & data$trial < 4
  error <- expect_refusal(
    fit(luce_model(chosen ~ option | trial, worth ~ q + sale), data), "no_estimate", "`worth:saleTRUE`"
  )
  expect_identical(error$parameters, "worth:saleTRUE")
})

test_that("the penalised fit maximises its stated objective", {
  data <- choices_from_matrix(round(t(winless()) / 40))
  other <- seq_len(nrow(data)) + c(1, -1)
  for (name in names(scale_models)) {
    link <- if (name == "thurstone") stats::pnorm else stats::plogis
    log_lik <- function(x) sum(data$n * link(x[data$option] - x[data$option[other]], log.p = TRUE))
    objective <- function(x) 0.25 * sum((c(0, x) - mean(c(0, x)))^2) - log_lik(c(0, x))
    peer <- stats::optim(numeric(8), objective, method = "BFGS", hessian = TRUE, control = list(reltol = 1e-14))
    f <- fit(update(scale_models[[name]], penalty = 0.5), data, seed = 1)
    scale <- if (name == "thurstone") f$estimates[1:9] else log(f$estimates[1:9])
    expect_within(scale - scale[1], c(0, peer$par), 1e-4)
    expect_within(logLik(f), log_lik(scale), 1e-8)
    if (name == "thurstone") {
      expect_within(vcov(f), solve(peer$hessian), 1e-5)
    }
  }
  expect_refusal(anova(update(f, fixed = c("weight[HW]" = 1, "weight[SL]" = 1)), f), "method", "without a `penalty`")
  expect_warning(compare_fits(f, f), "too high for a fit with a `penalty`")
  expect_refusal(update(f, method = "ls"), "method", "is for maximum likelihood")
  expect_refusal(update(f$model, bounds = list(weight = 1:2)), "argument", "but not both")
})
