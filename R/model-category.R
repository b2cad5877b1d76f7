#' Exemplar and prototype models of categories
#'
#' A stimulus has a value on each of several binary features. Its similarity to a stored item is the
#' product, over the features in which they differ, of a parameter `s` from 0 to 1. A category's
#' evidence is the summed similarity to its stored items, and is turned into a choice by Luce's rule:
#' \deqn{P(A \mid x) = \frac{b_A E_A^\gamma}{\sum_K b_K E_K^\gamma}}
#' The exemplar model stores every training stimulus (Medin & Schaffer, 1978), and the prototype model
#' one item for each category.
#'
#' | parameter | meaning | default |
#' |---|---|---|
#' | `s_d1`, `s_d2`, ... | similarity left by a mismatch in this feature; `s` names them all | free |
#' | `gamma` | how strongly the evidence decides | fixed at 1 |
#' | `bias` | a category's response bias | fixed at 1; free it with `bias ~ option` |
#'
#' The prototype model's `gamma` cannot be estimated together with all of `s`.
#'
#' @param formula A formula `response ~ feature + feature | set`. A set is one stimulus, with a row for
#'   each category that could be named. Each feature has two values, of any type.
#' @param exemplars,prototypes A data frame with a row for each stored item: its features and its category.
#' @param category String: the column of `exemplars` or `prototypes` that names the category.
#' @param option String: the column of the data that names each row's category.
#' @param ... Formulas for parameters, such as `gamma ~ 1` or `s ~ block`. See [cogchoice-parameters].
#' @inheritParams lba_model
#' @inherit lba_model return
#' @references Medin, D. L., & Schaffer, M. M. (1978). *Psychological Review, 85*, 207-238.
#' @seealso [qualitative_test()], [five_four], `vignette("classical")`.
#' @examples
#' design <- choices_from_wide(five_four, choice = NULL, options = c("A", "B"))
#' exemplar <- exemplar_model(
#'   n ~ d1 + d2 + d3 + d4 | stimulus, exemplars = subset(five_four, !is.na(category))
#' )
#' simulated <- simulate(exemplar, seed = 1, data = design, params = c(s = 0.3), size = 100)
#'
#' ideals <- data.frame(category = c("A", "B"), d1 = 1:0, d2 = 1:0, d3 = 1:0, d4 = 1:0)
#' prototype <- prototype_model(n ~ d1 + d2 + d3 + d4 | stimulus, prototypes = ideals)
#' compare_fits(
#'   exemplar = fit(exemplar, simulated, seed = 1), prototype = fit(prototype, simulated, seed = 1)
#' )
#' @export
exemplar_model <- function(formula, ..., exemplars = NULL, category = "category", option = "option", fixed = NULL,
                           bounds = NULL) {
  formulas <- collect_formulas(...)
  parts <- split_formula(formula)
  new_category_model("exemplar", "Exemplar model", parts, list(
    formula = formula, formulas = formulas, exemplars = exemplars, category = category, option = option, fixed = fixed,
    bounds = bounds
  ))
}

#' @rdname exemplar_model
#' @export
prototype_model <- function(formula, ..., prototypes = NULL, category = "category", option = "option", fixed = NULL,
                            bounds = NULL) {
  formulas <- collect_formulas(...)
  parts <- split_formula(formula)
  new_category_model("prototype", "Prototype model", parts, list(
    formula = formula, formulas = formulas, prototypes = prototypes, category = category, option = option,
    fixed = fixed, bounds = bounds
  ))
}

new_category_model <- function(family, title, parts, arguments) {
  features <- vapply(term_variables(parts$right), deparse1, "")
  if (length(features) == 0) {
    abort("formula", "The model needs features before the bar, as in `n ~ d1 + d2 | stimulus`.")
  }
  check_limit(length(features), limits$attributes, "features")
  parts$option <- check_name(arguments$option, "option", optional = FALSE)
  stored <- read_stored(arguments, paste0(family, "s"), parts$right)
  parameters <- c(
    lapply(member_names("s", features), parameter, "similarity after a mismatch", most = 1, kin = "s"),
    list(
      parameter("gamma", "how strongly evidence decides", 1, positive = TRUE),
      parameter("bias", "response bias", 1, positive = TRUE, by_option = TRUE, relative = TRUE)
    )
  )
  model <- new_model(
    family, c(title, deparse1(arguments$formula)), arguments, parts, parameters,
    settings = list(items = unname(stored$items), similarities = seq_along(features) - 1L),
    category_labels = names(stored$items), feature_values = stored$values, draws_counts = TRUE
  )
  `class<-`(model, append(class(model), "cogchoice_category", 1))
}

# Each category's items, one after another, and the `values` that each feature's codes stand for.
read_stored <- function(arguments, name, terms) {
  items <- arguments[[name]]
  if (!is.data.frame(items) || nrow(items) == 0) {
    abort_type(name, "a data frame with a row for each stored item", items)
  }
  category <- check_name(arguments$category, "category", optional = FALSE)
  absent <- setdiff(c(category, data_variables(terms[[2]])), names(items))
  if (length(absent) > 0) {
    abort("data", code(name), " has no column ", code(absent[1]), ".", hint = did_you_mean(absent[1], names(items)))
  }
  if (any(is_blank(items[[category]]))) {
    hint <- paste("Leave transfer stimuli out of", paste0(code(name), "."))
    abort_rows(category, paste("of", code(name), "is missing"), which(is_blank(items[[category]])), hint)
  }
  labels <- as_label(items[[category]])
  if (name == "prototypes" && anyDuplicated(labels)) {
    abort_rows(category, "of `prototypes` names a category again", which(duplicated(labels)))
  }
  frame <- evaluate_terms(terms, as.data.frame(items))
  values <- lapply(frame, function(x) unique(feature_labels(x)))
  codes <- do.call(rbind, Map(feature_codes, frame, names(frame), values))
  list(items = lapply(split(seq_along(labels), labels), function(rows) as.vector(codes[, rows])), values = values)
}

# TRUE and 1 are one value.
feature_labels <- function(x) {
  as_label(if (is.logical(x)) as.integer(x) else drop_classes(x))
}

feature_codes <- function(x, name, known) {
  distinct <- vctrs::vec_unique(x)
  labels <- feature_labels(distinct)
  values <- union(known, labels)
  if (length(values) > 2) {
    abort(
      "data", "The feature ", code(name), " must have two values, but has ", enumerate(quoted(values)), ".",
      hint = "Code it in the same way in the data and in the stored items.", fields = list(column = name)
    )
  }
  as.double(match(labels, values))[vctrs::vec_match(x, distinct)]
}

#' @export
model_attributes.cogchoice_category <- function(model, frame) { # nolint: object_name, object_length.
  Map(feature_codes, frame, names(frame), model$feature_values)
}

#' @export
read_data.cogchoice_category <- function(model, data, by, observed, encoding) { # nolint: object_name.
  read <- NextMethod()
  Map(check_constant_in_sets, read$attributes, names(read$attributes), list(read$sets))
  category <- label_positions(read$option$labels, model$category_labels)
  if (any(category == 0)) {
    hint <- paste0("The categories are ", enumerate(quoted(model$category_labels), 20), ".")
    abort_rows(read$option$name, "is not a category of the stored items", which(category == 0), hint)
  }
  read$attributes <- c(list(.category = category - 1), read$attributes)
  read
}

#' @export
family_priors.cogchoice_category <- function(model) { # nolint: object_name, object_length.
  list(gamma = prior_lognormal(0, 1), bias = prior_lognormal(0, 1))
}
