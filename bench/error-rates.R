# How often the tests of transitivity reject, at the 5% level, simulated people for whom the theory holds.

library(cogchoice)
options(cli.progress_show_after = Inf)
set.seed(1)
people <- 1000

pairs <- t(utils::combn(5, 2))
ranking <- function(places) as.double(places[pairs[, 1]] < places[pairs[, 2]])
mixed <- function(count) rowMeans(replicate(count, ranking(sample.int(5))))
rates <- function(model, truth, probabilities) {
  wins <- stats::rbinom(10 * people, 20, replicate(people, probabilities()))
  long <- choices_from_pairs(data.frame(
    id = rep(seq_len(people), each = 10), first = pairs[, 1], second = pairs[, 2], wins_first = wins,
    wins_second = 20 - wins
  ))
  rate <- function(...) {
    mean(tidy(test_transitivity(n ~ option | set_id, long, "id", model, draws = 0, ...))$p.value <= 0.05)
  }
  data.frame(model, truth, bootstrap = rate(times = 199), chibar = rate(test = "chibar", times = 1000))
}
indifferent <- function() rep(0.5, 10)
luce <- function() stats::plogis(as.vector(diff(t(matrix(stats::rnorm(5)[pairs], 10)))))
print(rbind(
  rates("mixture", "2 rankings", function() mixed(2)), rates("mixture", "4 rankings", function() mixed(4)),
  rates("mixture", "Luce", luce), rates("wst", "indifferent", indifferent), rates("wst", "Luce", luce),
  rates("mst", "indifferent", indifferent), rates("sst", "indifferent", indifferent), rates("sst", "Luce", luce)
), row.names = FALSE)

trials <- expand.grid(problem = 1:10, block = 1:20, id = seq_len(people))
first <- stats::runif(nrow(trials)) < stats::runif(10 * people)[trials$problem + 10 * (trials$id - 1)]
trials <- choices_from_winners(transform(trials, winner = 2 - first, loser = 1 + first))
shuffled <- test_independence(chosen ~ option | set_id, trials, "id", problem = "problem", times = 999)
print(colMeans(shuffled[c("p.variance", "p.lag")] <= 0.05))

model <- true_error_model(n ~ pattern | set_id, problems = list(1:2, 2:3, c(1, 3)))
truth <- c(pi = 1, pi_001 = 0, pi_110 = 0, e = 0.1)
rejects <- function(...) {
  table <- simulate(model, data = patterns_from_matrix(matrix(0, 8, 8)), params = truth, size = 100)
  free <- fit(model, table)
  anova(update(free, transitive = TRUE), free, times = 99)$`Pr(>Chisq)`[2] <= 0.05
}
print(c(true_and_error = mean(suppressWarnings(vapply(1:300, rejects, NA)))))
