# Saves fits in the present format, which every later release must open. Run it once for each new
# format version, and never rewrite an older file.

library(cogchoice)

sets <- data.frame(trial = rep(1:200, each = 2), x = rep(1:4, each = 2), option = c("a", "b"))
race <- lba_model(chosen ~ option | trial, b ~ x, rt = "rt")
truth <- c("v[a]" = 2, "v[b]" = 1, A = 1, "b:(Intercept)" = 0.5, "b:x" = 0.1, t0 = 0.2)
counts <- data.frame(id = c("S1", "S2"), Hit = c(80, 60), Miss = c(20, 40), FA = c(30, 10), CR = c(70, 90))
fits <- list(
  lba = fit(race, simulate(race, seed = 1, data = sets, params = truth), seed = 1, starts = 4),
  mlba = fit(mlba_model(n ~ I(p / 10) + I(q / 10) | set), trueblood_inference[19:42, ], method = "ls", seed = 1),
  mpt = fit(mpt_2ht(restrictions = c("Dn = Do", "g < 0.9")), counts, seed = 1),
  pcm = fit(pcm_model(n ~ position | knowledge + set_size, inertia ~ knowledge), wine_reconstructed, seed = 1)
)
saved <- list(
  fits = fits, predictions = lapply(fits, predict), bootstrap = bootstrap_fit(fits$pcm, times = 20, seed = 1)
)
path <- paste0("tests/testthat/fixtures/saved-format-", fits$lba$format_version, ".rds")
stopifnot(!file.exists(path))
saveRDS(saved, path, compress = "xz")
