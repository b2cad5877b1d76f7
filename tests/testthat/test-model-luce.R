shop <- random_design(600, sizes = 2:6)

test_conformance(
  "Luce", luce_model(n ~ option | set), all_menus(letters[1:4]), cells("worth", c(0.5, 2, 1.3), letters[2:4]),
  size = 200
)
test_conformance(
  "conditional logit", luce_model(chosen ~ option | trial, worth ~ p + q * speed), shop,
  c("worth:p" = -0.5, "worth:q" = 0.4, "worth:q:speedslow" = 0.3)
)
test_conformance(
  "Davidson", luce_model(n ~ option | set, ties = "davidson", first = "first"), ordered_pairs(1:4, "tie"),
  c(cells("worth", c(0.5, 2, 1.3), 2:4), nu = 0.7, advantage = 0.3), size = 100
)
test_conformance(
  "Rao-Kupper", luce_model(n ~ option | set, ties = "rao_kupper", first = "first"), ordered_pairs(1:4, "tie"),
  c(cells("worth", c(0.5, 2, 1.3), 2:4), tau = 0.5, advantage = -0.3), size = 100
)

clogit_of <- function(formula, data) {
  testthat::skip_if_not_installed("survival")
  withr::local_package("survival")
  survival::clogit(formula, data, control = survival::coxph.control(eps = 1e-11, toler.chol = 1e-13))
}

test_that("conditional logit agrees with clogit()", {
  shop$year <- 2000 + shop$r
  model <- luce_model(chosen ~ option | trial, worth ~ p + year + option + p:age)
  truth <- c(p = -0.5, year = 0.6, stats::setNames(1:5 / 10, paste0("option", letters[2:6])), "p:age" = 0.3)
  data <- simulate(model, seed = 1, data = shop, params = stats::setNames(truth, paste0("worth:", names(truth))))
  data <- data[withr::with_seed(1, sample.int(nrow(data))), ]
  f <- fit(model, data)
  peer <- clogit_of(chosen ~ p + year + option + p:age + strata(trial), data)
  expect_identical(names(coef(f)), paste0("worth:", names(coef(peer))))
  expect_within(coef(f), coef(peer), 1e-8)
  expect_within(vcov(f), vcov(peer), 1e-6 * max(vcov(peer)))
  expect_within(logLik(f), logLik(peer), 1e-8)
  unlabelled <- fit(luce_model(chosen ~ 1 | trial, worth ~ 0 + p + year), data[names(data) != "option"])
  expect_within(coef(unlabelled), coef(clogit_of(chosen ~ p + year + strata(trial), data)), 1e-8)
})

test_that("Luce's rule on larger sets is a Poisson regression", {
  truth <- cells("worth", c(0.5, 2, 1.3, 4), 2:5)
  data <- simulate(luce_model(n ~ option | set), seed = 1, data = all_menus(1:5), params = truth, size = 30)
  f <- fit(luce_model(n ~ option | set), data)
  peer <- stats::glm(n ~ factor(option) + factor(set), stats::poisson, data, control = list(epsilon = 1e-12))
  expect_within(log(coef(f)), coef(peer)[2:5], 1e-8)
  expect_within(confint(f), exp(stats::confint.default(peer)[2:5, ]), 1e-5)
  expect_equal(c(deviance(f), df.residual(f)), c(deviance(peer), df.residual(peer)))
})

test_that("Newton's method and the general search agree", {
  model <- luce_model(n ~ option | set, first = "first", ties = "rao_kupper")
  truth <- c(cells("worth", c(0.5, 2, 1.3), 2:4), tau = 0.5, advantage = -0.3)
  data <- simulate(model, seed = 1, data = ordered_pairs(1:4, "tie"), params = truth, size = 20)
  for (penalty in c(0, 2)) {
    newton <- fit(update(model, penalty = penalty), data)
    general <- update(newton, bounds = list(tau = c(0, 50)), seed = 1)
    expect_gt(general$search$starts, 1)
    expect_within(coef(general), coef(newton), 1e-4)
    expect_within(vcov(general), vcov(newton), 1e-4)
    expect_within(logLik(general), logLik(newton), 1e-4)
  }
})

