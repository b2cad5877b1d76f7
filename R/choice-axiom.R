#' Test Luce's choice axiom
#'
#' Tests three consequences of the axiom, overall and for each of their instances. Sets with the same
#' options are summed first, and choices count as independent.
#'
#' | rule | claim | each instance | overall |
#' |---|---|---|---|
#' | constant ratio | two options' ratio is the same in every set | G2 of their counts by sets | G2 of Luce's model |
#' | product rule | a cycle of three pairs is as likely in both directions | G2 on 1 df | the same on the pairs alone |
#' | regularity | no share rises when options are added | Fisher's one-sided test | the least p, by Holm's rule |
#'
#' Regularity holds for every classical model, so its failure rejects them all. Options that never beat
#' the others of a set are left out of it for the overall G2, as the axiom's second part says. Fisher's test
#' rounds counts that are not whole in favour of the rule. Each rule may have up to a million
#' instances, and the table of distinct sets by options 20 million cells.
#'
#' @param formula A formula `response ~ option | set`, as for [luce_model()].
#' @param data A data frame of counts or single trials, without ties. See [cogchoice-data].
#' @param by Character vector of columns, or `NULL`. Each combination of their values is tested by itself.
#' @param x The result.
#' @param rule String: `"constant_ratio"`, `"product_rule"` or `"regularity"`.
#' @param ... Must be empty.
#' @return An object that prints its `glance()`: a row for each group and `rule`, with the number of
#'   `instances`, the overall `G2` and `df`, and the `p.value`, which is `NA` if the data cannot test the
#'   rule. `tidy()` has a row for each instance of one rule, with `p.value` and Holm's `p.adjusted`:
#' * constant ratio: the options `one` and `other`, the number of `sets`, the `least` and `most` share of
#'   the first among the two, `G2` and `df`;
#' * product rule: the options `one`, `two` and `three`, the `ratio` of the cycle's probability in that
#'   order to that of its reverse, and `G2`;
#' * regularity: the `option`, the `smaller` and `larger` set, and its shares `before` and `after`.
#' @references Luce, R. D. (1959). *Individual choice behavior*. Wiley.
#' @examples
#' axiom <- test_choice_axiom(n ~ option | set, celebrities)
#' axiom
#' tidy(axiom, "product_rule")
#' @export
test_choice_axiom <- function(formula, data, by = NULL) {
  read <- read_luce_data(formula, data, by)
  check_has_counts(read, "A test of the choice axiom")
  rows <- split(seq_len(nrow(data)), group_of_sets(read$sets)[read$sets$of_row])
  option <- option_factor(read)
  results <- lapply(rows, function(own) {
    counts <- menu_counts(read$sets$of_row[own], option[own], read$response$values[own])
    instances <- list(
      constant_ratio = ratio_instances(counts), product_rule = cycle_instances(counts),
      regularity = rise_instances(counts)
    )
    instances <- lapply(instances, function(table) cbind(table, p.adjusted = stats::p.adjust(table$p.value, "holm")))
    c(instances, list(overall = overall_tests(counts, instances)))
  })
  joined <- function(name) {
    tables <- unname(lapply(results, `[[`, name))
    with_groups(read$sets, rep(seq_along(tables), vapply(tables, nrow, 0L)), vctrs::vec_rbind(!!!tables))
  }
  structure(lapply(stats::setNames(nm = names(results[[1]])), joined), class = "cogchoice_axiom")
}

# A matrix of the distinct observed sets by the options, with NA for those that a set lacks.
menu_counts <- function(set, option, counts) {
  kept <- set %in% set[counts > 0]
  option <- droplevels(option[kept])
  set <- group_ids(list(set[kept]))
  sorted <- order(set, option)
  menu <- vctrs::vec_group_id(unname(split(as.integer(option)[sorted], set[sorted])))
  check_limit(as.double(attr(menu, "n")) * nlevels(option), limits$menu_cells, "cells (distinct sets x options)")
  `rownames<-`(tapply(counts[kept], list(menu[set], option), sum), NULL)
}

overall_tests <- function(counts, instances) {
  is_pair <- rowSums(!is.na(counts)) == 2
  fits <- rbind(if (all(is_pair)) NA else luce_misfit(counts), luce_misfit(counts[is_pair, , drop = FALSE]), NA)
  rises <- instances$regularity$p.adjusted
  data.frame(
    rule = names(instances), instances = vapply(instances, nrow, 0L), G2 = fits[, 1], df = fits[, 2],
    p.value = c(chi_square_p(fits[1:2, 1], fits[1:2, 2]), if (length(rises) > 0) min(rises) else NA), row.names = NULL
  )
}

# G2 and df of Luce's model, within each part of the options that the choices connect both ways.
luce_misfit <- function(counts) {
  cells <- which(!is.na(t(counts)), arr.ind = TRUE)
  long <- data.frame(set = cells[, 2], option = cells[, 1], n = t(counts)[cells])
  if (nrow(long) > 0) {
    starts <- c(0L, cumsum(tabulate(long$set)))
    long$part <- rust_components(long$option, long$n, starts, ncol(counts))[long$option]
    long <- long[long$part == long$part[long$n > 0][match(long$set, long$set[long$n > 0])], ]
    long <- long[vctrs::vec_duplicate_detect(long$set), ]
  }
  if (nrow(long) == 0) {
    return(c(0, 0))
  }
  fitted <- suppressWarnings(
    fit(luce_model(n ~ option | set, worth ~ option:factor(part)), long, seed = 1), classes = "cogchoice_warning_counts"
  )
  shares <- long$n / stats::ave(long$n, long$set, FUN = sum)
  g2 <- 2 * (sum(saturated_terms(long$n, shares)) - total_of(fitted, "logLik"))
  c(max(g2, 0), nrow(long) - length(unique(long$set)) - total_of(fitted, "npar"))
}

#' @rdname test_choice_axiom
#' @export
tidy.cogchoice_axiom <- function(x, rule = "constant_ratio", ...) {
  check_no_dots(...)
  x[[check_one_of(rule, "rule", c("constant_ratio", "product_rule", "regularity"))]]
}

#' @rdname test_choice_axiom
#' @export
glance.cogchoice_axiom <- function(x, ...) {
  check_no_dots(...)
  x$overall
}

#' @export
print.cogchoice_axiom <- function(x, digits = 4, ...) {
  writeLines(c("Tests of Luce's choice axiom", ""))
  print(as.data.frame(x$overall), digits = digits, row.names = FALSE)
  invisible(x)
}
