#' The models, and what each supports
#'
#' Every model can be fitted by maximum likelihood or least squares, to all data or `by` group, with a
#' formula for any parameter. Every one predicts and simulates, and serves [bootstrap_fit()],
#' [compare_fits()], [cross_validate()] and [recover_parameters()]. The rest differs:
#'
#' | Model | Explains choices by | Times | Likelihood | Bayes and group effects |
#' |---|---|---|---|---|
#' | [lba_model()] | a race of ballistic accumulators | optional | exact | yes |
#' | [mlba_model()] | a race on compared attributes | optional | exact | yes |
#' | [mdft_model()], fixed steps | shifting attention and inhibition | no | exact | yes |
#' | [mdft_model()], threshold | the same | optional | [simulated][cogchoice-simulated] | no |
#' | [lca_model()] | loss aversion, leak and competition | with a threshold | simulated | no |
#' | [glam_model()] | a race on values, weighted by gaze | required | exact | yes |
#' | [mpt_model()] | a tree of discrete processes | no | exact | yes |
#' | [pcm_model()] | a favourite that meets each newcomer | no | exact | yes |
#' | [luce_model()] | ratios of worths | no | exact | yes |
#' | [thurstone_model()] | normal impressions | no | exact | yes |
#' | [eba_model()] | elimination by aspects | no | exact | yes |
#' | [exemplar_model()], [prototype_model()] | similarity to stored items | no | exact | yes |
#' | [true_error_model()] | true preferences and errors | no | exact | yes |
#'
#' Least squares needs counts or proportions, and so a model without times. [fia()] and [effect_size()]
#' need that and an exact likelihood, and FIA also needs bounded parameters. [decoy_map()] takes the MLBA,
#' MDFT and the LCA.
#'
#' @examples
#' mlba_model(chosen ~ p + q | trial, rt = "rt")
#' luce_model(chosen ~ option | trial, worth ~ p + q)
#' @name cogchoice-models
NULL
