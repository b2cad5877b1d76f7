# One small model of each family on one design: three people, whose trials each count from 1. The
# models are calls, so that a test can rename their columns.
case_design <- function() {
  design <- random_design(120, 2:3)
  design$subject <- c(1L, 2L, 10L)[(design$trial - 1) %/% 40 + 1]
  design$trial <- (design$trial - 1L) %% 40L + 1L
  design$gaze <- design$r / stats::ave(design$r, design$subject, design$trial, FUN = sum)
  design$position <- match(design$option, letters)
  design$d1 <- design$speed == "fast"
  design$d2 <- design$age > 0
  design[c("p", "q")] <- design[c("p", "q")] / 3
  design
}

stored_items <- data.frame(category = c("a", "b", "c"), d1 = c(TRUE, FALSE, TRUE), d2 = c(TRUE, FALSE, FALSE))

model_cases <- list(
  lba = list(
    quote(lba_model(chosen ~ option | subject + trial, b ~ speed, rt = "rt")), c(v = 2, A = 1, b = 2, t0 = 0.2)
  ),
  mlba = list(
    quote(mlba_model(chosen ~ p + q | subject + trial, I0 ~ speed)), c(m = 2, lambda1 = 0.2, lambda2 = 0.4, I0 = 3)
  ),
  timed_mlba = list(
    quote(mlba_model(chosen ~ p + q | subject + trial, rt = "rt")),
    c(m = 2, lambda1 = 0.2, lambda2 = 0.4, I0 = 2, gamma = 1, A = 1, b = 2, t0 = 0.3)
  ),
  mdft = list(
    quote(mdft_model(chosen ~ p + q | subject + trial, steps = 6)), c(w = 0.5, beta = 2, phi1 = 20, phi2 = 0.1)
  ),
  lca = list(
    quote(lca_model(chosen ~ p + q | subject + trial, steps = 3, runs = 1000)),
    c(w = 0.5, lambda = 0.9, beta = 0.2, sigma = 5, I0 = 5)
  ),
  glam = list(
    quote(glam_model(chosen ~ p | subject + trial, gamma ~ speed, rt_range = c(0.01, 60))),
    c(v = 0.7, gamma = 0.2, s = 0.25, tau = 0.8)
  ),
  pcm = list(quote(pcm_model(chosen ~ position | subject + trial, inertia ~ speed)), c(inertia = 0.3)),
  luce = list(quote(luce_model(chosen ~ option | subject + trial)), c(`worth[b]` = 2, `worth[c]` = 1.5)),
  thurstone = list(quote(thurstone_model(chosen ~ option | subject + trial)), c(`mu[b]` = 0.3, `mu[c]` = -0.2)),
  eba = list(
    quote(eba_model(chosen ~ option | subject + trial, aspects = list(a = "x", b = "x"))),
    c(`weight[b]` = 2, `weight[c]` = 1.5, shared_x = 1)
  ),
  exemplar = list(
    quote(exemplar_model(chosen ~ d1 + d2 | subject + trial, exemplars = stored_items)), c(s = 0.4)
  )
)

# Calls `test(title, call, model, truth, data)` for each case, with data simulated from it.
for_each_case <- function(test) {
  for (name in names(model_cases)) {
    model <- eval(model_cases[[name]][[1]])
    truth <- model_cases[[name]][[2]]
    data <- quietly(simulate(model, seed = 1, data = case_design(), params = truth))
    test(function(property) paste0(name, ": ", property), model_cases[[name]][[1]], model, truth, data)
  }
}
