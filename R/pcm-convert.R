#' Convert favourites after each step for the pairwise-competition model
#'
#' If the favourite was recorded after every option, each step is a choice between two: the
#' favourite so far, and the newcomer. This gives those pairs, to fit with
#' `pcm_model(chosen ~ position | set_id)`, in which `step` is then the step of the sequence.
#'
#' @param data A data frame with a row for each option that a person met.
#' @param sequence Character vector: the columns that identify a sequence.
#' @param position String: the column of positions, from 1.
#' @param favourite String: the column with the position of the favourite after this row's option.
#' @return A data frame with two rows of `data` for each step from the second on, without the two
#'   columns above, and with `set_id`, `.step`, `position` (1 for the favourite, 2 for the newcomer)
#'   and `chosen`.
#' @examples
#' tasting <- data.frame(person = rep(1:2, each = 3), position = 1:3, favourite = c(1, 2, 2, 1, 1, 1))
#' pcm_steps(tasting, "person")
#' @export
pcm_steps <- function(data, sequence, position = "position", favourite = "favourite") {
  data <- check_data(data)
  columns <- named_columns(c(check_name(position, "position", FALSE), check_name(favourite, "favourite", FALSE)), data)
  sets <- find_sets(named_columns(check_names(sequence %||% NA, "sequence"), data))
  check_set_sizes(sets, limits$sequence)
  check_distinct_options(columns[[1]], position, sets)
  place <- check_positions(columns[[1]], position, sets)
  sorted <- order(sets$of_row, place)
  held <- numeric_column(columns[[2]], favourite)[sorted]
  step <- place[sorted]
  before <- ifelse(step == 1, 1, c(1, held[-length(held)]))
  if (any(held != step & held != before)) {
    abort_sets(
      favourite, "is neither the newcomer nor the favourite before it", sorted[held != step & held != before], sets
    )
  }
  later <- which(step > 1)
  kept <- data[setdiff(names(data), c(position, favourite))]
  check_new_columns(c("set_id", ".step", "position", "chosen"), names(kept))
  switched <- held[later] == step[later]
  vctrs::new_data_frame(c(
    vctrs::vec_slice(kept, sorted[c(rbind(later - step[later] + before[later], later))]),
    list(
      set_id = rep(seq_along(later), each = 2), .step = rep(step[later], each = 2),
      position = rep(1:2, length(later)), chosen = c(rbind(!switched, switched))
    )
  ))
}

#' A pairwise-competition model as an MPT
#'
#' Writes out the trees of a PCM for the sets in `data`, for example to pass to [write_mpt()].
#' The model may have cells, but neither regressions nor strengths.
#'
#' @param model A model from [pcm_model()].
#' @param data A data frame of its sets, whose rows are adjacent and in order of position.
#' @return A model like those of [mpt_model()], with a tree for each set
#'   and a category for each row. A cell such as `inertia[2,high]` becomes `inertia_2_high`.
#' @examples
#' # The table is a reconstruction, not the original data.
#' model <- pcm_model(n ~ position | knowledge + set_size, inertia ~ knowledge)
#' fit(as_mpt(model, wine_reconstructed), wine_reconstructed$n)
#' @export
as_mpt <- function(model, data) {
  if (!inherits(model, "cogchoice_pcm")) {
    abort_type("model", "a model from `pcm_model()`", model)
  }
  prepared <- prepare(model, check_data(data), observed = FALSE)
  table <- prepared$coefficients
  if (any(table$linked) || "strength" %in% table$parameter) {
    abort("method", "A PCM with a regression or with strengths is not a tree of constant probabilities.")
  }
  sets <- prepared$sets
  if (!is.null(sets$order)) {
    abort("data", "The tree's categories follow the rows of `data`, so sort these by set and then by position.")
  }
  check_limit(sum(as.double(sets$sizes)^2) * 20, limits$characters, "characters of text")
  names <- make.unique(gsub("[^[:alnum:].]+", "_", sub("]$", "", table$name)), "_")
  by_row <- function(parameter) {
    cell <- prepared$designs[[parameter]][["cell"]] %||% rep(1, length(sets$of_row))
    names[table$parameter == parameter][cell]
  }
  takes_over <- paste0("(1-", by_row("inertia"), ")*", by_row("new"))
  stays <- paste0("(", by_row("inertia"), "+(1-", by_row("inertia"), ")*(1-", by_row("new"), "))")
  tree <- function(set) {
    rows <- sets$starts[set] + seq_len(sets$sizes[set])
    chosen <- function(position) {
      paste(c(takes_over[rows[position][position > 1]], stays[rows[-seq_len(position)]]), collapse = "*")
    }
    c(vapply(seq_along(rows), chosen, ""), "")
  }
  text <- unlist(lapply(seq_along(sets$sizes), tree))
  used <- names %in% read_trees(list(lines = text), "easy")$symbols
  restrictions <- c(
    paste(names, "=", as_label(table$value))[used & !table$free],
    paste(
      as_label(table$lower), "<", names, "<", as_label(table$upper)
    )[used & table$free & table$upper - table$lower < 1]
  )
  mpt_model(text, restrictions = c(restrictions, "", ""), allow_unidentified = TRUE)
}
