# The same jobs as a user of rtdists would write them, with the MLBA's drifts vectorised over sets.

# `p` and `q` have a row for each set and a column for each option.
peer_drifts <- function(p, q, m, lambda1, lambda2, baseline, beta = 1, gamma = 1) {
  stretch <- (p + q) / (p^m + q^m)^(1 / m)
  compare <- function(u, i, j, bias) {
    gap <- u[, i] - u[, j]
    gap * exp(-bias * (lambda2 + (lambda1 - lambda2) * (gap >= 0)) * abs(gap))
  }
  u_p <- p * stretch
  u_q <- q * stretch
  drifts <- matrix(baseline, nrow(p), ncol(p))
  for (i in seq_len(ncol(p))) {
    for (j in seq_len(ncol(p))[-i]) {
      drifts[, i] <- drifts[, i] + gamma * (compare(u_p, i, j, 1) + compare(u_q, i, j, beta))
    }
  }
  drifts
}

# rtdists takes the winner's drifts first.
winner_first <- function(drifts, choice) {
  lapply(seq_len(ncol(drifts)) - 1, function(k) drifts[cbind(seq_along(choice), (choice + k - 1) %% ncol(drifts) + 1)])
}

peer_density <- function(rt, drifts, A, b, t0, truncated = FALSE) {
  rtdists::n1PDF(
    rt, A = A, b = b, t0 = t0, mean_v = drifts, sd_v = 1, args.dist = list(posdrift = truncated), silent = TRUE
  )
}

peer_probabilities <- function(drifts) {
  wins <- function(i) {
    stats::integrate(peer_density, 0, Inf, drifts = c(drifts[i], drifts[-i]), A = 1, b = 2, t0 = 0)$value
  }
  vapply(seq_along(drifts), wins, 0) / (1 - prod(stats::pnorm(-drifts)))
}

by_option <- function(x) {
  matrix(x, ncol = 3, byrow = TRUE)
}

# Returns the mean squared error reached from the paper's example values.
peer_least_squares <- function(data) {
  p <- by_option(data$p / 10)
  q <- by_option(data$q / 10)
  error <- function(log_params) {
    x <- exp(log_params)
    predicted <- apply(peer_drifts(p, q, x[1], x[2], x[3], x[4]), 1, peer_probabilities)
    mean((data$proportion - as.vector(predicted))^2)
  }
  stats::optim(log(c(5, 0.2, 0.4, 5)), error)$value
}

# Returns the log-likelihood reached from one start.
peer_maximum_likelihood <- function(data) {
  p <- by_option(data$p / 10)
  q <- by_option(data$q / 10)
  choice <- max.col(by_option(data$chosen))
  rt <- by_option(data$rt)[, 1]
  loss <- function(free) {
    x <- exp(free)
    drifts <- peer_drifts(p, q, x[1], x[2], x[3], x[4], x[5], x[6])
    density <- peer_density(rt, winner_first(drifts, choice), x[7], x[7] + x[8], min(rt) * stats::plogis(free[9]))
    total <- -sum(log(density) - log1p(-exp(rowSums(stats::pnorm(-drifts, log.p = TRUE)))))
    if (is.finite(total)) total else Inf
  }
  -stats::nlminb(c(log(c(5, 0.2, 0.4, 1, 1, 0.5, 3, 5)), 0), loss)$objective
}
