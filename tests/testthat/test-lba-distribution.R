test_that("one accumulator meets the reference, far tails included", {
  reference <- fixture("lba_single")
  for (drifts in c("defective", "truncated")) {
    expected <- function(column) reference[[paste0(column, if (drifts == "truncated") "_trunc")]]
    race <- c(list(rt = reference$t, v = cbind(reference$v), t0 = 0, drifts = drifts), reference[c("A", "b", "s")])
    expect_logs(rlang::exec(dlba, !!!race, choice = 1, log = TRUE), expected("log_pdf"))
    expect_logs(rlang::exec(plba, !!!race, choice = 1, log.p = TRUE), expected("log_cdf"))
    expect_logs(rlang::exec(plba, !!!race, choice = NULL, lower.tail = FALSE, log.p = TRUE), expected("log_surv"))

    # In a race against its twin, the density is the product of density and survivor function.
    race$v <- cbind(reference$v, reference$v)
    expect_logs(rlang::exec(dlba, !!!race, choice = 2, log = TRUE), expected("log_pdf") + expected("log_surv"))
  }
})

test_that("races meet the reference in every convention", {
  densities <- fixture("lba_race_density")
  races <- fixture("lba_race_choice")
  for (race in split(races, races$case)) {
    at <- densities[densities$case == race$case[1], ]
    for (drifts in drift_conventions) {
      arguments <- c(race[c("v", "A", "b", "s")], drifts = drifts)
      expect_within(rlang::exec(lba_probabilities, !!!arguments), race[[paste0("p_", drifts)]], 1e-8)
      expect_logs(rlang::exec(dlba, at$t, at$option, !!!arguments, t0 = 0, log = TRUE), at[[paste0("log_", drifts)]])
    }
  }
})

test_that("accumulators with their own parameters agree with rtdists", {
  skip_if_not_installed("rtdists")
  rt <- c(0.7, 1, 1.5, 3)
  for (truncated in c(TRUE, FALSE)) {
    peer <- rtdists::n1PDF(
      rt, A = list(1, 0.5, 0.8), b = list(2, 1.5, 1), t0 = 0.2, mean_v = c(2, 1, -0.5), sd_v = c(1, 0.7, 1.3),
      args.dist = list(posdrift = truncated), silent = TRUE
    )
    drifts <- if (truncated) "truncated" else "defective"
    ours <- dlba(rt, 1, c(2, 1, -0.5), c(1, 0.5, 0.8), c(2, 1.5, 1), 0.2, c(1, 0.7, 1.3), drifts = drifts)
    expect_within(ours / peer, 1, 1e-9)
  }
})

test_that("the distribution function integrates the density", {
  for (A in c(0, 1, 2)) {
    race <- list(choice = 2, v = c(1, 0.5, -1), A = A, b = 2, t0 = 0.3)
    area <- function(from, to) {
      stats::integrate(function(t) rlang::exec(dlba, cbind(t), !!!race), from, to, rel.tol = 1e-11)$value
    }
    expect_within(rlang::exec(plba, 1.7, !!!race), area(0.3, 1.7), 1e-10)
    expect_within(rlang::exec(plba, 1.7, !!!race, lower.tail = FALSE), area(1.7, Inf), 1e-9)
  }
})

test_that("quantiles invert the distribution function in both tails", {
  p <- c(1e-200, 1e-12, 0.01, 0.3, 0.5, 0.9, 1 - 1e-9)
  for (drifts in drift_conventions) {
    for (v in list(c(2, 1, 0), c(-6, -5, -7), c(40, 1, 35))) {
      race <- list(choice = 2, v = v, A = 1, b = 2, t0 = 0, drifts = drifts)
      tail <- function(rt, lower) rlang::exec(plba, rt, !!!race, lower.tail = lower, log.p = TRUE)
      rt <- rlang::exec(qlba, p, !!!race)
      expect_within(tail(rt, TRUE) - tail(Inf, TRUE), log(p), 1e-7)
      expect_within(tail(rt, FALSE) - tail(Inf, TRUE), log1p(-p), 1e-7)
    }
  }
  expect_equal(qlba(c(0, 1), 1, c(1, 1, 1), 1, 2, 0.25), c(0.25, Inf))
})

test_that("draws follow the distribution, also where nearly every rate is negative", {
  for (drifts in drift_conventions) {
    for (v in list(c(2, 1, -0.5), c(-1.2, -1.5, -2), c(-30, -30.02, -30.05))) {
      race <- list(v = v, A = c(1, 0.5, 0), b = c(2, 1.5, 1), t0 = 0.2, drifts = drifts)
      draws <- rlang::exec(rlba, 20000, !!!race, seed = 1)
      for (choice in 1:3) {
        rt <- c(rlang::exec(qlba, c(0.1, 0.4, 0.6, 0.9), choice, !!!race), Inf)
        p <- rlang::exec(plba, rt, choice, !!!race)
        observed <- vapply(rt, function(t) mean(draws$choice %in% choice & draws$rt <= t), 0)
        expect_within(observed, p, 4 * sqrt(p * (1 - p) / 20000))
      }
    }
  }
  expect_equal(rlba(1, c(-40, -40), 1, 2, 0, drifts = "defective"), data.frame(choice = NA_integer_, rt = Inf))
})

