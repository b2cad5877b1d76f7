# Fits the groups of a study, here or on workers, and keeps those that succeed when others fail.

# The search carries the groups' numbers, by which the core picks their starts and random streams.
call_for_groups <- function(entry, study, ..., search, label, groups = seq_len(length(study$group_starts) - 1),
                            brief = FALSE) {
  others <- list(...)
  arguments_of <- function(units) {
    c(list(select_groups(study, groups[units])), others, list(c(search, list(numbers = groups[units] - 1L))))
  }
  call_for_units(entry, length(groups), arguments_of, label, brief)
}

# Each field of `result` has values for the groups that are `present`. Gives the others blank ones.
with_blank_groups <- function(result, present) {
  if (all(present)) {
    return(result)
  }
  lapply(result, function(values) {
    each <- length(values) / sum(present)
    blank <- if (is.double(values)) NaN else vector(typeof(values), 1)
    replace(rep(blank, each * length(present)), rep(present, each = each), values)
  })
}

# `explain(group)` raises the error of a group that `failed`. It stays an error if all did.
report_failed_groups <- function(failed, groups, explain) {
  if (all(failed)) {
    explain(1)
  }
  if (any(failed)) {
    warn_of_failures(describe_group(groups, failed), tryCatch(explain(which(failed)[1]), cogchoice_error = identity))
  }
}

warn_of_failures <- function(where, first) {
  warn("failed", "The fit failed", where, ", and gives NA there.", hint = c(unname(first$message), first$body))
}

abort_impossible <- function(groups, group, where, arguments) {
  abort(
    "numerical", "The data", describe_group(groups, group), " are impossible ", where,
    ", or the parameters cannot keep their order.",
    hint = paste0("Check ", arguments, ", `fixed`, `bounds` and the scale of the data.")
  )
}
