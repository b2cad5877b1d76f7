#' Multinomial processing trees
#'
#' Builds a multinomial processing tree (MPT) model from a file or from text. The text is parsed,
#' never evaluated as R code. Each tree must sum to 1, and the model must be identified.
#'
#' A category's probability is the sum over its branches \eqn{i} of
#' \eqn{c_i \prod_s \theta_s^{a_{is}} (1 - \theta_s)^{b_{is}}}, where the exponents count how often the branch
#' takes each side of process \eqn{s}. Each tree's counts are multinomial.
#'
#' @section Formats:
#' `#` starts a comment in all three.
#'
#' * **Easy** (MPTinR): a line for each category, and a blank line between trees. A comment on a
#'   line of its own also ends a tree that is complete.
#' * **EQN** (multiTree, HMMTree, TreeBUGS): a line `tree category product` for each branch, with or
#'   without a header line. A category name
#'   that several trees use becomes `tree_category`.
#' * **String** (Purdy & Batchelder, 2009): a parameter followed by its two subtrees, with numbers
#'   for categories, as in `"p q r 1 2 r 3 4 4"`. Several trees may follow each other.
#'
#' Equations may hold numbers, `+`, `-`, `*`, `/`, brackets and powers with a numeric exponent.
#' They may hold `pnorm()`, `exp()`, `log()` and `sqrt()` if `bounds` states the range of each
#' parameter inside one.
#'
#' @section Restrictions:
#' Each is a chain of parameters and numbers joined by `=`, `<` or `>`: `Do = Dn`, `g = 0.5`,
#' `G1 < G2 < G3`, `g < 0.3`, `e1 = e2 < 0.5`. Their order does not matter, any partial order can be
#' stated, and orders include equality. Equal parameters are reported under the last of their names,
#' and can be given under any.
#'
#' @section Data:
#' A vector of counts, a matrix or data frame with a row for each person, or the path of a multiTree
#' `.mdt` file. [counts_from_categories()] converts data with a row for each trial.
#'
#' * If the columns have the names of the model's categories, they are matched by name, and other
#'   columns may be present. Columns with only some of those names are refused.
#' * Categories without names (easy format, strings, numbered EQN) are matched by number if the
#'   columns are numbered likewise, and otherwise take the numeric columns in order. Predictors, `by`
#'   columns and columns named `id`, `subject`, `participant`, `person` or `row` are not counted.
#'   `counts` picks the columns where that is not enough. A fit prints the columns that it took.
#' * Print an EQN model to see the order of its categories, and see `order`.
#'
#' Rows are fitted separately. `glance(fit, summed = TRUE)` sums those fits, and
#' `fit(..., pooled = TRUE)` fits the summed counts. With any formula, even `. ~ 1`, there is one joint
#' fit, to a data frame with a row for each person and condition. A tree without counts has no
#' degrees of freedom, and a parameter that only it holds is `NA`.
#'
#' @param model String: the path of a file. Or a character vector: the model's text.
#' @param ... Formulas for parameters, such as `g ~ condition`. See [cogchoice-parameters].
#' @param restrictions The path of a file, or a character vector or list of restrictions.
#' @param format String: `"easy"`, `"eqn"` or `"string"`. By default, the one that the text fits.
#' @param order String: the order of an EQN file's trees and categories, and so of counts without
#'   names: `"sorted"`, as in MPTinR, or `"file"`, as they first appear. `NULL` sorts them, but
#'   refuses counts without names if either order could be meant.
#' @param conditions Vector of labels, or `NULL`. Copies the trees for each condition, whose name is
#'   appended to those of the parameters and categories: `g_young`, `Hit_young`. A restriction on the
#'   plain names holds in every condition.
#' @param shared Character vector: the parameters that all conditions share.
#' @param counts Character or numeric vector: the names or positions of the data's columns of
#'   counts, in the model's order.
#' @param bounds Named list with a numeric lower and upper bound for each parameter that is not a
#'   probability. The name `.` stands for all others.
#' @param allow_unidentified Logical: build the model even if it is not identified? A model with
#'   formulas is checked when it is fitted, since that depends on the design.
#' @inheritParams lba_model
#' @inherit lba_model return
#' @references
#' Riefer, D. M., & Batchelder, W. H. (1988). *Psychological Review, 95*, 318-339.
#'
#' Purdy, B. P., & Batchelder, W. H. (2009). *Journal of Mathematical Psychology, 53*, 547-561.
#' @seealso [mpt_2ht()] and other common models, [write_mpt()], [plot.cogchoice_mpt()], and
#'   `vignette("mptinr")`.
#' @examples
#' model <- mpt_model(
#'   c("Do + (1 - Do) * g", "(1 - Do) * (1 - g)", "", "(1 - Dn) * g", "Dn + (1 - Dn) * (1 - g)"),
#'   restrictions = "Dn = Do"
#' )
#' model
#' fit(model, c(75, 25, 30, 70))
#'
#' detection <- mpt_model("1 - pnorm(c - d)\npnorm(c - d)\n\n1 - pnorm(c)\npnorm(c)",
#'   bounds = list(. = c(-Inf, Inf))
#' )
#' coef(fit(detection, c(75, 25, 30, 70)))
#' @export
mpt_model <- function(model, ..., restrictions = NULL, format = NULL, order = NULL, conditions = NULL, shared = NULL,
                      counts = NULL, fixed = NULL, bounds = NULL, allow_unidentified = FALSE) {
  formulas <- collect_formulas(...)
  text <- read_text(model, "model")
  rules <- read_text(restrictions %||% character(), "restrictions")
  trees <- copy_trees(read_trees(text, format, order), conditions, shared)
  links <- copy_links(parse_restrictions(rules), trees)
  ranges <- symbol_ranges(trees, bounds, c(constant_names(links), names(fixed)))
  solved <- solve_restrictions(links, ranges, rules$source)
  arguments <- list(
    model = text$lines, formulas = formulas, restrictions = rules$lines, format = trees$format, order = order,
    conditions = conditions, shared = shared, counts = counts, fixed = fixed, bounds = bounds,
    allow_unidentified = check_flag(allow_unidentified, "allow_unidentified")
  )
  built <- new_model(
    "mpt", describe_trees(trees), arguments, NULL, solved$parameters,
    settings = list(
      equations = trees$equation, tree_starts = c(0L, cumsum(rle(trees$tree)$lengths)),
      symbols = trees$symbols, parameter_of = solved$parameter_of
    ),
    orders = solved$orders, aliases = solved$aliases,
    specification = list(formulas = formulas, fixed = c(solved$constants, check_named_numbers(fixed, "fixed"))),
    categories = trees[c("tree", "category", "named", "sorted")]
  )
  check_fixed_in_range(built$parameters)
  built$operations <- check_tree_sums(built, trees, text$source)
  if (!allow_unidentified && length(built$formulas) == 0) {
    check_identified(design_study(built), built$parameters$name)
  }
  built
}

