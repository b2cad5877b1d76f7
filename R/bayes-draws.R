#' A fit's draws, for the posterior package
#'
#' Serves [posterior::as_draws()] and all its formats, such as `as_draws_df()`, and through them
#' bayesplot and tidybayes. Coefficients keep their names, and a person's effect is named as in
#' `effect(v|subject)[S01]`. With `by`, each name ends with its group, as in `v[S01]`.
#'
#' @param x A Bayesian fit.
#' @param ... Must be empty.
#' @return A `draws_array` of every free quantity.
#' @examples
#' f <- fit(mpt_2ht(), c(Hit = 75, Miss = 25, FA = 30, CR = 70), method = "bayes", seed = 1)
#' posterior::summarise_draws(f)
#' @exportS3Method posterior::as_draws
as_draws.cogchoice_bayes <- function(x, ...) { # nolint: object_name.
  check_no_dots(...)
  cells <- variable_cells(x, x$variables$free)
  shape <- c(dim(x$draws)[1:2], nrow(cells))
  posterior::as_draws_array(array(draw_columns(x, cells), shape, list(NULL, NULL, cell_names(x, cells))))
}

cell_names <- function(fit, cells) {
  names <- fit$variables$name[cells$variable]
  if (is.null(fit$groups)) {
    return(names)
  }
  opened <- ifelse(endsWith(names, "]"), sub("]$", ",", names), paste0(names, "["))
  paste0(opened, rownames(fit$estimates)[cells$group], "]")
}

# The `wanted` variables of each group that has them. One whose fit failed keeps them all.
variable_cells <- function(fit, wanted) {
  cells <- expand.grid(variable = which(wanted), group = seq_len(nrow(fit$estimates)))
  cells[!is.na(fit$draws[cbind(1, 1, cells$variable, cells$group)]) | has_failed(fit)[cells$group], ]
}

draw_count <- function(fit) {
  fit$search$draws * fit$search$chains
}

# A matrix with a column for each of `cells`.
draw_columns <- function(fit, cells, draws = seq_len(draw_count(fit))) {
  column <- (cells$group - 1) * nrow(fit$variables) + cells$variable
  `dim<-`(rust_gather(fit$draws, as.integer(draws), (column - 1) * draw_count(fit)), c(length(draws), length(column)))
}

# An array of the `wanted` variables by `groups` by `draws`.
draw_array <- function(fit, wanted, groups, draws) {
  values <- t(draw_columns(fit, expand.grid(variable = which(wanted), group = groups), draws))
  array(values, c(sum(wanted), length(groups), length(draws)), list(fit$variables$name[wanted], NULL, NULL))
}

# The coefficients and effects of some `draws`, as `evaluate_study()` takes them.
posterior_coefficients <- function(prepared, draws) {
  posterior <- prepared$posterior
  type <- posterior$fit$variables$type
  if (is.null(posterior$new_seed)) {
    return(draw_array(
      posterior$fit, type == "population" | (type == "effect" & !is.null(prepared$effects)), posterior$groups, draws
    ))
  }
  values <- draw_array(posterior$fit, type != "effect", posterior$groups, draws)
  with_new_effects(prepared, values, length(draws), bitwXor(posterior$new_seed, 2L * as.integer(draws[1])))
}

# What `count` replicates of any fit are simulated from: its estimates, or draws at random.
fitted_coefficients <- function(prepared, count, seed) {
  if (!is_bayes(prepared$posterior$fit)) {
    return(prepared$estimates)
  }
  posterior_coefficients(prepared, utils::head(order(rust_uniforms(draw_count(prepared$posterior$fit), seed)), count))
}

# The estimates, or a few draws of a posterior.
typical_coefficients <- function(prepared) {
  fitted_coefficients(prepared, 50, 1L)
}

spaced_draws <- function(fit, count) {
  round(seq(1, draw_count(fit), length.out = min(check_whole(count, "draws"), draw_count(fit))))
}

# Splits `x` into runs that stand for at most `chunk_values` numbers, at `size` for each element.
chunks_of <- function(x, size) {
  unname(split(x, (cumsum(rep_len(as.double(size), length(x))) - 1) %/% chunk_values))
}

chunk_values <- 4e6

# A row for each column of `draws`.
summarise_columns <- function(draws, level = NULL) {
  estimate <- colMeans(draws)
  summary <- list(
    estimate = estimate, std.error = sqrt(colSums((draws - rep(estimate, each = nrow(draws)))^2) / (nrow(draws) - 1))
  )
  c(summary, if (!is.null(level)) percentile_intervals(draws, level))
}

percentile_intervals <- function(draws, level) {
  ends <- matrix(rust_quantiles(draws, nrow(draws), 0.5 + c(-0.5, 0.5) * level), 2)
  list(conf.low = ends[1, ], conf.high = ends[2, ])
}
