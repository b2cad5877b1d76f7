#' The standard choice sets for context effects
#'
#' `context_sets()` adds each kind of third option to a pair, once to favour each of the two.
#' `plot_sets()` draws any sets in the plane of two attributes.
#'
#' | effect | the third option | default distance |
#' |---|---|---|
#' | `range` | is worse than the target on the target's weak attribute | 0.3 |
#' | `frequency` | is worse than the target on its strong attribute | 0.3 |
#' | `range_frequency` | is worse than the target on both | 0.15 |
#' | `similarity` | lies just beyond the competitor, on the line through the pair | 0.1 |
#' | `compromise` | lies beyond the target on that line | 1 |
#'
#' The first three are attraction effects. Distances are shares of the gap between the pair on each
#' attribute. The defaults give the example of Trueblood, Brown and Heathcote (2014).
#'
#' @param x,y Numeric vectors of two attributes, named as the columns should be. More is better, and
#'   each option must be the better on one.
#' @param effects Character vector of the effects above, or `NULL` for all.
#' @param distance Named numeric vector of positive distances that replace the defaults, or `NULL`.
#' @return `context_sets()` returns a data frame with a row for each option of each `set`: its
#'   `effect`, `option` (`X`, `Y` or `decoy`), `role` (`target`, `competitor` or `decoy`) and
#'   attributes. The first set is the pair, without an effect or roles. `plot_sets()` returns a ggplot.
#' @seealso [context_effects()], [decoy_map()], [effect_grid()].
#' @examples
#' sets <- context_sets(effects = c("range", "compromise"))
#' sets
#' plot_sets(sets)
#' @export
context_sets <- function(x = c(p = 4, q = 6), y = c(p = 6, q = 4), effects = NULL, distance = NULL) {
  pair <- check_pair(x, y)
  distances <- c(range = 0.3, frequency = 0.3, range_frequency = 0.15, similarity = 0.1, compromise = 1)
  distance <- check_named_numbers(distance, "distance")
  for (name in names(distance)) {
    distances[check_one_of(name, "distance", names(distances))] <- check_positive(distance[[name]], "distance")
  }
  effects <- unique(vapply(effects %||% names(distances), check_one_of, "", "effects", names(distances)))
  one_set <- function(effect, target) {
    decoy <- place_decoy(effect, pair[target, ], pair[3 - target, ], distances[[effect]])
    data.frame(
      set = paste(effect, "for", c("X", "Y")[target]), effect = effect, option = c("X", "Y", "decoy"),
      role = c(c("target", "competitor")[c(target, 3 - target)], "decoy"), rbind(pair, decoy), check.names = FALSE
    )
  }
  alone <- data.frame(
    set = "pair", effect = NA_character_, option = c("X", "Y"), role = NA_character_, pair, check.names = FALSE
  )
  `rownames<-`(do.call(rbind, c(list(alone), Map(one_set, rep(effects, each = 2), rep(1:2, length(effects))))), NULL)
}

check_pair <- function(x, y) {
  pair <- list(x = check_named_numbers(x, "x"), y = check_named_numbers(y, "y"))
  if (length(pair$x) != 2 || !setequal(names(pair$x), names(pair$y)) || !all(is.finite(unlist(pair)))) {
    abort("argument", "`x` and `y` must each be two finite numbers, with the same names.")
  }
  check_new_columns(c("set", "effect", "option", "role"), names(pair$x))
  pair <- rbind(pair$x, pair$y[names(pair$x)])
  if (prod(sign(pair[1, ] - pair[2, ])) >= 0) {
    abort("argument", "`x` must be better than `y` on one attribute, and worse on the other.")
  }
  pair
}

place_decoy <- function(effect, target, competitor, distance) {
  step <- distance * (target - competitor)
  switch(effect,
    range = target + pmin(step, 0),
    frequency = target - pmax(step, 0),
    range_frequency = target - abs(step),
    similarity = competitor - step,
    compromise = target + step
  )
}

#' @rdname context_sets
#' @param data A data frame with a row for each option offered.
#' @param attributes Character vector: the two columns to plot.
#' @param set Character vector: the columns that identify a set. Each of up to 48 sets gets a panel.
#' @param option String: the column that colours the options.
#' @export
plot_sets <- function(data, attributes = c("p", "q"), set = "set", option = "option") {
  data <- check_data(data)
  if (length(check_names(attributes, "attributes")) != 2 || is.null(check_names(set, "set"))) {
    abort("argument", "`attributes` must name two columns, and `set` at least one.")
  }
  values <- Map(numeric_column, named_columns(attributes, data), attributes)
  labels <- group_labels(named_columns(set, data))
  check_limit(length(unique(labels)), 48, "panels")
  options <- as_label(named_columns(check_name(option, "option", optional = FALSE), data)[[1]])
  points <- data.frame(set = in_order(labels), option = in_order(options), x = values[[1]], y = values[[2]])
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_point(size = 2) +
    ggplot2::labs(x = attributes[1], y = attributes[2]) +
    option_style(points$option, list(option = list(name = option))) +
    free_panels("set", scales = "fixed")
}
