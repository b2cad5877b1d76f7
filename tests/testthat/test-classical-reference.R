paired_fits <- fixture("classical_paired_fits")
paired_estimates <- fixture("classical_paired_estimates")

# The reference's names and scales.
reference_table <- function(f, logs) {
  table <- tidy(f)
  logged <- parameter_of(table$term) %in% logs
  table$std.error[logged] <- table$std.error[logged] / table$estimate[logged]
  table$estimate[logged] <- log(table$estimate[logged])
  table$term <- chartr("[, ", "___", sub("]$", "", table$term))
  theirs <- c(
    worth = "logworth", nu = "log_nu", advantage = "log_first_advantage", variance = "var", shared = "w",
    weight = if (is.null(f$coefficients$share)) "v" else "w"
  )
  for (name in names(theirs)) {
    table$term <- sub(paste0("^", name), theirs[[name]], table$term)
  }
  table
}

expect_paired <- function(f, data, model, tolerance = 1e-4) {
  expected <- paired_fits[paired_fits$data == data & paired_fits$model == model, ]
  expect_true(glance(f)$converged)
  expect_equal(c(glance(f)$npar, df.residual(f), sum(f$on_bound)), c(expected$npar, expected$df, expected$on_boundary))
  expect_within(c(deviance(f), logLik(f)), c(expected$G2, expected$loglik), 1e-5)
  expect_within(goodness_of_fit(f, "pearson")$statistic, expected$X2, 1e-3)

  expected <- paired_estimates[paired_estimates$data == data & paired_estimates$model == model, ]
  table <- reference_table(f, c("worth", "nu"))
  expect_setequal(table$term, expected$parameter)
  table <- table[match(expected$parameter, table$term), ]
  expect_within(table$estimate, expected$estimate, tolerance)
  expect_identical(is.na(table$std.error), is.na(expected$se))
  expect_within(stats::na.omit(table$std.error / expected$se), 1, 0.01)
}

test_that("the celebrities' fits match the reference", {
  formula <- n ~ option | set
  models <- list(
    btl = luce_model(formula), thurstone5 = thurstone_model(formula), btl_weights = eba_model(formula),
    thurstone_rho1 = thurstone_model(formula, aspects = celebrity_groups, common_rho = TRUE),
    thurstone_rho3 = thurstone_model(formula, aspects = celebrity_groups),
    pretree = eba_model(formula, aspects = celebrity_groups),
    restle = eba_model(formula, aspects = celebrity_groups, overlap = TRUE)
  )
  fitted <- fixture("classical_celebrities_fitted")
  expect_identical(as.vector(t(fitted[1:2])), as.character(celebrities$option))
  for (name in names(models)) {
    f <- fit(models[[name]], celebrities, seed = 1)
    expect_paired(f, "celebrities", name, if (name == "restle") 1e-3 else 1e-4)
    expect_within(predict(f)[c(TRUE, FALSE)], fitted[[sub("_weights", "", name)]], 1e-5)
  }
})

test_that("the reference's Case III is a local optimum, which the default search beats", {
  model <- thurstone_model(n ~ option | set, case = "III")
  local <- fit(model, celebrities, starts = 1)
  expect_paired(local, "celebrities", "thurstone3", 1e-3)
  expect_within(predict(local)[c(TRUE, FALSE)], fixture("classical_celebrities_fitted")$thurstone3, 1e-5)

  # The value is the best of 150 starts of nlminb() on this likelihood.
  best <- fit(model, celebrities, seed = 1)
  expect_within(deviance(best), 28.72894, 1e-5)
  mu <- c(0, coef(best)[1:8])[celebrities$option]
  variance <- c(0.5, coef(best)[9:16])[celebrities$option]
  other <- seq_len(72) + c(1, -1)
  p <- stats::pnorm((mu - mu[other]) / sqrt(variance + variance[other]))
  expect_within(2 * sum(celebrities$n * log(celebrities$n / 234 / p)), deviance(best), 1e-8)
})

test_that("order effects and ties match the reference", {
  for (name in c("heaviness", "baseball")) {
    long <- choices_from_pairs(classical_data(name))
    long$option <- stats::relevel(factor(long$option), c(heaviness = "90g", baseball = "Baltimore")[[name]])
    expect_paired(fit(luce_model(n ~ option | set_id, first = "first"), long), name, "btl_order")
    eba <- fit(eba_model(n ~ option | set_id, first = "first"), long, seed = 1)
    expected <- paired_estimates[paired_estimates$data == name & paired_estimates$parameter == "log_first_advantage", ]
    expect_within(coef(eba)[["advantage"]], expected$estimate, 1e-4)
  }
  long <- choices_from_pairs(classical_data("springall"), ties = "ties")
  for (ties in c("davidson", "rao_kupper")) {
    expect_paired(fit(luce_model(n ~ option | set_id, ties = ties), long), "springall", ties)
  }
  expect_paired(fit(thurstone_model(n ~ option | set_id, ties = "threshold"), long), "springall", "thurstone_ties")
})

