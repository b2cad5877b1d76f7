# Luce, Thurstone, elimination by aspects and the category models, on ragged sets.

people <- size(5, 1000)
logit <- luce_model(chosen ~ option | trial, worth ~ x + y + x:speed)
truth <- c("worth:x" = 0.3, "worth:y" = -0.2, "worth:x:speedslow" = 0.1)
design <- design_of(size(100, 1e6), people, 2:7, c("x", "y"))
trials <- timed(simulate(logit, seed = 1, data = design, params = truth))
f <- timed(fit(logit, trials))
timed(augment(f))
timed(drawn(plot(f, condition = "speed")))
timed(fit(logit, trials, by = "subject"))

probit <- thurstone_model(chosen ~ option | trial, mu ~ x + y)
timed(fit(probit, trials[trials$trial <= size(100, 2e4), ]))

menus <- design_of(size(100, 1e5), people, 2:4)
items <- sprintf("item %02d", 1:12)
menus$option <- items[(stats::ave(sample(12, nrow(menus), TRUE), menus$trial, FUN = min) + menus$option^2) %% 12 + 1]
menus <- menus[!duplicated(menus[c("trial", "option")]), ]
menus <- simulate(luce_model(chosen ~ option | trial), seed = 1, data = menus, params = c(worth = 1))
scale <- timed(fit(luce_model(chosen ~ option | trial), menus))
timed(choice_scale(scale))
timed(drawn(plot(scale, type = "scale")))
timed(fit(thurstone_model(chosen ~ option | trial, case = "III"), menus, seed = 1))
kinds <- as.list(stats::setNames(rep(c("x", "y", "z"), 4), items))
timed(fit(eba_model(chosen ~ option | trial, aspects = kinds), menus, seed = 1))
timed(test_choice_axiom(chosen ~ option | trial, menus))

stimuli <- data.frame(stimulus = seq_len(size(16, 1e4)))
stimuli[paste0("d", 1:5)] <- stats::rbinom(5 * nrow(stimuli), 1, 0.5)
known <- cbind(stimuli[1:12, ], category = c("A", "B", "C"))
design <- choices_from_wide(stimuli, choice = NULL, options = c("A", "B", "C"))
exemplar <- exemplar_model(n ~ d1 + d2 + d3 + d4 + d5 | stimulus, exemplars = known)
answers <- timed(simulate(exemplar, seed = 1, data = design, params = c(s = 0.3), size = 20))
timed(fit(exemplar, answers, seed = 1))
timed(fit(prototype_model(n ~ d1 + d2 + d3 + d4 + d5 | stimulus, prototypes = known[1:3, ]), answers, seed = 1))
timed(qualitative_test(exemplar, design[1:48, ], data.frame(stimulus = 1:2, option = "A"), times = size(100, 1e5)))
