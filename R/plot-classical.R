# Plots of a classical model's scale, and of a preference tree.

plot_scale <- function(fit, condition) {
  points <- choice_scale(fit, condition)
  keys <- points[seq_len(match("option", names(points)) - 1)]
  points$option <- stats::reorder(points$option, points$estimate)
  points$.panel <- if (ncol(keys) > 0) in_order(describe_keys(keys))
  title <- c(worth = "Log worth, centred", mu = "Mean utility, centred", weight = "Share of the options' weights")
  has_intervals <- !all(is.na(points$std.error))
  ggplot2::ggplot(points, ggplot2::aes(.data$estimate, .data$option)) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$conf.low, xmax = .data$conf.high), colour = colours[1], na.rm = TRUE
    ) +
    ggplot2::geom_point(colour = colours[1]) +
    ggplot2::scale_y_discrete(NULL, breaks = if (nlevels(points$option) <= 60) ggplot2::waiver()) +
    ggplot2::labs(x = paste0(title[[fit$model$scale]], if (has_intervals) ", with 95% interval")) +
    if (ncol(keys) > 0) free_panels(".panel", "fixed") else ggplot2::theme_bw()
}

plot_tree <- function(fit) {
  branches <- tree_branches(fit)
  is_leaf <- branches$aspect == "own"
  forks <- branches[!is.na(branches$parent), ]
  forks$to <- branches$y[forks$parent]
  ggplot2::ggplot(branches, ggplot2::aes(.data$start, .data$y)) +
    ggplot2::geom_segment(ggplot2::aes(xend = .data$start, yend = .data$to), forks, colour = "grey60") +
    ggplot2::geom_vline(xintercept = 0, colour = "grey60") +
    ggplot2::geom_segment(ggplot2::aes(xend = .data$end, yend = .data$y, colour = .data$aspect), linewidth = 1.2) +
    ggplot2::geom_text(ggplot2::aes(label = .data$label), branches[!is_leaf, ], hjust = -0.05, vjust = -0.7, size = 3) +
    ggplot2::scale_y_reverse(NULL, breaks = branches$y[is_leaf], labels = branches$label[is_leaf], position = "right") +
    ggplot2::scale_colour_manual("Aspect", values = c(own = colours[1], shared = colours[2])) +
    ggplot2::labs(x = "Summed weight") +
    ggplot2::theme_bw() +
    ggplot2::theme(panel.grid.minor = ggplot2::element_blank(), legend.position = "bottom")
}

# A row for each aspect, after its `parent`. It runs from `start` to `end`, at the height `y`.
tree_branches <- function(fit) {
  model <- fit$model
  if (!isFALSE(model$settings[["overlap"]]) || !is.null(fit$groups)) {
    abort("method", "A tree needs one fit of `eba_model()`, without `by` or `overlap`.")
  }
  points <- scale_points(fit, NULL)
  options <- levels(points$keys$.option)
  owners <- aspect_owners(model$arguments$aspects, options)
  crossing <- crossing_aspects(owners)
  if (!is.null(crossing)) {
    abort("method", "The aspects form no tree: the owners of ", enumerate(quoted(crossing)), " overlap in part.")
  }
  weights <- function(name) as.vector(point_means(points, name, points$prepared$estimates))
  shared <- vapply(model$shared, function(name) mean(weights(name)), 0)
  kept <- order(-colSums(owners))[seq_len(sum(colSums(owners) > 0))]
  owners <- cbind(owners[, kept, drop = FALSE], diag(length(options)))
  weight <- unname(c(shared[kept], weights("weight")))
  is_above <- crossprod(owners) == rep(colSums(owners), each = ncol(owners)) & upper.tri(diag(ncol(owners)))
  start <- colSums(is_above * weight)
  height <- order(do.call(order, unname(asplit(-owners, 2))))
  data.frame(
    label = c(names(model$shared)[kept], options), aspect = rep(c("shared", "own"), c(length(kept), length(options))),
    parent = apply(is_above, 2, function(above) rev(which(above))[1]), start = start, end = start + weight,
    y = colSums(owners * height) / colSums(owners), row.names = NULL
  )
}
