#' @description
#' Build a model with [mlba_model()], [mdft_model()], [lca_model()], [lba_model()], [glam_model()],
#' [mpt_model()], [pcm_model()], [luce_model()], [thurstone_model()], [eba_model()], [exemplar_model()] or
#' [prototype_model()], then [fit()][fit.cogchoice_model()], [predict()][predict.cogchoice_model()] or
#' [simulate()][simulate.cogchoice_model()] it. [cogchoice-data] describes the data that models take,
#' and [cogchoice-parameters] how to free, fix and bound their parameters. [cogchoice-bayes],
#' [cogchoice-priors] and [cogchoice-effects] cover Bayesian and hierarchical fits.
#' [bootstrap_fit()], [compare_fits()], [cross_validate()], [compare_generalization()],
#' [recover_parameters()], [qualitative_test()] and [power_analysis()] serve the models alike.
#' [context_effects()] leads to the tools for context effects, and [test_transitivity()] and
#' [true_error_model()] to those for transitivity. [cogchoice-models] says what each model supports, and
#' [cogchoice-parallel] covers threads, clusters and progress.
#'
#' @section Conditions:
#' Errors have the class `cogchoice_error`, and one of `cogchoice_error_data`, `_argument`,
#' `_formula`, `_syntax`, `_model`, `_no_estimate`,
#' `_parameter`, `_method`, `_limit`, `_numerical` and `_internal`. An error about rows
#' of the data has the fields `column` and `rows`. Warnings have the class `cogchoice_warning`, and
#' one of `cogchoice_warning_convergence`, `_unidentified`, `_milliseconds`, `_counts`,
#' `_no_response`, `_comparison`, `_unstable`, `_simulation`, `_one_sided`, `_correlations`, `_data`,
#' `_failed` and `_workers`.
#'
#' @section Limits:
#' A set may have 100 options (the PCM's, without strengths, 1,000), an option 50 attributes and a
#' model 500 coefficients and a million group effects, 100 for each level of a factor. One call
#' simulates up to 100 million trials or rows, and a posterior holds up to 100 million values. An MPT
#' may have 2 million characters of text, 10,000 categories, brackets nested 100 deep and 1,000
#' restrictions. A simulated model may take a million steps, and is fitted to up to 500 distinct sets
#' in a group. [cogchoice-classical] says which fits take more coefficients.
#'
#' @keywords internal
#' @importFrom rlang %||% .data
#' @importFrom stats coef logLik nobs predict simulate update vcov
#' @useDynLib cogchoice, .registration = TRUE
"_PACKAGE"

#' @importFrom generics fit
#' @export
generics::fit

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

limits <- list(options = 100, attributes = 50, coefficients = 500, values = 1e8,
               sequence = 1000, characters = 2e6, categories = 1e4, restrictions = 1000, operations = 5e7,
               effects = 1e6, effect_columns = 100, concave = 1e6, covariance = 2000, inverted = 2e4,
               correlated = 20, crossing = 16, menu_cells = 2e7, instances = 1e6,
               pairs = 120, rows_of_theory = 1e4, blocks = 1000, problems = 8, cells = 4096)

# Recorded in every model and fit, so that later releases can tell what they are reading.
format_version <- 2L
