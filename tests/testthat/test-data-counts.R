test_that("counts and means match aggregate()", {
  trials <- timed_trials(50)
  counts <- counts_from_trials(chosen ~ p + q | trial, trials[rev(seq_len(150)), ], by = "speed")
  expected <- stats::aggregate(cbind(p, q, chosen) ~ option + speed, trials, mean)
  expect_equal(counts[c("speed", "option", "p", "q")], expected[c("speed", "option", "p", "q")])
  expect_equal(counts$proportion, expected$chosen)
  expect_equal(counts$n, stats::aggregate(chosen ~ option + speed, trials, sum)$chosen)
  expect_identical(counts$set_id, rep(1:2, each = 3))
  expect_equal(sum(counts_from_trials(chosen ~ 1 | trial, trials)$n), 50)
})

test_that("trials with different options are not summed", {
  ragged <- simulate(timed_model(), seed = 1, data = random_design(20, 2:3), params = timed_example)
  expect_refusal(counts_from_trials(chosen ~ p | trial, ragged), "data", "lacks an option that other trials")
  expect_refusal(counts_from_trials(chosen ~ log(p) | trial, ragged), "formula", "plain columns")
})
