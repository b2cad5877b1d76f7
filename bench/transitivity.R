# Tests of transitivity beside multinomineq and MPTinR, if they are installed. The peers take minutes.

path <- shared_file("transitivity", "regenwetter2011.csv")
rows <- list()

if (!is.null(path)) {
  people <- subset(utils::read.csv(path), set == "cash1")
  long <- choices_from_pairs(people)
  wins <- split(people$wins_first, people$participant)
  pairs <- paste0(people$first, people$second)[1:10]
  sums <- t(utils::combn(letters[1:5], 3, function(x) {
    (pairs == paste0(x[1], x[2])) + (pairs == paste0(x[2], x[3])) - (pairs == paste0(x[1], x[3]))
  }))
  triangles <- list(A = rbind(sums, -sums), b = rep(1:0, each = 10))
  mixture <- function(...) tidy(test_transitivity(n ~ option | set_id, long, by = "participant", seed = 1, ...))

  constrained <- function(k) {
    p <- multinomineq::ml_binom(k, rep(20, 10), triangles$A, triangles$b, progress = FALSE)$par
    list(p = p, G2 = 2 * sum(stats::dbinom(k, 20, k / 20, log = TRUE) - stats::dbinom(k, 20, p, log = TRUE)))
  }
  bootstrap <- function(k) {
    estimate <- constrained(k)
    replicate(50, constrained(stats::rbinom(10, 20, estimate$p))$G2)
    estimate$G2
  }
  ours <- measure(function() mixture(times = 50))
  peer <- measure(function() vapply(wins, bootstrap, 0), 1 * has_package("multinomineq"))
  rows$test <- result(
    "mixture test, 18 people, 50 bootstrap samples (ours with Bayes factors)", ours, peer, 500,
    all(ours$value$G2 <= (if (is.null(peer$value)) NA else peer$value) + 1e-6)
  )

  ours <- measure(function() mixture(times = 0, draws = 1e5))
  peer <- measure(function() {
    factor <- function(k) {
      multinomineq::bf_binom(k, rep(20, 10), triangles$A, triangles$b, M = 1e5, progress = FALSE)[1, 1:2]
    }
    vapply(wins, factor, c(0, 0))
  }, 3 * has_package("multinomineq"))
  distance <- if (is.null(peer$value)) NA else abs(ours$value$bayes_factor - peer$value[1, ]) / peer$value[2, ]
  rows$factors <- result("mixture Bayes factors, 18 people, 100,000 draws", ours, peer, 5, all(distance < 6))
}

model <- true_error_model(n ~ pattern | set_id, problems = 3)
truth <- c(pi = 0.1, pi_001 = 0.3, e_1 = 0.05, e_2 = 0.1, e_3 = 0.15)
table <- simulate(model, seed = 1, data = patterns_from_matrix(matrix(1, 8, 8)), params = truth, size = 400)

# The same model as a tree, with the shares as successive splits and each error rate as half a parameter.
shares <- vapply(
  1:8, function(k) paste(c(sprintf("(1 - s%d)", seq_len(k - 1)), if (k < 8) paste0("s", k)), collapse = " * "), ""
)
digits <- as.matrix(expand.grid(0:1, 0:1, 0:1))[, 3:1]
equation <- function(cell) {
  answers <- as.integer(strsplit(sub("/", "", cell), "")[[1]])
  branch <- function(k) {
    paste(c(shares[k], sprintf(ifelse(answers == digits[k, ], "(1 - 0.5 * q%d)", "0.5 * q%d"), 1:3)), collapse = " * ")
  }
  paste(vapply(1:8, branch, ""), collapse = " + ")
}
file <- tempfile(fileext = ".model")
writeLines(vapply(table$pattern, equation, ""), file)
ours <- measure(function() deviance(fit(true_error_model(n ~ pattern | set_id, problems = 3), table, seed = 1)))
peer <- measure(function() {
  utils::capture.output(fitted <- suppressWarnings(suppressMessages(MPTinR::fit.mpt(table$n, file))))
  fitted$goodness.of.fit$G.Squared
}, 1 * has_package("MPTinR"))
rows$fit <- result(
  "true-and-error fit, 64 cells", ours, peer, 1000, if (is.null(peer$value)) NA else ours$value <= peer$value + 1e-6
)

do.call(rbind, rows)
