# What the plots share: colours, panels and the order of labels.

# The Okabe-Ito colours suit colour-blind readers. Beyond seven options, colours stop helping.
colours <- c("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000")

option_style <- function(option, prepared) {
  c(
    list(ggplot2::theme_bw()),
    if (nlevels(option) <= length(colours)) {
      list(
        ggplot2::aes(colour = .data$option),
        ggplot2::scale_colour_manual(prepared$option$name %||% "position", values = colours)
      )
    }
  )
}

free_panels <- function(column, scales = "free", ...) {
  list(ggplot2::facet_wrap(ggplot2::vars(.data[[column]]), scales = scales, ...), ggplot2::theme_bw())
}

in_order <- function(x) {
  factor(x, unique(x))
}
