#' The linear ballistic accumulator's distribution
#'
#' The joint density of choice and response time (`dlba()`), its distribution function (`plba()`),
#' the quantiles of each choice's times (`qlba()`), the choice probabilities
#' (`lba_probabilities()`) and random trials (`rlba()`), for any number of accumulators.
#'
#' Each accumulator starts uniformly between 0 and `A`, and rises to `b` at a rate drawn from a
#' normal distribution with mean `v` and standard deviation `s`. The first to arrive is chosen, and
#' the response time is its arrival time plus `t0`.
#'
#' Everything is computed in logs, so far tails keep their relative precision and nothing is
#' floored. With conditional or defective drifts the mean response time is infinite: report
#' quantiles.
#'
#' @section Negative rates:
#' An accumulator with a negative rate never finishes. `drifts` says what is done about that.
#'
#' * `"conditional"`: if every rate is negative, all are drawn again. The MLBA uses this rule.
#' * `"truncated"`: each negative rate is drawn again. This is the default of rtdists.
#' * `"defective"`: nothing. Some races never end, so the probabilities sum to less than 1. This is
#'   `posdrift = FALSE` in rtdists.
#'
#' The three agree when every `v` is above about `5 * s`.
#'
#' @param rt Numeric vector of response times, in the units of `t0`.
#' @param choice Whole numbers: the accumulator that won, counting from 1. In `plba()`, `NULL`
#'   stands for any accumulator.
#' @param v Mean rates: a numeric vector with a value for each accumulator, or a matrix with a
#'   column for each accumulator and a row for each trial.
#' @param A,b,s Numeric: the top of the starting range (0 or more), the threshold (positive, and at
#'   least `A`) and the rates' standard deviation (positive). Each is one value, a vector with a
#'   value for each accumulator or for each trial, or a matrix like `v`, in which one row or column
#'   stands for all. A vector that could mean either is refused.
#' @param t0 Numeric: the non-decision time, one value or one for each trial.
#' @param p Numeric vector of shares of the responses for `choice`, from 0 to 1.
#' @param n Whole number of trials.
#' @param log,log.p Logical: return natural logs?
#' @param lower.tail Logical: the probability of a response by `rt` (`TRUE`) or after it.
#' @param drifts String: `"conditional"`, `"truncated"` or `"defective"`. See "Negative rates".
#' @param seed Whole number, or `NULL` to draw one from R's generator, which obeys [set.seed()].
#'
#' @return
#' * `dlba()` and `plba()`: a number for each trial. They are joint with the choice, so
#'   `plba(Inf, choice, ...)` is the probability of that choice.
#' * `qlba()`: the time by which a share `p` of that choice's responses have been made. So
#'   `plba(qlba(p, choice), choice)` is `p` times the probability of the choice.
#' * `lba_probabilities()`: a vector with a value for each accumulator, or a matrix with a row for
#'   each trial if any argument has rows.
#' * `rlba()`: a data frame with the columns `choice` and `rt`. A race that never ends has `NA`
#'   and `Inf`.
#'
#' @references Brown, S. D., & Heathcote, A. (2008). The simplest complete model of choice response
#'   time: Linear ballistic accumulation. *Cognitive Psychology, 57*, 153-178.
#' @seealso [lba_model()] to fit it.
#' @examples
#' v <- c(2, 1.5, 0.5)
#' dlba(c(0.6, 0.9), choice = c(1, 2), v = v, A = 1, b = 2, t0 = 0.2)
#' lba_probabilities(v, A = 1, b = 2)
#' qlba(c(0.1, 0.5, 0.9), choice = 1, v = v, A = 1, b = 2, t0 = 0.2)
#'
#' trials <- rlba(10000, v = v, A = 1, b = 2, t0 = 0.2, seed = 1)
#' mean(trials$choice == 1 & trials$rt <= 1)
#' plba(1, choice = 1, v = v, A = 1, b = 2, t0 = 0.2)
#' @name lba
NULL

#' @rdname lba
#' @export
dlba <- function(rt, choice, v, A, b, t0, s = 1, log = FALSE, drifts = "conditional") {
  race <- race_arguments(list(rt = rt, choice = choice, t0 = t0), v, A, b, s, drifts)
  brief <- race$trials * race$accumulators < 5e4
  density <- call_core(rust_dlba, race, check_flag(log, "log"), label = "Densities", brief = brief)
  check_computed(density, "density")
}

#' @rdname lba
#' @export
plba <- function(rt, choice, v, A, b, t0, s = 1, lower.tail = TRUE, log.p = FALSE, # nolint: object_name.
                 drifts = "conditional") {
  by_trial <- list(rt = rt, t0 = t0)
  by_trial$choice <- choice
  race <- race_arguments(by_trial, v, A, b, s, drifts)
  log_p <- log_plba(race, check_flag(lower.tail, "lower.tail"))
  if (check_flag(log.p, "log.p")) log_p else exp(log_p)
}

#' @rdname lba
#' @export
qlba <- function(p, choice, v, A, b, t0, s = 1, drifts = "conditional") {
  race <- race_arguments(list(p = p, choice = choice, t0 = t0), v, A, b, s, drifts)
  brief <- race$trials * race$accumulators < 100
  check_computed(call_core(rust_qlba, race, label = "Quantiles", brief = brief), "quantile")
}

#' @rdname lba
#' @export
rlba <- function(n, v, A, b, t0, s = 1, drifts = "conditional", seed = NULL) {
  n <- check_whole(n, "n", lower = 0)
  check_limit(n, limits$values, "trials")
  race <- race_arguments(list(t0 = t0), v, A, b, s, drifts, trials = n)
  brief <- as.double(n) * race$accumulators < 3e4
  draws <- call_core(rust_rlba, race, choose_seed(seed), label = "Simulating", brief = brief)
  if (n > 0 && min(draws$choice) == 0) {
    draws$choice[draws$choice == 0] <- NA
    if (drifts != "defective") {
      check_computed(draws$choice, "race")
    }
  }
  vctrs::new_data_frame(draws)
}

#' @rdname lba
#' @export
lba_probabilities <- function(v, A, b, s = 1, log = FALSE, drifts = "conditional") {
  race <- race_arguments(list(rt = Inf, t0 = 0), v, A, b, s, drifts)
  winners <- lapply(seq_len(race$accumulators), function(k) log_plba(c(race, choice = as.double(k)), TRUE))
  log_p <- matrix(unlist(winners), race$trials, race$accumulators)
  colnames(log_p) <- if (is.null(dim(v))) names(v) else colnames(v)
  if (is.null(dim(v)) && race$trials == 1) {
    log_p <- log_p[1, ]
  }
  if (check_flag(log, "log")) log_p else exp(log_p)
}

log_plba <- function(race, lower_tail) {
  brief <- race$trials * race$accumulators^2 < 1000
  check_computed(call_core(rust_log_plba, race, lower_tail, label = "Integrating", brief = brief), "probability")
}
