# The statistics of predictive checks. A measure has a table of `labels`, and a function `of` that
# gives a number for each from the `counts` and `times` of each long row. One that is `by_draw` also
# reads the rows' probabilities `p`.

chosen_measures <- function(statistic, prepared, keys) {
  if (is.function(statistic)) {
    return(list(user_measure(statistic, prepared)))
  }
  groups <- sorted_groups(keys)
  sorted <- groups$keys
  cell <- groups$of_row
  is_tree <- !is.null(prepared$columns)
  possible <- c(
    T1 = is_tree, T2 = is_tree && min(tabulate(cell)) > length(prepared$columns), choices = TRUE,
    times = !is.null(prepared$times)
  )
  possible <- names(which(possible))
  lapply(unique(statistic %||% possible), function(name) {
    switch(check_one_of(name, "statistic", possible),
      choices = share_measure(prepared, sorted, cell),
      times = time_measure(sorted, cell),
      tree_measure(name, prepared, sorted, cell)
    )
  })
}

measure_labels <- function(conditions, index, statistic) {
  vctrs::new_data_frame(c(vctrs::vec_slice(conditions, index), list(statistic = rep_len(statistic, length(index)))))
}

share_measure <- function(prepared, conditions, cell) {
  option <- option_factor(prepared)
  bin <- (cell - 1) * nlevels(option) + as.integer(option)
  first <- match(sort(unique(bin)), bin)
  bin <- match(bin, bin[first])
  offered <- bin_sums(prepared$response$totals[prepared$sets$of_row], bin)
  list(
    labels = measure_labels(conditions, cell[first], paste("share of", option[first])),
    of = function(x) bin_sums(x$counts, bin, length(first)) / offered
  )
}

time_measure <- function(conditions, cell) {
  shares <- c(0.1, 0.5, 0.9)
  cell <- factor(cell)
  list(
    labels = measure_labels(conditions, rep(seq_len(nlevels(cell)), each = 3), paste0("time ", 100 * shares, "%")),
    of = function(x) {
      chosen <- x$counts > 0
      unlist(lapply(split(x$times[chosen], cell[chosen]), stats::quantile, shares, names = FALSE), use.names = FALSE)
    }
  )
}

tree_measure <- function(name, prepared, conditions, cell) {
  by_person <- function(x) matrix(x, ncol = length(prepared$columns), byrow = TRUE)
  people <- split(seq_len(nrow(prepared$data)), by_person(cell)[, 1])
  totals <- by_person(prepared$response$totals[prepared$sets$of_row])
  misfit <- if (name == "T1") misfit_of_means else misfit_of_covariance
  of <- function(x) {
    observed <- by_person(x$counts)
    expected <- by_person(x$p) * totals
    one <- function(rows) {
      misfit(observed[rows, , drop = FALSE], expected[rows, , drop = FALSE], prepared$model$categories$tree)
    }
    vapply(people, one, 0, USE.NAMES = FALSE)
  }
  list(labels = measure_labels(conditions, seq_along(people), name), of = of, by_draw = TRUE)
}

# Both take matrices of people by categories. A category that cannot occur adds nothing.
misfit_of_means <- function(observed, expected, tree) {
  mean <- colMeans(expected)
  sum(((colMeans(observed) - mean)^2 / mean)[mean > 0])
}

misfit_of_covariance <- function(observed, expected, tree) {
  people <- nrow(observed)
  same_tree <- outer(tree, tree, `==`)
  within <- diag(colSums(expected)) - same_tree * crossprod(expected, expected / pmax(expected %*% same_tree, smallest))
  predicted <- stats::cov(expected) + (people - 1) / people^2 * within
  scale <- sqrt(tcrossprod(pmax(diag(predicted), 0)))
  sum(((stats::cov(observed) - predicted)^2 / scale)[scale > 0])
}

user_measure <- function(statistic, prepared) {
  own <- statistic(prepared$data)
  if (!is.numeric(own) || length(own) == 0) {
    abort("argument", "`statistic` must return numbers, not ", describe_value(own), ".")
  }
  of <- function(x) {
    value <- statistic(with_responses(prepared, prepared$data, x))
    if (!is.numeric(value) || length(value) != length(own)) {
      abort("argument", "`statistic` must return ", count_of(length(own), "number"), " for every data set.")
    }
    as.double(value)
  }
  list(labels = data.frame(statistic = names(own) %||% paste("statistic", seq_along(own))), of = of)
}
