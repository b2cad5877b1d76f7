# What the classical models read beyond sets and options: ties, the first option, and aspects.

#' @export
read_data.cogchoice_classical <- function(model, data, by, observed, encoding) { # nolint: object_name, object_length.
  read <- NextMethod()
  is_tie <- find_ties(model, read$option, read$sets)
  if (model$has_ties) {
    read$sets <- sort_within_sets(read$sets, is_tie)
    sorted <- in_core_order(seq_along(is_tie), read$sets)
    # A tie borrows the predictors of its pair's first row.
    source <- replace(seq_along(is_tie), is_tie, sorted[3 * read$sets$of_row[is_tie] - 2])
    read$predictors$data <- vctrs::vec_slice(data, source)
    read$is_tie <- is_tie
  }
  if (!is.null(model$first)) {
    read$attributes$first <- read_first(model$first, read$predictors$data, read$sets, is_tie)
  }
  aspects <- model$arguments[["aspects"]]
  if (isTRUE(model$settings[["overlap"]])) {
    check_all_pairs(
      read$option$name, read$sets, "The overlap form is for pairs. Use `overlap = FALSE` for larger sets."
    )
    kind <- label_positions(read$option$labels, names(aspects))
    read$predictors$data$similar_pair <- similar_pairs(kind, aspects, read$sets)
  } else if (length(model$shared) > 0) {
    check_aspect_work(model, read$sets)
    read$attributes$kind <- as.double(label_positions(read$option$labels, names(aspects)))
  }
  read
}

# The sets, options and responses, for tests that take Luce's data and fit no model.
read_luce_data <- function(formula, data, by) {
  model <- luce_model(formula)
  read <- read_data(model, check_data(data), check_names(by, "by"), observed = TRUE, encoding = NULL)
  read$model <- model
  warn_if_suspicious(read)
  read
}

find_ties <- function(model, option, sets) {
  labels <- option$labels
  is_tie <- if (!is.null(model$tie_label) && (model$has_ties || !is.numeric(labels))) labels == model$tie_label
  if (!model$has_ties) {
    if (any(is_tie)) {
      abort_rows(option$name, paste("has the label", quoted(model$tie_label)), which(is_tie), hint = paste(
        "Set `ties` in `luce_model()` or `thurstone_model()` to model ties.",
        "If this is the name of an option, set `tie = NULL`."
      ))
    }
    return(FALSE)
  }
  wrong <- sets$sizes != 3 | set_sums(is_tie %||% logical(length(labels)), sets) != 1
  if (any(wrong)) {
    abort_sets(
      option$name, paste("does not have two options and a", quoted(model$tie_label %||% "tie")), sets$first_row[wrong],
      sets, hint = "With `ties`, every set is a pair with a third row for its ties, even if there were none."
    )
  }
  is_tie
}

read_first <- function(name, data, sets, is_tie) {
  first <- named_columns(name, data)[[1]]
  if (!is_response_type(first) || !all(first %in% 0:1)) {
    abort(
      "data", code(name), " must be TRUE for the option that came first, and FALSE for the others.",
      hint = "Make such a column with `position == 1` or `option == home`.", fields = list(column = name)
    )
  }
  first <- as.double(first & !is_tie)
  twice <- set_sums(first, sets) > 1
  if (any(twice)) {
    abort_sets(name, "marks two options of a set as first", which(twice[sets$of_row] & first > 0), sets)
  }
  first
}

check_all_pairs <- function(name, sets, hint) {
  if (max(sets$sizes) > 2) {
    abort_sets(name, "has a set of more than two options", sets$first_row[sets$sizes > 2], sets, hint)
  }
}
