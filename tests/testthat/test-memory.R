# Runs each call of the core twice: as usual, and with a garbage collection at every allocation, which
# frees whatever the bridge has failed to protect. Returns the names of the entry points that it met.
with_tortured_bridge <- function(code, names) {
  namespace <- asNamespace("cogchoice")
  met <- character()
  replace_entry <- function(name) {
    entry <- namespace[[name]]
    utils::assignInNamespace(name, ns = namespace, function(...) {
      expected <- entry(...)
      if (!name %in% met) {
        met <<- c(met, name)
        on.exit(gctorture(FALSE))
        gctorture(TRUE)
        result <- entry(...)
        gctorture(FALSE)
        testthat::expect_identical(result, expected, label = name)
      }
      expected
    })
    entry
  }
  originals <- lapply(names, replace_entry)
  on.exit(Map(utils::assignInNamespace, names, originals, list(namespace)))
  suppressWarnings(code)
  met
}

test_that("the bridge protects what it builds", {
  skip_if(Sys.getenv("COGCHOICE_SLOW") == "", "COGCHOICE_SLOW is not set")
  entries <- grep("^rust_", ls(asNamespace("cogchoice")), value = TRUE)
  # A density is lent to a callback, which would run under torture too.
  entries <- setdiff(entries, "rust_with_density")
  met <- with_tortured_bridge(names = entries, {
    f <- fit(mpt_2ht(), recognition_counts, starts = 1)
    list(confint(f, type = "profile"), bootstrap_fit(f, 2, "nonparametric"), confint(f), fia(f), simulate(f))
    list(write_mpt(f$model, format = "eqn"), logLik(f, recognition_counts))
    evaluate_study(asNamespace("cogchoice")$rust_gradient, prepare_fit(f), f$estimates, label = "Test")
    bayes <- fit(mpt_2ht(), recognition_people(2), method = "bayes", chains = 1, warmup = 50, draws = 40)
    list(group_estimates(bayes), loo::loo(bayes), bridgesampling::bridge_sampler(bayes), tidy(bayes))
    scale <- fit(luce_model(n ~ option | set), celebrities)
    list(vcov(replace(scale, "covariance", list(NULL))), update(scale, worth ~ as.integer(option)))
    list(dlba(1, 1, 1:2, 1, 2, 0), plba(1, 1, 1:2, 1, 2, 0), qlba(0.5, 1, 1:2, 1, 2, 0), rlba(2, 1:2, 1, 2, 0))
    deliberation(lca_model(n ~ p + q | set, steps = 2, runs = 100), combined_design, usher, seed = 1)
    deliberation(mdft_model(n ~ p + q | set), combined_design, hotaling)
    pairs <- data.frame(block = rep(1:3, each = 6), pair = rep(1:3, each = 2), option = c(1, 2, 2, 3, 1, 3))
    pairs$chosen <- c(TRUE, FALSE, TRUE, FALSE, FALSE, TRUE)
    test_transitivity(chosen ~ option | block + pair, pairs, times = 10, draws = 100)
    test_independence(chosen ~ option | block + pair, pairs, times = 10)
  })
  expect_setequal(met, entries)
})
