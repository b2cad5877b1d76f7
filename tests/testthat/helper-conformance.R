# What every model must do. `design` has sets without responses, `truth` a value for each free
# coefficient, and `size` the trials in a set of counts.
test_conformance <- function(name, model, design, truth, size = NULL) {
  title <- function(property) paste0(name, ": ", property)
  data <- simulate(model, seed = 1, data = design, params = truth, size = size)
  fitted <- with_threads(1, fit(model, data, seed = 1))

  test_that(title("the gradient matches differences of the likelihood"), {
    expect_gradient(model, data, truth)
  })
  test_that(title("probabilities sum to 1"), {
    expect_within(set_sums(t(predict(model, design, params = truth)), prepare(model, data)$sets), 1, 1e-9)
  })
  test_that(title("the simulator follows the likelihood"), {
    expect_simulator(model, data, truth, size)
  })
  test_that(title("known parameters are recovered"), {
    error <- coef(fitted)[names(truth)] - truth
    distance <- drop(error %*% solve(vcov(fitted)[names(truth), names(truth)], error))
    expect_true(glance(fitted)$converged)
    expect_lt(distance, stats::qchisq(0.999, length(truth)))
    expect_gte(as.numeric(logLik(fitted)), as.numeric(logLik(model, data = data, params = truth)))
  })
  test_that(title("threads change nothing"), {
    expect_identical(with_threads(2, fit(model, data, seed = 1)), fitted)
    expect_identical(with_threads(2, simulate(fitted, 3, seed = 2)), with_threads(1, simulate(fitted, 3, seed = 2)))
  })
  test_that(title("a group's fit is the same without the other groups"), {
    expect_separable(model, simulate(fitted, 3, seed = 2))
  })
  test_that(title("a saved fit works as before"), {
    path <- withr::local_tempfile(fileext = ".rds")
    saveRDS(fitted, path)
    restored <- readRDS(path)
    expect_identical(predict(restored), predict(fitted))
    expect_identical(utils::capture.output(summary(restored)), utils::capture.output(summary(fitted)))
  })
}

# Workers get only some of a study's groups.
expect_separable <- function(model, data) {
  data <- as_model_data(model, data)
  prepared <- prepare(ready_to_fit(model, data, "ml"), data, ".sim")
  search <- list(
    method = "ml", starts = 2L, iterations = 20L, seed = 1L, start = rep(NA_real_, nrow(prepared$coefficients))
  )
  refit <- function(groups) {
    call_for_groups(rust_refit, core_study(prepared), search = search, label = "Test", groups = groups)
  }
  testthat::expect_identical(join_results(list(refit(1L), refit(2:3))), refit(1:3))
}

exact_gradient <- function(model, data, params) {
  prepared <- prepare(model, as_model_data(model, data))
  gradient <- evaluate_study(rust_gradient, prepared, resolve_params(params, prepared), label = "Gradient")
  gradient[match(names(params), prepared$coefficients$name)]
}

expect_gradient <- function(model, data, params) {
  moved <- function(name, by) {
    as.numeric(logLik(model, data = data, params = replace(params, name, params[name] + by)))
  }
  numeric <- vapply(names(params), function(name) (moved(name, 1e-5) - moved(name, -1e-5)) / 2e-5, 0)
  expect_within(exact_gradient(model, data, params), numeric, 1e-5 * pmax(10, abs(numeric)))
}

# Choices must match the probabilities. The score has mean zero only under the model's own
# distribution, which tests the times as well.
expect_simulator <- function(model, data, truth, size) {
  sets <- prepare(model, data)$sets
  few <- if (is.null(model$categories)) data[sets$of_row <= 10, ] else data
  trials <- 5000 * (size %||% 1)
  replicates <- simulate(model, nsim = 5000, seed = 3, data = few, params = truth)
  p <- as.vector(t(predict(model, few, params = truth)))
  counts <- rowSums(matrix(prepare(model, replicates)$response$values, length(p)))
  tail <- pmin(stats::pbinom(counts, trials, p), stats::pbinom(counts - 1, trials, p, lower.tail = FALSE))
  testthat::expect_gt(min(tail), 1e-3 / length(tail))

  score <- function(seed) exact_gradient(model, simulate(model, seed = seed, data = data, params = truth), truth)
  scores <- matrix(vapply(1:25, score, truth), length(truth))
  expect_within(rowMeans(scores), 0, 4.5 * apply(scores, 1, stats::sd) / 5)
}
