# The LBA and the MLBA, beside rtdists. Sourced by run.R.

source("bench/peer-rtdists.R")
message("rtdists ", utils::packageVersion("rtdists"))
set.seed(1)
rows <- list()

n <- 1e5
v <- matrix(stats::rnorm(3 * n, mean = 2, sd = 0.7), n)
trials <- rlba(n, v, A = 1, b = 2, t0 = 0.2)
reordered <- winner_first(v, trials$choice)
peer <- measure(function() peer_density(trials$rt, reordered, A = 1, b = 2, t0 = 0.2))
expected <- peer$value / (1 - exp(rowSums(stats::pnorm(-v, log.p = TRUE))))
ours <- measure(function() dlba(trials$rt, trials$choice, v, A = 1, b = 2, t0 = 0.2))
rows$density <- result("LBA density, 100,000 trials", ours, peer, 25, max(abs(ours$value - expected)) < 1e-10)

path <- tempfile()
writeBin(c(trials$rt - 0.2, trials$choice, v), path)
cargo <- "bench --quiet --locked --manifest-path src/rust/Cargo.toml -p cogchoice-core --bench race_gradient"
printed <- scan(text = system2("cargo", cargo, stdout = TRUE, env = paste0("TRIALS=", path)), quiet = TRUE)
as_good <- abs(printed[2] - sum(log(expected))) < 1e-3
rows$gradient <- result("the same with its gradient, in the core", list(seconds = printed[1]), peer, 30, as_good)

peer <- measure(rounds = 3, function() {
  rtdists::rLBA(n, A = 1, b = 2, t0 = 0.2, mean_v = c(3, 2.5, 2), sd_v = 1, silent = TRUE)
})
ours <- measure(function() rlba(n, c(3, 2.5, 2), A = 1, b = 2, t0 = 0.2))
as_good <- max(abs(tabulate(ours$value$choice) / n - lba_probabilities(c(3, 2.5, 2), 1, 2))) < 0.007
rows$simulation <- result("LBA simulation, 100,000 trials", ours, peer, 200, as_good)

means <- trueblood_inference[trueblood_inference$experiment == "combined", ]
peer <- measure(function() peer_least_squares(means), rounds = 1)
ours <- measure(function() fit(mlba_model(n ~ I(p / 10) + I(q / 10) | set), means, method = "ls"))
rows$least_squares <- result("MLBA least squares, 8 sets", ours, peer, 300, glance(ours$value)$mse <= peer$value)

path <- shared_file("context", "trueblood_inference_trials.csv.gz")
if (!is.null(path)) {
  wide <- subset(utils::read.csv(path), experiment == "combined" & effect != "filler" & low_accuracy == 0)
  long <- choices_from_wide(wide, list(p = paste0("x", 1:3, "_p"), q = paste0("x", 1:3, "_q")))
  model <- mlba_model(chosen ~ I(p / 10) + I(q / 10) | subject + trial, beta ~ 1, rt = "rt")
  peer <- measure(function() peer_maximum_likelihood(long), rounds = 1)
  ours <- measure(function() fit(model, long))
  rows$likelihood <- result(
    "MLBA choices and times, 7,800 trials", ours, peer, 30, logLik(ours$value) >= peer$value - 1e-4
  )

  by_person <- function() coef(suppressWarnings(fit(model, long, by = "subject", starts = 40, seed = 1)))
  rows$groups <- thread_gain("MLBA by person", by_person)
  large <- simulate(ours$value, nsim = 16, seed = 1)
  rows$large <- thread_gain("MLBA, 124,800 simulated trials", function() coef(fit(model, large, seed = 1)))
}

do.call(rbind, rows)
