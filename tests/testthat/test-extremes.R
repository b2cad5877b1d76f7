# The value of `code`, or NULL after a refusal. A panic or one of R's own errors fails the test.
unless_refused <- function(code) {
  refused <- function(error) if (inherits(error, "cogchoice_error_internal")) stop(error)
  tryCatch(suppressWarnings(code, classes = "cogchoice_warning"), cogchoice_error = refused)
}

magnitudes <- c(0, 1e-300, 1e-12, 1e-4, 1 - 1e-12, 1, 1e4, 1e12, 1e300, -1e-4, -1e4)

degenerate <- list(
  `one trial` = function(data) data[data$subject == 1 & data$trial == 1, ],
  `always the first option` = function(data) transform(data, chosen = position == 1),
  `equal options` = function(data) transform(data, p = 1, q = 1),
  `attributes of 0` = function(data) transform(data, p = 0, q = 0),
  `huge attributes` = function(data) transform(data, p = p * 1e150),
  `tiny attributes` = function(data) transform(data, p = p * 1e-200, q = q * 1e-200),
  `one time` = function(data) transform(data, rt = 1),
  `times far apart` = function(data) transform(data, rt = 10^(trial %% 20 - 10)),
  `no rows` = function(data) data[0, ]
)

for_each_case(function(title, call, model, truth, data) {
  few <- data[data$subject == 1 & data$trial <= 12, ]

  test_that(title("extreme parameters give probabilities or a refusal"), {
    withr::local_seed(1)
    answered <- 0
    for (case in 1:60) {
      moved <- sample.int(length(truth), min(length(truth), 1 + case %% 2))
      params <- replace(truth, moved, sample(magnitudes, length(moved)))
      label <- deparse1(params)
      p <- unless_refused(predict(model, few, params, seed = 1))
      if (!is.null(p)) {
        answered <- answered + 1
        expect_true(all(p >= 0 & abs(stats::ave(p, few$trial, FUN = sum) - 1) < 1e-6), label = label)
      }
      log_lik <- unless_refused(logLik(model, few, params, seed = 1))
      expect_true(is.null(log_lik) || isTRUE(log_lik < if (is.null(model$rt)) 1e-9 else Inf), label = label)
      drawn <- unless_refused(simulate(model, seed = 1, data = few, params = params))
      expect_true(is.null(drawn) || (sum(drawn$chosen) == 12 && all(is.finite(drawn[["rt"]]))), label = label)
    }
    expect_gt(answered, 10)
  })

  test_that(title("degenerate data give a fit or a refusal"), {
    for (name in names(degenerate)) {
      changed <- degenerate[[name]](few)
      f <- unless_refused(fit(model, changed, starts = 2, iterations = 30, seed = 1))
      if (!is.null(f)) {
        expect_output(print(f), "ikelihood")
        expect_equal(as.numeric(logLik(f)), as.numeric(unless_refused(logLik(f, changed))), label = name)
      }
    }
    expect_refusal(fit(model, few[0, ]), "data", "no rows")
  })
})

test_that("trees take extreme counts", {
  withr::local_seed(1)
  true_error <- true_error_model(n ~ pattern | set_id, problems = 2)
  patterns <- patterns_from_matrix(matrix(1, 4, 4))
  for (case in 1:40) {
    counts <- sample(c(0, 0, 1, 7, 1e9), 16, replace = TRUE)
    fits <- list(
      unless_refused(fit(mpt_pair_clustering(), counts[1:6], seed = 1)),
      unless_refused(fit(true_error, transform(patterns, n = counts), seed = 1))
    )
    for (f in Filter(Negate(is.null), fits)) {
      expect_true(is.finite(glance(f)$G2) && all(coef(f) >= 0 & coef(f) <= 1, na.rm = TRUE), label = toString(counts))
    }
  }
})

test_that("a damaged file of counts is read or refused", {
  withr::local_seed(1)
  clean <- charToRaw("Young\nHit 75\nMiss 25\n===\nOld\nHit 60 # note\nMiss 40\n===\n")
  path <- withr::local_tempfile(fileext = ".mdt")
  for (case in 1:300) {
    bytes <- clean
    bytes[sample(length(bytes), 3)] <- sample(c(clean, as.raw(c(0, 9, 13, 45, 46, 101, 160, 195, 255))), 3)
    writeBin(bytes, path)
    table <- unless_refused(read_mdt(path))
    expect_true(is.null(table) || all(unlist(table[-1]) >= 0))
  }
})

test_that("absurd sizes are refused before any work", {
  f <- fit(mpt_2ht(), recognition_counts)
  trials <- timed_trials(10)
  refusals <- alist(
    simulate(timed_model(), 1e9, data = trials, params = timed_example), simulate(f, 1e9), rlba(1e9, 1:2, 1, 2, 0),
    bootstrap_fit(f, 1e9), recover_parameters(f, times = 1e9), gaze_design(1e5, 1e4), update(f, starts = 1e9),
    update(f, method = "bayes", draws = 1e6, chains = 1000), true_error_model(n ~ pattern | set_id, problems = 40),
    true_error_model(n ~ pattern | set_id, problems = 3, replicates = 40),
    predict(lca_model(chosen ~ p + q | trial, runs = 1e9), trials, usher),
    pcm_order_effects(8, 0.5, quality_sd = 1, sequences = 1e9),
    decoy_map(means_model(), data.frame(p = 1:2, q = 2:1), mlba_example, points = 1e5),
    effect_grid(means_model(), list(m = 1:1000, lambda1 = 1:1000, lambda2 = 1:1000), params = c(I0 = 5)),
    recover_parameters(timed_model(), timed_trials(1000), timed_example, times = 1e6),
    test_transitivity(n ~ option | set, celebrities, times = 1e9), cross_validate(f, 1e9)
  )
  for (call in refusals) {
    error <- expect_error(eval(call), class = "cogchoice_error", label = deparse1(call))
    expect_match(conditionMessage(error), "limit|from .* to|at most|up to", label = deparse1(call))
  }
})
