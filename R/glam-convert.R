#' Data for GLAM
#'
#' `choices_from_glambox()` converts a table in GLAMbox's format. `gaze_from_fixations()` adds gaze
#' shares to long data, from a table of fixations. `gaze_design()` makes up values and gaze, to
#' simulate from.
#'
#' GLAMbox's format has a row for each trial, with the columns `choice` (counted from 0), `rt`,
#' `item_value_0`, `item_value_1` and so on, and `gaze_0`, `gaze_1` and so on. With `ragged = TRUE`,
#' an item whose value and gaze are both missing was not offered.
#'
#' An item's gaze share is its looking time over that of all the trial's items, and 0 if it was never
#' fixated. A fixation of anything else, a fixation in a trial that `data` lacks, and a trial without
#' fixations are errors: remove those first, since nothing is dropped for you.
#'
#' @param data For `choices_from_glambox()`, a data frame with a row for each trial. For
#'   `gaze_from_fixations()`, one with a row for each item offered.
#' @inheritParams choices_from_wide
#' @return A data frame with a row for each item offered.
#'
#' * `choices_from_glambox()`: the other columns of `data`, then `set_id`, `option` (counted from 0),
#'   `value`, `gaze` and, if there are choices, `chosen`.
#' * `gaze_from_fixations()`: `data` with the column `gaze`.
#' * `gaze_design()`: `subject`, `trial` (which does not restart), `option`, `value` and `gaze`. Values
#'   are uniform whole numbers from 1 to 10, and gaze is Dirichlet and independent of them.
#' @seealso [glam_model()]
#' @examples
#' wide <- data.frame(
#'   subject = 0, trial = 0:1, choice = c(1, 0), rt = c(1.8, 2.4),
#'   item_value_0 = c(3, 7), item_value_1 = c(6, 5), gaze_0 = c(0.4, 1), gaze_1 = c(0.6, 0)
#' )
#' long <- choices_from_glambox(wide)
#' long
#'
#' fixations <- data.frame(
#'   subject = 0, trial = c(0, 0, 1), item = c(0, 1, 0), duration = c(400, 600, 900)
#' )
#' gaze_from_fixations(long[names(long) != "gaze"], fixations, by = c("subject", "trial"))
#' @export
choices_from_glambox <- function(data, ragged = FALSE) {
  data <- check_data(data)
  numbered <- grep("^(item_value|gaze)_[0-9]{1,4}$", names(data), value = TRUE)
  items <- 0:max(1, as.integer(sub(".*_", "", numbered)))
  attributes <- list(value = paste0("item_value_", items), gaze = paste0("gaze_", items))
  check_columns(unlist(attributes), data, "GLAMbox counts items from 0. `choices_from_wide()` takes any names.")
  choices_from_wide(data, attributes, if ("choice" %in% names(data)) "choice", items, ragged = ragged)
}

#' @rdname choices_from_glambox
#' @param fixations A data frame with a row for each fixation.
#' @param by Character vector: the columns, in both tables, that identify a trial.
#' @param option,item Strings: the columns that name the item, in `data` and in `fixations`.
#' @param duration String: the column of `fixations` with their durations, in any unit.
#' @export
gaze_from_fixations <- function(data, fixations, by = c("subject", "trial"), option = "option", item = "item",
                                duration = "duration") {
  data <- check_data(data)
  check_new_columns("gaze", names(data))
  if (!is.data.frame(fixations)) {
    abort_type("fixations", "a data frame", fixations)
  }
  needed <- c(check_names(by %||% NA, "by"), check_name(item, "item", FALSE), check_name(duration, "duration", FALSE))
  if (!all(needed %in% names(fixations))) {
    abort("data", "`fixations` has no column ", code(setdiff(needed, names(fixations))[1]), ".")
  }
  offered <- vctrs::new_data_frame(named_columns(c(by, check_name(option, "option", FALSE)), data))
  sets <- find_sets(as.list(offered[by]))
  check_distinct_options(offered[[option]], option, sets)
  time <- numeric_column(check_complete(fixations[[duration]], duration), duration)
  if (any(time < 0)) {
    abort_rows(duration, "is negative", which(time < 0))
  }
  fixated <- vctrs::new_data_frame(stats::setNames(named_columns(c(by, item), fixations), names(offered)))
  row <- match_labels(fixated, offered)
  if (anyNA(row)) {
    abort_rows(item, "of `fixations` is not an item of a trial in `data`", which(is.na(row)), hint = c(
      paste0("The first has ", describe_keys(vctrs::vec_slice(fixations[c(by, item)], which(is.na(row))[1])), "."),
      "Remove fixations of anything else, and those of excluded trials."
    ))
  }
  dwell <- bin_sums(time, row, nrow(data))
  total <- set_sums(dwell, sets)[sets$of_row]
  if (any(total == 0)) {
    abort_sets(option, "has no fixation of any of its trial's items", which(total == 0), sets, "Remove these trials.")
  }
  data$gaze <- dwell / total
  data
}

#' @rdname choices_from_glambox
#' @param people,trials,items Whole numbers: the people, the trials of each, and the items in a trial.
#' @inheritParams lba
#' @export
gaze_design <- function(people = 1, trials = 100, items = 3, seed = NULL) {
  sets <- as.double(check_whole(people, "people")) * check_whole(trials, "trials")
  rows <- sets * check_whole(items, "items", 2, limits$options)
  check_limit(rows, limits$values / 10, "rows")
  uniforms <- matrix(rust_uniforms(3 * rows, choose_seed(seed)), rows)
  dwell <- matrix(-log(uniforms[, 2] * uniforms[, 3]), items)
  data.frame(
    subject = rep(seq_len(people), each = trials * items), trial = rep(seq_len(sets), each = items),
    option = seq_len(items), value = ceiling(10 * uniforms[, 1]),
    gaze = as.vector(dwell) / rep(colSums(dwell), each = items)
  )
}
