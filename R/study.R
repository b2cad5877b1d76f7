# A study is prepared data as the core reads them.

# The list that the bridge reads. A coefficient is fixed by giving it equal bounds.
core_study <- function(prepared, response = prepared$response$values) {
  model <- prepared$model
  sets <- prepared$sets
  coefficients <- prepared$coefficients
  parameters <- unclass(model$parameters)
  first <- match(parameters$name, coefficients$parameter) - 1L
  term <- function(index) {
    design <- prepared$designs[[index]]
    list(
      name = parameters$name[index],
      first = first[index],
      count = length(design$names),
      cell = in_core_order(design[["cell"]], sets),
      design = design[["design"]],
      level = design$encoding$constant,
      link_range = c(parameters$link_lower[index], parameters$link_upper[index]),
      by_option = isTRUE(design$by_option),
      below_time = parameters$below_time[index]
    )
  }
  side <- function(index) match(vapply(model$orders, `[`, "", index), model$parameters$name)
  study <- list(
    family = model$family,
    settings = model$settings,
    set_starts = sets$starts,
    group_starts = sets$group_starts,
    response = in_core_order(response, sets),
    time = prepared$times,
    attributes = lapply(prepared$attributes, in_core_order, sets),
    terms = lapply(seq_along(first), term),
    shares = share_positions(coefficients) - 1L,
    lesser = side(1),
    greater = side(2),
    lower = ifelse(coefficients$free, coefficients$lower, coefficients$value),
    upper = ifelse(coefficients$free, coefficients$upper, coefficients$value)
  )
  if (is_classical(model)) {
    study <- c(study, classical_study(prepared))
  }
  if (is.null(prepared$effects)) study else add_effects(study, prepared)
}

# Calls an entry point that takes a study and coefficients, with a row of those for each group, or
# with draws of them in an array of coefficients by groups by draws.
evaluate_study <- function(entry, prepared, coefficients, ..., label, study = core_study(prepared),
                           brief = is.matrix(coefficients) && sum(prepared$sets$sizes^2) < 2000) {
  explain <- function(failure) {
    order <- prepared$model$orders[[failure$order]]
    row <- in_core_order(seq_along(prepared$sets$of_row), prepared$sets)[failure$row]
    abort("parameter", code(order[2]), " must be at least ", code(order[1]), ", but is not in row ", row, ".")
  }
  values <- as.double(if (is.matrix(coefficients)) t(coefficients) else coefficients)
  brief <- brief && !is_slow(prepared$model, prepared$sets)
  call_core(entry, study, values, ..., label = label, brief = brief, explain = explain)
}

fitting_study <- function(prepared, method) {
  core_study(prepared, if (method == "ls") observed_proportions(prepared) else prepared$response$values)
}

# The study that has these sets of `study`, in groups that end after `group_sizes` of them each.
select_sets <- function(study, sets, group_sizes) {
  sizes <- study$set_starts[sets + 1L] - study$set_starts[sets]
  rows <- sequence(sizes, study$set_starts[sets] + 1L)
  study$set_starts <- c(0L, cumsum(sizes))
  study$group_starts <- c(0L, cumsum(group_sizes))
  study["response"] <- list(study$response[rows])
  study["time"] <- list(study$time[sets])
  study$attributes <- lapply(study$attributes, `[`, rows)
  for (field in intersect(c("terms", "expanded"), names(study))) {
    study[[field]] <- lapply(study[[field]], function(term) replace(term, "cell", list(term$cell[rows])))
  }
  study
}

select_groups <- function(study, groups) {
  sizes <- diff(study$group_starts)
  if (length(groups) == length(sizes)) {
    return(study)
  }
  select_sets(study, sequence(sizes[groups], study$group_starts[groups] + 1L), sizes[groups])
}

# The study of some `sets`, which all belong to one group.
study_of_sets <- function(study, sets) {
  select_sets(study, sets, length(sets))
}
