destination: build/site

template:
  bootstrap: 5

navbar:
  structure:
    left: [intro, models, reference, articles, news]
  components:
    models:
      text: Models
      href: reference/cogchoice-models.html

reference:
  - title: Overview
    contents: [cogchoice-package, cogchoice-models, cogchoice-data, cogchoice-parameters, cogchoice-parallel]
  - title: Races and deliberation
    contents: [mlba_model, mdft_model, lca_model, cogchoice-simulated, deliberation, lba_model, dlba]
  - title: Context effects
    contents: [context_sets, context_effects, decoy_map, effect_grid]
  - title: Gaze
    contents: [glam_model, gaze_behaviour, plot_gaze]
  - title: Processing trees
    contents: [mpt_model, mpt_2ht, plot.cogchoice_mpt, write_mpt, pcm_model, pcm_order_effects, as_mpt]
  - title: Classical models
    contents:
      [cogchoice-classical, luce_model, thurstone_model, eba_model, exemplar_model, choice_scale, test_choice_axiom]
  - title: Transitivity
    contents: [test_transitivity, pattern_theory, true_error_model, test_independence]
  - title: Preparing data
    contents:
      [choices_from_wide, choices_from_pairs, choices_from_rankings, choices_from_glambox, counts_from_trials,
       counts_from_categories, patterns_from_trials, pcm_steps, read_mdt]
  - title: Fitting
    contents:
      [fit.cogchoice_model, update.cogchoice_model, cogchoice-fit, summary.cogchoice_fit, tidy.cogchoice_fit,
       confint.cogchoice_fit, bootstrap_fit, group_estimates, plot.cogchoice_fit]
  - title: Bayesian and hierarchical fits
    contents:
      [cogchoice-bayes, cogchoice-effects, cogchoice-priors, prior_normal, sample_prior, tidy.cogchoice_bayes,
       as_draws.cogchoice_bayes, logLik.cogchoice_bayes, compare_conditions, check_predictions, plot.cogchoice_bayes]
  - title: Prediction, simulation and design
    contents: [predict.cogchoice_model, simulate.cogchoice_model, recover_parameters, power_analysis]
  - title: Comparing models
    contents:
      [compare_fits, anova.cogchoice_fit, goodness_of_fit, fia, cross_validate, compare_generalization,
       qualitative_test, loo.cogchoice_bayes, bridge_sampler.cogchoice_bayes]
  - title: Data sets
    contents: [trueblood_inference, wine_reconstructed, celebrities, five_four]
