# Reads columns from users' data, refusing what is missing.

check_columns <- function(names, data, hint = NULL) {
  absent <- setdiff(names, names(data))
  if (length(absent) > 0) {
    # The names show a file that was read with the wrong separator or header.
    present <- if (length(data) > 0) paste0("It has ", enumerate(code(names(data)), 10), ".")
    abort(
      "data", "`data` has no column ", code(absent[1]), ".",
      hint = c(did_you_mean(absent[1], names(data)) %||% present, hint), fields = list(column = absent[1])
    )
  }
  twice <- intersect(names, names(data)[duplicated(names(data))])
  if (length(twice) > 0) {
    abort("data", "`data` has two columns named ", code(twice[1]), ".", fields = list(column = twice[1]))
  }
}

named_columns <- function(names, data) {
  check_columns(names, data)
  columns <- as.list(data)[names]
  Map(check_complete, columns, names(columns))
}

# As in `lm()`, a variable may come from the formula's environment.
evaluate_terms <- function(terms, data) {
  variables <- data_variables(attr(terms, "variables"))
  outside <- mget(setdiff(variables, names(data)), environment(terms), ifnotfound = list(NULL), inherits = TRUE)
  check_columns(setdiff(variables, names(Filter(Negate(is.null), outside))), data)
  frame <- tryCatch(stats::model.frame(terms, data, na.action = stats::na.pass), error = function(error) {
    # A missing column named `q` or `t` resolves to a function.
    check_columns(names(Filter(is.function, outside)), data)
    abort("data", "Cannot evaluate ", code(deparse1(terms[[2]])), ": ", conditionMessage(error), ".")
  })
  replayed <- attr(frame, "terms")
  if (is.null(attr(terms, "predvars")) && !identical(attr(replayed, "predvars"), attr(terms, "variables"))) {
    # `poly()` at first gives equal values results that differ in their last bits.
    return(evaluate_terms(replayed, data))
  }
  if (nrow(frame) != nrow(data) || any(vapply(frame, NROW, 0) != nrow(data))) {
    abort("data", code(deparse1(terms[[2]])), " must have a value for each row of `data`.")
  }
  Map(check_complete, frame, names(frame))
  frame
}

# `all.vars()` would count the field in `scales$p` as a variable.
data_variables <- function(expression) {
  if (rlang::is_call(expression, c("$", "@"))) {
    return(data_variables(expression[[2]]))
  }
  if (is.call(expression) && !rlang::is_call(expression, c("::", "function"))) {
    return(unique(as.character(unlist(lapply(as.list(expression)[-1], data_variables)))))
  }
  if (is.symbol(expression)) all.vars(expression)
}

check_complete <- function(x, name, describe = function(row) NULL) {
  if (!is.atomic(x) && !inherits(x, "POSIXlt")) {
    abort("data", code(name), " must be a plain column, not ", describe_value(x), ".", fields = list(column = name))
  }
  complete <- if (is.double(x)) all_within(x, -largest, largest) else !anyNA(x)
  if (!complete) {
    bad <- if (is.double(x)) !is.finite(x) else is.na(x)
    rows <- unique((which(bad) - 1L) %% NROW(x) + 1L)
    abort_rows(
      name, if (all(is.na(x[bad]))) "is missing" else "is not finite", rows,
      hint = c(describe(rows[1]), "Correct these rows, or remove their whole sets: no row is dropped for you.")
    )
  }
  x
}

numeric_column <- function(x, name) {
  if (!is.numeric(x) || NCOL(x) != 1) {
    words <- if (is.character(x) || is.factor(x)) which(is.na(suppressWarnings(as.numeric(as.character(x)))))
    abort(
      "data", code(name), " must be a numeric column, not <", class(x)[length(class(x))], ">.",
      hint = if (length(words) > 0) paste0(
        "It has text such as ", quoted(x[words[1]]), " in ", describe_rows(words), "."
      ),
      fields = list(column = name)
    )
  }
  as.double(x)
}

attribute_columns <- function(frame, less_is_better) {
  columns <- Map(numeric_column, frame, names(frame))
  for (name in names(less_is_better)) {
    worst <- less_is_better[[name]]
    if (!all_within(columns[[name]], -Inf, worst)) {
      problem <- paste0("is above ", worst, ", its value in `less_is_better`,")
      abort_rows(name, problem, which(columns[[name]] > worst))
    }
    columns[[name]] <- worst - columns[[name]]
  }
  columns
}

check_less_is_better <- function(less_is_better, attributes) {
  if (is.character(less_is_better)) {
    abort(
      "argument", "`less_is_better` needs each attribute's worst value, from which it is subtracted.",
      hint = "For example: `less_is_better = c(price = 100)`."
    )
  }
  worst <- check_named_numbers(less_is_better, "less_is_better")
  unknown <- setdiff(names(worst), attributes)
  if (length(unknown) > 0) {
    abort(
      "argument", "`less_is_better` names ", code(unknown[1]), ", which is not an attribute.",
      hint = paste0("The attributes are ", enumerate(code(attributes), 20), ".")
    )
  }
  if (!all(is.finite(worst))) {
    abort("argument", "`less_is_better` must be finite.")
  }
  worst
}

check_new_columns <- function(added, kept) {
  clash <- c(intersect(added, kept), added[duplicated(added)])
  if (length(clash) > 0) {
    abort("data", "The result would have two columns named ", code(clash[1]), ".", hint = "Rename one of them.")
  }
}

is_blank <- function(x) {
  if (is.character(x) || is.factor(x)) is.na(x) | x == "" else is.na(x)
}
