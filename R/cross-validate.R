#' Prediction of held-out data
#'
#' Splits a fit's data into folds, refits the model without each, and predicts that fold.
#'
#' Each person's trials are dealt evenly among the folds, where people are the `by` groups and the
#' levels of the first grouping factor. Counts are dealt as single choices, at random within each
#' set. A vector of `folds` holds out whole sets, such as a block or a condition.
#'
#' @param fit A fit, whose method and settings the refits keep.
#' @param folds A whole number of random folds; `"even_odd"` for each person's even and odd trials,
#'   counted from 1 in the order of the data; or a vector with a fold for each row of the data.
#' @param ... For `cross_validate()`, arguments of [update()][update.cogchoice_fit()]. Otherwise empty.
#' @param x,object The result of `cross_validate()`.
#' @param nsim Whole number of replicates.
#' @inheritParams lba
#' @return A list with the `fits` and the held-out `data`, both named by the fold that was held out.
#'
#' * `tidy()` gives `nobs` and the held-out `logLik` for each group and `fold`, and `glance()` their
#'   sums for each group. Bayesian fits give the log predictive density. A trial that its fit calls
#'   impossible, such as one faster than `t0`, makes that `-Inf`. A fold or group whose
#'   fit fails gives `NA` and a warning, and such a fold is not in the lists.
#' * `augment()` gives the held-out data with their `.fold` and predictions.
#' * `simulate()` simulates each fold from the fit that did not see it.
#' @examples
#' # The table is a reconstruction, not the original data.
#' one <- fit(pcm_model(n ~ position | knowledge + set_size), wine_reconstructed)
#' cross_validate(one, folds = 10, seed = 1)
#' cross_validate(update(one, inertia ~ knowledge), folds = 10, seed = 1)
#' @export
cross_validate <- function(fit, folds = 5, ..., seed = NULL) {
  prepared <- prepare_fit(check_fit(fit))
  check_has_counts(prepared, "Cross-validation")
  prepared$data <- with_row_names(prepared$data, names(fit$groups))
  held <- deal_folds(fit, prepared, folds, choose_seed(seed))
  part <- function(counts) part_of_data(prepared, counts)
  names <- stats::setNames(nm = colnames(held))
  data <- lapply(names, function(fold) part(held[, fold]))
  changes <- c(list(by = names(fit$groups)), rlang::list2(...))
  arguments_of <- function(fold) list(fit, part(prepared$response$values - held[, fold]), data[[fold]], changes)
  results <- map_tasks(
    ncol(held), fit_fold, arguments_of, "Cross-validating", parts = nrow(fit$estimates), here = keeping_errors,
    formulas = unname(Filter(rlang::is_formula, c(fit$model$arguments, fit$model$arguments$formulas, changes)))
  )
  failed <- vapply(results, inherits, NA, "error")
  if (all(failed)) {
    stop(results[[1]])
  }
  if (any(failed)) {
    warn_of_failures(paste(" without fold", enumerate(names[failed], last = "or")), results[failed][[1]])
  }
  scores <- Map(fold_scores, list(fit), data, names, replace(results, failed, list(NULL)))
  structure(
    list(
      fits = stats::setNames(lapply(results[!failed], `[[`, "fit"), names[!failed]), data = data[!failed],
      groups = fit$groups, scores = vctrs::vec_rbind(!!!scores)
    ),
    class = "cogchoice_folds"
  )
}

keeping_errors <- function(work) {
  function(...) tryCatch(work(...), cogchoice_error = identity)
}

# A matrix of the counts that each fold holds, with a row for each long row of the data.
deal_folds <- function(fit, prepared, folds, seed) {
  counts <- prepared$response$values
  if (length(folds) > 1) {
    return(named_folds(prepared, folds))
  }
  alternate <- identical(folds, "even_odd")
  if (alternate && prepared$response$kind != "trials") {
    abort("argument", "Counts have no even and odd trials.", hint = "Use `folds = 2`.")
  }
  count <- if (alternate) 2L else check_whole(folds, "folds", 2, min(sum(counts), 1000))
  check_limit(max(sum(counts), count * as.double(length(counts))), limits$values, "choices or rows in folds")
  row <- rep(seq_along(counts), whole_totals(counts))
  person <- group_ids(condition_columns(person_columns(fit), prepared), length(counts))[row]
  fold <- if (alternate) {
    stats::ave(prepared$sets$first_row[prepared$sets$of_row[row]], person, FUN = rank) %% 2
  } else {
    set <- prepared$sets$of_row[row] * (prepared$response$kind == "counts")
    order(order(person, set, rust_uniforms(length(row), seed))) %% count
  }
  held <- matrix(tabulate(row + fold * length(counts), count * length(counts)), ncol = count)
  `colnames<-`(held, if (alternate) c("even", "odd") else seq_len(count))
}