test_that("draws obey seeds", {
  draw <- function(...) rlba(5e4, c(1, 2), 1, 2, 0.2, ...)
  expect_identical(withr::with_seed(1, draw()), withr::with_seed(1, draw()))
  expect_false(identical(draw(), draw()))
  expect_identical(with_threads(1, draw(seed = 5)), with_threads(2, draw(seed = 5)))
  expect_identical(anyDuplicated(draw(seed = 5)$rt), 0L)
})

test_that("values by trial, by accumulator or by both are used where they belong", {
  withr::local_seed(1)
  n <- 1100
  v <- matrix(stats::rnorm(2 * n, 2), n)
  b <- matrix(stats::runif(2 * n, 2, 3), n)
  A <- stats::runif(n)
  t0 <- stats::runif(n, 0, 0.3)
  rt <- stats::runif(n, 0.5, 3)
  choice <- sample(2, n, replace = TRUE)
  one <- function(i) dlba(rt[i], choice[i], v[i, ], A[i], b[i, ], t0[i], c(1, 0.5))
  rows <- c(1, 64, 65, 1024, 1025, n)
  expect_equal(dlba(rt, choice, v, A, b, t0, c(1, 0.5))[rows], vapply(rows, one, 0), tolerance = 1e-13)
  expect_equal(lba_probabilities(v, A, b)[n, ], lba_probabilities(v[n, ], A[n], b[n, ]))
  expect_named(lba_probabilities(c(left = 1, right = 2), 1, 2), c("left", "right"))
})

test_that("impossible times and empty input are ordinary", {
  expect_identical(dlba(c(-1, 0, 0.2, Inf), 1, c(1, 1), 2, 2, 0.2), rep(0, 4))
  expect_identical(plba(c(-Inf, 0.1, 0.2), NULL, c(1, 1), 1, 2, 0.2), rep(0, 3))
  expect_within(plba(c(-Inf, 0.1, 0.2), NULL, c(1, 1), 1, 2, 0.2, lower.tail = FALSE), 1, 1e-12)
  expect_identical(dlba(numeric(), integer(), c(1, 1), 1, 2, 0.2), numeric())
  expect_identical(nrow(rlba(0, c(1, 1), 1, 2, 0.2)), 0L)
})

test_that("bad arguments are named", {
  v <- c(1, 2)
  expect_refusal(dlba(c(1, NA, 1), 1, v, 1, 2, 0), "argument", "`rt` must be a number, not NA (row 2)")
  expect_refusal(dlba(1, 3, v, 1, 2, 0), "argument", "`choice` must be a whole number from 1 to 2, not 3")
  expect_refusal(dlba(1, 1.5, v, 1, 2, 0), "argument", "not 1.5")
  expect_refusal(dlba(1, factor("a"), v, 1, 2, 0), "argument", "`choice` must be numeric")
  expect_refusal(dlba(1, 1, c(1, Inf), 1, 2, 0), "argument", "`v` must be finite")
  expect_refusal(dlba(1, 1, numeric(), 1, 2, 0), "argument", "`v` is empty")
  expect_refusal(dlba(1, 1, v, 3, 2, 0), "argument", "`b` must be at least `A`")
  expect_refusal(dlba(1, 1, v, 1, 2, 0, s = 0), "argument", "`s` must be finite and positive")
  expect_refusal(dlba(1:4, 1, v, 1, 2, c(0, 0, 0)), "argument", "`t0` is given for 3 trials, but `rt` for 4")
  expect_refusal(
    dlba(1:2, 1, v, 1, c(2, 3), 0), "argument", "`b` could be for each of 2 trials or for each accumulator"
  )
  expect_refusal(dlba(1, 1, v, 1, rbind(2:4), 0), "argument", "`b` has 3 columns, but `v` has 2")
  expect_refusal(dlba(1, 1, v, 1, 2, 0, drifts = "trunc"), "argument", "`drifts` must be \"conditional\"")
  expect_refusal(qlba(2, 1, v, 1, 2, 0), "argument", "`p` must be from 0 to 1")
  expect_refusal(rlba(1e9, v, 1, 2, 0), "limit", "the limit is 100,000,000")
  expect_refusal(lba_probabilities(c(1e300, 1), 1, 2, s = 1e-300), "numerical", "cannot be computed")
})
