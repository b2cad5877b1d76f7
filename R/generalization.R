#' The generalization criterion
#'
#' Scores fits on data that they were not fitted to, such as another experiment, with no parameter
#' estimated again. A model that fitted only by being flexible then does badly.
#'
#' @param ... One or more fits, of any models and methods, or a list of them. Names label them.
#' @param data A data frame: the new data. A fit by groups scores each group with its own estimates.
#' @param by Character vector of columns whose values are scored apart, or `NULL`.
#' @return A tibble with a row for each value of `by` and each `model`: `nobs` and `logLik` (`NA` for
#'   proportions; for a posterior, the log predictive density), and unless the data are single trials,
#'   the `mse` and `r.squared` of the proportions.
#' @references Busemeyer, J. R., & Wang, Y.-M. (2000). *Journal of Mathematical Psychology, 44*, 171-189.
#' @seealso [cross_validate()], [compare_fits()].
#' @examples
#' combined <- trueblood_inference$experiment == "combined"
#' plain <- fit(mlba_model(n ~ I(p / 10) + I(q / 10) | set), trueblood_inference[combined, ], seed = 1)
#' biased <- update(plain, beta ~ 1)
#' compare_generalization(plain, biased, data = trueblood_inference[!combined, ], by = "experiment")
#' @export
compare_generalization <- function(..., data, by = NULL) {
  fits <- collect_fits(list(...), as.list(substitute(list(...)))[-1], "compare_generalization", fewest = 1)
  if (missing(data) || is.null(data)) {
    abort("argument", "`data` must give the new data, by name.")
  }
  if (length(unique(vapply(fits, function(fit) is.null(fit$model$rt), NA))) > 1) {
    abort("method", "Fits to choices cannot be compared with fits to choices and times.")
  }
  scores <- lapply(fits, score_new_data, data, check_names(by, "by"))
  table <- vctrs::vec_rbind(!!!lapply(scores, `[[`, "table"), .names_to = "model")
  table <- table[order(table$group), ]
  with_groups(scores[[1]], table$group, table[names(table) != "group"])
}

score_new_data <- function(fit, data, by) {
  prepared <- check_estimated(prepare_fit(fit, data, within = by))
  scored <- coarser_groups(prepared$sets, by)
  group <- scored$of_set
  total <- function(x) bin_sums(x, group)
  kind <- prepared$response$kind
  table <- data.frame(group = seq_len(max(group)), nobs = NA_real_, logLik = NA_real_)
  if (kind != "proportions") {
    table$nobs <- total(prepared$response$totals)
    table$logLik <- total(predictive_densities(prepared))
  }
  if (kind != "trials") {
    table <- cbind(table, proportion_errors(prepared, fitted_probabilities(prepared), group, total))
  }
  list(groups = scored$groups, table = table)
}
