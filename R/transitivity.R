#' Test transitivity from choice proportions
#'
#' Tests, for each person, whether the probabilities of choices between pairs lie in a theory's region.
#' Trials count as independent and identically distributed, which [test_independence()] checks. Do not
#' pool people: transitive ones can add up to a cycle.
#'
#' | `model` | if P(a, b) and P(b, c) are at least 1/2, then | most options | for a Bayes factor |
#' |---|---|---|---|
#' | `"wst"`, weak | so is P(a, c) | 16 | 16 |
#' | `"mst"`, moderate | P(a, c) is at least the smaller of them | 8 | 6 |
#' | `"sst"`, strong | P(a, c) is at least the larger | 8 | 7 |
#' | `"triangle"` | (for any triple) P(a, b) + P(b, c) - P(a, c) is at most 1 | 16 | 7 |
#' | `"mixture"` | (instead) each trial follows a ranking, drawn from one distribution | 12 | 7 |
#'
#' The mixture implies the triangle inequalities, and for up to five options it is the same. More options
#' are refused, or leave the Bayes factor `NA`. [pattern_theory()] and its relatives give other theories.
#'
#' @section The test:
#' G2 compares the best probabilities in the region with the observed proportions. If those are inside,
#' it is 0 and the p-value 1. Otherwise it is not chi-square. The bootstrap refits data drawn from the
#' estimate. The chi-bar-square test (Davis-Stober, 2009) uses the cone of the inequalities that the
#' estimate meets, for a union of regions those of the best one. It is quicker and rejects more often, but
#' is not available for mixtures of patterns, or of over five options. Neither test is exact.
#'
#' @section The Bayes factor:
#' This sets the theory against free probabilities, with uniform priors: it is the posterior mass of the
#' region over its prior mass. It is computed without sampling for stochastic transitivity and for patterns
#' with errors. Otherwise it is sampled, and has a `std.error`. If no draw falls inside, it is a 95%
#' upper bound, marked by `is_bound`.
#'
#' @param formula A formula `response ~ option | set`, in which each set is a pair.
#' @param data A data frame of whole counts or single trials, without ties. See [cogchoice-data]. Sets with
#'   the same options are summed. A pair that a person never met is unconstrained by the data.
#' @param by Character vector of the columns that identify a person, or `NULL` for one person.
#' @param model Character vector of the names above, a theory, or a named list of names and theories.
#' @param test String: `"bootstrap"` or `"chibar"`.
#' @param times Whole number of bootstrap replicates (1,000 by default) or draws for the chi-bar-square
#'   weights (10,000). With 0 there are no p-values.
#' @param draws Whole number of posterior draws for a sampled Bayes factor; its prior mass takes more. `NULL`
#'   starts with 10,000 (for a mixture of over five options 2,500), and goes on to 256 times as many while the
#'   error is over 3%. With 0 there are no Bayes factors.
#' @param x The result.
#' @param type String. For `tidy()`: `"tests"`, `"pairs"` or `"triples"`. For `plot()`: `"evidence"` or `"graph"`.
#' @param groups For graphs, the positions of the people to draw. By default the first 12.
#' @param ... Must be empty.
#' @inheritParams lba
#' @return An object whose `tidy()` starts with the `by` columns.
#' * `"tests"` has a row for each person and `model`: `G2`, `p.value`, the `test` that gave it, `bayes_factor`,
#'   its `std.error`, `is_bound`, and for the models above the number of `violated` triples.
#' * `"pairs"` has each pair's `wins` of `first`, its `trials`, and its `fitted` probability in each model.
#' * `"triples"` has each triple whose pairs were all met, and whether its proportions violate `wst`, `mst`, `sst`
#'   and `triangle`. A proportion of exactly 1/2 counts as at least 1/2 for both options, so a triple can
#'   violate a rule on its edge, where G2 is 0.
#'
#' `plot()` shows the Bayes factors and rejections across people, or each one's majority preferences with
#' those on a cycle marked.
#' @references
#' Davis-Stober, C. P. (2009). *Journal of Mathematical Psychology, 53*, 1-13.
#'
#' Regenwetter, M., Dana, J., & Davis-Stober, C. P. (2011). *Psychological Review, 118*, 42-56.
#' @seealso [true_error_model()] for tests on patterns of answers, `vignette("transitivity")`.
#' @examples
#' # Made-up choices of one person.
#' wins <- matrix(c(0, 2, 17, 18, 0, 3, 3, 17, 0), 3, dimnames = rep(list(c("a", "b", "c")), 2))
#' result <- test_transitivity(
#'   n ~ option | set_id, choices_from_matrix(wins), model = c("wst", "mixture"), seed = 1
#' )
#' result
#' plot(result, type = "graph")
#' @export
test_transitivity <- function(formula, data, by = NULL, model = "mixture", test = "bootstrap", times = NULL,
                              draws = NULL, seed = NULL) {
  theories <- check_theories(model)
  request <- list(test = check_one_of(test, "test", c("bootstrap", "chibar")), seed = choose_seed(seed))
  request$times <- check_whole(times %||% if (test == "chibar") 10000 else 1000, "times", 0, 1e6)
  draws <- if (!is.null(draws)) check_whole(draws, "draws", 0, 1e8)
  people <- read_pair_counts(formula, data, by)
  jobs <- lapply(theories, theory_jobs, people$counts, test)
  check_limit(as.double(request$times) * length(people$counts), limits$values, "replicates (times x people)")
  results <- lapply(do.call(c, unname(jobs)), run_job, request, draws)
  name <- rep(names(jobs), lengths(jobs))
  joined <- function(part) {
    table <- vctrs::vec_rbind(!!!Map(function(x, name) cbind(model = name, x[[part]]), results, name))
    vctrs::vec_slice(table, order(table$person))
  }
  triples <- vctrs::vec_rbind(!!!Map(violated_triples, people$counts, seq_along(people$counts)))
  tests <- joined("tests")
  tests$violated <- count_violations(triples, tests$person, vapply(theories, `[[`, "", "kind")[tests$model])
  labelled <- function(table) with_groups(people, table$person, table[names(table) != "person"])
  structure(
    list(
      tests = labelled(tests), pairs = labelled(joined("pairs")), triples = labelled(triples), groups = people$groups,
      counts = people$counts, times = request$times, seed = request$seed
    ),
    class = "cogchoice_transitivity"
  )
}

