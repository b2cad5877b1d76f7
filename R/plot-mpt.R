#' Draw an MPT's trees
#'
#' @param x A model from [mpt_model()] whose equations can be written as branches; see
#'   [write_mpt()].
#' @param trees Character or numeric vector: the names or positions of the trees to draw. All by
#'   default, up to 500 branches.
#' @param ... Must be empty.
#' @return A ggplot, with a panel for each tree.
#' @examples
#' plot(mpt_pair_clustering())
#' @export
plot.cogchoice_mpt <- function(x, trees = NULL, ...) {
  check_no_dots(...)
  branches <- branch_table(x)
  names <- unique(branches$tree)
  shown <- if (is.numeric(trees)) names[trees] else trees %||% names
  if (length(shown) == 0 || !all(shown %in% names)) {
    abort_type("trees", paste("among", enumerate(quoted(names))), trees)
  }
  branches <- branches[branches$tree %in% shown, ]
  check_limit(nrow(branches), 500, "branches in a drawing")
  lay_out <- function(tree) {
    own <- branches[branches$tree == tree, ]
    cbind(tree = tree, grow_edges(strsplit(own$product, "*", fixed = TRUE), own$category, 0, 0)$edges)
  }
  edges <- do.call(rbind, lapply(unique(shown), lay_out))
  edges$tree <- factor(edges$tree, unique(shown))
  ggplot2::ggplot(edges, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_segment(ggplot2::aes(xend = .data$x - 1, yend = .data$from), colour = "grey50") +
    ggplot2::geom_label(
      ggplot2::aes(.data$x - 0.5, (.data$y + .data$from) / 2, label = .data$factor), size = 3, label.size = NA
    ) +
    ggplot2::geom_text(ggplot2::aes(label = .data$category), hjust = 0, nudge_x = 0.05, fontface = "bold", size = 3.3) +
    ggplot2::scale_x_continuous(expand = ggplot2::expansion(add = c(0.1, 0.9))) +
    ggplot2::scale_y_reverse(expand = ggplot2::expansion(add = 0.5)) +
    ggplot2::facet_wrap(ggplot2::vars(.data$tree), scales = "free_y") +
    ggplot2::theme_void() +
    ggplot2::theme(strip.text = ggplot2::element_text(face = "bold", size = 11))
}

# The edges below a node at `depth`, whose leaves lie from height `top` on, and the node's height.
grow_edges <- function(branches, categories, depth, top) {
  # Factors may come in any order, so split on a parameter that every branch has, if there is one.
  parameters <- lapply(branches, function(factors) sub("^[(]1-(.*)[)]$", "\\1", factors))
  common <- Reduce(intersect, parameters)[1]
  taken <- vapply(parameters, function(own) max(match(common, own), 1, na.rm = TRUE), 0)
  factors <- mapply(`[`, branches, taken)
  rests <- Map(function(own, index) own[-index], branches, taken)
  key <- ifelse(lengths(rests) == 0, paste(factors, seq_along(factors)), factors)
  edges <- list()
  for (members in split(seq_along(key), factor(key, unique(key[order(startsWith(key, "("))])))) {
    is_leaf <- length(rests[[members[1]]]) == 0
    below <- if (is_leaf) list(y = top) else grow_edges(rests[members], categories[members], depth + 1, top)
    edge <- data.frame(
      x = depth + 1, y = below$y, from = NA, factor = gsub("[()]", "", factors[members[1]]),
      category = if (is_leaf) categories[members] else ""
    )
    edges <- c(edges, list(edge, below$edges))
    top <- top + length(members)
  }
  edges <- do.call(rbind, edges)
  own <- is.na(edges$from)
  edges$from[own] <- mean(range(edges$y[own]))
  list(edges = edges, y = edges$from[own][1])
}
