# Tests of transitivity, for people who guess.

people <- size(5, 1000)
trials <- pairs_of(people, letters[1:4], times = 20)
trials$chosen <- rep(stats::runif(nrow(trials) / 2) < 0.5, each = 2) == c(TRUE, FALSE)
choices <- chosen ~ option | subject + block + pair
result <- timed(test_transitivity(choices, trials, by = "subject", seed = 1))
timed(test_transitivity(choices, trials, by = "subject", model = c("wst", "sst"), times = 200, seed = 1))
timed(printed(result))
timed(drawn(plot(result)))
timed(test_independence(choices, trials, by = "subject", block = "block", problem = "pair", times = 2000, seed = 1))

gambles <- data.frame(option = letters[1:4], chance = 7:10 / 24, prize = c(5, 4.75, 4.5, 4.25))
theories <- timed(list(
  semiorder_theory(gambles), inequality_theory(rbind(c("a>b" = 1, "a>c" = -1)), 0),
  pattern_theory(rbind(c("a>b" = 1, "b>c" = 1, "a>c" = 1), 0))
))
timed(test_transitivity(choices, trials, by = "subject", model = theories[[1]], times = 200, seed = 1))

problems <- utils::combn(letters[1:4], 2, simplify = FALSE)[1:4]
trials <- pairs_of(size(50, 1e5), letters[1:4], times = 2)
trials <- trials[trials$pair <= 4, ]
trials$chosen <- rep(stats::runif(nrow(trials) / 2) < 0.7, each = 2) == c(TRUE, FALSE)
patterns <- timed(patterns_from_trials(choices, trials, problems, unit = "subject"))
timed(patterns_from_matrix(matrix(5, 16, 16)))
timed(fit(true_error_model(n ~ pattern | set_id, problems = problems), patterns, seed = 1))
