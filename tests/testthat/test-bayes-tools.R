people <- recognition_people()
hierarchy <- posterior_of(mpt_2ht(Do ~ (1 | p | subject), g ~ bias + (1 | p | subject)), people)
draws <- posterior::as_draws_df(hierarchy)

test_that("each person's estimates follow from the population and the effects", {
  own <- stats::pnorm(stats::qnorm(draws[["g[low]"]]) + draws[["effect(g|subject)[3]"]])
  table <- group_estimates(hierarchy, by = c("subject", "bias"), level = 0.8)
  row <- table[table$subject == 3 & table$bias == "low" & table$parameter == "g", ]
  expect_within(unlist(row[4:7]), c(mean(own), stats::sd(own), stats::quantile(own, c(0.1, 0.9))), 1e-9)

  truth <- stats::pnorm(stats::qnorm(0.6) + attr(people, "effects")[, paste0("effect(Do|subject)[", 1:20, "]")])
  table <- group_estimates(hierarchy)
  expect_gt(stats::cor(table$estimate[table$parameter == "Do"], truth), 0.85)
})

test_that("contrasts are differences of draws", {
  difference <- draws[["g[high]"]] - draws[["g[low]"]]
  table <- compare_conditions(hierarchy, "g")
  expect_identical(table$contrast, "g[high] - g[low]")
  expect_equal(c(table$estimate, table$p_positive), c(mean(difference), mean(difference > 0)))
  expect_equal(compare_conditions(hierarchy, weights = c("g[high]" = 1, "g[low]" = -1))[-1], table[-1])
  expect_refusal(compare_conditions(hierarchy, "Do"), "parameter", "Do ~ condition")
  expect_refusal(compare_conditions(hierarchy, weights = c("g[hgh]" = 1)), "parameter", "Did you mean `g[high]`?")
})

test_that("predictions are for fitted, typical or new people", {
  stranger <- data.frame(subject = 99, bias = "low")
  expect_refusal(predict(hierarchy, stranger), "data", "has not seen")
  hits <- draws$Do + (1 - draws$Do) * draws[["g[low]"]]
  expect_within(predict(hierarchy, stranger, effects = "typical")[["Hit"]], mean(hits), 1e-9)
  spread <- function(...) stats::sd(simulate(hierarchy, 300, seed = 1, data = stranger, size = 1e4, ...)$Hit)
  expect_gt(spread(effects = "new"), 3 * spread(effects = "typical"))
})

test_that("predictive checks pass the true model, and T2 finds people who were pooled", {
  good <- check_predictions(hierarchy, condition = "bias", draws = 300, seed = 1)
  expect_true(all(good$p.value > 0.02 & good$p.value < 0.98))
  high <- people[people$bias == "high", ]
  expect_equal(good$observed[good$bias == "high" & good$statistic == "share of Hit"], sum(high$Hit) / 800)
  pooled <- check_predictions(posterior_of(mpt_2ht(g ~ bias), people), "T2", "bias", draws = 300, seed = 1)
  expect_lt(max(pooled$p.value), 0.01)

  own <- check_predictions(hierarchy, function(data) c(hits = sum(data$Hit)), draws = 100, seed = 1)
  expect_identical(own$observed, as.double(sum(people$Hit)))
  expect_within(own$predicted, 40 * sum(predict(hierarchy)[, "Hit"]), 8)
  expect_refusal(check_predictions(hierarchy, "times"), "argument", "`statistic` must be")
})

test_that("times are checked by their quantiles", {
  data <- gaze_trials(trials = 200)
  check <- check_predictions(posterior_of(gaze_model(), data), "times", draws = 200, seed = 1)
  expect_equal(check$observed, unname(stats::quantile(data$rt[data$chosen], c(0.1, 0.5, 0.9))))
  expect_true(all(check$conf.low < check$observed & check$observed < check$conf.high))
})

test_that("every plot draws", {
  plots <- lapply(c("choices", "posterior", "trace", "groups"), function(type) plot(hierarchy, type))
  for (plot in c(plots, list(plot(check_predictions(hierarchy, draws = 20, seed = 1))))) {
    expect_silent(ggplot2::ggplot_build(plot))
  }
  expect_equal(plot(hierarchy, "trace", terms = "g[low]")$data$value, draws[["g[low]"]])
})

test_that("a multilevel PCM with crossed effects recovers its population", {
  design <- expand.grid(position = 1:4, wine = 1:12, subject = 1:25)
  model <- pcm_model(n ~ position | subject + wine, inertia ~ (1 | subject) + (1 | wine))
  truth <- c(inertia = 0.4, "sd(inertia|subject)" = 0.6, "sd(inertia|wine)" = 0.3)
  f <- posterior_of(model, simulate(model, seed = 1, data = design, params = truth, size = 10))
  expect_within(tidy(f)$estimate, truth, 3 * tidy(f)$std.error)
})
