#' Simulate choices and response times
#'
#' Draws new responses for the sets in `data`, from a model at given parameters or from a fit.
#'
#' Each set gets as many trials as its counts in `data` sum to, and one if the response is logical
#' or absent. With defective drifts a race may never end, and MDFT or the LCA may reach no
#' threshold: such trials have no choice and an infinite time, and there is a warning.
#'
#' A Bayesian fit uses another draw of its posterior for each replicate. A model with group effects
#' draws those anew for each, and `params` must then give their SDs, as in `"sd(v|subject)" = 0.3`,
#' and may give correlations, as in `"cor(v,s|subject)" = 0.5`. The attribute `effects` has them.
#'
#' @param object A model or a fit.
#' @param nsim Whole number of replicates of `data`.
#' @param size Whole number of trials for every set, or for an MPT one for each tree, in order or by name; or `NULL`.
#'   Proportions need it, as does an MPT without counts.
#' @inheritParams lba
#' @inheritParams predict.cogchoice_model
#' @return `data` with the simulated response and times in their columns, which
#'   [fit()][fit.cogchoice_model()] takes as it is. Replicates are stacked and numbered in the column
#'   `.sim`, which keeps their sets apart: fit them together, or each with `by = ".sim"`. The
#'   attribute `seed` repeats the call. A column `proportion` that holds the counts' shares follows
#'   them; all others stay as they were.
#' @examples
#' model <- mlba_model(chosen ~ p + q | trial, rt = "rt")
#' design <- data.frame(trial = 1, option = c("X", "Y", "decoy"), p = c(4, 6, 3.4), q = c(6, 4, 6))
#' params <- c(m = 5, lambda1 = 0.2, lambda2 = 0.4, I0 = 2, gamma = 1, A = 1, b = 2, t0 = 0.3)
#' simulate(model, nsim = 2, seed = 1, data = design, params = params)
#' @export
simulate.cogchoice_model <- function(object, nsim = 1, seed = NULL, data = NULL, params = NULL, ..., size = NULL) {
  check_no_dots(...)
  data <- as_model_data(object, data)
  prepared <- prepare(object, data, observed = FALSE)
  if (is.null(prepared$effects)) {
    return(simulate_data(prepared, resolve_params(params, prepared), data, nsim, seed, size))
  }
  seed <- choose_seed(seed)
  values <- with_new_effects(prepared, resolve_hierarchy(params, prepared), check_whole(nsim, "nsim"), seed)
  simulated <- simulate_data(prepared, values, data, nsim, seed, size)
  effects <- matrix(values[prepared$effects$names, , ], nsim, byrow = TRUE)
  structure(simulated, effects = `colnames<-`(effects, prepared$effects$names))
}

#' @rdname simulate.cogchoice_model
#' @export
simulate.cogchoice_fit <- function(object, nsim = 1, seed = NULL, data = newdata, ..., size = NULL,
                                   effects = "fitted", newdata = NULL) {
  check_no_dots(...)
  data <- if (is.null(data)) object$data else as_model_data(object$model, data)
  seed <- choose_seed(seed)
  prepared <- check_estimated(prepare_members(object, data, effects, seed))
  simulate_data(prepared, fitted_coefficients(prepared, check_whole(nsim, "nsim"), seed), data, nsim, seed, size)
}

simulate_data <- function(prepared, coefficients, data, nsim, seed, size) {
  nsim <- check_whole(nsim, "nsim")
  seed <- choose_seed(seed)
  trials <- whole_totals(design_totals(prepared, data, size))
  report_instability(prepared, coefficients)
  drawn <- draw_responses(prepared, coefficients, trials, nsim, seed)
  report_unfinished(sum(trials) * nsim - sum(drawn$counts), prepared$model, sum(trials) * nsim)
  structure(with_responses(prepared, stack_replicates(data, nsim), drawn, all(trials == 1)), seed = seed)
}

stack_replicates <- function(data, nsim) {
  if (nsim == 1) {
    return(data)
  }
  earlier <- group_ids(data[names(data) == ".sim"], nrow(data))
  data <- vctrs::vec_rep(`rownames<-`(data, NULL), nsim)
  data$.sim <- rep(seq_len(nsim) - 1L, each = length(earlier)) * max(earlier) + earlier
  data
}

# The set of each of the `rows` of stacked replicates.
replicated_sets <- function(sets, rows) {
  sets$of_row + (seq_len(rows) - 1L) %/% length(sets$of_row) * length(sets$sizes)
}

# `data` with the `counts`, and any `times`, that `drawn` has for each of its long rows.
with_responses <- function(prepared, data, drawn, single = prepared$response$kind == "trials") {
  model <- prepared$model
  if (!is.null(prepared$columns)) {
    counts <- matrix(as_counts(drawn$counts), ncol = length(prepared$columns), byrow = TRUE)
    return(replace(data, prepared$columns, as.data.frame(counts)))
  }
  if (!is.symbol(model$parts$response)) {
    abort(
      "formula", "New choices need a column to go in, but the response is ", code(response_name(model)), ".",
      hint = "Store the response in a column, and name that in the formula."
    )
  }
  name <- as.character(model$parts$response)
  data <- with_new_proportions(data, data[[name]], drawn$counts, prepared$sets)
  data[[name]] <- if (single && !is.numeric(data[[name]])) drawn$counts > 0 else as_counts(drawn$counts)
  if (!is.null(drawn$times)) {
    data[[model$rt]] <- drawn$times
  }
  data
}

