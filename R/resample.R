# Refits a model to many replicates of its data, by passing them to the core as further groups.

# Long rows in one call, which bounds the memory that resampling takes.
chunk_rows <- 1e6

# Calls `work(..., count, seed)` for one chunk of replicates after another, and joins the results.
# The chunks decide the random streams, so they must not follow the workers.
in_chunks <- function(times, prepared, seed, work, ...) {
  size <- max(1, chunk_rows %/% length(prepared$sets$of_row))
  counts <- as.integer(diff(unique(c(seq(0, times, by = size), times))))
  seeds <- spawn_seeds(length(counts), seed)
  arguments <- list(...)
  join_results(map_tasks(
    length(counts), work, function(chunk) c(arguments, counts[chunk], seeds[chunk]), "Resampling",
    parts = counts[1] * nrow(prepared$estimates)
  ))
}

# `drawn` has counts and times in the data's order, one replicate after another.
replicated_study <- function(prepared, drawn) {
  sets <- prepared$sets
  counts <- matrix(drawn$counts, length(sets$of_row))
  study <- select_sets(
    core_study(prepared), rep(seq_along(sets$sizes), ncol(counts)), rep(diff(sets$group_starts), ncol(counts))
  )
  study$response <- as.vector(counts[sets$order %||% TRUE, ])
  study["time"] <- list(if (!is.null(drawn$times)) as.vector(matrix(drawn$times, nrow(counts))[sets$first_row, ]))
  study
}

# The data hold only trials that ended, so a simulated one that does not is drawn again.
draw_parametric <- function(fit, prepared, count, seed) {
  sets <- prepared$sets
  totals <- whole_totals(prepared$response$totals)
  draw <- function(seed) draw_responses(prepared, prepared$estimates, totals, count, seed)
  drawn <- draw(seed)
  wanted <- totals * !rep_len(has_failed(fit), nrow(prepared$estimates))[group_of_sets(sets)]
  for (again in spawn_seeds(100, seed)) {
    if (sum(drawn$counts) == sum(wanted) * count) {
      return(drawn)
    }
    drawn <- fill_unfinished(drawn, draw(again), rep(wanted, count), sets, bitwXor(again, 1L))
  }
  abort("method", "The fit cannot be resampled, because some of its sets almost never end in a choice.")
}

# Brings each set of each replicate up to its `totals`, with choices picked from the `spare` ones.
fill_unfinished <- function(drawn, spare, totals, sets, seed) {
  rows <- as.vector(matrix(seq_along(drawn$counts), length(sets$of_row))[sets$order %||% TRUE, ])
  sizes <- rep_len(sets$sizes, length(totals))
  starts <- c(0L, cumsum(sizes))
  lacking <- pmax(totals - rust_run_sums(drawn$counts[rows], starts), 0)
  drawn$counts[rows] <- drawn$counts[rows] + rust_multinomials(spare$counts[rows], starts, lacking, 1L, seed)
  if (!is.null(drawn$times)) {
    replaced <- rows[rep(lacking > 0, sizes)]
    drawn$times[replaced] <- spare$times[replaced]
  }
  drawn
}

# Draws each set's counts from its own proportions, or single trials from those of their group.
resampled_study <- function(prepared, count, seed) {
  sets <- prepared$sets
  study <- core_study(prepared)
  group_sizes <- rep(diff(sets$group_starts), count)
  if (prepared$response$kind != "trials") {
    counts <- rust_multinomials(study$response, sets$starts, whole_totals(prepared$response$totals), count, seed)
    return(replace(select_sets(study, rep(seq_along(sets$sizes), count), group_sizes), "response", list(counts)))
  }
  group <- rep(group_of_sets(sets), count)
  picked <- sets$group_starts[group] + ceiling(rust_uniforms(length(group), seed) * diff(sets$group_starts)[group])
  select_sets(study, picked, group_sizes)
}

# The coefficients, loss and G2 of each group of a replicated `study`, starting from `fit`.
refit_study <- function(fit, study, starts, seed) {
  sizes <- diff(study$set_starts)
  totals <- rep(rust_run_sums(study$response, study$set_starts), sizes)
  proportions <- study$response / pmax(totals, smallest)
  terms <- saturated_terms(study$response, proportions)
  saturated <- rust_run_sums(terms, study$set_starts[study$group_starts + 1])
  if (fit$search$method == "ls") {
    study$response <- proportions
  }
  is_easy <- all(fit$statistics$best_starts == fit$search$starts | has_failed(fit))
  search <- list(
    method = fit$search$method, iterations = fit$search$iterations, seed = seed, start = as.double(t(warm_start(fit))),
    # Where every start found the same optimum, one near it is enough.
    starts = starts %||% if (is_easy) 1L else fit$search$starts
  )
  open <- rep_len(!has_failed(fit), length(saturated))
  result <- call_for_groups(rust_refit, study, search = search, label = "Refitting", groups = which(open))
  result <- with_blank_groups(result, open)
  c(result, list(G2 = pmax(2 * (saturated + result$loss), 0)))
}

# On a bound, other parameters can lose their effect and hold a refit there.
warm_start <- function(fit) {
  margin <- 0.02 * (fit$upper - fit$lower)
  margin[!is.finite(margin) | !fit$on_bound] <- 0
  pmin(pmax(fit$estimates, fit$lower + margin), fit$upper - margin)
}

report_refits <- function(loss, converged) {
  if (!all(converged)) {
    warn(
      "convergence", big_number(sum(!converged)), " of ", count_of(length(converged), "refit"), " did not converge.",
      hint = if (any(!is.finite(loss))) paste(big_number(sum(!is.finite(loss))), "failed outright, and are left out.")
    )
  }
}
