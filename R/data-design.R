# Turns a parameter's formula into cells, and for a regression into a design with a row for each
# cell. The `encoding` that comes back replays the same design on new data.

encode_parameter <- function(parameter, formula, source, encoding = NULL, as_cells = TRUE) {
  sets <- source$sets
  frame <- evaluate_terms(encoding$terms %||% stats::terms(formula), source$data)
  terms <- attr(frame, "terms")
  is_label <- function(x, name) !is.numeric(x) || identical(name, source$option)
  labels <- names(frame)[unlist(Map(is_label, frame, names(frame)))]
  if (!is.null(encoding)) {
    check_same_types(labels, names(encoding$levels), parameter$name)
  }
  predictors <- vctrs::new_data_frame(lapply(frame, drop_classes), n = nrow(frame))
  cell <- group_ids(predictors, nrow(frame))
  if (!parameter$by_option) {
    check_set_level(cell, predictors, parameter$name, sets)
  }
  cells <- vctrs::vec_slice(predictors, rust_first_rows(cell))
  encoding <- encoding %||% new_encoding(terms, lapply(cells[labels], level_labels), frame)
  cells[labels] <- Map(as_known_factor, cells[labels], labels, encoding$levels[labels], list(cell))

  saturated <- as_cells && length(labels) == ncol(frame) && max(attr(terms, "order")) == ncol(frame)
  encode <- if (saturated) encode_cells else encode_regression
  by_option <- parameter$by_option && varies_within_sets(cell, sets)
  c(encode(parameter$name, cell, cells, encoding), by_option = by_option)
}

# A factor's own contrasts hold, as in `lm()`.
new_encoding <- function(terms, levels, frame) {
  contrasts <- Filter(Negate(is.null), lapply(frame[names(levels)], attr, "contrasts"))
  for (name in names(contrasts)) {
    if (!is.character(contrasts[[name]]) && NROW(contrasts[[name]]) != length(levels[[name]])) {
      abort(
        "data", code(name), " has contrasts for levels that do not occur.",
        hint = "Drop these levels, and set them again."
      )
    }
  }
  list(terms = terms, levels = levels, contrasts = if (length(contrasts) > 0) contrasts)
}

# `I()`, `scale()` and `poly()` leave classes that would get in the way of slicing.
drop_classes <- function(x) {
  if (!is.numeric(x)) {
    return(if (inherits(x, "AsIs")) `oldClass<-`(x, setdiff(oldClass(x), "AsIs")) else x)
  }
  if (NCOL(x) > 1) array(as.double(x), dim(x), dimnames(x)) else as.vector(x)
}

level_labels <- function(x) {
  unique(as_label(sorted_keys(vctrs::new_data_frame(list(x = x)))$x))
}

as_known_factor <- function(x, name, levels, cell) {
  codes <- match(as_label(x), levels)
  if (anyNA(codes)) {
    problem <- paste0(
      "has a level that the fit has not seen (", enumerate(quoted(unique(as_label(x[is.na(codes)])))), ")"
    )
    abort_rows(name, problem, which(is.na(codes)[cell]))
  }
  structure(codes, levels = levels, class = c(if (is.ordered(x)) "ordered", "factor"))
}

check_same_types <- function(labels, fitted_labels, parameter) {
  changed <- c(setdiff(labels, fitted_labels), setdiff(fitted_labels, labels))
  if (length(changed) > 0) {
    was <- if (changed[1] %in% labels) "numeric" else "a factor"
    abort("data", code(changed[1]), " was ", was, " when ", code(parameter), " was fitted, and must be so here.")
  }
}

check_set_level <- function(cell, predictors, parameter, sets) {
  if (varies_within_sets(cell, sets)) {
    hint <- paste(code(parameter), "belongs to a whole set, so its predictors must too.")
    for (name in names(predictors)) {
      check_constant_in_sets(group_ids(predictors[name]), name, sets, hint)
    }
  }
}

encode_cells <- function(parameter, cell, cells, encoding) {
  codes <- vctrs::new_data_frame(lapply(cells, as.integer))
  encoding$cells <- encoding$cells %||% sorted_keys(codes)
  known <- vctrs::vec_match(codes, encoding$cells)
  if (anyNA(known)) {
    abort_rows(
      paste(names(cells), collapse = ":"), "has a combination that the fit has not seen", which(is.na(known)[cell])
    )
  }
  labels <- do.call(paste, c(unname(Map(`[`, encoding$levels, encoding$cells)), sep = ","))
  list(names = make.unique(paste0(parameter, "[", labels, "]")), cell = known[cell], encoding = encoding)
}

encode_regression <- function(parameter, cell, cells, encoding) {
  single <- names(which(lengths(encoding$levels) < 2))
  if (length(single) > 0) {
    abort("data", code(single[1]), " has only one level, so it cannot predict ", code(parameter), ".")
  }
  check_design_size(encoding, cells, parameter)
  attr(cells, "terms") <- encoding$terms
  design <- stats::model.matrix(encoding$terms, cells, contrasts.arg = encoding$contrasts)
  # Each copy would spell out the names of the rows.
  rownames(design) <- NULL
  if (is.null(encoding$constant)) {
    decomposition <- qr(design)
    encoding$contrasts <- attr(design, "contrasts")
    encoding$aliased <- colnames(design)[decomposition$pivot[-seq_len(decomposition$rank)]]
    level <- qr.coef(decomposition, rep(1, nrow(design)))
    encoding$constant <- unname(ifelse(is.na(level), 0, zapsmall(level, 12)))
  }
  list(names = paste0(parameter, ":", colnames(design)), cell = cell, design = design, encoding = encoding)
}

# Refuses a huge design before R tries to allocate it.
check_design_size <- function(encoding, cells, parameter) {
  widths <- vapply(cells, function(x) if (is.factor(x)) nlevels(x) - 1 else NCOL(x), 0)
  columns <- sum(apply(attr(encoding$terms, "factors") > 0, 2, function(used) prod(widths[used])))
  check_limit(columns, limits$coefficients, paste("coefficients for", code(parameter)))
  check_limit(columns * nrow(cells), limits$values, paste("entries in the design of", code(parameter)))
}
