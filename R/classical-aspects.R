# The aspects that options share, in elimination by aspects and in Thurstone's model.

# A named list of character vectors.
check_aspects <- function(aspects) {
  if (length(aspects) == 0) {
    return(NULL)
  }
  is_labels <- function(x) is.null(x) || (is.atomic(x) && !anyNA(x) && all(nzchar(as.character(x))))
  if (is.data.frame(aspects) || !rlang::is_named(aspects) || !all(vapply(as.list(aspects), is_labels, NA))) {
    abort_type(
      "aspects", "a list that names each option's aspects, such as `list(bus = \"road\", car = \"road\")`", aspects
    )
  }
  check_distinct(names(aspects), "aspects")
  aspects <- lapply(as.list(aspects), function(x) unique(as_label(x)))
  check_limit(length(aspect_names(aspects)), limits$coefficients, "aspects")
  aspects
}

aspect_names <- function(aspects) {
  unique(unlist(aspects, use.names = FALSE))
}

# Each aspect's parameter, named by the aspect.
aspect_parameters <- function(aspects, kin, common = FALSE) {
  names <- as.character(aspect_names(aspects))
  stats::setNames(if (common) rep(kin, length(names)) else member_names(kin, names), names)
}

# Users' labels as names of parameters, in which `[` and `:` would begin a coefficient.
member_names <- function(kin, labels) {
  make.unique(paste0(kin, "_", chartr("[:", "__", labels), recycle0 = TRUE))
}

# The core's kind 0 has no aspects, and the others follow the list.
aspect_settings <- function(aspects, shared, parameters) {
  list(
    kinds = c(list(double()), lapply(unname(aspects), function(x) sort(match(x, names(shared))) - 1)),
    aspect_parameters = match(shared, vapply(parameters, `[[`, "", "name")) - 1L
  )
}

# A matrix of options by aspects, with 1 for an owner.
aspect_owners <- function(aspects, options = names(aspects)) {
  names <- aspect_names(aspects)
  owners <- matrix(0, length(options), length(names), dimnames = list(options, names))
  places <- cbind(rep(match(names(aspects), options), lengths(aspects)), match(unlist(aspects), names))
  replace(owners, places[!is.na(places[, 1]), , drop = FALSE], 1)
}

# The first two aspects whose owners are neither nested nor disjoint, or NULL for a tree.
crossing_aspects <- function(owners) {
  common <- crossprod(owners)
  crossing <- which(common > 0 & common < outer(diag(common), diag(common), pmin), arr.ind = TRUE)
  if (nrow(crossing) > 0) colnames(owners)[sort(crossing[1, ])]
}

check_aspect_work <- function(model, sets) {
  largest <- max(sets$sizes)
  if (model$family == "thurstone") {
    return(check_limit(largest, limits$correlated, "correlated options in a set"))
  }
  owners <- aspect_owners(model$arguments$aspects)
  count <- sum(colSums(owners) > 1)
  if (min(largest, count) > limits$crossing && !is.null(crossing_aspects(owners))) {
    abort(
      "limit", "There are ", count, " shared aspects and sets of ", largest, " options. Unless the aspects form a ",
      "tree, one of these numbers must be at most ", limits$crossing, "."
    )
  }
}

# For each row of a pair, its two options if they share an aspect, and otherwise "(none)".
similar_pairs <- function(kind, aspects, sets) {
  other <- set_sums(kind, sets)[sets$of_row] - kind
  pairs <- vctrs::new_data_frame(list(low = pmin(kind, other), high = pmax(kind, other)))
  distinct <- sorted_keys(pairs)
  is_similar <- function(low, high) low > 0 && any(aspects[[low]] %in% aspects[[high]])
  similar <- unlist(Map(is_similar, distinct$low, distinct$high))
  labels <- rep("(none)", length(similar))
  labels[similar] <- paste(names(aspects)[distinct$low[similar]], names(aspects)[distinct$high[similar]], sep = ",")
  factor(labels, unique(labels))[vctrs::vec_match(pairs, distinct)]
}

# Fixes at 0, with a warning, each aspect that no data on these `options` could estimate.
hold_idle_aspects <- function(model, options) {
  shared <- model$shared
  row <- match(shared, model$parameters$name)
  owners <- aspect_owners(model$arguments$aspects, options)
  is_free <- is.na(model$parameters$value[row]) & !shared %in% c(shared[duplicated(shared)], names(model$formulas))
  twin <- which(is_free)[vctrs::vec_match(t(owners), t(owners[, is_free, drop = FALSE]))]
  reason <- rep(NA_character_, length(shared))
  repeated <- which(twin < seq_along(shared))
  reason[repeated] <- paste("the same options have", quoted(names(shared)[twin[repeated]]))
  reason[colSums(owners) == length(options)] <- "every option has it"
  reason[colSums(owners) < 2] <- "no two options in the data have it"
  idle <- is_free & !is.na(reason)
  if (any(idle)) {
    warn(
      "unidentified", "Not identified, and so held at 0: the aspect", if (sum(idle) > 1) "s", " ",
      enumerate(paste0(quoted(names(shared)[idle]), " (", reason[idle], ")"), 10), ".",
      hint = "Remove such aspects from `aspects`."
    )
    model$parameters$value[row[idle]] <- 0
  }
  model
}

# A listed option that is absent while another is not listed is likely to be misspelt.
check_aspect_options <- function(aspects, options) {
  absent <- setdiff(names(aspects), options)
  unlisted <- setdiff(options, names(aspects))
  if (length(absent) > 0 && length(unlisted) > 0) {
    complain <- if (length(absent) == length(aspects)) abort else warn
    complain(
      "data", "`aspects` names ", enumerate(quoted(absent)), ", which the data do not have, and leaves out ",
      enumerate(quoted(unlisted)), ".",
      hint = "The list's names are options, and its values are their aspects."
    )
  }
}
