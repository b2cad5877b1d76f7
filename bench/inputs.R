# Simulated designs for the jobs.

# Trials of `options` options each, a number that is drawn for each trial if there are several.
design_of <- function(trials, people, options, attributes = character()) {
  sizes <- options[sample.int(length(options), trials, replace = TRUE)]
  of_rows <- function(x) rep(rep_len(x, trials), sizes)
  design <- data.frame(
    subject = of_rows(sort(rep_len(sprintf("S%04d", seq_len(people)), trials))), trial = of_rows(seq_len(trials)),
    speed = of_rows(c("fast", "slow")), option = sequence(sizes)
  )
  design[attributes] <- lapply(attributes, function(name) round(stats::runif(nrow(design), 1, 9), 2))
  design
}

# Every pair of `options`, `times` over for each person.
pairs_of <- function(people, options, times = 1) {
  pairs <- utils::combn(options, 2)
  grid <- expand.grid(side = 1:2, pair = seq_len(ncol(pairs)), block = seq_len(times), subject = seq_len(people))
  cbind(grid[-1], option = pairs[cbind(grid$side, grid$pair)])
}

drawn <- function(plot) {
  print(plot)
}

printed <- function(x) {
  utils::capture.output(print(x))
}
