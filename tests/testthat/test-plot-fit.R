trials <- timed_trials(3000)
timed_fit <- fit(timed_model(), trials, seed = 1, starts = 1)

test_that("counts are plotted against their predictions", {
  f <- fit(means_model(), combined_means, seed = 1)
  drawn <- ggplot2::layer_data(plot(f), 2)
  expect_equal(drawn$x, predict(f))
  expect_equal(drawn$y, combined_means$proportion)
  expect_refusal(plot(f, "times"), "method", "no response times")
})

test_that("single trials are averaged in bins or conditions", {
  binned <- plot(timed_fit)$data
  expect_identical(nrow(binned), 30L)
  expect_within(binned$observed, binned$predicted, 0.1)
  by_speed <- plot(timed_fit, condition = "speed")$data
  expect_equal(sort(by_speed$observed), sort(stats::aggregate(chosen ~ speed + option, trials, mean)$chosen))
})

test_that("time quantiles are the data's, and the model's lie near them", {
  figure <- plot(timed_fit, "times", condition = "speed")
  points <- split(figure$data, figure$data$source)
  own <- points$observed$panel == "speed = slow" & points$observed$option == "b"
  times <- trials$rt[trials$chosen & trials$speed == "slow" & trials$option == "b"]
  expect_equal(points$observed$rt[own], stats::quantile(times, c(1, 3, 5, 7, 9) / 10, names = FALSE))
  expect_within(points$predicted$rt / points$observed$rt, 1, 0.15)
  expect_length(unique(ggplot2::layer_data(figure)$PANEL), 2)
})
