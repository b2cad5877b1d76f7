#' True-and-error models
#'
#' Each unit, a person or a block of one person's trials, has a true pattern \eqn{t} of preferences over several
#' problems, and answers each of them more than once. Every answer is wrong independently, at a rate of at most 1/2:
#' \deqn{P(x_1, \ldots, x_R) = \sum_t \pi_t \prod_r \prod_j P(x_{rj} \mid t_j)}
#' The replicates' disagreements give the error rates, and what is left is the mixture of true patterns.
#'
#' | parameter | meaning |
#' |---|---|
#' | `pi_000`, `pi_001`, ... | the share of units with this true pattern; `pi` names them all |
#' | `e` | with `errors = "one"`: the error rate |
#' | `e_1`, `e_2`, ... | with `"per_problem"`: each problem's; `e` names them all |
#' | `e0_1`, `e1_1`, ... | with `"per_state"`: each problem's if the true digit is 0, and if it is 1 |
#' | `p_1`, `p_2`, ... | with `independent = TRUE`, alone: the chance of answering 1 |
#'
#' The shares sum to 1, and values that you give are scaled to do so. They take no formula: use `by` for
#' groups. Their default prior is uniform over all mixtures. Errors per state are poorly determined unless the true
#' digits depend on each other.
#'
#' Test the model against the data first, and then a special case against the model. Cells are sparse and
#' special cases lie on a bound, so chi-square p-values are rough. [bootstrap_fit()] gives a Monte Carlo test of fit,
#' and with `type = "nonparametric"` intervals for the shares. [anova()][anova.cogchoice_fit()] tests a special
#' case by simulation. `plot(fit, type = "patterns")` draws the shares.
#'
#' @param formula A formula `counts ~ pattern | table`, for data like those of [patterns_from_trials()]. A table has
#'   a row for each of its cells, of which there may be 4,096.
#' @param ... Formulas for error rates, such as `e ~ condition`. See [cogchoice-parameters].
#' @param problems List with a vector of two options for each digit, in which 0 chooses the first. Or their number,
#'   if they are not pairs of common options. At most 8; a fit takes seconds for 6, and minutes for 8.
#' @param replicates Whole number of answers to each problem, from 2 to 100.
#' @param errors String: `"one"`, `"per_problem"` or `"per_state"`.
#' @param transitive Logical: exclude the true patterns that contain a cycle? These follow from `problems`.
#' @param exclude Character vector of further true patterns to exclude, such as `c("01", "10")`, or `NULL`.
#' @param independent Logical: instead, the rival in which all answers are independent?
#' @inheritParams patterns_from_trials
#' @inheritParams lba_model
#' @inherit lba_model return
#' @references Birnbaum, M. H. (2011). *Psychological Review, 118*, 675-683.
#' @seealso [test_transitivity()], `vignette("transitivity")`.
#' @examples
#' model <- true_error_model(
#'   n ~ pattern | set_id, problems = list(c("a", "b"), c("b", "c"), c("a", "c"))
#' )
#' truth <- c(pi = 0.1, pi_001 = 0.3, e = 0.1)
#' simulated <- simulate(model, seed = 1, data = patterns_from_matrix(matrix(5, 8, 8)), params = truth)
#' f <- fit(model, simulated, seed = 1)
#' anova(update(f, transitive = TRUE), f, times = 100, seed = 1)
#' plot(f, type = "patterns")
#' @export
true_error_model <- function(formula, ..., problems = NULL, replicates = 2, errors = "per_problem", form = "full",
                             transitive = FALSE, exclude = NULL, independent = FALSE, fixed = NULL, bounds = NULL) {
  formulas <- collect_formulas(...)
  parts <- split_formula(formula)
  if (length(labels(parts$right)) != 1) {
    abort("formula", "The model takes one term before the bar, which names the cells, as in `n ~ pattern | set_id`.")
  }
  problems <- check_problems(problems)
  count <- if (is.list(problems)) length(problems) else problems
  replicates <- check_replicated(check_whole(replicates, "replicates", upper = 100))
  cells <- pattern_cells(count, replicates, form)
  parts[c("names_options", "most_options", "any_counts")] <- list(TRUE, limits$cells, TRUE)
  arguments <- list(
    formula = formula, formulas = formulas, problems = problems, replicates = replicates, errors = errors, form = form,
    transitive = transitive, exclude = exclude, independent = independent, fixed = fixed, bounds = bounds
  )
  patterns <- true_patterns(problems, count, check_flag(transitive, "transitive"), exclude)
  check_flag(independent, "independent")
  structure <- if (independent) independent_structure(count) else mixed_structure(patterns, count, errors)
  names <- vapply(structure$parameters, `[[`, "", "name")
  operations <- as.double(length(cells)) * length(structure$patterns) * length(names)
  check_limit(operations, limits$operations, "operations for each gradient (cells x true patterns x parameters)")
  model <- new_model(
    "true_error", c(paste(structure$title, "for", describe_problems(problems)), deparse1(formula)), arguments, parts,
    structure$parameters,
    settings = list(
      replicates = replicates, form = form, independent = independent, patterns = structure$patterns,
      shares = structure$patterns, errors = match(structure$errors, names) - 1L
    ),
    cells = cells, patterns = if (!independent) patterns, operations = operations
  )
  check_shares(model)
}

