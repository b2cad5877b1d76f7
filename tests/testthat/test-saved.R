test_that("fits and models of every saved format still work", {
  for (version in seq_len(format_version)) {
    saved <- readRDS(test_path("fixtures", paste0("saved-format-", version, ".rds")))
    for (name in names(saved$fits)) {
      f <- saved$fits[[name]]
      expect_equal(predict(f), saved$predictions[[name]], tolerance = 1e-9)
      expect_output(print(summary(f)), if (is_bayes(f)) "Largest R-hat" else "starts reached the best fit")
      expect_output(print(f$model), "parameter")
      expect_equal(coef(unchecked(update(f))), coef(f), tolerance = if (is_bayes(f)) 0.1 else 1e-3)
    }
    expect_identical(tidy(saved$bootstrap)$estimate, unname(coef(saved$fits$pcm)))
  }
})
