# The GLAM with four items.

people <- size(5, 1000)
design <- timed(gaze_design(people, size(100, 1e6) / people, items = 4, seed = 1))
model <- timed(glam_model(chosen ~ value | subject + trial, rt_range = c(0.3, 8)))
trials <- timed(simulate(model, seed = 1, data = design, params = c(v = 0.7, gamma = 0.2, s = 0.25, tau = 0.8)))
f <- timed(fit(model, trials, seed = 1))
behaviour <- timed(gaze_behaviour(model, trials))
timed(drawn(plot(relate_behaviour(behaviour))))
timed(drawn(plot_gaze(f)))

fixations <- data.frame(trials[c("subject", "trial")], item = trials$option, duration = 1000 * trials$gaze)
timed(gaze_from_fixations(trials[names(trials) != "gaze"], fixations))
by_trial <- function(x, name) `colnames<-`(matrix(x, ncol = 4, byrow = TRUE), paste0(name, "_", 0:3))
chosen <- trials[trials$chosen, ]
wide <- data.frame(
  chosen[c("subject", "trial", "rt")], choice = chosen$option - 1,
  by_trial(trials$value, "item_value"), by_trial(trials$gaze, "gaze")
)
timed(choices_from_glambox(wide))