test_that("rankings have the Plackett-Luce likelihood", {
  ranks <- data.frame(
    judge = rep(1:3, c(4, 3, 4)), option = c(1:4, 2:4, 4:1), rank = c(2, 1, 4, 3, 30, 10, 20, NA, 1, NA, 2)
  )
  v <- c(1, 2, 3, 5)
  by_hand <- (2 / 11 * 1 / 9 * 5 / 8) * (3 / 10 * 5 / 7) * (3 / 11 * 1 / 8)
  stages <- choices_from_rankings(rank ~ option | judge, ranks)
  expect_equal(as.numeric(logLik(luce_model(chosen ~ option | set_id), stages, cells("worth", v))), log(by_hand))
  expect_identical(stages$set_id, as.vector(vctrs::vec_group_id(stages[c("judge", "stage")])))

  # Sorting exponential clocks gives Plackett-Luce rankings.
  ranks <- expand.grid(option = 1:4, judge = 1:2000)
  ranks$rank <- withr::with_seed(1, stats::rexp(8000, v))
  table <- tidy(fit(luce_model(chosen ~ option | set_id), choices_from_rankings(rank ~ option | judge, ranks)))
  expect_within(table$estimate, v[-1], 3.5 * table$std.error)
})

test_that("bad rankings are refused", {
  ranks <- data.frame(judge = 1, option = 1:3)
  convert <- function(rank) choices_from_rankings(rank ~ option | judge, cbind(ranks, rank))
  expect_refusal(convert(c(1, 2, 2)), "data", "`rank` is tied in rows 2 and 3")
  expect_refusal(convert(NA_real_), "data", "ranks no option")
  expect_refusal(convert(c("1", "2", "x")), "data", "must be a numeric column")
})

test_that("each condition has its own reference", {
  both <- rbind(cbind(celebrities, wave = "a"), transform(celebrities, wave = "b", n = rev(n)))
  apart <- fit(luce_model(n ~ option | set), both, by = "wave")
  together <- fit(luce_model(n ~ option | set + wave, . ~ wave), both)
  expect_within(coef(together), coef(apart), 1e-7)
  both$late <- as.numeric(both$wave == "b")
  slopes <- expect_no_warning(fit(luce_model(n ~ option | set + wave, worth ~ option * late), both))
  expect_within(logLik(slopes), logLik(apart), 1e-7)
  expect_identical(df.residual(slopes), df.residual(apart))
  other <- fit(luce_model(n ~ option | set, fixed = c("worth[SL]" = 2)), celebrities)
  expect_within(coef(other)[["worth[LBJ]"]], 2 / coef(apart)[1, "worth[SL]"], 1e-7)
})

test_that("predictors that cannot affect a choice are named", {
  data <- simulate(luce_model(chosen ~ option | trial, worth ~ p), seed = 1, data = shop, params = c("worth:p" = 1))
  expect_warning(f <- fit(luce_model(chosen ~ option | trial, worth ~ p + age), data), "Not identified: `worth:age`")
  expect_identical(glance(f)$npar, 1)
  expect_equal(vcov(f)[1, 1], vcov(update(f, worth ~ p))[1, 1], tolerance = 1e-6)
  expect_refusal(
    fit(luce_model(chosen ~ option | trial, worth ~ age), data), "formula", "must differ between the options"
  )
  expect_refusal(
    posterior_of(luce_model(chosen ~ option | trial, . ~ (1 | speed)), data), "formula", "of all options together"
  )
  expect_refusal(luce_model(chosen ~ p + q | trial), "formula", "`worth ~ price + quality`")
})

test_that("an order effect that the design hides is named", {
  data <- menus(list(c("a", "x"), c("a", "y"), c("b", "x"), c("b", "y")), c(7, 3, 4, 6, 5, 5, 2, 8))
  data$first <- data$option %in% c("a", "b")
  expect_warning(f <- fit(luce_model(n ~ option | set, first = "first"), data), "`worth\\[y\\]` and `advantage`")
  expect_identical(df.residual(f), 1)
  expect_false(is.na(vcov(f)[1, 1]))
})

test_that("so it is among thousands of options", {
  hosts <- rep(1:1100, each = 4)
  guests <- 1101 + (hosts * c(1, 1, 7, 31) + c(0, 1, 0, 0)) %% 1100
  data <- choices_from_pairs(data.frame(first = hosts, second = guests, wins_first = 3, wins_second = 1:4))
  expect_warning(f <- fit(luce_model(n ~ option | set_id, first = "first"), data), "Not identified: `advantage`")
  expect_identical(glance(f)$npar, 2199)
  expect_identical(unname(is.na(confint(f, c(1, 2000))[, 1])), c(FALSE, TRUE))
})

