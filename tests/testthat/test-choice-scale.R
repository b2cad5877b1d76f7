test_that("the scale is centred, whichever option is the reference", {
  f <- fit(luce_model(n ~ option | set), celebrities)
  scale <- choice_scale(f, level = 0.9)
  centring <- (diag(9) - 1 / 9)[, -1]
  errors <- sqrt(diag(centring %*% (vcov(f) / outer(coef(f), coef(f))) %*% t(centring)))
  expect_within(scale$estimate, centring %*% log(coef(f)), 1e-12)
  expect_within(scale$conf.high - scale$estimate, stats::qnorm(0.95) * errors, 1e-6)
  expect_equal(choice_scale(update(f, fixed = c("worth[CY]" = 3)), level = 0.9), scale, tolerance = 1e-5)
  expect_equal(plot(f, type = "scale")$data$estimate, scale$estimate)
  expect_refusal(plot(fit(wine_model(), wine_reconstructed), type = "scale"), "method", "have a scale")
})

test_that("an option's weight includes its shared aspects", {
  f <- fit(eba_model(n ~ option | set, aspects = celebrity_groups), celebrities, seed = 1)
  totals <- unname(coef(f)[1:9] + rep(coef(f)[10:12], each = 3))
  expect_equal(choice_scale(f)$estimate, totals / sum(totals))
  spread <- apply(
    bootstrap_fit(f, 400, seed = 1)$estimates[, , 1], 1, function(w) proportions(w[1:9] + rep(w[10:12], each = 3))
  )
  expect_within(choice_scale(f)$std.error / apply(spread, 1, stats::sd), 1, 0.15)
})

test_that("groups and conditions get scales of their own, without the rows of ties", {
  pairs <- choices_from_matrix(celebrity_wins(), 10 + 0 * celebrity_wins() - diag(10, 9))
  both <- rbind(cbind(pairs, wave = "a"), transform(pairs, wave = "b", n = n + 40))
  apart <- fit(thurstone_model(n ~ option | set_id + wave, ties = "threshold"), both, by = "wave")
  together <- update(apart, . ~ wave, by = NULL)
  expect_equal(choice_scale(together, "wave"), choice_scale(apart), tolerance = 1e-5)
  expect_identical(dim(choice_scale(apart)), c(18L, 6L))
  expect_length(unique(ggplot2::layer_data(plot(apart, type = "scale"))$PANEL), 2)
})
