# Effective draws for each CPU second, warm-up included, beside TreeBUGS and Stan if they are
# installed. The times in the table are those of 1,000 effective draws of the worst group-level
# quantity, and Stan's compilation is not counted. Sourced by run.R.

is_installed <- function(package) {
  found <- suppressMessages(requireNamespace(package, quietly = TRUE))
  message(if (found) paste(package, utils::packageVersion(package)) else paste(package, "is not installed: no ratios."))
  found
}

# `sample(seed)` returns a fit, and `draws_of` its group-level draws. Each run has a seed of its own.
per_thousand <- function(runs, sample, draws_of) {
  run <- function(seed) {
    time <- system.time(utils::capture.output(fitted <- suppressMessages(suppressWarnings(sample(seed)))))
    table <- posterior::summarise_draws(draws_of(fitted), "median", "mean", "sd", "ess_bulk")
    # R cannot count the CPU time of JAGS, whose chains run side by side. The elapsed time is less than it.
    list(seconds = 1000 * max(sum(time[-3]), time[[3]]) / min(as.numeric(table$ess_bulk)), table = table)
  }
  results <- lapply(seq_len(runs), run)
  list(seconds = stats::median(vapply(results, `[[`, 0, "seconds")), value = if (runs > 0) results[[1]]$table)
}

ours <- function(runs, model, data, ...) {
  per_thousand(runs, function(seed) fit(model, data, method = "bayes", ..., seed = seed), function(fitted) {
    posterior::subset_draws(posterior::as_draws(fitted), tidy(fitted)$term)
  })
}

# Whether the first quantities' medians lie within `sds` posterior SDs of the peer's.
agrees <- function(own, peer, count, sds, order = seq_len(count)) {
  is.null(peer$value) || all(
    abs(own$value$median[seq_len(count)] - peer$value$median[order]) < sds * peer$value$sd[order]
  )
}

rows <- list()

file <- shared_file("mpt", "2htsm.eqn")
if (!is.null(file)) {
  people <- subset(utils::read.csv(shared_file("mpt", "arnold2013.csv")), group == "encoding")
  restrictions <- shared_file("mpt", "2htsm.restr")
  trait <- function(seed) TreeBUGS::traitMPT(file, people[-(1:3)], restrictions)
  peer <- per_thousand(3 * is_installed("TreeBUGS"), trait, function(fitted) {
    draws <- posterior::as_draws_array(fitted$runjags$mcmc)
    posterior::subset_draws(
      draws, c("mean", "sigma", paste0("rho[", c(1, 1, 1, 2, 2, 3), ",", c(2, 3, 4, 3, 4, 4), "]"))
    )
  })
  model <- mpt_model(file, . ~ 1 + (1 | p | subject), restrictions = restrictions)
  for (priors in list(NULL, treebugs_priors())) {
    own <- ours(7, model, people, priors = priors)
    work <- paste0("latent-trait MPT, 24 people", if (!is.null(priors)) ", TreeBUGS's priors")
    rows <- c(rows, list(result(work, own, peer, 20, agrees(own, peer, 4, 0.3, c(4, 2, 3, 1)))))
  }
}

stan_data <- function(trials, hierarchical) {
  by_trial <- function(x) matrix(x, ncol = 3, byrow = TRUE)
  chosen <- trials[trials$chosen, ]
  person <- match(chosen$subject, unique(chosen$subject))
  list(
    N = nrow(chosen), K = 3, J = max(person), H = as.integer(hierarchical), sub = person, ch = chosen$option + 1,
    rt = chosen$rt, a0 = by_trial(trials$gaze * trials$value), a1 = by_trial((1 - trials$gaze) * trials$value),
    pu = array(1 / (3 * tapply(chosen$rt, person, function(rt) diff(range(rt)))))
  )
}

file <- shared_file("glam", "krajbich2011.csv")
if (!is.null(file)) {
  trials <- choices_from_glambox(utils::read.csv(file))
  has_stan <- is_installed("rstan")
  program <- if (has_stan) {
    rstan::stan_model(shared_file("..", "reference", "glam", "glam.stan"), boost_lib = "/usr/include")
  }
  stan <- function(runs, trials, names, chains) {
    data <- stan_data(trials, length(unique(trials$subject)) > 1)
    # Random starts would leave Stan where every trial is a contaminant.
    start <- function() lapply(list(v = 0.7, gamma = 0.2, s = 0.27, tau = 0.7), function(x) array(x, data$J))
    sample <- function(seed) {
      rstan::sampling(program, data, chains = chains, iter = 1500, warmup = 500, init = start, seed = seed, refresh = 0)
    }
    per_thousand(runs * has_stan, sample, function(fitted) posterior::as_draws_array(as.array(fitted, names)))
  }

  model <- glam_model(chosen ~ value | subject + trial)
  one <- trials[trials$subject == 0, ]
  own <- ours(7, model, one)
  peer <- stan(3, one, c("v", "gamma", "s", "tau"), 4)
  rows$one <- result("GLAM posterior, one person", own, peer, 20, agrees(own, peer, 4, 0.15))

  hierarchy <- update(model, . ~ 1 + (1 | subject))
  own <- ours(1, hierarchy, trials)
  peer <- stan(1, trials, paste0(c("v", "g", "s", "t"), rep(c("_mu", "_sd"), each = 4)), 1)
  # The two hierarchies have different shapes, and so different centres.
  rows$hierarchy <- result("hierarchical GLAM, 30 people", own, peer, 20, agrees(own, peer, 4, 1.5))
  rows$threads <- thread_gain("GLAM posteriors, 10 people", function() {
    coef(suppressWarnings(fit(model, trials[trials$subject < 10, ], method = "bayes", by = "subject", seed = 1)))
  })
}

do.call(rbind, rows)
