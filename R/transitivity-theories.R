#' Theories of choices between pairs
#'
#' Regions of the pairs' probabilities, to pass as the `model` of [test_transitivity()]. Their columns are
#' named like `"a>b"`, for the probability that `a` is chosen over `b`. Pairs without a column are left out
#' of the test.
#'
#' * `inequality_theory()` is the region in which `weights %*% p <= limits`.
#' * `pattern_theory()` says that a person has one of the `patterns`, and errs on each pair at a rate of at
#'   most `error`. With `mixture = TRUE` there are no errors, and each trial draws its pattern from one
#'   distribution. The prior of its Bayes factor is then uniform on the patterns' shares, because a few
#'   patterns span no volume.
#' * `semiorder_theory()` has the patterns of Tversky's lexicographic semiorder. The attributes are inspected
#'   in order, and the first whose difference exceeds its threshold decides. The last decides on any
#'   difference. A threshold of 0, or one above all differences, gives a ranking, which is transitive.
#'
#' @param weights Numeric matrix with a row for each inequality, and named columns.
#' @param limits Numeric vector with a value for each inequality.
#' @param patterns Matrix or data frame of 0 and 1, or logicals, with a row for each pattern and named columns.
#'   A 1 says that the option before the `>` is preferred.
#' @param error Number above 0, up to 1/2.
#' @param mixture Logical: a mixture of the patterns?
#' @param attributes A data frame with the column `option`, and numeric attributes in the order of their priority.
#'   More is better.
#' @param thresholds Named list with the numeric thresholds to allow for some attributes. The others, but for the
#'   last, may have any. Thresholds that leave a pair undecided give no pattern.
#' @return A theory. It may have up to 120 pairs, and 10,000 inequalities or patterns.
#' @references Tversky, A. (1969). *Psychological Review, 76*, 31-48.
#' @examples
#' gambles <- data.frame(option = letters[1:5], chance = 7:11 / 24, prize = c(5, 4.75, 4.5, 4.25, 4))
#' semiorder_theory(gambles)
#'
#' inequality_theory(rbind(c("a>b" = 1, "a>c" = -1)), 0)
#' @export
pattern_theory <- function(patterns, error = 0.5, mixture = FALSE) {
  patterns <- theory_matrix(patterns, "patterns")
  if (!all(patterns %in% 0:1)) {
    abort("argument", "`patterns` may hold only 0 and 1.")
  }
  kind <- if (check_flag(mixture, "mixture")) "pattern mixture" else "patterns"
  new_theory(kind, unique(patterns), error = check_number(check_positive(error, "error"), "error", 0, 0.5))
}

#' @rdname pattern_theory
#' @export
inequality_theory <- function(weights, limits) {
  weights <- theory_matrix(weights, "weights")
  if (!is.numeric(limits) || length(limits) != nrow(weights) || !all(is.finite(limits))) {
    abort_type("limits", paste("a finite number for each of", count_of(nrow(weights), "row"), "of `weights`"), limits)
  }
  size <- apply(abs(weights), 1, max)
  if (any(size == 0)) {
    abort("argument", "`weights` has only zeros in ", describe_rows(which(size == 0)), ".")
  }
  new_theory("inequalities", weights / size, limits = as.double(limits / size))
}

#' @rdname pattern_theory
#' @export
semiorder_theory <- function(attributes, thresholds = NULL, error = 0.5, mixture = FALSE) {
  if (!is.data.frame(attributes) || nrow(attributes) < 3 || ncol(attributes) < 3) {
    abort_type("attributes", "a data frame of three or more options, with two or more attributes", attributes)
  }
  options <- as_label(named_columns("option", attributes)$option)
  check_distinct(options, "attributes")
  check_limit(choose(length(options), 2), limits$pairs, "pairs")
  values <- attribute_columns(named_columns(setdiff(names(attributes), "option"), attributes), NULL)
  pairs <- utils::combn(length(options), 2)
  # Differences that are equal on paper must be so here.
  gaps <- lapply(values, function(x) signif(x[pairs[1, ]] - x[pairs[2, ]], 10))
  decide <- function(threshold) {
    Reduce(function(decided, x) decided + (decided == 0) * x, Map(decisive, gaps, threshold))
  }
  signs <- t(apply(threshold_grid(gaps, thresholds), 1, decide))
  signs <- signs[rowSums(signs == 0) == 0, , drop = FALSE]
  if (nrow(signs) == 0) {
    abort("data", "The attributes leave a pair undecided, whatever the thresholds.")
  }
  pattern_theory(`colnames<-`(unique(signs > 0), paste0(options[pairs[1, ]], ">", options[pairs[2, ]])), error, mixture)
}

decisive <- function(gap, threshold) {
  sign(gap) * (abs(gap) > signif(threshold, 10))
}

threshold_grid <- function(gaps, thresholds) {
  grid <- c(lapply(gaps[-length(gaps)], function(gap) sort(unique(c(0, abs(gap))))), last = 0)
  is_thresholds <- function(x) is.numeric(x) && length(x) > 0 && isTRUE(all(x >= 0))
  known <- names(gaps)[-length(gaps)]
  if (!all(vapply(thresholds, is_thresholds, NA), rlang::names2(thresholds) %in% known)) {
    abort_type(
      "thresholds", paste("a list of numbers from 0 up, named after", enumerate(code(known), last = "or")), thresholds
    )
  }
  grid[match(names(thresholds), known)] <- as.list(thresholds)
  check_limit(prod(lengths(grid)), limits$rows_of_theory * 10, "combinations of thresholds")
  expand.grid(unname(grid))
}

