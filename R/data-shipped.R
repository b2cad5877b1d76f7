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
