#' Trueblood's context-effect experiments
#'
#' Mean attributes and choice counts for each choice set of eight experiments on the attraction,
#' similarity and compromise effects. In `trueblood_inference`, people chose the likeliest of three
#' suspects from the strength of two eyewitnesses (0 to 100). In `trueblood_perceptual`, they chose
#' the largest of three rectangles, whose height and width are in pixels.
#'
#' @format Data frames with a row for each option of each set: 63 rows for inference and 54 for
#'   perception.
#' \describe{
#'   \item{experiment}{`"attraction"`, `"similarity"`, `"compromise"` or `"combined"`.}
#'   \item{effect}{The effect that the set tests.}
#'   \item{condition}{The kind of set. `AttR`, `AttF` and `AttRF` have a range, frequency or
#'     range-frequency decoy for the option whose number follows. In `Sim` sets, option 3 is like the
#'     option whose number follows. In `Com` sets, option 2 is the middle one.}
#'   \item{set}{The experiment and the condition, which identify the set.}
#'   \item{option}{1 to 3, in the order of the design and not of the screen.}
#'   \item{p, q}{The attributes, averaged over trials, between which they were jittered.}
#'   \item{n, proportion}{How often the option was chosen.}
#'   \item{n_subjects}{The number of people.}
#'   \item{median_rt}{The set's median response time, in seconds.}
#'   \item{role}{For [context_effects()]: the `"target"` that the set should favour, its `"competitor"`
#'     and the `"decoy"`. Missing in `Com3`, because `Com1` and `Com2` already make a pair of contexts.}
#' }
#'
#' @source Computed from the participants' logs in the GitHub repository `Rahgooy/mlba_ml`, not
#'   copied from a paper. That repository does not name the studies. The inference experiments are
#'   attributed to Trueblood (2012) and Trueblood, Brown and Heathcote (2014) because published
#'   statistics reproduce from them. The attribution of the perceptual experiments rests on their
#'   design and dates alone. Filler trials are left out, and the combined inference experiment
#'   leaves out 3 of 68 people for low accuracy, as its paper does.
#'
#' @references
#' Trueblood, J. S. (2012). *Psychonomic Bulletin & Review, 19*, 962-968. (Separate inference
#' experiments.)
#'
#' Trueblood, J. S., Brown, S. D., & Heathcote, A. (2014). *Psychological Review, 121*, 179-205.
#' (Combined inference experiment.)
#'
#' Trueblood, J. S., Brown, S. D., Heathcote, A., & Busemeyer, J. R. (2013). *Psychological Science,
#' 24*, 901-908. (Separate perceptual experiments.)
#'
#' Trueblood, J. S., Brown, S. D., & Heathcote, A. (2015). *Psychological Review, 122*, 848-853.
#' (Combined perceptual experiment.)
#' @examples
#' subset(trueblood_inference, experiment == "combined" & effect == "attraction")
"trueblood_inference"

#' @rdname trueblood_inference
#' @format NULL
"trueblood_perceptual"

#' A reconstruction of the wine-tasting counts
#'
#' **These are not the original data.** In the study of Mantonakis et al. (2009), 142 people tasted
#' two to five samples of one wine and named a favourite. The counts were never published. This
#' table was found by searching for whole numbers that agree with the statistics printed in a later
#' analysis with the pairwise-competition model, and it is one of many that do.
#'
#' The printed figures fix the sufficient statistics of the models with one inertia, and with one
#' for each level of knowledge. So those estimates, intervals and likelihoods are the real ones.
#' Single cells, and estimates of inertia by step, are not.
#'
#' @format A data frame with 28 rows.
#' \describe{
#'   \item{knowledge}{`"high"` or `"low"` knowledge of wine.}
#'   \item{set_size}{The number of samples tasted.}
#'   \item{position}{A sample's place in the sequence.}
#'   \item{n}{The reconstructed number of people who chose it.}
#' }
#' @references Mantonakis, A., Rodero, P., Lesschaeve, I., & Hastie, R. (2009). *Psychological
#'   Science, 20*, 1309-1312.
#'
#'   The analysis is the comment "The advantages of model fitting compared to model simulation in
#'   research on preference construction", in *Frontiers in Psychology*.
#' @examples
#' xtabs(n ~ set_size + position + knowledge, wine_reconstructed)
"wine_reconstructed"

#' Rumelhart and Greeno's celebrities
#'
#' For each pair of nine celebrities, 234 people said with whom they would rather spend an hour.
#'
#' @format A data frame with a row for each option of 36 pairs.
#' \describe{
#'   \item{set}{The pair. The order within it is not that of presentation.}
#'   \item{option}{The politicians L. B. Johnson, Harold Wilson and Charles de Gaulle; the athletes Johnny
#'     Unitas, Carl Yastrzemski and A. J. Foyt; the actresses Brigitte Bardot, Elizabeth Taylor and Sophia
#'     Loren. A factor of their initials.}
#'   \item{group}{`"politician"`, `"athlete"` or `"actress"`.}
#'   \item{n}{How many chose this option.}
#' }
#' @source Rumelhart, D. L., & Greeno, J. G. (1971). *Journal of Mathematical Psychology, 8*, 370-381.
#'   The counts are those on which two public transcriptions agree. They were not checked against the print.
#' @examples
#' head(celebrities)
"celebrities"

#' The 5-4 category structure
#'
#' The 16 stimuli that four binary features allow. Five are trained as category A and four as B, and the
#' other seven are shown only at transfer. There are no responses.
#'
#' @format A data frame with 16 rows.
#' \describe{
#'   \item{stimulus}{`A1` to `A5`, `B1` to `B4` and `T1` to `T7`.}
#'   \item{category}{`"A"`, `"B"`, or missing for a transfer stimulus.}
#'   \item{d1, d2, d3, d4}{The features. The value 1 is typical of A.}
#' }
#' @source Medin, D. L., & Schaffer, M. M. (1978). *Psychological Review, 85*, 207-238, Experiment 2.
#' @seealso [exemplar_model()]
#' @examples
#' five_four
"five_four"
