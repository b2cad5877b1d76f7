# Checks and shapes the arguments of the LBA's distribution functions. Nothing is recycled in
# memory: the core lets one row or column stand for all.

drift_conventions <- c("conditional", "truncated", "defective")

race_arguments <- function(by_trial, v, A, b, s, drifts, trials = NULL) {
  tables <- list(v = v, A = A, b = b, s = s)
  tables <- Map(as_doubles, tables, names(tables))
  by_trial <- Map(function(x, name) as.vector(as_doubles(x, name)), by_trial, names(by_trial))
  if (!is.matrix(tables$v)) {
    dim(tables$v) <- c(1L, length(tables$v))
  }
  accumulators <- ncol(tables$v)
  if (accumulators == 0) {
    abort("argument", "`v` is empty: it needs a value for each accumulator.")
  }
  rows <- c(lengths(by_trial), vapply(tables, rows_implied, 0, accumulators))
  trials <- common_trials(rows, trials, accumulators)
  tables[-1] <- Map(shape_table, tables[-1], names(tables)[-1], trials, accumulators)
  race <- c(by_trial, tables)
  check_race_values(race, accumulators)
  c(race, list(
    trials = as.integer(trials),
    accumulators = accumulators,
    drifts = check_one_of(drifts, "drifts", drift_conventions)
  ))
}

as_doubles <- function(x, name) {
  if (is.data.frame(x)) {
    x <- as.matrix(x)
  }
  if (!is.numeric(x) || length(dim(x)) > 2) {
    abort_type(name, "numeric", x)
  }
  if (is.double(x)) x else `dim<-`(as.double(x), dim(x))
}

rows_implied <- function(x, accumulators) {
  if (is.matrix(x)) nrow(x) else if (length(x) == accumulators && accumulators > 1) 1 else length(x)
}

common_trials <- function(rows, trials, accumulators) {
  source <- if (is.null(trials)) names(rows)[rows != 1][1] else "n"
  trials <- trials %||% if (is.na(source)) 1 else rows[[source]]
  wrong <- which(rows != 1 & rows != trials)
  if (length(wrong) > 0) {
    abort(
      "argument", code(names(rows)[wrong[1]]), " is given for ", count_of(rows[[wrong[1]]], "trial"), ", but ",
      code(source), " for ", big_number(trials), ".",
      hint = paste0("Give one value, or one for each trial. `v` has ", count_of(accumulators, "accumulator"), ".")
    )
  }
  trials
}

shape_table <- function(x, name, trials, accumulators) {
  if (is.matrix(x)) {
    if (!ncol(x) %in% c(1, accumulators)) {
      abort("argument", code(name), " has ", ncol(x), " columns, but `v` has ", accumulators, ".")
    }
  } else if (length(x) == accumulators && accumulators > 1) {
    if (trials == accumulators) {
      abort(
        "argument", code(name), " could be for each of ", trials, " trials or for each accumulator.",
        hint = paste0("Write `rbind(", name, ")` for accumulators, or `cbind(", name, ")` for trials.")
      )
    }
    dim(x) <- c(1L, accumulators)
  }
  x
}

check_race_values <- function(race, accumulators) {
  check_range(race[["rt"]], "rt", -Inf, Inf, "a number")
  check_range(race[["p"]], "p", 0, 1, "from 0 to 1")
  check_range(race$v, "v", -largest, largest, "finite")
  check_range(race$t0, "t0", 0, largest, "finite and 0 or more")
  check_range(race$A, "A", 0, largest, "finite and 0 or more")
  check_range(race$b, "b", smallest, largest, "finite and positive")
  check_range(race$s, "s", smallest, largest, "finite and positive")
  if (!is.null(race$choice) && !rust_all_indices(race$choice, accumulators)) {
    wanted <- paste("a whole number from 1 to", accumulators)
    abort_element(race$choice, "choice", !race$choice %in% seq_len(accumulators), wanted)
  }
  if (length(race$A) > 0 && length(race$b) > 0 && max(race$A) > min(race$b)) {
    rows <- max(NROW(race$A), NROW(race$b))
    spread <- function(x) matrix(x, rows, accumulators, byrow = NROW(x) == 1)
    abort_element(spread(race$b), "b", spread(race$b) < spread(race$A), "at least `A`")
  }
}

check_range <- function(x, name, lower, upper, wanted) {
  if (length(x) > 0 && !all_within(x, lower, upper)) {
    abort_element(x, name, is.na(x) | x < lower | x > upper, wanted)
  }
}

abort_element <- function(x, name, bad, wanted) {
  if (any(bad)) {
    rows <- sort(unique((which(bad) - 1L) %% NROW(x) + 1L))
    where <- if (NROW(x) > 1) paste0(" (", describe_rows(rows), ")")
    abort("argument", code(name), " must be ", wanted, ", not ", format(x[bad][1]), where, ".")
  }
}
