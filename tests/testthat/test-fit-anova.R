trials <- timed_trials(600)
small <- fit(timed_model(), trials, seed = 1)

test_that("nested fits get a likelihood-ratio test, in either order", {
  large <- update(small, b ~ speed, beta ~ 1)
  table <- anova(large, small)
  statistic <- 2 * as.numeric(logLik(large) - logLik(small))
  expect_identical(rownames(table), c("small", "large"))
  expect_equal(
    unlist(table[2, 5:7], use.names = FALSE), c(statistic, 2, stats::pchisq(statistic, 2, lower.tail = FALSE))
  )
  expect_equal(anova(small, update(small, by = "speed"))$Df[2], 8)
})

test_that("comparisons that do not hold are refused or flagged", {
  choices <- fit(mlba_model(chosen ~ p + q | trial), trials, seed = 1, starts = 1)
  expect_refusal(anova(small), "argument", "two or more fits")
  expect_refusal(anova(small, choices), "method", "choices and times")
  expect_refusal(anova(small, update(small, beta ~ 1, data = timed_trials(600, 2))), "data", "the same responses")
  expect_refusal(anova(small, small), "method", "not nested")
  expect_warning(anova(update(small, fixed = c(t0 = 0)), small, test = "chisq"), "conservative")
  expect_warning(anova(small, update(small, b + A ~ speed, fixed = c(m = 3))), "does not look like a special case")
})

test_that("nesting is judged by what each formula allows", {
  trials$third <- factor(trials$trial %% 3)
  trials$sixth <- factor(trials$trial %% 6)
  quick <- function(..., by = NULL) {
    fit(timed_model(..., fixed = timed_example[1:5]), trials, by = by, starts = 1, seed = 1)
  }
  unrelated <- function(one, other) expect_warning(anova(one, other), "does not look like a special case")
  unrelated(quick(b ~ speed), quick(b ~ third))
  unrelated(quick(b ~ age), quick(b ~ trial + speed))
  unrelated(quick(by = "speed"), quick(by = "third"))
  unrelated(quick(b ~ third), quick(by = "speed"))
  unrelated(quick(), update(quick(b ~ speed), chosen ~ I(2 * p) + q | trial))
  expect_no_warning(anova(quick(), quick(b ~ third), quick(b ~ sixth), quick(by = "sixth")))
  expect_no_warning(anova(quick(b ~ speed), quick(b ~ speed + age), quick(b ~ speed * age)))
})
