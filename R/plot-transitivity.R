#' @rdname test_transitivity
#' @export
plot.cogchoice_transitivity <- function(x, type = "evidence", groups = NULL, ...) {
  check_no_dots(...)
  labels <- make.unique(if (is.null(x$groups)) "" else describe_keys(x$groups))
  if (check_one_of(type, "type", c("evidence", "graph")) == "evidence") {
    return(plot_evidence(x))
  }
  groups <- groups %||% utils::head(seq_along(labels), 12)
  if (!is.numeric(groups) || length(groups) == 0 || !all(groups %in% seq_along(labels))) {
    abort_type("groups", paste("positions from 1 to", length(labels)), groups)
  }
  plot_preferences(x$counts[groups], in_order(labels[groups]))
}

plot_evidence <- function(x) {
  points <- as.data.frame(x$tests)
  people <- group_labels(x$groups) %||% ""
  points$person <- factor(rep(people, each = nrow(points) / length(people)), rev(unique(people)))
  points$model <- in_order(points$model)
  verdicts <- c("p of 0.05 or more" = colours[1], "p below 0.05" = colours[6], "not tested" = "grey40")
  points$verdict <- names(verdicts)[match(points$p.value < 0.05, c(FALSE, TRUE, NA))]
  points <- points[!is.na(points$bayes_factor), ]
  if (nrow(points) == 0) {
    abort("method", "There are no Bayes factors to plot.", hint = "See their limits in `?test_transitivity`.")
  }
  points$value <- ifelse(points$is_bound, "upper bound", "estimate")
  ggplot2::ggplot(points, ggplot2::aes(log10(.data$bayes_factor), .data$person)) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey60") +
    ggplot2::geom_point(ggplot2::aes(colour = .data$verdict, shape = .data$value), size = 2) +
    ggplot2::scale_colour_manual(NULL, values = verdicts) +
    ggplot2::scale_shape_manual(
      NULL, values = c(estimate = 16, "upper bound" = 2), guide = if (any(points$is_bound)) "legend" else "none"
    ) +
    ggplot2::labs(x = "log10 of the Bayes factor against free probabilities", y = toString(names(x$groups))) +
    free_panels("model", "free_x", nrow = 1) +
    ggplot2::theme(legend.position = "bottom")
}

# The options stand on a circle. An arrow leads to the option that was chosen less often.
preference_edges <- function(wins) {
  edges <- which(wins > t(wins), arr.ind = TRUE)
  component <- graph_of_arrows(edges, nrow(wins))
  place <- exp(1i * (pi / 2 - 2 * pi * (seq_len(nrow(wins)) - 1) / nrow(wins)))
  from <- place[edges[, 1]]
  to <- place[edges[, 2]]
  gap <- 0.1 * (to - from) / Mod(to - from)
  list(
    nodes = data.frame(x = Re(place), y = Im(place), label = rownames(wins)),
    edges = data.frame(
      winner = rownames(wins)[edges[, 1]], loser = rownames(wins)[edges[, 2]], share = (wins / (wins + t(wins)))[edges],
      on_cycle = component[edges[, 1]] == component[edges[, 2]], x = Re(from + gap), y = Im(from + gap),
      xend = Re(to - gap), yend = Im(to - gap)
    )
  )
}

plot_preferences <- function(counts, labels) {
  graphs <- lapply(counts, preference_edges)
  joined <- function(part) {
    tables <- lapply(graphs, `[[`, part)
    cbind(vctrs::vec_rbind(!!!tables), person = rep(labels, vapply(tables, nrow, 0L)))
  }
  ggplot2::ggplot(joined("edges"), ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_segment(
      ggplot2::aes(xend = .data$xend, yend = .data$yend, colour = .data$on_cycle, linewidth = .data$share),
      arrow = ggplot2::arrow(20, ggplot2::unit(2.5, "mm"), type = "closed"), linejoin = "mitre"
    ) +
    ggplot2::geom_point(data = joined("nodes")) +
    ggplot2::geom_text(
      ggplot2::aes(
        1.1 * .data$x, 1.1 * .data$y, label = .data$label, hjust = (1 - .data$x) / 2, vjust = (1 - .data$y) / 2
      ),
      joined("nodes"), size = 3
    ) +
    ggplot2::scale_colour_manual("On a cycle", values = c("FALSE" = "grey60", "TRUE" = colours[6])) +
    ggplot2::scale_linewidth("Winner's share", breaks = c(0.6, 0.8, 1), limits = c(0.5, 1), range = c(0.1, 1)) +
    ggplot2::coord_equal(xlim = c(-1.7, 1.7), ylim = c(-1.3, 1.3), clip = "off") +
    ggplot2::facet_wrap(ggplot2::vars(.data$person)) +
    ggplot2::theme_void() +
    ggplot2::theme(legend.position = "bottom")
}

plot_patterns <- function(fit) {
  patterns <- fit$model$patterns
  if (is.null(patterns)) {
    abort("method", "This fit has no mixture of true patterns.", hint = "See `?true_error_model`.")
  }
  points <- tidy(fit, conf.int = TRUE)
  points <- points[points$term %in% patterns$parameter, ]
  own <- patterns[match(points$term, patterns$parameter), ]
  points$pattern <- own$pattern
  points$kind <- ifelse(own$is_cyclic, "cyclic", "transitive")
  points$.panel <- if (!is.null(fit$groups)) in_order(describe_keys(points[seq_along(fit$groups)]))
  ggplot2::ggplot(points, ggplot2::aes(.data$pattern, .data$estimate)) +
    ggplot2::geom_col(ggplot2::aes(fill = .data$kind), show.legend = any(patterns$is_cyclic)) +
    ggplot2::geom_linerange(ggplot2::aes(ymin = .data$conf.low, ymax = .data$conf.high), na.rm = TRUE) +
    ggplot2::scale_fill_manual(NULL, values = c(transitive = colours[5], cyclic = colours[6])) +
    ggplot2::labs(
      x = paste("True pattern of", describe_problems(fit$model$arguments$problems)), y = "Share, with 95% interval"
    ) +
    if (!is.null(fit$groups)) free_panels(".panel", "fixed") else ggplot2::theme_bw()
}
