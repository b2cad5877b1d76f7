case_trial <- function(case) {
  numbers <- function(text) as.numeric(strsplit(text, " ")[[1]])
  value <- numbers(case$values)
  chosen <- seq_along(value) == case$choice + 1
  data.frame(subject = 1, trial = 1, value, gaze = numbers(case$gaze), chosen, rt = case$rt)
}

case_model <- function(case, ...) {
  wide <- list(v = c(0, 1e3), gamma = c(-100, 100), s = c(0, 100), tau = c(0, 1e4), t0 = c(0, 100))
  gaze_model(zeta ~ 1, t0 ~ 1, ..., rt_range = c(case$rt_min, case$rt_max), bounds = wide)
}

case_parameters <- c("v", "gamma", "zeta", "s", "tau", "t0")

test_that("single trials and their gradients match 120-digit values", {
  cases <- gaze_reference("loglik_cases")
  for (case in split(cases, cases$case)) {
    trial <- case_trial(case)
    p <- unlist(case[case_parameters])
    at <- function(model) suppressWarnings(logLik(model, data = trial, params = p), "cogchoice_warning_milliseconds")
    expect_within(at(case_model(case)), case$loglik, 1e-10 * max(1, abs(case$loglik)))
    expect_within(at(case_model(case, contaminant = 0)), case$log_race, 1e-8 * max(1, abs(case$log_race)))
    slopes <- unlist(case[paste0("d_", case_parameters)])
    smooth <- !is.na(slopes)
    if (any(smooth)) {
      expect_within(
        exact_gradient(case_model(case), trial, p)[smooth], slopes[smooth], 1e-8 * pmax(1, abs(slopes[smooth]))
      )
    }
  }
})

test_that("choice probabilities and simulated times match quadrature", {
  cases <- gaze_reference("loglik_cases")
  references <- gaze_reference("choice_probabilities")
  for (expected in split(references, references$case)) {
    case <- cases[cases$case == expected$case[1], ]
    model <- case_model(case, contaminant = 0)
    p <- unlist(case[case_parameters])
    expect_within(predict(model, case_trial(case), params = p), expected$prob, 1e-8)
    simulated <- simulate(model, 20000, seed = 1, data = case_trial(case), params = p)
    for (time in c(1, 1.5, 2.5)) {
      share <- expected[[paste0("cdf_", time)]]
      done <- rowMeans(matrix(simulated$chosen & simulated$rt <= time, length(share)))
      expect_within(done, share, 4 * sqrt(share * (1 - share) / 20000) + 1 / 20000)
    }
  }
})

test_that("real trials have the reference likelihoods, and fixations give their gaze", {
  data <- real_gaze("krajbich2011.csv")
  references <- gaze_reference("loglik_krajbich2011")
  for (expected in split(references, references$subject)) {
    own <- data[data$subject == expected$subject[1], ]
    p <- unlist(expected[1, names(gaze_example)])
    expect_within(logLik(gaze_model(), data = own, params = p, pointwise = TRUE), expected$loglik, 1e-10)
  }
  fixations <- utils::read.csv(shared_file("data", "glam", "krajbich2011_fixations.csv"))
  expect_within(gaze_from_fixations(data[names(data) != "gaze"], fixations)$gaze, data$gaze, 1e-12)
})

for (file in c("krajbich2010.csv", "krajbich2011.csv", "tavares2017.csv.gz")) {
  of_file <- function(table) table[table$dataset == sub("[.].*", "", file), ]

  test_that(paste("default fits reach the reference maxima for", file), {
    data <- real_gaze(file)
    references <- of_file(gaze_reference("ml_fits"))
    for (variant in c("full", "no_bias", "additive")) {
      expected <- references[references$model == sub("_", "", variant), ]
      fits <- fit(gaze_model(variant = variant), data, by = "subject", seed = 1)
      gain <- glance(fits)$logLik - expected$loglik
      expect_gte(min(gain), -1e-4)
      same <- gain < 1e-4 & expected$tau < 3
      wanted <- as.matrix(expected[same, colnames(coef(fits))])
      expect_within(coef(fits)[same, ], wanted, 0.01 * pmax(abs(wanted), 0.1))
    }
  })

  test_that(paste("the behavioural measures match for", file), {
    expected <- of_file(gaze_reference("behaviour"))
    behaviour <- gaze_behaviour(gaze_model(), real_gaze(file))
    expect_within(unlist(behaviour), unlist(expected[-1]), 1e-7)
  })
}

test_that("the hierarchy's centres are near those under GLAMbox's priors", {
  expected <- gaze_reference("hierarchical_krajbich2011")[1:4, ]
  f <- posterior_of(gaze_model(. ~ 1 + (1 | subject)), real_gaze("krajbich2011.csv"))
  expect_true(glance(f)$converged)
  expect_within(coef(f), expected$mean, expected$sd)
})

test_that("even trials predict each person's behaviour in the odd ones", {
  data <- real_gaze("krajbich2011.csv")
  folds <- cross_validate(fit(gaze_model(), data, by = "subject", seed = 1), data$trial %% 2)
  odd <- folds$data[["1"]]
  predicted <- gaze_behaviour(gaze_model(), simulate(folds$fits[["1"]], 50, seed = 1, data = odd))
  expect_within(relate_behaviour(gaze_behaviour(gaze_model(), odd), predicted)$correlation, c(0.99, 0.9, 0.89), 0.05)
})

test_that("each person's posterior, WAIC and marginal likelihood match importance sampling", {
  data <- real_gaze("krajbich2011.csv")
  references <- gaze_reference("posterior_krajbich2011")
  fits <- lapply(c(full = "full", nobias = "no_bias"), function(variant) {
    unchecked(posterior_of(gaze_model(variant = variant), data, by = "subject"))
  })
  waic <- unchecked(compare_fits(fits, criterion = "WAIC", each = TRUE))
  evidence <- compare_fits(fits, criterion = "BF", each = TRUE, seed = 1)
  expect_identical(paste(waic$subject, waic$model), paste(references$subject, references$model))
  expect_within(waic$WAIC, references$waic, 1)
  expect_within(evidence$log_marginal, references$log_marginal, 0.1)
  expect_gte(sum(waic$delta[waic$model == "full"] == 0), 29)
  for (name in names(fits)) {
    column <- function(suffix) {
      as.matrix(references[references$model == name, paste0(colnames(coef(fits[[name]])), suffix)])
    }
    expect_within(coef(fits[[name]]), column("_mean"), 0.15 * column("_sd"))
    expect_identical(sum(glance(fits[[name]])$divergences), 0)
  }
})
