#' Marginal likelihoods and Bayes factors
#'
#' Methods for [bridgesampling::bridge_sampler()] and [bridgesampling::bayes_factor()].
#' `compare_fits(criterion = "BF")` sets several fits side by side, also within each group.
#'
#' The marginal likelihood omits multinomial coefficients, as every likelihood here does. Where an
#' order cuts the prior, the mass that is left is estimated in the same way and divided out.
#'
#' A Bayes factor depends on the priors: see [cogchoice-priors]. The estimate needs several times
#' more draws than there are quantities, and is poor if the posterior has several modes. There is a
#' warning if its standard error is above 0.2 on the log scale: raise `draws`.
#'
#' @param samples,x1,x2 Bayesian fits.
#' @param log Logical: give the log of the Bayes factor?
#' @param ... Must be empty.
#' @inheritParams lba
#' @return Objects of the bridgesampling package. With `by`, `logml` is the sum over groups, and the
#'   field `groups` has each one's `log_marginal` and `std.error`.
#' @references Gronau, Q. F., Singmann, H., & Wagenmakers, E.-J. (2020). *Journal of Statistical
#'   Software, 92*(10).
#' @examples
#' counts <- c(Hit = 75, Miss = 25, FA = 30, CR = 70)
#' biased <- fit(mpt_2ht(), counts, method = "bayes", seed = 1)
#' fair <- update(biased, fixed = c(g = 0.5))
#' bridgesampling::bayes_factor(fair, biased, seed = 1)
#' @exportS3Method bridgesampling::bridge_sampler
bridge_sampler.cogchoice_bayes <- function(samples, ..., seed = NULL) { # nolint: object_name, object_length.
  check_no_dots(...)
  fit <- check_posterior(samples)
  withr::local_seed(choose_seed(seed))
  bridges <- bridge_groups(fit, prepare_fit(fit))
  groups <- bridge_table(bridges)
  if (length(fit$model$orders) > 0) {
    prepared <- prepare_fit(fit, observed = FALSE)
    prior <- suppressWarnings(fit_posterior(prepared, fit$data, fit$search[c("method", "seed")], fit$search))
    mass <- bridge_table(bridge_groups(prior, prepared))
    groups <- list(log_marginal = groups[[1]] - mass[[1]], std.error = sqrt(groups[[2]]^2 + mass[[2]]^2))
  }
  if (!isTRUE(all(groups$std.error <= 0.2))) {
    warn(
      "comparison", "A log marginal likelihood has a standard error of ", significant(max(groups$std.error), 2), ".",
      hint = "Fit with more `draws`."
    )
  }
  groups <- with_groups(fit, seq_along(bridges), groups)
  utils::modifyList(bridges[[1]], list(logml = sum(groups$log_marginal), groups = groups))
}

#' @rdname bridge_sampler.cogchoice_bayes
#' @exportS3Method bridgesampling::bayes_factor
bayes_factor.cogchoice_bayes <- function(x1, x2, log = FALSE, ..., seed = NULL) { # nolint: object_name.
  check_no_dots(...)
  names <- c(deparse1(substitute(x1)), deparse1(substitute(x2)))
  check_same_data(list(check_posterior(x1, "x1"), check_posterior(x2, "x2")), any_order = TRUE)
  withr::local_seed(choose_seed(seed))
  bridges <- lapply(list(x1, x2), bridgesampling::bridge_sampler)
  structure(bridgesampling::bf(bridges[[1]], bridges[[2]], log = check_flag(log, "log")), model_names = names)
}

bridge_table <- function(bridges) {
  list(
    log_marginal = vapply(bridges, `[[`, 0, "logml"),
    std.error = vapply(bridges, function(bridge) bridgesampling::error_measures(bridge)$cv, 0)
  )
}

bridge_groups <- function(fit, prepared) {
  needed <- 4 * sum(fit$variables$free)
  if (draw_count(fit) < needed) {
    abort("argument", "Bridge sampling needs at least ", big_number(needed), " draws here.", hint = "Raise `draws`.")
  }
  bar <- new_progress("Bridging", nrow(fit$estimates))
  lapply(seq_len(nrow(fit$estimates)), function(group) {
    bar(group - 1)
    with_density(fit, prepared, group, function(positions, density) {
      ends <- stats::setNames(rep(Inf, ncol(positions)), colnames(positions))
      # Proposals may be impossible, which the library warns of and handles.
      suppressWarnings(bridgesampling::bridge_sampler(
        positions, function(position, data) density(position)[1],
        data = NULL, lb = -ends, ub = ends, silent = TRUE
      ))
    })
  })
}

# Passes `body` a group's draws on unbounded coordinates, and a function that gives the log density
# of such a position and then its gradient.
with_density <- function(fit, prepared, group, body) {
  study <- study_of_sets(core_study(prepared), which(group_of_sets(prepared$sets) == group))
  draws <- sampled_draws(fit, group)
  call <- function(positions) {
    positions <- matrix(positions, ncol(draws), byrow = TRUE)
    colnames(positions) <- paste0("x", seq_len(ncol(positions)))
    # A condition must not jump over the core's frames.
    tryCatch(list(body(positions, rust_log_density)), error = identity, interrupt = identity)
  }
  result <- rust_with_density(study, posterior_priors(prepared, fit$search$priors), draws, call)
  if (inherits(result, c("cogchoice_failure", "condition"))) {
    raise_failure(if (inherits(result, "interrupt")) list(kind = "interrupt") else result, result, NULL)
  }
  result[[1]]
}