named_folds <- function(prepared, folds) {
  if (!is.atomic(folds) || length(folds) != nrow(prepared$data) || anyNA(folds) || length(unique(folds)) < 2) {
    abort_type("folds", paste("two or more labels, one for each of", count_of(nrow(prepared$data), "row")), folds)
  }
  fold <- as_sorted_factor(list(fold = rep(folds, each = prepared$predictors$rows_each)), group_labels)
  check_limit(nlevels(fold) * as.double(length(fold)), limits$values, "rows in folds")
  check_constant_in_sets(as.integer(fold), "folds", prepared$sets)
  `colnames<-`(prepared$response$values * outer(as.integer(fold), seq_len(nlevels(fold)), `==`), levels(fold))
}

# The data with these `counts`, less the sets (for an MPT, the rows) that then have none.
part_of_data <- function(prepared, counts) {
  data <- prepared$data
  if (!is.null(prepared$columns)) {
    kept <- colSums(matrix(counts, ncol = nrow(data))) > 0
    return(with_responses(prepared, data, list(counts = counts))[kept, , drop = FALSE])
  }
  kept <- set_sums(counts, prepared$sets)[prepared$sets$of_row] > 0
  if (any(kept & counts != prepared$response$values)) {
    data <- with_responses(prepared, data, list(counts = counts))
  }
  data[kept, , drop = FALSE]
}

# The fit to the `training` data, and its score for each group of the `held` data that it can predict.
fit_fold <- function(fit, training, held, changes) {
  refitted <- rlang::exec(update, fit, data = training, !!!changes)
  held <- rows_with_estimates(refitted, held)
  if (nrow(held) == 0) {
    return(list(fit = refitted))
  }
  prepared <- prepare_fit(refitted, held)
  sets <- prepared$sets
  list(fit = refitted, groups = sets$groups, logLik = group_sums(predictive_densities(prepared), sets))
}

rows_with_estimates <- function(fit, data) {
  failed <- has_failed(fit)
  if (any(failed)) data[!failed[match_labels(data[names(fit$groups)], fit$groups)] %in% TRUE, , drop = FALSE] else data
}

fold_scores <- function(fit, held, fold, result) {
  prepared <- prepare_fit(fit, held)
  groups <- prepared$sets$groups
  place <- function(keys) if (is.null(keys)) 1L else match_labels(keys, fit$groups)
  data.frame(
    group = place(groups), fold = fold, nobs = group_sums(prepared$response$totals, prepared$sets),
    logLik = if (is.null(result$logLik)) NA_real_ else result$logLik[match(place(groups), place(result$groups))]
  )
}

#' @rdname cross_validate
#' @export
tidy.cogchoice_folds <- function(x, ...) {
  check_no_dots(...)
  scores <- x$scores[order(x$scores$group), ]
  with_groups(x, scores$group, as.list(scores[-1]))
}

#' @rdname cross_validate
#' @export
glance.cogchoice_folds <- function(x, ...) {
  check_no_dots(...)
  sums <- rowsum(x$scores[c("nobs", "logLik")], x$scores$group)
  with_groups(x, seq_len(nrow(sums)), as.list(sums))
}

stack_folds <- function(parts) {
  vctrs::vec_rbind(!!!lapply(parts, `rownames<-`, NULL), .names_to = ".fold")
}

#' @rdname cross_validate
#' @export
augment.cogchoice_folds <- function(x, ...) {
  check_no_dots(...)
  stack_folds(Map(function(fit, data) augment(fit, data = data), x$fits, x$data))
}

#' @rdname cross_validate
#' @export
simulate.cogchoice_folds <- function(object, nsim = 1, seed = NULL, ...) {
  check_no_dots(...)
  seeds <- spawn_seeds(length(object$fits), choose_seed(seed))
  one <- function(fit, data, seed) `attr<-`(simulate(fit, nsim, seed, data), "seed", NULL)
  stack_folds(Map(one, object$fits, object$data, seeds))
}

#' @export
print.cogchoice_folds <- function(x, ...) {
  totals <- colSums(x$scores[c("nobs", "logLik")])
  writeLines(c(
    x$fits[[1]]$model$description,
    paste0(count_of(totals[[1]], "choice"), " held out in ", count_of(length(unique(x$scores$fold)), "fold")),
    sprintf("Log-likelihood %.2f, or %.4f for each choice", totals[[2]], totals[[2]] / totals[[1]])
  ))
  invisible(x)
}
