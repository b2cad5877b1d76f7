# A hierarchical MLBA for choices and times, with all eight parameters correlated across the 65 people
# of the combined inference experiment. It must converge within ten minutes on two threads. Sourced by run.R.

file <- shared_file("context", "trueblood_inference_trials.csv.gz")
if (!is.null(file)) {
  wide <- subset(utils::read.csv(file), experiment == "combined" & low_accuracy == 0 & effect != "filler")
  trials <- choices_from_wide(wide, list(p = paste0("x", 1:3, "_p"), q = paste0("x", 1:3, "_q")), "choice")
  model <- mlba_model(chosen ~ I(p / 10) + I(q / 10) | set_id, . ~ 1 + (1 | p | subject), rt = "rt")
  sample <- function() withr::with_options(list(cogchoice.threads = 2), fit(model, trials, method = "bayes", seed = 1))
  own <- measure(sample, 1, function() proc.time()[[3]])
  print(as.data.frame(glance(own$value)))
  result("hierarchical MLBA, against 10 minutes", own, list(seconds = 600), 1, glance(own$value)$converged)
}