test_that("fits to all subsets of five options match the reference", {
  data <- classical_data("all_subsets")
  models <- list(luce = luce_model(count ~ option | set), thurstone5 = thurstone_model(count ~ option | set))
  for (name in names(models)) {
    expected <- fixture("classical_all_subsets_fits")
    expected <- expected[expected$model == name, ]
    f <- fit(models[[name]], data[data$domain %in% expected$domain, ], by = "domain")
    expected <- expected[match(f$groups$domain, expected$domain), ]
    expect_within(as.matrix(glance(f)[c("logLik", "G2", "df")]), as.matrix(expected[c("loglik", "G2", "df")]), 1e-4)
    table <- reference_table(f, "worth")
    expect_within(table$estimate, t(expected[letters[2:5]]), 1e-4)
    expect_within(table$std.error, t(expected[paste0("se_", letters[2:5])]), 1e-4)
  }
})

test_that("each of Tversky's people matches the reference", {
  data <- classical_data("tversky1972")
  by <- c("task", "participant")
  luce <- fit(luce_model(count ~ option | set), data, by = by)
  expected <- fixture("classical_tversky1972_fits")
  expected <- expected[match_labels(luce$groups, expected[by]), ]
  expect_within(glance(luce)$G2, expected$luce_G2, 1e-4)
  expect_within(log(coef(luce)), as.matrix(expected[c("luce_logworth_y", "luce_logworth_z")]), 1e-4)
  # For five people the own weights of x and y go to 0 together, and only their ratio is known.
  tree <- quietly(fit(eba_model(count ~ option | set, aspects = list(x = "xy", y = "xy")), data, by = by, seed = 1))
  expect_within(glance(tree)$G2, expected$tree_G2, 1e-4)
  expect_identical(unique(c(glance(luce)$df - 1, glance(tree)$df)), 1)
})

reference_menus <- function(case) {
  cbind(menus(lapply(case$sets, `[[`, "set")), p = unlist(lapply(case$sets, `[[`, "p")))
}

test_that("elimination by aspects gives the reference probabilities", {
  for (case in classical_json("eba")) {
    aspects <- if (is.matrix(case$aspects)) asplit(case$aspects, 1) else case$aspects
    model <- eba_model(n ~ option | set, aspects = stats::setNames(lapply(aspects, c), seq_along(aspects)))
    params <- c(weight = 0, stats::setNames(case$weights, paste0("shared_", seq_along(case$weights))))
    sets <- reference_menus(case)
    expect_within(predict(model, sets, params = params), sets$p, 1e-12)
  }
})

test_that("Thurstone's model gives the reference probabilities", {
  for (case in classical_json("thurstone")) {
    correlations <- stats::cov2cor(case$cov)
    pairs <- which(correlations != 0 & upper.tri(correlations), arr.ind = TRUE)
    aspects <- lapply(stats::setNames(nm = seq_along(case$mean)), function(option) which(rowSums(pairs == option) > 0))
    params <- c(
      cells("mu", case$mean), cells("variance", diag(case$cov)),
      stats::setNames(correlations[pairs], sprintf("rho_%d", seq_len(nrow(pairs))))
    )
    sets <- reference_menus(case)
    predicted <- predict(thurstone_model(n ~ option | set, case = "III", aspects = aspects), sets, params = params)
    expect_within(predicted, sets$p, if (case$name == "correlated6") 1e-4 else 1e-8)
  }
})

test_that("the category models give the reference predictions and fits", {
  expected <- fixture("classical_five_four_predictions")
  models <- five_four_models()
  for (point in split(expected, expected[1:5], drop = TRUE)) {
    params <- stats::setNames(unlist(point[1, 1:5]), c(paste0("s_d", 1:4), "gamma"))
    for (name in names(models)) {
      predicted <- predict(models[[name]], five_four_design, params = params)[c(TRUE, FALSE)]
      expect_within(predicted[match(point$stimulus, five_four$stimulus)], point[[paste0(name, "_p_A")]], 1e-12)
    }
  }
  observed <- classical_data("five_four")
  expect_equal(observed[c(1, 3:6)], five_four[-2])
  data <- cbind(five_four_design, n = as.vector(rbind(observed$observed_p_A, 1 - observed$observed_p_A)))
  expected <- fixture("classical_five_four_fits")
  for (name in names(models)) {
    f <- fit(models[[name]], data, method = "ls", seed = 1)
    # The reference sums over the answers "A" alone.
    expect_within(deviance(f) / 2, expected$sse[expected$model == name], 1e-6)
    expect_within(coef(f), unlist(expected[expected$model == name, 3:6]), 1e-4)
  }
})