test_that("data without ties put their parameter at 0", {
  data <- choices_from_matrix(celebrity_wins(), ties = 0 * celebrity_wins())
  plain <- fit(luce_model(n ~ option | set), celebrities)
  for (ties in c("davidson", "rao_kupper")) {
    f <- fit(luce_model(n ~ option | set_id, ties = ties), data)
    expect_within(coef(f), c(coef(plain), 0), 1e-7)
    expect_identical(tidy(f)$on_bound, rep(c(FALSE, TRUE), c(8, 1)))
    expect_within(vcov(f)[1:8, 1:8], vcov(plain), 1e-7)
    ends <- confint(f)[9, ]
    expect_true(ends[1] == 0 && ends[2] > 0 && ends[2] < 0.01)
  }
})

test_that("the rows of ties and the first option are checked", {
  data <- cbind(ordered_pairs(1:3, "tie"), n = 1:18)
  expect_refusal(fit(luce_model(n ~ option | set), data), "data", "Set `ties`")
  expect_refusal(fit(eba_model(n ~ option | set), data), "data", "has the label \"tie\"")
  expect_length(coef(fit(luce_model(n ~ option | set, tie = NULL), data)), 3)
  model <- luce_model(n ~ option | set, ties = "davidson", first = "first")
  expect_refusal(fit(model, data[-3, ]), "data", "does not have two options and a \"tie\" in row 1")
  expect_refusal(fit(model, transform(data, first = TRUE)), "data", "marks two options")
  expect_refusal(fit(model, transform(data, first = set)), "data", "must be TRUE for the option")
  shuffled <- transform(data, first = replace(first, option == "tie", NA))[18:1, ]
  expect_equal(rev(predict(fit(model, shuffled))), predict(fit(model, data)))
})

test_that("far tails keep their logs", {
  data <- data.frame(set = 1, option = 1:2, x = c(0, 5000), n = 1:0)
  expect_equal(as.numeric(logLik(luce_model(n ~ option | set, worth ~ x), data, c("worth:x" = 1))), -5000)
})

test_that("a large fit computes its covariance on request", {
  data <- choices_from_winners(tournament(150, 6000))
  data$first <- data$option %% 2 == 0 & seq_len(nrow(data)) %% 2 == data$set_id %% 2
  model <- luce_model(chosen ~ option | set_id, first = "first")
  stored <- fit(model, data)
  design <- rowsum(c(1, -1) * cbind(outer(data$option, 2:150, `==`), data$first), data$set_id)
  peer <- stats::glm.fit(design, rep(1, 6000), family = stats::binomial(), control = list(epsilon = 1e-12))
  expect_within(c(log(coef(stored)[1:149]), coef(stored)[150]), peer$coefficients, 1e-7)
  units <- c(coef(stored)[1:149], 1)
  expect_within(vcov(stored) / outer(units, units), solve(crossprod(design * sqrt(peer$weights))), 1e-5)

  lazy <- replace(stored, "covariance", list(NULL))
  expect_equal(vcov(lazy), vcov(stored), tolerance = 1e-5)
  expect_equal(confint(lazy, c(150, 3)), confint(stored, c(150, 3)), tolerance = 1e-5)
  expect_equal(tidy(lazy, conf.int = TRUE), tidy(stored, conf.int = TRUE), tolerance = 1e-5)
})

test_that("thousands of options need no dense matrix", {
  data <- choices_from_winners(tournament(2500, 30000))
  f <- with_threads(1, fit(luce_model(chosen ~ option | set_id, penalty = 1), data))
  expect_null(f$covariance)
  logs <- log(f$estimates[1, ])
  surplus <- rowsum(data$chosen - predict(f), data$option)
  expect_within(surplus, logs - mean(logs), 1e-7)
  expect_identical(with_threads(2, update(f))$estimates, f$estimates)
  expect_output(print(summary(f)), "2,479 more.*computed on request")
  expect_refusal(update(f, penalty = 0, method = "bayes"), "limit", "the limit is 500")
})

test_that("posteriors and hierarchies come from the engine", {
  point <- fit(luce_model(n ~ option | set), celebrities)
  posterior <- posterior_of(point$model, celebrities)
  expect_within(coef(posterior), coef(point), 0.25 * sqrt(diag(vcov(point))))
  expect_within(as.matrix(choice_scale(posterior)[-1]), as.matrix(choice_scale(point)[-1]), 0.01)

  model <- luce_model(chosen ~ option | trial, worth ~ p + (0 + p | subject))
  design <- transform(random_design(3000), subject = trial %% 30)
  truth <- c("worth:p" = 0.6, "sd(worth:p|subject)" = 0.3)
  table <- tidy(posterior_of(model, simulate(model, seed = 1, data = design, params = truth), draws = 500))
  expect_within(table$estimate, truth, 3 * table$std.error)
})
