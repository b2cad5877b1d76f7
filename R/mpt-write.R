#' Write an MPT model
#'
#' Writes a model's trees for MPTinR, multiTree or TreeBUGS. EQN needs every equation to be a sum of
#' products of `x`, `(1-x)` and numbers; powers, brackets and complements of products are multiplied
#' out. The easy format keeps the order of the categories, with their names as comments.
#'
#' @param model A model from [mpt_model()].
#' @param file String: the path to write to, or `NULL` to write nothing.
#' @param format String: `"eqn"` or `"easy"`. By default EQN, unless `file` ends in `.model`.
#' @param restrictions String: the path to write the restrictions to, which the model's file cannot
#'   hold. If there are some and this is `NULL`, they are appended to the file as comments.
#' @return The lines of the model's file, invisibly if they were written.
#' @examples
#' writeLines(write_mpt(mpt_pair_clustering()))
#' @export
write_mpt <- function(model, file = NULL, format = NULL, restrictions = NULL) {
  check_mpt(model)
  check_destination(file, "file")
  check_destination(restrictions, "restrictions")
  format <- format %||% if (isTRUE(grepl("[.]model$", file, ignore.case = TRUE))) "easy" else "eqn"
  lines <- if (check_one_of(format, "format", c("eqn", "easy")) == "eqn") eqn_lines(model) else easy_lines(model)
  rules <- restriction_lines(model)
  if (!is.null(restrictions)) {
    writeLines(enc2utf8(rules), restrictions, useBytes = TRUE)
  } else if (length(rules) > 0) {
    lines <- c(lines, "# Restrictions, which must be given separately:", paste("#", rules))
  }
  if (is.null(file)) {
    return(lines)
  }
  writeLines(enc2utf8(lines), file, useBytes = TRUE)
  invisible(lines)
}

check_destination <- function(path, name) {
  if (!is.null(path) && !(rlang::is_string(path) && dir.exists(dirname(path)) && !dir.exists(path))) {
    abort_type(name, "the path of a file in a folder that exists", path)
  }
}

easy_lines <- function(model) {
  lines <- paste0(model$settings$equations, if (model$categories$named) paste("  #", model$categories$category))
  trees <- split(lines, factor(model$categories$tree, unique(model$categories$tree)))
  utils::head(unlist(lapply(trees, c, ""), use.names = FALSE), -1)
}

# Trees and categories without names are numbered, so that sorting keeps their order.
eqn_lines <- function(model) {
  branches <- branch_table(model)
  if (!model$categories$named) {
    branches$tree <- match(branches$tree, unique(branches$tree))
    branches$category <- match(branches$category, model$categories$category)
  }
  c(nrow(branches), paste(branches$tree, branches$category, branches$product))
}

branch_table <- function(model) {
  products <- lapply(
    model$settings$equations, function(equation) call_core(function(...) rust_branches(equation), brief = TRUE)
  )
  if (any(lengths(products) == 0)) {
    abort(
      "model", code(substr(model$settings$equations[lengths(products) == 0][1], 1, 200)),
      " cannot be written as the branches of a tree.",
      hint = "The easy format holds any equation."
    )
  }
  data.frame(lapply(model$categories[c("tree", "category")], rep, lengths(products)), product = unlist(products))
}

restriction_lines <- function(model) {
  parameters <- model$parameters
  free <- is.na(parameters$value)
  line <- function(left, sign, right) if (length(left) > 0) paste(left, sign, right)
  raised <- free & parameters$lower > parameters$least
  lowered <- free & parameters$upper < parameters$most
  as.character(c(
    vapply(model$orders, paste, "", collapse = " < "),
    line(parameters$name[raised], ">", as_label(parameters$lower[raised])),
    line(parameters$name[lowered], "<", as_label(parameters$upper[lowered])),
    line(names(model$aliases), "=", model$aliases),
    line(parameters$name[!free], "=", as_label(parameters$value[!free]))
  ))
}
