#' Common multinomial processing trees
#'
#' Ready-made models. Counts without names must be in the order of the categories given here, which
#' printing a model also shows.
#'
#' * `mpt_1ht()` and `mpt_2ht()`: one and two high thresholds, with the categories `Hit`, `Miss`,
#'   `FA` and `CR`. `Do` and `Dn` detect old and new items, and `g` guesses "old".
#' * `mpt_source_monitoring()`: two-high-threshold source monitoring. A category is a source (`A`,
#'   `B` or `N` for new) and a response (`a`, `b` or `n`), as in `Ab`. `D` detects an item and `d` its
#'   source, `b` guesses "old", and `a` and `g` guess source A for detected and undetected items.
#' * `mpt_pair_clustering()`: recall of word pairs, adjacent (`E1`), apart (`E2`), in part (`E3`) or
#'   not at all (`E4`), and of singletons (`F1`) or not (`F2`). `c` clusters a pair, `r` retrieves a
#'   cluster, and `u` and `a` recall an unclustered word and a singleton.
#' * `mpt_process_dissociation()`: `inclusion_old`, `inclusion_new`, `exclusion_old` and
#'   `exclusion_new`. `C` is recollection, and `A` the automatic influence without it.
#'
#' @param ... Formulas and other arguments of [mpt_model()], such as `conditions`.
#' @param restrictions Character vector of restrictions, which replace the default ones.
#' @inherit lba_model return
#' @examples
#' fit(mpt_2ht(), c(Hit = 75, Miss = 25, FA = 30, CR = 70))
#'
#' # Two base rates identify both detection parameters.
#' mpt_2ht(conditions = c("rare", "common"), shared = c("Do", "Dn"), restrictions = NULL)
#' @export
mpt_2ht <- function(..., restrictions = "Dn = Do") {
  mpt_model(
    c(old_items, "Lure FA (1-Dn)*g", "Lure CR Dn", "Lure CR (1-Dn)*(1-g)"), ..., restrictions = restrictions,
    order = "file"
  )
}

old_items <- c("Target Hit Do", "Target Hit (1-Do)*g", "Target Miss (1-Do)*(1-g)")

#' @rdname mpt_2ht
#' @export
mpt_1ht <- function(..., restrictions = NULL) {
  mpt_model(c(old_items, "Lure FA g", "Lure CR (1-g)"), ..., restrictions = restrictions, order = "file")
}

#' @rdname mpt_2ht
#' @export
mpt_source_monitoring <- function(..., restrictions = c("DA = DB = DN", "dA = dB", "a = g")) {
  guessed <- c("X Xa (1-DX)*b*g", "X Xb (1-DX)*b*(1-g)", "X Xn (1-DX)*(1-b)")
  studied <- c("X XY DX*dX", "X Xa DX*(1-dX)*a", "X Xb DX*(1-dX)*(1-a)", guessed)
  lines <- c(chartr("XY", "Aa", studied), chartr("XY", "Bb", studied), chartr("X", "N", c("X Xn DX", guessed)))
  mpt_model(lines[order(substr(lines, 1, 4), method = "radix")], ..., restrictions = restrictions, order = "file")
}

#' @rdname mpt_2ht
#' @export
mpt_pair_clustering <- function(..., restrictions = "a = u") {
  lines <- c(
    "Pairs E1 c*r", "Pairs E2 (1-c)*u*u", "Pairs E3 (1-c)*u*(1-u)", "Pairs E3 (1-c)*(1-u)*u", "Pairs E4 c*(1-r)",
    "Pairs E4 (1-c)*(1-u)*(1-u)", "Singletons F1 a", "Singletons F2 (1-a)"
  )
  mpt_model(lines, ..., restrictions = restrictions, order = "file")
}

#' @rdname mpt_2ht
#' @export
mpt_process_dissociation <- function(..., restrictions = NULL) {
  lines <- c(
    "inclusion old C", "inclusion old (1-C)*A", "inclusion new (1-C)*(1-A)",
    "exclusion old (1-C)*A", "exclusion new C", "exclusion new (1-C)*(1-A)"
  )
  mpt_model(lines, ..., restrictions = restrictions, order = "file")
}
