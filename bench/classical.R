# Bradley-Terry fits to simulated games beside BradleyTerry2 and choix, and conditional logit beside
# survival. COGCHOICE_PYTHON names a Python that has choix.

set.seed(1)
tournament <- function(players, games) {
  ability <- stats::rnorm(players)
  one <- sample.int(players, games, replace = TRUE)
  other <- (one + sample.int(players - 1, games, replace = TRUE) - 1) %% players + 1
  won <- stats::runif(games) < stats::plogis(ability[one] - ability[other])
  names <- sprintf("player %05d", seq_len(players))
  data.frame(
    winner = factor(names[ifelse(won, one, other)], names), loser = factor(names[ifelse(won, other, one)], names)
  )
}
fit_games <- function(games) fit(luce_model(chosen ~ option | set_id), choices_from_winners(games))
agrees <- function(ours, peer) if (is.null(peer)) NA else max(abs(ours - peer)) < 1e-5

games <- tournament(200, 50000)
ours <- measure(function() with(tidy(fit_games(games)), cbind(log(estimate), std.error / estimate)))
rows <- list()

# The peer is given each pair's counts, which is its fastest form, and is not charged for summing them.
wins <- table(games)
pairs <- which(upper.tri(wins) & wins + t(wins) > 0, arr.ind = TRUE)
players <- factor(levels(games$winner))
counts <- data.frame(one = players[pairs[, 1]], other = players[pairs[, 2]], won = wins[pairs], lost = t(wins)[pairs])
abilities <- function(...) {
  BradleyTerry2::BTabilities(BradleyTerry2::BTm(cbind(counts$won, counts$lost), counts$one, counts$other, ...))[-1, ]
}
peer <- measure(abilities, rounds = 3 * has_package("BradleyTerry2"))
# By default the peer stops early enough to move its standard errors in the fifth place.
converged <- if (!is.null(peer$value)) abilities(control = list(epsilon = 1e-13))
rows$btm <- result(
  "Bradley-Terry, 200 items, 50,000 games (BradleyTerry2)", ours, peer, 100, agrees(ours$value, converged)
)

path <- tempfile()
utils::write.table(data.matrix(games) - 1, path, row.names = FALSE, col.names = FALSE)
printed <- suppressWarnings(system2(
  Sys.getenv("COGCHOICE_PYTHON", "python3"), c("bench/peer-choix.py", path),
  stdout = TRUE, stderr = FALSE, env = "OPENBLAS_NUM_THREADS=1"
))
if (length(printed) == 0) {
  message("Skipping choix: not installed.")
}
printed <- as.numeric(printed)
rows$choix <- result(
  "the same (choix, without standard errors)", ours, list(seconds = printed[1]), 2,
  agrees(ours$value[, 1], if (length(printed) > 0) printed[-(1:2)] - printed[2])
)

shop <- data.frame(trial = rep(1:20000, each = 6), option = 1:6, x = matrix(stats::rnorm(120000 * 4), ncol = 4))
logit <- luce_model(chosen ~ option | trial, worth ~ x.1 + x.2 + x.3 + x.4)
shop <- simulate(logit, data = shop, params = stats::setNames(c(-1, 0, 0.5, 1), paste0("worth:x.", 1:4)))
ours <- measure(function() coef(fit(logit, shop)))
peer <- measure(function() {
  withr::with_package("survival", coef(survival::clogit(chosen ~ x.1 + x.2 + x.3 + x.4 + strata(trial), shop)))
}, rounds = 3 * has_package("survival"))
rows$clogit <- result("conditional logit, 20,000 sets of 6 (survival)", ours, peer, 1, agrees(ours$value, peer$value))

rows$large <- within_memory("10,000 items, a million games", tournament(1e4, 1e6), fit_games, limit = 10)

do.call(rbind, rows)