true_patterns <- function(problems, count, transitive, exclude) {
  labels <- binary_labels(count)
  if (!is.null(exclude) && !(is.character(exclude) && all(exclude %in% labels))) {
    abort_type("exclude", paste("patterns in quotes, such as", quoted(labels[2])), exclude)
  }
  is_cyclic <- if (is.list(problems)) apply(pattern_digits(count), 1, has_cycle, problems) else FALSE
  if (transitive && !any(is_cyclic)) {
    abort(
      "model", "No pattern of these problems has a cycle, so they cannot test transitivity.",
      hint = "Give `problems` as pairs of options that close a ring, such as a and b, b and c, a and c."
    )
  }
  excluded <- labels %in% exclude | (transitive & is_cyclic)
  if (all(excluded)) {
    abort("model", "Every true pattern is excluded.")
  }
  data.frame(pattern = labels, parameter = paste0("pi_", labels), is_cyclic = is_cyclic, excluded = excluded)
}

has_cycle <- function(digits, problems) {
  options <- unique(unlist(problems))
  arrows <- matrix(match(unlist(problems), options), ncol = 2, byrow = TRUE)
  arrows[digits == 1, ] <- arrows[digits == 1, 2:1]
  anyDuplicated(graph_of_arrows(arrows, length(options))) > 0
}

# `errors` names two parameters for each problem. `patterns` count from 0, and so do their shares' parameters.
mixed_structure <- function(patterns, count, errors) {
  rates <- switch(check_one_of(errors, "errors", c("one", "per_problem", "per_state")),
    one = rep("e", 2 * count),
    per_problem = paste0("e_", rep(seq_len(count), each = 2)),
    per_state = paste0("e", 0:1, "_", rep(seq_len(count), each = 2))
  )
  values <- ifelse(patterns$excluded, 0, if (sum(!patterns$excluded) == 1) 1 else NA)
  meanings <- paste0("share of this true pattern", ifelse(patterns$is_cyclic, ", a cycle", ""))
  list(
    title = "True-and-error model", errors = rates, patterns = seq_len(nrow(patterns)) - 1L,
    parameters = unname(c(
      Map(parameter, patterns$parameter, meanings, values, kin = "pi"),
      lapply(unique(rates), parameter, "error rate", most = 0.5, kin = "e")
    ))
  )
}

# Everyone has the true pattern 0, and so errs by answering 1.
independent_structure <- function(count) {
  names <- paste0("p_", seq_len(count))
  list(
    title = "Independent answers", errors = rep(names, each = 2), patterns = 0L,
    parameters = lapply(names, parameter, "chance of answering 1", most = 1, kin = "p")
  )
}

check_shares <- function(model) {
  names <- model$patterns$parameter
  values <- model$parameters$value[match(names, model$parameters$name)]
  is_varied <- any(names %in% c(names(model$formulas), varying_parameters(model))) || has_own_bounds(model, names)
  if (is_varied || (anyNA(values) && any(values > 0, na.rm = TRUE)) || anyNA(values[model$patterns$excluded])) {
    abort(
      "parameter", "The shares `pi` take no formula or bounds, and can be fixed only at 0, or all together.",
      hint = "Use `by` for groups, and `exclude` for patterns that cannot occur."
    )
  }
  model
}

#' @export
read_data.cogchoice_true_error <- function(model, data, by, observed, encoding) { # nolint: object_name, object_length.
  read <- NextMethod()
  sets <- read$sets
  cell <- label_positions(read$option$labels, model$cells)
  hint <- paste0(
    "With these `problems`, `replicates` and `form`, the cells are ", enumerate(quoted(model$cells), 3), "."
  )
  if (any(cell == 0)) {
    abort_rows(read$option$name, "is not a cell of the table", which(cell == 0), hint)
  }
  if (any(sets$sizes < length(model$cells))) {
    abort_sets(
      read$option$name, "lacks cells in the table that begins", sets$first_row[sets$sizes < length(model$cells)], sets,
      hint = "Give every cell a row, with a count of 0 if it never occurred."
    )
  }
  problems <- model$arguments$problems
  other <- if (is.list(problems)) setdiff(data[["problems"]], describe_problems(problems))
  if (length(other) > 0) {
    abort("data", "The table is for the problems ", other[1], ", but the model for ", describe_problems(problems), ".")
  }
  read$sets <- sort_within_sets(sets, cell)
  read$attributes <- list(numeric(length(cell)))
  read
}

#' @export
family_priors.cogchoice_true_error <- function(model) { # nolint: object_name, object_length.
  list(pi = prior_gamma(1, 1))
}

#' @export
default_starts.cogchoice_true_error <- function(model, prepared) { # nolint: object_name, object_length.
  if (model$settings$independent) NextMethod() else if (model$operations > 5e6) 4 else 40
}