theory_matrix <- function(x, name) {
  values <- if (is.data.frame(x) || is.matrix(x)) as.matrix(x)
  is_numbers <- is_response_type(as.vector(values)) && length(values) > 0 && all(is.finite(values))
  if (!is_numbers || is.null(colnames(values))) {
    abort_type(name, "a matrix of finite numbers, with columns named like \"a>b\"", x)
  }
  check_limit(ncol(values), limits$pairs, "pairs")
  check_limit(nrow(values), limits$rows_of_theory, paste("rows of", code(name)))
  `rownames<-`(values + 0, NULL)
}

new_theory <- function(kind, matrix = NULL, ...) {
  structure(list(kind = kind, matrix = matrix, ...), class = "cogchoice_theory")
}

#' @export
print.cogchoice_theory <- function(x, ...) {
  writeLines(switch(x$kind,
    inequalities = "Inequalities, each a weighted sum that is at most its limit",
    patterns = paste("One of these patterns, with error rates of at most", x$error),
    "A mixture of these patterns"
  ))
  print(cbind(x$matrix, limit = x$limits))
  invisible(x)
}

# The most options of each rule, and the most for its Bayes factor.
rule_limits <- list(wst = c(16, 16), mst = c(8, 6), sst = c(8, 7), triangle = c(16, 7), mixture = c(12, 7))

check_theories <- function(model) {
  models <- if (inherits(model, "cogchoice_theory")) list(model) else as.list(model)
  as_theory <- function(x) {
    if (inherits(x, "cogchoice_theory")) x else new_theory(check_one_of(x, "model", names(rule_limits)))
  }
  theories <- lapply(if (length(models) > 0) models else list(NULL), as_theory)
  names <- rlang::names2(theories)
  stats::setNames(theories, make.unique(ifelse(nzchar(names), names, vapply(theories, `[[`, "", "kind"))))
}

# What the core needs to test one theory: a job for the `people` with each number of options.
theory_jobs <- function(theory, counts, test) {
  if (!is.null(theory$matrix)) {
    return(list(own_theory_job(theory, counts, test)))
  }
  most <- rule_limits[[theory$kind]]
  sizes <- vapply(counts, nrow, 0L)
  check_limit(max(sizes), most[1], paste0("options under `model = ", quoted(theory$kind), "`"))
  lapply(unname(split(seq_along(counts), sizes)), function(people) {
    options <- sizes[people[1]]
    cells <- which(upper.tri(diag(options)), arr.ind = TRUE)
    sides <- function(side) unlist(lapply(counts[people], function(wins) rownames(wins)[cells[, side]]))
    new_job(
      list(kind = theory$kind, options = options), counts, people, sides(1), sides(2), test,
      is_hull = theory$kind == "mixture" && options > 5, has_bayes_factor = options <= most[2]
    )
  })
}

own_theory_job <- function(theory, counts, test) {
  options <- unique(unlist(lapply(counts, rownames)))
  known <- expand.grid(first = options, second = options, stringsAsFactors = FALSE)
  known <- known[known$first != known$second, ]
  names <- colnames(theory$matrix)
  pairs <- known[match(names, paste0(known$first, ">", known$second)), ]
  if (anyNA(pairs$first)) {
    abort(
      "data", "The theory's column ", code(names[is.na(pairs$first)][1]), " does not name two options of the data.",
      hint = paste0("Write it like ", code(paste0(options[1], ">", options[2])), ".")
    )
  }
  twice <- anyDuplicated(cbind(pmin(pairs$first, pairs$second), pmax(pairs$first, pairs$second)))
  if (twice > 0) {
    abort("argument", "The theory has two columns for the pair of ", code(names[twice]), ".")
  }
  spec <- c(theory[names(theory) != "matrix"], list(rows = lapply(asplit(unname(theory$matrix), 1), as.vector)))
  new_job(
    spec, counts, seq_along(counts), rep(pairs$first, length(counts)), rep(pairs$second, length(counts)), test,
    is_hull = theory$kind == "pattern mixture", has_bayes_factor = TRUE
  )
}

# `first` and `second` name the pairs of one person after another.
new_job <- function(theory, counts, people, first, second, test, is_hull, has_bayes_factor) {
  if (is_hull && test == "chibar") {
    abort(
      "method", "The chi-bar-square test needs inequalities, which this mixture lacks.",
      hint = "Use `test = \"bootstrap\"`. A rejection of `model = \"triangle\"` also rejects a mixture of rankings."
    )
  }
  own <- split(seq_along(first), rep(seq_along(people), each = length(first) / length(people)))
  wins <- function(winner, loser) {
    of_person <- function(wins, own) wins[cbind(match(winner[own], rownames(wins)), match(loser[own], rownames(wins)))]
    counts <- matrix(unlist(Map(of_person, counts[people], own)), ncol = length(people))
    replace(counts, is.na(counts), 0)
  }
  list(
    theory = theory, people = people, first = first, second = second, wins = wins(first, second),
    trials = wins(first, second) + wins(second, first), is_hull = is_hull, has_bayes_factor = has_bayes_factor
  )
}
