# Simulates the raw table of the vignette "Get started".

sets <- cogchoice::context_sets(
  c(speed = 4, battery = 6), c(speed = 6, battery = 4), effects = c("range_frequency", "similarity", "compromise")
)
sets <- sets[sets$set != "pair", ]
model <- cogchoice::mlba_model(chosen ~ speed + battery | set)
long <- stats::simulate(model, 20 * 10, seed = 1, data = sets, params = c(m = 5, lambda1 = 0.2, lambda2 = 0.4, I0 = 5))

by_option <- function(name) {
  matrix(long[[name]], ncol = 3, byrow = TRUE, dimnames = list(NULL, paste0(name, "_", c("A", "B", "C"))))
}
chosen <- long[long$chosen, ]
wide <- data.frame(
  subject = sprintf("S%02d", rep(1:20, each = 60)), trial = 1:60,
  context = chartr("XY", "AB", sub("range_frequency", "attraction", chosen$set)),
  by_option("speed"), by_option("battery"), choice = c(X = "A", Y = "B", decoy = "C")[chosen$option]
)
utils::write.csv(wide, "inst/extdata/simulated-laptops.csv", row.names = FALSE, quote = FALSE)