run_job <- function(job, request, draws) {
  counts <- list(wins = as.double(job$wins), trials = as.double(job$trials), pairs = nrow(job$wins))
  fits <- call_for_people(rust_order_test, job$theory, counts, request, "Testing")
  g2 <- check_computed(c(fits$G2, unlist(fits$null)), "constrained estimate")[seq_along(fits$G2)]
  g2[g2 <= 1e-7] <- 0
  p_value <- function(g2, null) {
    if (length(null) == 0) {
      return(if (request$times == 0) NA_real_ else as.double(g2 == 0))
    }
    if (request$test == "bootstrap") {
      return(monte_carlo_p(g2, null))
    }
    sum(null * stats::pchisq(g2, seq_along(null) - 1, lower.tail = FALSE))
  }
  list(
    tests = data.frame(
      person = job$people, G2 = g2, p.value = unlist(Map(p_value, g2, fits$null)), test = request$test,
      order_bayes_factors(job, counts, draws, request$seed)
    ),
    pairs = data.frame(
      person = rep(job$people, each = counts$pairs), first = job$first, second = job$second, wins = counts$wins,
      trials = counts$trials, fitted = replace(fits$fitted, is.nan(fits$fitted) | counts$trials == 0, NA)
    )
  )
}

order_bayes_factors <- function(job, counts, draws, seed) {
  if (identical(draws, 0L) || !job$has_bayes_factor) {
    return(list(bayes_factor = NA_real_, std.error = NA_real_, is_bound = NA))
  }
  first <- draws %||% if (job$is_hull) 2500 else 10000
  prior <- prior_order_mass(job$theory, counts$pairs, first, bitwXor(seed, 1L))
  posterior <- order_mass(job$theory, counts, first, draws %||% (256 * first), 0.03, seed)
  is_bound <- posterior$log == -Inf
  # An exact mass is minus infinity only by underflow.
  bound <- ifelse(posterior$draws > 0, -log(0.05) / posterior$draws, 0)
  factor <- ifelse(is_bound, bound / exp(prior$log), exp(posterior$log - prior$log))
  list(
    bayes_factor = pmax(factor, smallest),
    std.error = ifelse(is_bound, NA_real_, factor * sqrt(posterior$error^2 + prior$error^2)),
    is_bound = is_bound | factor < smallest
  )
}

# Sampling takes `draws`, and up to `most` while the error of the log is above `goal`.
order_mass <- function(theory, counts, draws, most, goal, seed) {
  request <- list(draws = as.integer(draws), most_draws = as.integer(most), goal = goal, seed = seed)
  call_for_people(rust_order_mass, theory, counts, request, "Weighing")
}

call_for_people <- function(entry, theory, counts, request, label) {
  arguments_of <- function(people) {
    own <- lapply(counts[c("wins", "trials")], function(x) as.vector(matrix(x, counts$pairs)[, people]))
    list(theory, c(own, counts["pairs"], request))
  }
  call_for_units(entry, length(counts$wins) / counts$pairs, arguments_of, label)
}

# The share of the cube that meets the triangle inequalities, and its relative error. It is exact for
# three options, and for four and five from 500 million draws of `order_mass()`.
triangle_volumes <- list(`3` = c(2 / 3, 0), `4` = c(0.25, 8e-5), `5` = c(0.047985, 2e-4))

prior_order_mass <- function(theory, pairs, draws, seed) {
  known <- if (theory$kind %in% c("triangle", "mixture")) triangle_volumes[[as.character(theory$options)]]
  if (!is.null(known)) {
    return(list(log = log(known[1]), error = known[2]))
  }
  none <- list(wins = numeric(pairs), trials = numeric(pairs), pairs = pairs)
  prior <- order_mass(theory, none, draws, max(draws, 4e7), 0.01, seed)
  if (prior$log == -Inf) {
    abort(
      "model", "None of ", big_number(prior$draws), " uniform draws meets the theory, so it has no Bayes factor.",
      hint = "Its inequalities may contradict each other, or force an equality. `draws = 0` tests it without one."
    )
  }
  prior
}

#' @rdname test_transitivity
#' @export
tidy.cogchoice_transitivity <- function(x, type = "tests", ...) {
  check_no_dots(...)
  x[[check_one_of(type, "type", c("tests", "pairs", "triples"))]]
}

#' @export
print.cogchoice_transitivity <- function(x, digits = 3, ...) {
  shown <- as.data.frame(x$tests)
  source <- c(bootstrap = " bootstrap replicates", chibar = " draws of a chi-bar-square")[[shown$test[1]]]
  writeLines(
    c(paste0("Tests of transitivity", if (x$times > 0) paste0(", with p from ", big_number(x$times), source)), "")
  )
  shown$G2 <- round(shown$G2, digits)
  shown$bayes_factor <- paste0(ifelse(shown$is_bound %in% TRUE, "< ", ""), significant(shown$bayes_factor, digits))
  shown$std.error <- significant(shown$std.error, 2)
  print(shown[!names(shown) %in% c("test", "is_bound")], digits = digits, row.names = FALSE)
  invisible(x)
}
