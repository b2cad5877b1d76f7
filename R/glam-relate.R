#' @rdname gaze_behaviour
#' @export
relate_behaviour <- function(behaviour, to = NULL) {
  people <- behaviour_people(behaviour, "behaviour")
  outcomes <- as.list(behaviour)[behaviour_measures]
  if (is.null(to)) {
    predictors <- outcomes
    pairs <- data.frame(outcome = c(2, 1, 2), predictor = c(1, 3, 3))
  } else if (inherits(to, "cogchoice_fit")) {
    predictors <- in_logs(estimates_by_person(to, people), "v")
    outcomes <- in_logs(outcomes, "mean_rt")
    pairs <- expand.grid(predictor = seq_along(predictors), outcome = 1:3)
  } else {
    row <- match_people_of(people, behaviour_people(to, "to"))
    predictors <- lapply(as.list(to)[behaviour_measures], `[`, row)
    pairs <- data.frame(outcome = 1:3, predictor = 1:3)
  }
  points <- Map(function(outcome, predictor) {
    stats::na.omit(data.frame(
      outcome = names(outcomes)[outcome], predictor = names(predictors)[predictor],
      y = outcomes[[outcome]], x = predictors[[predictor]]
    ))
  }, pairs$outcome, pairs$predictor)
  table <- vctrs::vec_rbind(!!!lapply(points, regression_row))
  tibble::new_tibble(table, points = vctrs::vec_rbind(!!!points), nrow = nrow(table), class = "cogchoice_relations")
}

behaviour_people <- function(x, name) {
  if (!is.data.frame(x) || !all(c("trials", behaviour_measures) %in% names(x)) || nrow(x) < 4) {
    abort_type(name, "the result of `gaze_behaviour()` for at least four people", x)
  }
  as.data.frame(x)[seq_len(match("trials", names(x)) - 1)]
}

match_people_of <- function(people, others) {
  row <- if (setequal(names(people), names(others))) match_labels(people, others[names(people)]) else NA
  if (anyNA(row)) {
    abort("data", "`to` has nobody with ", describe_keys(vctrs::vec_slice(people, which(is.na(row))[1])), ".")
  }
  row
}

estimates_by_person <- function(fit, people) {
  estimates <- as.data.frame(group_estimates(fit, names(people)))
  parameters <- split(estimates, factor(estimates$parameter, unique(estimates$parameter)))
  keys <- union(names(fit$groups), names(people))
  values <- lapply(parameters, function(own) own$estimate[match_people_of(people, own[keys])])
  values <- Filter(function(x) diff(range(x, na.rm = TRUE)) > 1e-9, values)
  if (length(values) == 0) {
    abort("argument", "The fit has the same parameters for everybody.", hint = "Use `by`, or group effects.")
  }
  values
}

in_logs <- function(columns, name) {
  logged <- names(columns) == name
  columns[logged] <- lapply(columns[logged], log)
  stats::setNames(columns, replace(names(columns), logged, paste0("log(", name, ")")))
}

regression_row <- function(points) {
  row <- data.frame(outcome = points$outcome[1], predictor = points$predictor[1], people = nrow(points))
  correlation <- if (nrow(points) > 2) suppressWarnings(stats::cor(points$x, points$y)) else NA_real_
  ratio <- stats::sd(points$y) / stats::sd(points$x)
  error <- ratio * sqrt((1 - correlation^2) / (nrow(points) - 2))
  df <- max(nrow(points) - 2, 1)
  slope <- correlation * ratio
  cbind(
    row, correlation, slope,
    conf.low = slope - stats::qt(0.975, df) * error, conf.high = slope + stats::qt(0.975, df) * error,
    p.value = 2 * stats::pt(-abs(slope / error), df)
  )
}

#' @rdname gaze_behaviour
#' @export
plot.cogchoice_relations <- function(x, ...) {
  check_no_dots(...)
  points <- attr(x, "points")
  row <- vctrs::vec_match(points[c("outcome", "predictor")], as.data.frame(x)[c("outcome", "predictor")])
  titles <- ifelse(x$outcome == x$predictor, x$outcome, paste(x$outcome, "by", x$predictor))
  points$pair <- factor(row, seq_len(nrow(x)), sprintf("%s\nr = %.2f", titles, x$correlation))
  ggplot2::ggplot(points[!is.na(row), ], ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_smooth(method = "lm", formula = y ~ x, colour = "grey40", fill = "grey80", linewidth = 0.5) +
    ggplot2::geom_point(colour = colours[1]) +
    ggplot2::labs(x = NULL, y = NULL) +
    free_panels("pair")
}
