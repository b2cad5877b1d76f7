# The main analyses of Thomas et al. (2019), for a CSV file in GLAMbox's format:
#
#   Rscript glam-analysis.R trials.csv [figures.pdf]
#
# It compares GLAM with and without a gaze bias by WAIC for each person, and then fits the even
# trials to predict behaviour in the odd ones.

library(cogchoice)

arguments <- commandArgs(trailingOnly = TRUE)
if (!length(arguments) %in% 1:2 || !file.exists(arguments[1])) {
  stop("Name a CSV file that exists: Rscript glam-analysis.R trials.csv [figures.pdf]", call. = FALSE)
}
trials <- choices_from_glambox(read.csv(arguments[1]), ragged = TRUE)
model <- glam_model(chosen ~ value | subject + trial)

# More draws than the default, since a few people's `tau` has a long flat tail.
full <- fit(model, trials, method = "bayes", by = "subject", draws = 2500, seed = 1)
no_bias <- update(full, variant = "no_bias")
waic <- compare_fits(full, no_bias, criterion = "WAIC")
print(waic)
cat("\nWAIC prefers the full model for", waic$wins[1], "of", sum(waic$wins), "people.\n\n")

is_odd <- trials$trial %% 2 == 1
even <- fit(model, trials[!is_odd, ], by = "subject", seed = 1)
even_no_bias <- update(even, variant = "no_bias")
odd <- trials[is_odd, ]
predict_behaviour <- function(fit) gaze_behaviour(fit, simulate(fit, nsim = 50, seed = 1, data = odd))
observed <- gaze_behaviour(even, odd)
predicted <- predict_behaviour(even)
agreement <- relate_behaviour(observed, predicted)
cat("Odd trials against their predictions from the even trials:\n")
print(as.data.frame(agreement[c("outcome", "people", "correlation")]), digits = 3, row.names = FALSE)
cat(sprintf(
  "\nMean gaze influence: %.3f observed, %.3f predicted, %.3f without a gaze bias.\n",
  mean(observed$gaze_influence), mean(predicted$gaze_influence), mean(predict_behaviour(even_no_bias)$gaze_influence)
))

if (length(arguments) == 2) {
  pdf(arguments[2], width = 9, height = 6)
  print(plot(agreement))
  print(plot(relate_behaviour(observed, even)))
  print(plot_gaze(full = even, no_bias = even_no_bias, data = odd))
  invisible(dev.off())
}