# `counts_from_trials()` and the shipped data have the counts' proportions too, which must follow them.
with_new_proportions <- function(data, old, new, sets) {
  if (is.numeric(old) && is.numeric(data[["proportion"]])) {
    set <- replicated_sets(sets, length(new))
    shares <- function(counts) counts / bin_sums(counts, set)[set]
    if (isTRUE(all(abs(data$proportion - shares(old)) < 0.01))) {
      data$proportion <- shares(new)
    }
  }
  data
}

as_counts <- function(x) {
  if (all(x == trunc(x) & x <= .Machine$integer.max)) as.integer(x) else x
}

# The trials in each set, for calls that need a design and no responses.
design_totals <- function(prepared, data, size) {
  if (is.null(prepared$columns)) {
    name <- paste(as.character(prepared$model$parts$response), collapse = " ")
    return(trials_to_simulate(prepared, data[[name]], name, size))
  }
  trees <- length(prepared$model$settings$tree_starts) - 1
  if (is.null(size)) {
    if (is.null(optional_count_columns(prepared$model, data))) {
      abort(
        "argument", "`size` must give the number of trials in each tree, since `data` has no counts for this model."
      )
    }
    return(set_sums(read_counts(data, prepared$columns), prepared$sets))
  }
  if (!is.numeric(size) || !length(size) %in% c(1, trees) || !all(size %in% 0 | (is.finite(size) & size > 0))) {
    abort_type("size", paste("one number of trials, or one for each of", count_of(trees, "tree")), size)
  }
  if (!is.null(names(size))) {
    wanted <- unique(prepared$model$categories$tree)
    if (!setequal(names(size), wanted)) {
      abort("argument", "The names of `size` must be those of the trees: ", enumerate(code(wanted), 20), ".")
    }
    size <- size[wanted]
  }
  rep_len(as.double(size), length(prepared$sets$sizes))
}

whole_totals <- function(totals) {
  if (any(abs(totals - round(totals)) > 1e-6 | totals > .Machine$integer.max)) {
    abort("data", "Simulating and resampling need a whole number of trials, up to 2 billion, in each set or tree.")
  }
  round(totals)
}

trials_to_simulate <- function(prepared, response, name, size) {
  sets <- prepared$sets
  timed <- !is.null(prepared$model$rt)
  if (!is.null(size)) {
    size <- check_whole(size, "size")
    if (timed && size > 1) {
      abort("argument", "A set with a response time is one trial, so `size` must be 1.", hint = "Use `nsim` for more.")
    }
    return(rep(as.double(size), length(sets$sizes)))
  }
  if (timed || !is.numeric(response) || !any(response != 0, na.rm = TRUE)) {
    return(rep(1, length(sets$sizes)))
  }
  response <- read_response(response, name, sets, !is.null(prepared$option), isTRUE(prepared$model$parts$any_counts))
  if (response$kind == "proportions") {
    abort("argument", code(name), " has proportions, so `size` must give the number of trials in a set.")
  }
  response$totals
}

# Counts and times for each row of the data, one replicate after another.
draw_responses <- function(prepared, coefficients, trials, nsim, seed) {
  sets <- prepared$sets
  rows <- length(sets$of_row)
  check_can_simulate(prepared$model, prepared)
  if (!draws_counts(prepared$model)) {
    check_limit(sum(trials) * nsim, limits$values, "simulated trials")
  }
  check_limit(as.double(rows) * nsim, limits$values, "simulated rows")
  drawn <- evaluate_study(
    rust_simulate, prepared, coefficients, list(trials = trials, nsim = nsim, seed = seed),
    label = "Simulating", brief = sum(trials * sets$sizes) * nsim < 3e4
  )
  counts <- matrix(drawn$counts, rows)
  if (!is.null(sets$order)) {
    counts[sets$order, ] <- counts
  }
  times <- if (!is.null(prepared$model$rt)) matrix(drawn$times, ncol = nsim)[sets$of_row, ]
  list(counts = as.vector(counts), times = as.vector(times))
}

report_unfinished <- function(unfinished, model, trials) {
  if (unfinished == 0 || has_threshold(model)) {
    return(warn_of_unfinished(unfinished, model, "trial", trials))
  }
  if (!identical(model$settings$drifts, "defective")) {
    abort(
      "numerical", count_of(unfinished, "trial"), " cannot be simulated: their probabilities are not defined.",
      hint = "The parameters are impossible, or the fit has no estimate for their group."
    )
  }
  warn(
    "no_response", count_of(unfinished, "simulated trial"), " never ended, and so made no choice.",
    hint = "With `drifts = \"conditional\"`, every trial ends."
  )
}
