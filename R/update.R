#' Change a model, or fit it again
#'
#' A formula for a parameter replaces its formula or its fixed value, and a fixed value replaces a
#' formula. In `m ~ . + age`, the dot is the earlier formula.
#' `fixed` and `bounds` add to the earlier ones, which `NULL` removes. Every other argument replaces
#' its earlier value. A fit keeps its data, method and seed unless they are given.
#'
#' @param object A model or a fit.
#' @param ... Formulas for parameters, a new main formula, and named arguments of the model's
#'   constructor. For a fit, also named arguments of [fit()][fit.cogchoice_model()].
#' @return A model or a fit, like `object`.
#' @examples
#' model <- mlba_model(n ~ I(p / 10) + I(q / 10) | set)
#' update(model, beta ~ 1, fixed = c(I0 = 10))
#'
#' f <- fit(model, subset(trueblood_inference, experiment == "combined"), seed = 1)
#' update(f, method = "ls")
#' @export
update.cogchoice_model <- function(object, ...) {
  changes <- Filter(Negate(changes_nothing), rlang::list2(...))
  is_main <- vapply(changes, function(x) rlang::is_formula(x, lhs = TRUE) && has_bar(x), NA)
  names(changes) <- replace(rlang::names2(changes), is_main, "formula")
  added <- parameter_formulas(lapply(changes[names(changes) == ""], expand_dot, object))
  named <- changes[names(changes) != ""]
  arguments <- object$arguments
  fixed <- check_named_numbers(named[["fixed"]], "fixed")
  formulas <- parameter_formulas(arguments$formulas)
  formulas <- c(formulas[setdiff(names(formulas), c(names(added), names(fixed)))], added)
  arguments[names(Filter(is.null, named))] <- NULL
  kept <- check_named_numbers(arguments$fixed, "fixed")
  superseded <- names(kept) %in% names(fixed) | parameter_of(names(kept)) %in% c(names(added), names(fixed))
  named$fixed <- c(kept[!superseded], fixed)
  still_bounded <- setdiff(names(arguments$bounds), c(names(named$bounds), names(fixed)))
  named$bounds <- c(arguments$bounds[still_bounded], named$bounds)
  named <- Filter(Negate(is.null), named)
  arguments[names(named)] <- named
  arguments$formulas <- NULL
  with_name <- function(formula, name) rlang::new_formula(as.name(name), formula[[2]], environment(formula))
  formulas <- unname(Map(with_name, formulas, names(formulas)))
  do.call(paste0(object$family, "_model"), c(arguments, formulas))
}

changes_nothing <- function(x) {
  rlang::is_formula(x) && deparse1(x) == ". ~ ."
}

# In `m ~ . + age`, the dot is the parameter's present formula.
expand_dot <- function(formula, model) {
  if (rlang::is_formula(formula, lhs = TRUE) && "." %in% all.vars(formula[[3]])) {
    formula[[3]] <- stats::update.formula(whole_formula(model, deparse1(formula[[2]])), formula[-2])[[2]]
  }
  formula
}

#' @rdname update.cogchoice_model
#' @export
update.cogchoice_fit <- function(object, ...) {
  changes <- rlang::list2(...)
  arguments <- c(list(data = object$unpooled %||% object$data), object$search)
  for_fit <- rlang::names2(changes) %in% c(names(arguments), unlist(method_arguments))
  if (identical(changes[["method"]] %||% object$search$method, "bayes") != is_bayes(object)) {
    arguments[unlist(method_arguments)] <- NULL
  }
  model <- rlang::exec(update, object$model, !!!changes[!for_fit])
  if (length(object$model$arguments$formulas) > 0 && length(model$arguments$formulas) == 0) {
    # An MPT without formulas is fitted row by row, and a joint fit must stay one.
    model <- update(model, . ~ 1)
  }
  if (has_one_optimum(object$model, object$coefficients, object$search$method)) {
    # One start is enough only while there is one optimum.
    arguments$starts <- NULL
  }
  if (!all(for_fit)) {
    # It may name coefficients that the new model lacks.
    arguments$start <- NULL
  }
  arguments[names(changes)[for_fit]] <- changes[for_fit]
  rlang::exec(fit, model, !!!arguments)
}