describe_trees <- function(trees) {
  by_tree <- vapply(split(trees$category, factor(trees$tree, unique(trees$tree))), toString, "", width = 100)
  c(
    paste0("MPT with ", count_of(length(unique(trees$tree)), "tree"), " and ", length(trees$tree), " categories"),
    if (trees$format == "eqn") paste("Categories:", enumerate(paste0(names(by_tree), " (", by_tree, ")"), 20))
  )
}

# A row for each name in the equations, with its range.
symbol_ranges <- function(trees, bounds, held) {
  bounds <- check_bounds_list(bounds)
  known <- list(name = trees$symbols, kin = trees$kin)
  stated <- expand_kin(bounds[names(bounds) != "."], known, "`bounds`")
  lacking <- setdiff(trees$symbols[trees$in_call], c(names(stated), held))
  if (length(lacking) > 0 && is.null(bounds[["."]])) {
    abort(
      "parameter", "State `bounds` for ", enumerate(code(lacking), 10), ", since a parameter inside a function need ",
      "not be a probability.",
      hint = "For example: `bounds = list(sigma = c(0, Inf), . = c(-Inf, Inf))`."
    )
  }
  range <- function(name, in_call) {
    default <- bounds[["."]] %||% if (in_call) c(-Inf, Inf) else c(0, 1)
    check_bound(stated[[name]] %||% default, list(name = name, least = -Inf, most = Inf, value = NA))
  }
  ends <- matrix(as.double(unlist(Map(range, trees$symbols, trees$in_call))), 2)
  c(known, list(lower = ends[1, ], upper = ends[2, ]))
}

