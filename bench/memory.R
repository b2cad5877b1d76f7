# A million simulated trials of three options, with times. Sourced by run.R.

source("bench/inputs.R")
set.seed(1)

mlba <- mlba_model(chosen ~ p + q | subject + trial, rt = "rt")
truth <- c(m = 2, lambda1 = 0.2, lambda2 = 0.4, I0 = 2, gamma = 1, A = 1, b = 2, t0 = 0.3)
choices <- simulate(mlba, seed = 1, data = design_of(1e6, 1000, 3, c("p", "q")), params = truth)

glam <- glam_model(chosen ~ value | subject + trial, rt_range = c(0.3, 8))
truth <- c(v = 0.7, gamma = 0.2, s = 0.25, tau = 0.8)
gazes <- simulate(glam, seed = 1, data = gaze_design(1000, 1000, seed = 1), params = truth)

fit_of <- function(model) {
  force(model)
  function(data) fit(model, data, seed = 1)
}
rbind(
  within_memory("MLBA, a million trials", choices, fit_of(mlba)),
  within_memory("GLAM, a million trials", gazes, fit_of(glam))
)
