# Finds each effect's target and competitor in a design, and compares how often they are chosen.
#
# A context is an effect with one option as its target and one as its competitor. Sets are pooled
# within a context, and contexts count equally, so that a preference for one option cancels.

find_contrasts <- function(prepared, by, effect, role) {
  sets <- prepared$sets
  data <- prepared$data
  check_columns(c(check_name(effect, "effect", FALSE), check_name(role, "role", FALSE)), data)
  if (is.null(prepared$option) || !is.null(prepared$columns)) {
    abort("data", "Context effects need labelled options.", hint = "Add a column `option`.")
  }
  rows <- role_rows(data[[role]], role, sets)
  effects <- data[[effect]][rows$target]
  check_effect_labels(effects, data[[effect]][rows$competitor], effect, rows$target, sets)
  measured <- coarser_groups(sets, by)
  group <- measured$of_set[sets$of_row]
  label <- group_ids(list(prepared$option$labels))
  rank <- if (is.factor(effects)) as.integer(effects) else group_ids(list(effects))
  of_sets <- data.frame(group = group[rows$target], rank, target = label[rows$target], rival = label[rows$competitor])
  contexts <- sorted_keys(of_sets)
  cell <- group_ids(contexts[c("group", "rank")])
  first <- !duplicated(cell)
  contrasts <- c(rows, list(
    sets = sets, context = vctrs::vec_match(of_sets, contexts), cell = cell, groups = measured$groups,
    group = contexts$group[first], effect = effects[match(contexts$rank[first], rank)],
    pairs = find_pairs(contexts, group, label, sets)
  ))
  warn_if_one_sided(contrasts)
  contrasts
}

# The row of the target and of the competitor, for each set that has them.
role_rows <- function(roles, name, sets) {
  unknown <- which(!is_blank(roles) & !roles %in% c("target", "competitor", "decoy"))
  if (length(unknown) > 0) {
    abort_sets(name, "is not \"target\", \"competitor\", \"decoy\" or missing", unknown, sets)
  }
  rows <- lapply(c(target = "target", competitor = "competitor"), function(role) which(roles == role))
  counts <- lapply(rows, function(rows) tabulate(sets$of_row[rows], length(sets$sizes)))
  wrong <- counts$target > 1 | counts$target != counts$competitor
  if (any(wrong)) {
    abort_sets(name, "does not name one target and one competitor", which(wrong[sets$of_row]), sets)
  }
  rows <- lapply(rows, function(rows) {
    rows <- rows[sets$sizes[sets$of_row[rows]] > 2]
    rows[order(sets$of_row[rows])]
  })
  if (length(rows$target) == 0) {
    abort("data", code(name), " names no target in a set of three or more options.")
  }
  rows
}

check_effect_labels <- function(effects, rivals, name, rows, sets) {
  wrong <- is_blank(effects) | is_blank(rivals) | effects != rivals
  if (any(wrong)) {
    abort_sets(name, "is missing, or differs from the competitor's,", rows[wrong], sets)
  }
}

# The sets of two options, as the rows of their lower and higher label, and each context's among them.
find_pairs <- function(contexts, group, label, sets) {
  rows <- which(sets$sizes[sets$of_row] == 2)
  rows <- matrix(rows[order(sets$of_row[rows], label[rows])], 2)
  keys <- data.frame(group = group[rows[1, ]], low = label[rows[1, ]], high = label[rows[2, ]])
  wanted <- data.frame(
    group = contexts$group, low = pmin(contexts$target, contexts$rival), high = pmax(contexts$target, contexts$rival)
  )
  list(
    low = rows[1, ], high = rows[2, ], kind = group_ids(keys),
    of_context = vctrs::vec_match(wanted, vctrs::vec_unique(keys)), target_is_low = contexts$target < contexts$rival
  )
}

warn_if_one_sided <- function(contrasts) {
  alone <- unique(contrasts$effect[tabulate(contrasts$cell) == 1])
  if (length(alone) > 0) {
    warn(
      "one_sided", "Only one option is ever the target of ", enumerate(quoted(alone)),
      if (!is.null(contrasts$groups)) " in some groups", ", so `rst` mixes the effect with a preference for it.",
      hint = "Add sets that favour the competitor, or use `regularity`."
    )
  }
}

# `values` has a row for each row of the data, and a column for each draw. So has each result for each cell.
measure_contrasts <- function(contrasts, values, with_tests = FALSE) {
  total <- function(rows, kind) rowsum(values[rows, , drop = FALSE], kind)
  target <- total(contrasts$target, contrasts$context)
  competitor <- total(contrasts$competitor, contrasts$context)
  sets <- contrasts$sets
  all <- rowsum(rowsum(values, sets$of_row)[sets$of_row[contrasts$target], , drop = FALSE], contrasts$context)
  pairs <- contrasts$pairs
  paired <- lapply(pairs[c("low", "high")], function(rows) total(rows, pairs$kind)[pairs$of_context, , drop = FALSE])
  baseline <- abs((!pairs$target_is_low) - paired$low / (paired$low + paired$high))
  average <- function(x) as.vector(rowsum(x, contrasts$cell) / tabulate(contrasts$cell))
  measures <- list(
    target = average(target / all), competitor = average(competitor / all),
    rst = average(target / (target + competitor)), regularity = average(target / all - baseline)
  )
  if (with_tests) {
    measures <- c(measures, contrast_tests(contrasts, target, competitor, all, paired))
  }
  lapply(measures, function(x) replace(x, is.nan(x), NA))
}

# Agresti and Caffo's tests: Wald's, with one more success and failure in each proportion.
contrast_tests <- function(contrasts, target, competitor, all, paired) {
  cell <- contrasts$cell
  total <- function(x) as.vector(rowsum(x, cell))
  share <- function(hits, n) (hits + 1) / (n + 2)
  variance <- function(hits, n) share(hits, n) * (1 - share(hits, n)) / (n + 2)
  error <- sqrt(total(variance(target, target + competitor)))
  # A pair that is the baseline of both its options cancels.
  side <- ifelse(contrasts$pairs$target_is_low, 1, -1)
  shared <- group_ids(list(cell, contrasts$pairs$of_context))
  net <- rowsum(side, shared)[shared]
  n <- paired$low + paired$high
  gain <- total(share(target, all) - 0.5 - side * (share(paired$low, n) - 0.5))
  list(
    std.error = error / tabulate(cell),
    p.value = 2 * stats::pnorm(-abs(total(share(target, target + competitor) - 0.5)) / error),
    regularity.p.value = stats::pnorm(-gain / sqrt(total(variance(target, all) + side * net * variance(paired$low, n))))
  )
}