check_fixed_in_range <- function(parameters) {
  bad <- which(parameters$value < parameters$lower | parameters$value > parameters$upper)[1]
  if (!is.na(bad)) {
    abort(
      "parameter", "`fixed` gives ", code(parameters$name[bad]), " the value ", parameters$value[bad],
      ", but the restrictions keep it within ", describe_range(parameters$lower[bad], parameters$upper[bad], FALSE), "."
    )
  }
}

# Returns the operations that a Jacobian of all trees takes.
check_tree_sums <- function(model, trees, source) {
  parameters <- model$parameters
  # An equation may be undefined at a point, so each tree is tried at three.
  from <- ifelse(is.finite(parameters$lower), parameters$lower, pmin(parameters$upper, 1) - 1)
  width <- pmin(parameters$upper - from, 1)
  sums <- lapply(1:3, function(seed) {
    values <- from + width * (0.2 + 0.6 * rust_uniforms(nrow(parameters), seed))
    call_core(
      function(...) rust_tree_sums(model$settings, ifelse(is.na(parameters$value), values, parameters$value)),
      brief = TRUE
    )
  })
  check_limit(sum(sums[[1]]$operations), limits$operations, "operations for each gradient")
  totals <- do.call(cbind, lapply(sums, `[[`, "sum"))
  wrong <- which(rowSums(abs(totals - 1) > 1e-6, na.rm = TRUE) > 0 | rowSums(!is.na(totals)) == 0)
  if (length(wrong) > 0) {
    first <- model$settings$tree_starts[wrong] + 1
    abort(
      "model", "The probabilities of a tree must sum to 1, but those of ",
      enumerate(paste0("tree ", trees$tree[first], " (", source, ", line ", trees$line[first], ")")), " do not.",
      hint = paste0(
        "For some values, the first sums to ",
        format(totals[wrong[1], which.max(abs(c(totals[wrong[1], ], 1) - 1))], digits = 7),
        ". Look for a missing branch, a misspelt name, or a misplaced blank line."
      )
    )
  }
  sum(sums[[1]]$operations)
}

# A study of one person with a count in every category.
design_study <- function(model) {
  prepared <- prepare(without_effects(model), as_model_data(model, NULL), observed = FALSE)
  core_study(prepared, rep(100, length(prepared$sets$of_row)))
}

check_identified <- function(study, names, hint = "Restrict these parameters, or set `allow_unidentified = TRUE`.") {
  flags <- call_core(
    rust_unidentified, study, label = "Checking", brief = length(study$response) * length(names) < 2000
  )
  if (any(flags)) {
    abort(
      "model", "The model is not identified: the data cannot determine ", enumerate(code(names[flags]), 20), ".",
      hint = hint, fields = list(parameters = names[flags])
    )
  }
}

check_mpt <- function(model) {
  if (!inherits(model, "cogchoice_mpt")) {
    abort_type("model", "a model from `mpt_model()`", model)
  }
  model
}

#' @export
default_starts.cogchoice_mpt <- function(model, prepared) { # nolint: object_name.
  min(max(4 * sum(prepared$coefficients$free) - 16, 12), 100)
}
