empty_table <- function(form = "full", problems = 3) {
  patterns_from_matrix(matrix(0, 2^problems, 2^problems), form)[c("set_id", "pattern")]
}

error_truth <- c(
  stats::setNames(c(0.15, 0.25, 0.05, 0.1, 0.05, 0.05, 0.15, 0.2), paste0("pi_", binary_labels(3))),
  e_1 = 0.05, e_2 = 0.1, e_3 = 0.15
)
error_counts <- simulate(error_model(), seed = 1, data = empty_table(), params = error_truth, size = 2000)
error_fit <- fit(error_model(), error_counts, seed = 1)

test_conformance(
  "independent answers", error_model(independent = TRUE, form = "reduced"), empty_table("reduced"),
  c(p_1 = 0.3, p_2 = 0.5, p_3 = 0.8), size = 300
)

# Simulated units, which each answer `problems` several times, in an order of their own.
error_trials <- function(units, replicates, problems = triple) {
  withr::local_seed(1)
  truth <- pattern_digits(3)[sample.int(8, units, TRUE, error_truth[1:8]), ]
  trials <- expand.grid(unit = seq_len(units), problem = 1:3, turn = seq_len(replicates))
  digit <- abs(truth[as.matrix(trials[1:2])] - (stats::runif(nrow(trials)) < error_truth[8 + trials$problem]))
  options <- do.call(rbind, problems)
  trials$winner <- options[cbind(trials$problem, 1 + digit)]
  trials$loser <- options[cbind(trials$problem, 2 - digit)]
  choices_from_winners(trials[sample.int(nrow(trials)), ])
}

test_that("the gradient is right, and the truth is recovered from simulated trials in every form", {
  expect_gradient(error_model(), error_counts, error_truth)
  trials <- error_trials(1500, 3)
  fits <- lapply(c("full", "sums", "reduced"), function(form) {
    table <- patterns_from_trials(chosen ~ option | set_id, trials, triple, "unit", "turn", form = form)
    fit(error_model(replicates = 3, form = form), table, seed = 1)
  })
  for (f in fits) {
    expect_within(coef(f), error_truth, 3.5 * sqrt(diag(vcov(f))))
    expect_gt(glance(f)$p.value, 0.001)
  }
  expect_within(c(coef(fits[[2]]), vcov(fits[[2]])), c(coef(fits[[1]]), vcov(fits[[1]])), 1e-5)
  expect_identical(vapply(fits, df.residual, 0), c(511, 63, 15) - 10)
})

test_that("cycles follow from the design, not from the digits", {
  excluded <- function(problems) with(error_model(problems = problems, transitive = TRUE)$patterns, pattern[excluded])
  expect_identical(excluded(triple), c("001", "110"))
  expect_identical(excluded(list(c("a", "b"), c("b", "c"), c("c", "a"))), c("000", "111"))
  expect_identical(excluded(list(1:2, 2:3, 3:4, c(4, 1))), c("0000", "1111"))
  expect_length(excluded(utils::combn(4, 2, simplify = FALSE)), 64 - 24)
  expect_refusal(excluded(list(1:2, 2:3)), "model", "cannot test transitivity")
  expect_refusal(excluded(3), "model", "cannot test transitivity")

  ring <- list(c("a", "b"), c("b", "c"), c("c", "a"))
  trials <- error_trials(200, 2)
  table <- function(problems) patterns_from_trials(chosen ~ option | set_id, trials, problems, "unit", "turn")
  g2 <- function(problems) deviance(fit(error_model(problems = problems, transitive = TRUE), table(problems), seed = 1))
  expect_within(g2(ring), g2(triple), 1e-6)
  expect_refusal(fit(error_model(), table(ring)), "data", "is for the problems a vs b, b vs c, c vs a")
})

test_that("error rates stay at or below 1/2, so there is no mirror solution", {
  for (seed in 1:5) {
    expect_within(coef(update(error_fit, seed = seed, starts = 4)), coef(error_fit), 1e-5)
  }
  expect_refusal(update(error_fit, start = c(e = 0.8)), "parameter", "outside its range")
})

