#' Primacy and recency in the pairwise-competition model
#'
#' The chance that each position is chosen, when the options vary in quality and inertia may grow.
#' Each sequence has its own qualities, and its probabilities are exact.
#'
#' @param options Whole number of options in a sequence, from 3 to 100.
#' @param inertia Number from 0 to 1: the inertia at the second option.
#' @param growth Number from 0 to 1: the share of the remaining distance to 1 that inertia gains at
#'   each further step.
#' @param quality_sd Number, 0 or more: the standard deviation of the log strengths, which are normal.
#' @param sequences Whole number of sequences to average over, if quality varies.
#' @inheritParams lba
#' @return A list. `probability` has a value for each position. `primacy` and `recency` are the
#'   probabilities of the first and the last position less the mean of those between. `std.error`
#'   has the Monte Carlo errors of these two.
#' @seealso [pcm_model()]
#' @examples
#' pcm_order_effects(5, inertia = 0.5)
#' pcm_order_effects(5, inertia = 0.5, quality_sd = 1, seed = 1)
#' @export
pcm_order_effects <- function(options, inertia, growth = 0, quality_sd = 0, sequences = 5000, seed = NULL) {
  options <- check_whole(options, "options", 3, limits$options)
  inertia <- check_number(inertia, "inertia", 0, 1)
  remaining <- (1 - inertia) * (1 - check_number(growth, "growth", 0, 1))^(0:(options - 2))
  varies <- check_number(quality_sd, "quality_sd", 0, 10) > 0
  sequences <- if (varies) check_whole(sequences, "sequences", 2, 1e7 %/% options) else 1L
  design <- data.frame(sequence = rep(seq_len(sequences), each = options), position = seq_len(options), quality = 0)
  if (varies) {
    design$quality <- stats::qnorm(rust_uniforms(nrow(design), choose_seed(seed)))
  }
  params <- c(stats::setNames(1 - remaining, paste0("inertia[", 2:options, "]")), "strength:quality" = quality_sd)
  model <- pcm_model(n ~ position | sequence, inertia ~ step, strength ~ 0 + quality)
  p <- matrix(predict(model, design, params = params), options)
  middle <- colMeans(p[2:(options - 1), , drop = FALSE])
  effects <- list(primacy = p[1, ] - middle, recency = p[options, ] - middle)
  errors <- vapply(effects, function(x) if (varies) stats::sd(x) / sqrt(sequences) else 0, 0)
  c(list(probability = rowMeans(p)), lapply(effects, mean), list(std.error = errors))
}
