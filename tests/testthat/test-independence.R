answers_of <- function(answers) {
  long <- expand.grid(block = seq_len(nrow(answers)), problem = seq_len(ncol(answers)), option = 0:1)
  cbind(long, chosen = as.vector(answers) == long$option)
}

independence_of <- function(data, ...) {
  test_independence(chosen ~ option | block + problem, data, problem = "problem", ..., seed = 1)
}

test_that("the statistics are those of the distances", {
  answers <- withr::with_seed(1, matrix(stats::rbinom(108, 1, 0.4), 12))
  distances <- as.matrix(stats::dist(answers, "manhattan"))
  lags <- (row(distances) - col(distances))[lower.tri(distances)]
  z <- distances[lower.tri(distances)]
  result <- with_threads(2, independence_of(answers_of(answers)))
  expect_equal(c(result$variance, result$lag), c(stats::var(z), stats::cor(1:11, tapply(z, lags, mean))))
  expect_identical(with_threads(1, independence_of(answers_of(answers))), result)
})

test_that("shuffles agree with the full enumeration", {
  data <- answers_of(cbind(c(0, 0, 0, 1, 1, 1), c(0, 0, 1, 0, 1, 1), c(1, 1, 0, 0, 0, 1), c(0, 0, 0, 0, 1, 1)))
  results <- rbind(independence_of(data, times = 2e5), independence_of(data, times = 1e5))
  expect_identical(results$exact, c(TRUE, FALSE))
  expect_within(unlist(results[1, c("p.variance", "p.lag")]), unlist(results[2, c("p.variance", "p.lag")]), 0.006)
})

test_that("answers that never vary give p of 1, and three blocks no lag", {
  expect_identical(unlist(independence_of(answers_of(matrix(1, 5, 3)))[3:6], use.names = FALSE), c(0, 1, 0, 1))
  expect_identical(independence_of(answers_of(diag(3)))$p.lag, NA_real_)
})

test_that("faulty blocks are refused", {
  data <- answers_of(diag(4))
  expect_refusal(independence_of(data[data$block < 3, ]), "data", "three blocks or more")
  expect_refusal(independence_of(data[data$block != 2 | data$problem != 2, ]), "data", "lacks or repeats")
  expect_refusal(
    test_independence(chosen ~ option | block + problem, data), "data", "`problem` tells repeated pairs apart"
  )
  expect_refusal(independence_of(transform(data, block = letters[block])), "data", "order of the blocks")
  expect_refusal(independence_of(transform(data, chosen = 2 * chosen)), "data", "must have single trials")
})
