# What MDFT and the LCA share: attention to attributes, a rule for stopping, and a clock.

# `arguments` has the constructor's own, and `usual` the values of those that the user left out.
new_dynamic_model <- function(family, title, arguments, usual, parameters, closed_form, settings = list()) {
  parts <- split_formula(arguments$formula)
  attributes <- attribute_terms(parts, title)
  parts$option <- check_name(arguments$option, "option")
  arguments$less_is_better <- check_less_is_better(arguments$less_is_better, attributes)
  timed <- !is.null(arguments[["rt"]])
  is_race <- stops_at_threshold(arguments$stopping, timed)
  settings <- c(settings, stopping_settings(arguments, usual, is_race, closed_form && !is_race))
  description <- c(
    paste0(
      title, " for ", describe_outcome(arguments[["rt"]]), " (",
      toString(c(describe_stopping(settings, is_race), sprintf("%s noise", settings$noise))), ")"
    ),
    deparse1(arguments$formula), describe_reversed(arguments$less_is_better)
  )
  parameters <- c(
    attention_parameters(attributes), parameters,
    if (is_race) list(parameter("theta", "threshold", positive = TRUE)),
    if (timed) clock_parameters()
  )
  model <- new_model(family, description, arguments, parts, parameters, settings)
  if (length(model$effects) > 0) {
    refuse_simulated(model, "A group effect", hint = "Fit each person with `by`.")
  }
  model
}

has_threshold <- function(model) {
  is_simulated(model) && "theta" %in% model$parameters$name
}

stops_at_threshold <- function(stopping, timed) {
  stopping <- check_one_of(stopping %||% if (timed) "threshold" else "steps", "stopping", c("steps", "threshold"))
  if (timed && stopping == "steps") {
    abort("argument", "A fixed number of steps predicts no times, so `rt` needs `stopping = \"threshold\"`.")
  }
  stopping == "threshold"
}

stopping_settings <- function(arguments, usual, is_race, exact) {
  limit <- if (is_race) "max_steps" else "steps"
  idle <- setdiff(intersect(names(usual), names(arguments)), c(limit, if (!exact) "runs"))
  if (length(idle) > 0) {
    abort(
      "argument", code(idle[1]), " does not apply to `stopping = ", quoted(if (is_race) "threshold" else "steps"),
      "`.", hint = paste0("Leave it out, or in `update()` give ", code(paste(idle[1], "= NULL")), ".")
    )
  }
  steps <- usual[[limit]]
  if (!(exact && identical(steps, Inf))) {
    steps <- check_whole(steps, limit, upper = most_steps(exact))
  }
  list(steps = as.double(steps), runs = if (!exact) check_whole(usual$runs, "runs", 100, 1e8))
}

most_steps <- function(exact) {
  if (exact) 1e9 else 1e6
}

describe_stopping <- function(settings, is_race) {
  c(
    if (is_race) {
      paste("a threshold within", count_of(settings$steps, "step"))
    } else {
      count_of(settings$steps, "step")
    },
    if (!is.null(settings$runs)) paste(count_of(settings$runs, "run"), "for each set")
  )
}

attention_parameters <- function(attributes) {
  if (length(attributes) == 2) {
    return(list(parameter("w", paste("attention to", attributes[1]), most = 1)))
  }
  lapply(seq_along(attributes)[-1], function(k) {
    parameter(paste0("w", k), paste("attention to", attributes[k], "over that to", attributes[1]), kin = "w")
  })
}

clock_parameters <- function() {
  list(
    parameter("t0", "non-decision time", below_time = TRUE),
    parameter("step_time", "seconds for a step", positive = TRUE),
    parameter("jitter", "SD of a step's log length", 0.1, range = c(0.02, 2))
  )
}

# MDFT has many optima, but a start costs much more on many sets or options.
#' @export
default_starts.cogchoice_mdft <- function(model, prepared) { # nolint: object_name.
  sets <- prepared$sets
  if (is_simulated(model)) {
    return(if (has_threshold(model)) 32 else 12)
  }
  if (max(sets$sizes) > 4) 30 else if (stats::median(diff(sets$group_starts)) > 100) 100 else 200
}

#' @export
default_starts.cogchoice_lca <- default_starts.cogchoice_mdft # nolint: object_name.

#' @export
model_attributes.cogchoice_mdft <- function(model, frame) { # nolint: object_name, object_length.
  attribute_columns(frame, model$arguments$less_is_better)
}

#' @export
model_attributes.cogchoice_lca <- model_attributes.cogchoice_mdft # nolint: object_name.
