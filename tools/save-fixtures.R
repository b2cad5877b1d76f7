# Saves fits in the present format, which every later release must open. Run it for each new format
# version or model family. It never rewrites an older file.

library(cogchoice)

sets <- data.frame(trial = rep(1:200, each = 2), x = rep(1:4, each = 2), option = c("a", "b"))
race <- lba_model(chosen ~ option | trial, b ~ x, rt = "rt")
truth <- c("v[a]" = 2, "v[b]" = 1, A = 1, "b:(Intercept)" = 0.5, "b:x" = 0.1, t0 = 0.2)
counts <- data.frame(id = c("S1", "S2"), Hit = c(80, 60), Miss = c(20, 40), FA = c(30, 10), CR = c(70, 90))
gaze <- glam_model(chosen ~ value | trial, rt_range = c(0.4, 6))
biased <- c(v = 0.7, gamma = 0.2, s = 0.25, tau = 0.8)
hierarchy <- mpt_2ht(. ~ 1 + (1 | p | id))
groups <- lapply(split(celebrities$group, celebrities$option), unique)
exemplar <- exemplar_model(n ~ d1 + d2 + d3 + d4 | stimulus, exemplars = five_four[1:9, ])
ideals <- data.frame(category = c("A", "B"), d1 = 1:0, d2 = 1:0, d3 = 1:0, d4 = 1:0)
prototype <- prototype_model(n ~ d1 + d2 + d3 + d4 | stimulus, prototypes = ideals)
stimuli <- choices_from_wide(five_four, choice = NULL, options = c("A", "B"))
patterns <- patterns_from_matrix(diag(c(30, 10, 5, 20)) + 3)
fits <- list(
  lba = fit(race, simulate(race, seed = 1, data = sets, params = truth), seed = 1, starts = 4),
  mlba = fit(mlba_model(n ~ I(p / 10) + I(q / 10) | set), trueblood_inference[19:42, ], method = "ls", seed = 1),
  mpt = fit(mpt_2ht(restrictions = c("Dn = Do", "g < 0.9")), counts, seed = 1),
  pcm = fit(pcm_model(n ~ position | knowledge + set_size, inertia ~ knowledge), wine_reconstructed, seed = 1),
  glam = fit(
    gaze, simulate(gaze, seed = 1, data = gaze_design(2, 60, seed = 1), params = biased), by = "subject", seed = 1
  ),
  mdft = fit(mdft_model(n ~ I(p / 10) + I(q / 10) | set), trueblood_inference[1:18, ], seed = 1),
  lca = fit(
    lca_model(n ~ I(p / 10) + I(q / 10) | set, steps = 20, runs = 5000, fixed = c(lambda = 0.5, beta = 0.2, I0 = 5)),
    trueblood_inference[1:18, ], starts = 2, seed = 1
  ),
  luce = fit(luce_model(n ~ option | set, penalty = 1), celebrities, seed = 1),
  thurstone = fit(thurstone_model(n ~ option | set, aspects = groups), celebrities, seed = 1),
  eba = fit(eba_model(n ~ option | set, aspects = groups), celebrities, seed = 1),
  exemplar = fit(exemplar, simulate(exemplar, seed = 1, data = stimuli, params = c(s = 0.3), size = 50), seed = 1),
  prototype = fit(prototype, simulate(prototype, seed = 1, data = stimuli, params = c(s = 0.3), size = 50), seed = 1),
  true_error = fit(true_error_model(n ~ pattern | set_id, problems = 2), patterns, seed = 1),
  bayes = fit(
    hierarchy, counts, method = "bayes", priors = list(g = prior_beta(2, 2)), chains = 2, draws = 200, seed = 1
  )
)
saved <- list(
  fits = fits, predictions = lapply(fits, predict), bootstrap = bootstrap_fit(fits$pcm, times = 20, seed = 1),
  results = list(
    cross_validate(fits$pcm, 2, seed = 1), test_transitivity(n ~ option | set, celebrities, model = "wst", seed = 1),
    test_choice_axiom(n ~ option | set, celebrities),
    qualitative_test(exemplar, stimuli, data.frame(stimulus = c("A2", "A1"), option = "A"), times = 50, seed = 1)
  )
)
saved$tables <- lapply(saved$results, tidy)
stem <- paste0("tests/testthat/fixtures/saved-format-", fits$lba$format_version)
path <- Find(Negate(file.exists), paste0(stem, c("", letters[-1]), ".rds"))
saveRDS(saved, path, compress = "xz")
