real_people <- function() {
  tversky <- cbind(transitivity_data("tversky1969"), set = "tversky1969")
  choices_from_pairs(vctrs::vec_rbind(tversky, transitivity_data("regenwetter2011")))
}

by_person <- c("set", "participant")

beside <- function(table, name, keys = by_person) {
  expected <- fixture(paste0("transitivity_", name))
  joined <- merge(as.data.frame(table), expected, by = keys, suffixes = c("", ".expected"))
  stopifnot(nrow(joined) >= nrow(expected))
  joined
}

test_that("constrained estimates match the reference, with counts of 0 and N", {
  result <- transitivity_of(real_people(), c("wst", "mst", "sst", "mixture"), by = by_person, times = 0, draws = 0)
  table <- beside(tidy(result), "constrained_ml", c(by_person, "model"))
  expect_within(table$G2, table$G2.expected, 1e-5)
  expect_identical(table$violated, table$violated_triples)
  pairs <- beside(tidy(result, "pairs"), "constrained_ml", c(by_person, "model"))
  pairs <- pairs[pairs$model == "mixture", ]
  expected <- as.matrix(pairs[vapply(pairs, is.double, NA)])
  expect_within(
    pairs$fitted, expected[cbind(seq_len(nrow(pairs)), match(paste0(pairs$first, pairs$second), colnames(expected)))],
    1e-4
  )
})

test_that("both p-values match the reference", {
  test <- function(...) {
    beside(tidy(transitivity_of(real_people(), "mixture", by = by_person, draws = 0, ...)), "mixture_p_values")
  }
  table <- test(test = "chibar")
  expect_within(table$p.value, table$p_chibar, 0.015)
  table <- test(times = 4000)
  expect_within(table$p.value, table$p_bootstrap, 0.04)
})

test_that("Bayes factors match the reference", {
  table <- beside(
    tidy(transitivity_of(real_people(), c("wst", "mst", "sst", "mixture"), by = by_person, times = 0)), "bayes_factors"
  )
  of <- split(table, table$model)
  expect_within(of$wst$bayes_factor / of$wst$bf_wst, 1, 1e-7)
  for (name in c("mst", "sst")) {
    expected <- of[[name]][[paste0("bf_", name)]]
    expect_within(of[[name]]$bayes_factor / expected, 1, ifelse(expected < 1e-6, 1e-2, 1e-3))
  }
  with(of$mixture, expect_within(bayes_factor, bf_mixture, 4 * sqrt(bf_mixture^2 / mixture_hits + std.error^2)))
})

test_that("true-and-error probabilities match the reference", {
  for (case in transitivity_json("true_and_error")$probabilities) {
    problems <- length(case$e0)
    params <- c(case$p, case$e0, case$e1)
    names(params) <- c(
      paste0("pi_", binary_labels(problems)), paste0("e", rep(0:1, each = problems), "_", seq_len(problems))
    )
    for (form in c("full", "reduced", "sums")) {
      expected <- patterns_from_matrix(case$table, form)
      model <- error_model(problems = problems, errors = "per_state", form = form)
      expect_within(predict(model, expected[c("set_id", "pattern")], params), expected$n, 1e-12)
    }
  }
})

test_that("true-and-error fits match the reference", {
  for (set in transitivity_json("true_and_error")$data_sets) {
    problems <- log2(nrow(set$counts))
    independent <- fit(error_model(problems = problems, independent = TRUE), patterns_from_matrix(set$counts), seed = 1)
    expect_within(deviance(independent), set$independence_G2, 1e-6)
    for (case in set$fits) {
      model <- error_model(
        problems = problems, errors = case$errors, form = case$form, exclude = unlist(case$zero_patterns)
      )
      f <- expect_no_warning(fit(model, patterns_from_matrix(set$counts, case$form), seed = 1))
      expect_within(c(deviance(f), logLik(f), glance(f)$npar), c(case$G2, case$loglik, case$npar), 1e-3)
      if (all(case$form == "full", case$errors != "per_state", length(case$zero_patterns) == 0)) {
        expect_within(coef(f), c(case$p, unique(case$e0)), 5e-3)
      }
    }
  }
})

test_that("the table of real trials is the reference's", {
  trials <- transitivity_data("mccausland2020_pairs")
  trials <- trials[trials$repetition <= 2, ]
  trials$loser <- ifelse(trials$chosen == trials$first, trials$second, trials$first)
  long <- choices_from_winners(trials[rev(seq_len(nrow(trials))), ], winner = "chosen")
  table <- patterns_from_trials(chosen ~ option | set_id, long, triple, "participant", "repetition")
  expect_equal(table$n, patterns_from_matrix(transitivity_json("true_and_error")$data_sets[[1]]$counts)$n)
})

test_that("the tests of independence match the reference", {
  for (case in transitivity_json("iid_tests")) {
    answers <- do.call(rbind, strsplit(case$responses, ""))
    long <- expand.grid(block = seq_len(nrow(answers)), problem = seq_len(ncol(answers)), option = c("0", "1"))
    long$chosen <- as.vector(answers) == long$option
    result <- test_independence(
      chosen ~ option | block + problem, long[rev(seq_len(nrow(long))), ], problem = "problem", seed = 1
    )
    expect_within(c(result$variance, result$lag), c(case$variance, case$lag_r), 1e-12)
    expect_within(c(result$p.variance, result$p.lag), c(case$p_variance, case$p_r), if (result$exact) 1e-12 else 0.025)
    expect_true(result$exact || case$permutations != "all")
  }
})
