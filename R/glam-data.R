# Reads GLAM's gaze shares, and the range of times of each person's contaminants.

#' @export
model_attributes.cogchoice_glam <- function(model, frame) { # nolint: object_name, object_length.
  attribute_columns(frame, NULL)
}

#' @export
read_data.cogchoice_glam <- function(model, data, by, observed, encoding) { # nolint: object_name.
  read <- NextMethod()
  gaze <- read_gaze(model$arguments$gaze, data, read$sets)
  ranges <- encoding$ranges %||% observed_ranges(model, data, by, read)
  person <- match_people(ranges, data, read$sets, observed)
  read$attributes <- c(read$attributes, list(gaze, ranges$earliest[person], ranges$latest[person]))
  read$encoding$ranges <- if (!anyNA(ranges$earliest)) ranges
  read
}

read_gaze <- function(name, data, sets) {
  check_columns(name, data)
  gaze <- numeric_column(check_complete(data[[name]], name, function(row) describe_first_set(sets, row)), name)
  if (!all_within(gaze, 0, Inf)) {
    abort_sets(name, "is negative", which(gaze < 0), sets, hint = "Gaze shares run from 0 to 1: correct these rows.")
  }
  off <- differs_from_one(set_sums(gaze, sets), sets)
  if (any(off)) {
    abort_sets(name, "has shares that do not sum to 1", which(off[sets$of_row]), sets, hint = c(
      "Divide each item's looking time by that of all the trial's items, as `gaze_from_fixations()` does.",
      "Remove trials in which no item was looked at.", merged_hint
    ))
  }
  gaze
}

# The `earliest` and `latest` time of each of the people in `keys`: NA if the data have no times.
observed_ranges <- function(model, data, by, read) {
  given <- if (model$settings$contaminant == 0) c(0, 1) else model$arguments$rt_range
  sets <- read$sets
  times <- read$times %||% data[[model$rt]][sets$first_row]
  if (!is.null(given) || !is.numeric(times) || !all(is.finite(times))) {
    given <- as.double(given %||% c(NA, NA))
    return(list(earliest = given[1], latest = given[2]))
  }
  names <- union(if (is.null(model$arguments$subject)) by else intersect(by, ".sim"), model$person)
  # A typical person is no column of the data.
  names <- if (is.null(read$times)) intersect(names, names(data)) else names
  people <- vctrs::new_data_frame(named_columns(names, data), n = nrow(data))
  for (name in setdiff(names, by)) {
    check_constant_in_sets(group_ids(people[name]), name, sets)
  }
  groups <- vctrs::vec_group_loc(vctrs::vec_slice(people, sets$first_row))
  ends <- vapply(groups$loc, function(own) as.double(range(times[own])), c(0, 0))
  if (!is.null(read$times)) {
    check_ranges_open(ends, groups$key, model$rt)
  }
  list(keys = if (length(names) > 0) groups$key, earliest = ends[1, ], latest = ends[2, ])
}

check_ranges_open <- function(ends, keys, name) {
  closed <- ends[1, ] == ends[2, ]
  if (any(closed)) {
    abort(
      "data", "There is only a single trial, or a single time in ", code(name),
      if (length(keys) > 0) paste0(", for ", enumerate(describe_keys(vctrs::vec_slice(keys, closed)))),
      ", so the contaminants have no range of times.",
      hint = "Give the model an `rt_range`, or remove people with one trial.", fields = list(column = name)
    )
  }
}

# Each row's position in `ranges`. Choice probabilities need none.
match_people <- function(ranges, data, sets, observed) {
  keys <- ranges$keys
  if (is.null(keys) || !(observed || all(names(keys) %in% names(data)))) {
    return(rep(if (is.null(keys)) 1L else NA_integer_, nrow(data)))
  }
  people <- vctrs::new_data_frame(named_columns(names(keys), data))
  cell <- group_ids(people)
  person <- match_labels(vctrs::vec_slice(people, rust_first_rows(cell)), keys)[cell]
  if (observed && anyNA(person)) {
    abort_rows(paste(names(keys), collapse = ":"), "has a person whom the fit has not seen", which(is.na(person)))
  }
  person
}

#' @export
check_can_simulate.cogchoice_glam <- function(model, prepared) { # nolint: object_name, object_length.
  if (anyNA(prepared$attributes[[3]])) {
    abort(
      "argument", "GLAM's contaminants need a range of times, and there are no observed times for these people.",
      hint = "Give the model one, as in `rt_range = c(0.3, 10)`, or set `contaminant = 0`."
    )
  }
}