test_that("special cases are tested by simulation, and shares have bootstrap intervals", {
  # To do without the cycles, the null makes one problem pure guessing, and so cannot tell some patterns apart.
  table <- unchecked(anova(quietly(update(error_fit, transitive = TRUE)), error_fit, times = 50, seed = 1))
  expect_identical(c(table$Df[2], table$`Pr(>Chisq)`[2]), c(2, 1 / 51))
  expect_identical(expect_no_warning(anova(update(error_fit, errors = "one"), error_fit))$Df[2], 2)
  bootstrap <- bootstrap_fit(error_fit, 400, "nonparametric", seed = 1)
  expect_within(rowSums(bootstrap$estimates[, 1:8, 1]), 1, 1e-12)
  expect_within(tidy(bootstrap)$std.error / tidy(error_fit)$std.error, 1, 0.15)
  points <- plot(error_fit, type = "patterns")$data
  expect_identical(points$pattern[points$kind == "cyclic"], c("001", "110"))
})

test_that("FIA and the marginal likelihood have their closed forms without errors", {
  model <- error_model(problems = 2, fixed = c(e = 0))
  data <- patterns_from_matrix(diag(c(12, 3, 5, 20)))
  complexity <- fia(fit(model, data, seed = 1), seed = 1)
  expect_within(complexity$penalty, log(pi^2) + 1.5 * log(40 / (2 * pi)), 1e-4)
  posterior <- posterior_of(model, data)
  expect_means(posterior, stats::setNames(c(13, 4, 6, 21) / 44, paste0("pi_", binary_labels(2))))
  exact <- sum(lfactorial(c(12, 3, 5, 20))) + lfactorial(3) - lfactorial(43)
  expect_within(bridgesampling::bridge_sampler(posterior, seed = 1)$logml, exact, 0.03)
})

test_that("FIA and posteriors agree with the same model as a tree", {
  tree <- mpt_model(
    c("s * (1 - e)^2 + (1 - s) * e^2", "e * (1 - e)", "e * (1 - e)", "s * e^2 + (1 - s) * (1 - e)^2"),
    restrictions = "e < 0.5"
  )
  counts <- c(50, 12, 9, 29)
  ours <- fit(error_model(problems = 1), patterns_from_matrix(matrix(counts, 2, byrow = TRUE)), seed = 1)
  expect_within(fia(ours, seed = 1)$FIA, fia(fit(tree, counts, seed = 1), seed = 1)$FIA, 0.015)
  theirs <- coef(posterior_of(tree, counts))
  expect_within(coef(update(ours, method = "bayes"))[c("pi_0", "e_1")], theirs[c("s", "e")], 0.005)
})

test_that("five problems can be fitted", {
  model <- error_model(problems = 5)
  data <- simulate(model, seed = 1, data = empty_table(problems = 5), params = c(pi = 1, e = 0.1), size = 5000)
  table <- tidy(fit(model, data, starts = 2, seed = 1))
  expect_within(table$estimate, rep(c(1 / 32, 0.1), c(32, 5)), 4 * table$std.error)
})

test_that("the individual model has a table for each person", {
  trials <- transform(error_trials(60, 2), person = unit %% 2, block = unit %/% 2)
  table <- patterns_from_trials(
    chosen ~ option | set_id, trials, triple, "block", "turn", by = "person", form = "reduced"
  )
  alone <- patterns_from_trials(
    chosen ~ option | set_id, trials[trials$person == 1, ], triple, "unit", "turn", form = "reduced"
  )
  expect_identical(table$n[table$person == 1], alone$n)
  f <- quietly(fit(error_model(form = "reduced", errors = "one"), table, by = "person", seed = 1))
  expect_identical(glance(f)$nobs, c(30, 30))
})

test_that("data without replications, and other faults, are refused", {
  build <- function(trials, ...) patterns_from_trials(chosen ~ option | set_id, trials, triple, "unit", ...)
  expect_refusal(build(error_trials(10, 1)), "model", "Without replications")
  expect_refusal(error_model(replicates = 1), "model", "Without replications")
  expect_refusal(build(error_trials(10, 2)[-(1:2), ]), "data", "lacks or repeats an answer")
  expect_refusal(build(error_trials(10, 5)), "limit", "32,768 cells")
  expect_refusal(error_model(problems = 40), "argument", "from 1 to 8")
  expect_refusal(fit(error_model(), error_counts[-1, ]), "data", "lacks cells")
  expect_refusal(fit(error_model(form = "sums"), error_counts), "data", "is not a cell of the table")
  expect_refusal(error_model(exclude = 1), "argument", "patterns in quotes")
  expect_refusal(error_model(fixed = c(pi_001 = 0.1)), "parameter", "can be fixed only at 0")
  expect_refusal(error_model(. ~ group), "parameter", "Use `by` for groups")
  expect_warning(
    fit(error_model(problems = 1, errors = "per_state"), patterns_from_matrix(diag(30, 2) + 8), seed = 1),
    "Not identified"
  )
})
