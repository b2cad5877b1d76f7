# Every random stream descends from one seed.

# Without a seed of its own a call draws one, and so obeys `set.seed()`.
choose_seed <- function(seed) {
  if (is.null(seed)) {
    return(sample.int(.Machine$integer.max, 1))
  }
  check_whole(seed, "seed", lower = -.Machine$integer.max)
}

spawn_seeds <- function(count, seed) {
  as.integer(rust_uniforms(count, seed) * .Machine$integer.max)
}
