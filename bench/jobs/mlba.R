# The MLBA with times: ragged sets whose attributes all differ, and a threshold for each condition.

design <- design_of(size(100, 1e6), size(5, 1000), 2:4, c("p", "q"))
model <- timed(mlba_model(chosen ~ p + q | subject + trial, b ~ speed, rt = "rt"))
truth <- c(m = 2, lambda1 = 0.2, lambda2 = 0.4, I0 = 2, gamma = 1, A = 1, "b[fast]" = 1.7, "b[slow]" = 2.4, t0 = 0.3)
trials <- timed(simulate(model, seed = 1, data = design, params = truth))
timed(logLik(model, trials, truth))
f <- timed(fit(model, trials, seed = 1))
timed(printed(summary(f)))
timed(tidy(f, conf.int = TRUE, conf.type = "wald"))
timed(glance(f))
timed(predict(f))
timed(drawn(plot(f, type = "times", condition = "speed")))
timed(compare_fits(one = f, other = f))
