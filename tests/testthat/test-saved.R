test_that("fits and models of every saved format still work", {
  paths <- list.files(test_path("fixtures"), "^saved-format-", full.names = TRUE)
  expect_setequal(as.integer(gsub("\\D", "", basename(paths))), seq_len(format_version))
  for (path in paths) {
    saved <- readRDS(path)
    for (name in names(saved$fits)) {
      f <- saved$fits[[name]]
      # Another processor's rounding can change a few simulated runs.
      expect_equal(predict(f), saved$predictions[[name]], tolerance = if (is_simulated(f$model)) 2e-3 else 1e-9)
      expect_output(print(summary(f)), if (is_bayes(f)) "Largest R-hat" else "(Log|Summed log)-likelihood|MSE")
      expect_output(print(f$model), "parameter")
      is_random <- is_bayes(f) || is_simulated(f$model)
      expect_equal(coef(unchecked(update(f))), coef(f), tolerance = if (is_random) 0.1 else 1e-3)
    }
    expect_identical(tidy(saved$bootstrap)$estimate, unname(coef(saved$fits$pcm)))
    for (index in seq_along(saved[["results"]])) {
      expect_output(print(saved$results[[index]]))
      expect_equal(tidy(saved$results[[index]]), saved$tables[[index]])
    }
  }
})
