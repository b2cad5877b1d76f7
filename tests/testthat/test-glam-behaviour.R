varied <- gaze_model(gamma ~ (1 | subject), v ~ (1 | subject), rt_range = c(0.4, 6))
data <- simulate(
  varied, seed = 1, data = gaze_design(12, 150, items = 4, seed = 1),
  params = c(gaze_example, "sd(gamma|subject)" = 0.8, "sd(v|subject)" = 0.3)
)
behaviour <- gaze_behaviour(varied, data)
fits <- fit(gaze_model(), data, by = "subject", seed = 1)

test_that("the measures follow their definitions, whatever the order of the rows", {
  own <- data[data$subject == 5, ]
  others <- function(x, summary) stats::ave(x, own$trial, FUN = function(x) vapply(1:4, function(i) summary(x[-i]), 0))
  spread <- others(own$value, function(x) diff(range(x)))
  regression <- stats::glm(own$chosen ~ I(own$value - others(own$value, mean)) + spread, family = stats::binomial())
  influence <- diff(tapply(residuals(regression, "response"), own$gaze > others(own$gaze, mean), mean))
  best <- mean((own$value >= others(own$value, max))[own$chosen])
  expect_within(unlist(behaviour[5, ]), c(5, 150, mean(own$rt), best, influence), 1e-7)
  expect_equal(gaze_behaviour(fits, data[order(data$gaze), ]), behaviour)
})

test_that("choices that values explain perfectly have no gaze influence", {
  perfect <- transform(gaze_trials(), value = value + gaze / 2)
  perfect <- transform(perfect[perfect$option < 3, ], gaze = gaze / stats::ave(gaze, trial, FUN = sum))
  perfect$chosen <- perfect$value == stats::ave(perfect$value, perfect$trial, FUN = max)
  expect_within(unlist(gaze_behaviour(gaze_model(), perfect)[4:5]), c(1, 0), 1e-7)
})

test_that("relations across people are those of lm() and cor()", {
  table <- relate_behaviour(behaviour, fits)
  row <- table[table$outcome == "log(mean_rt)" & table$predictor == "log(v)", ]
  line <- stats::lm(log(behaviour$mean_rt) ~ log(coef(fits)[, "v"]))
  expected <- c(coef(line)[2], confint(line)[2, ], coef(summary(line))[2, 4])
  expect_within(unlist(row[c("slope", "conf.low", "conf.high", "p.value")]), expected, 1e-9)
  expect_lt(table$correlation[table$outcome == "gaze_influence" & table$predictor == "gamma"], -0.7)
  expect_equal(relate_behaviour(behaviour)$correlation[1], stats::cor(behaviour$p_best, behaviour$mean_rt))
  expect_equal(relate_behaviour(behaviour, behaviour[12:1, ])$slope, c(1, 1, 1))
  expect_silent(ggplot2::ggplot_build(plot(table)))
  expect_refusal(relate_behaviour(behaviour, behaviour[-2, ]), "data", "nobody with subject = 2")
})

test_that("the plot shows the data, which only the model with a gaze bias follows", {
  plot <- plot_gaze(fits, no_bias = update(fits, variant = "no_bias"))
  points <- plot$data[plot$data$panel == "Choice by gaze", ]
  observed <- points[is.na(points$fit), ]
  miss <- function(name) max(abs(points$y[points$fit %in% name] - observed$y))
  expect_lt(miss("fits"), 0.04)
  expect_gt(miss("no_bias"), 0.15)
  expect_silent(ggplot2::ggplot_build(plot))
  expect_silent(ggplot2::ggplot_build(plot_gaze(varied, data = data)))
})
