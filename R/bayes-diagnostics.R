# Words for what went wrong in sampling, and for what to do about it.

sampling_problems <- function(statistics, chains) {
  problems <- list(
    divergences = statistics$divergences > 0,
    rhat = statistics$rhat > 1.01,
    ess = pmin(statistics$ess_bulk, statistics$ess_tail) < 100 * chains
  )
  # A group whose fit failed has no statistics.
  lapply(problems, `%in%`, TRUE)
}

# A finding and its remedy for each kind of problem that the fit has.
sampling_notes <- function(fit) {
  statistics <- fit$statistics[!has_failed(fit), ]
  search <- fit$search
  problems <- sampling_problems(fit$statistics, search$chains)
  where <- function(problem) describe_group(fit$groups, problems[[problem]])
  worst <- function(x) {
    x <- x[, fit$variables$free, drop = FALSE]
    code(colnames(x)[col(x)[which.max(replace(x, is.na(x), -Inf))]])
  }
  notes <- list(
    divergences = function() {
      c(
        paste0(
          count_of(sum(statistics$divergences), "transition"), " of ", big_number(length(fit$divergent)), " diverged",
          where("divergences"), ", so the estimates may be biased."
        ),
        if (search$acceptance < 0.99) {
          "Raise `acceptance` to 0.99, or narrow the priors."
        } else {
          "Narrow the priors, or simplify the model."
        }
      )
    },
    rhat = function() {
      c(
        paste0(
          "The chains disagree", where("rhat"), ": R-hat is up to ", sprintf("%.3f", max(statistics$rhat)), ", for ",
          worst(fit$diagnostics$rhat), "."
        ),
        "Raise `warmup` and `draws`. If it stays above 1.01, look for several modes with `plot(fit, type = \"trace\")`."
      )
    },
    ess = function() {
      c(
        paste0(
          "The draws are worth only ", round(min(statistics$ess_bulk, statistics$ess_tail)), " independent ones",
          where("ess"), ", for ", worst(-pmin(fit$diagnostics$ess_bulk, fit$diagnostics$ess_tail)), "."
        ),
        paste0("Raise `draws` until they are worth ", 100 * search$chains, ".")
      )
    }
  )
  lapply(notes[vapply(problems, any, NA)], function(note) note())
}

report_sampling <- function(fit) {
  notes <- sampling_notes(fit)
  if (length(notes) > 0) {
    warn(
      "convergence", paste(vapply(notes, `[`, "", 1), collapse = " "),
      hint = c(vapply(notes, `[`, "", 2), "See \"Diagnostics\" in `?\"cogchoice-bayes\"`.")
    )
  }
}

describe_sampling <- function(fit) {
  statistics <- fit$statistics[!has_failed(fit), ]
  c(
    describe_failures(fit),
    paste0(
      count_of(fit$search$chains, "chain"), " of ", count_of(fit$search$draws, "draw"), ". Largest R-hat ",
      sprintf("%.3f", max(statistics$rhat)), ", least effective size ",
      big_number(round(min(statistics$ess_bulk, statistics$ess_tail))), ", ",
      count_of(sum(statistics$divergences), "divergence"), "."
    ),
    vapply(sampling_notes(fit), paste, "", collapse = " ")
  )
}
