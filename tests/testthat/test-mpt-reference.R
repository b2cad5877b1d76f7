mpt_file <- function(name) shared_file("data", "mpt", name)
reference <- function(name) utils::read.csv(shared_file("reference", "mpt", name))

reference_model <- function(case) {
  bounds <- if (case$case == "uvsdt") list(mu = c(0, Inf), ss = c(1, Inf), . = c(-Inf, Inf))
  mpt_model(
    mpt_file(case$model), restrictions = if (nzchar(case$restrictions)) mpt_file(case$restrictions), bounds = bounds
  )
}

reference_data <- function(name) {
  if (endsWith(name, ".mdt")) {
    return(transform(read_mdt(mpt_file(name)), id = c("lag0", "lag15")))
  }
  separator <- if (startsWith(name, "Kuhlmann")) ";" else ","
  data <- utils::read.csv(mpt_file(name), sep = separator, fileEncoding = "UTF-8-BOM")
  stats::setNames(data, replace(names(data), 1, "id"))
}

test_that("fits and estimates agree with MPTinR's", {
  fits <- reference("fits.csv")
  estimates <- reference("estimates.csv")
  for (case in split(fits, fits$case)) {
    model <- reference_model(case[1, ])
    data <- reference_data(case$data[1])
    for (row in split(case, seq_len(nrow(case)))) {
      rows <- if (row$dataset == "aggregated") TRUE else data$id == row$dataset
      if (!any(rows)) {
        rows <- endsWith(row$dataset, as.character(data[["group"]] %||% data$ExpCond))
      }
      f <- suppressWarnings(
        fit(model, data[rows, ], pooled = TRUE, seed = 1), classes = "cogchoice_warning_unidentified"
      )
      ours <- glance(f)
      expect_within(c(ours$G2, ours$logLik, ours$df, ours$nobs), c(row$G2, row$loglik, row$df, row$n), 1e-6)
      expect_within(c(ours$AIC - row$AIC, ours$BIC - row$BIC), -2 * row$loglik - row$G2, 1e-5)

      peer <- estimates[estimates$case == row$case & estimates$dataset == row$dataset, ]
      peer <- peer[!peer$interior %in% FALSE, ]
      if (nrow(peer) > 0) {
        names <- parameter_of_symbol(model)[peer$parameter]
        expect_within(f$estimates[1, names], peer$estimate, 1e-4)
        expect_within(sqrt(diag(vcov(f)))[names[peer$status == "free"]], peer$se[peer$status == "free"], 1e-4)
      }
    }
  }
})

test_that("FIA penalties agree with MPTinR's", {
  cases <- reference("fia.csv")
  for (case in split(cases, cases$case)) {
    ours <- fia(reference_model(case), size = as.numeric(strsplit(case$n_per_tree, " ")[[1]]), seed = 1)
    tolerance <- if (case$case == "rb2") 0.05 else 4 * sqrt(ours$std.error^2 + case$se^2)
    expect_within(c(ours$penalty, ours$log_integral), c(case$penalty, case$log_integral), tolerance)
  }
})

test_that("a fit and a nested test agree with multiTree's", {
  model <- function(...) mpt_model(mpt_file("bayen1990.eqn"), restrictions = c("a1 = u1", "a2 = u2", ...))
  data <- read_mdt(mpt_file("bayen1990.mdt"))[1, ]
  f <- fit(model(), data)
  expect_within(
    unlist(glance(f)[c("G2", "p.value", "logLik", "AIC", "BIC")]),
    c(0.15539, 0.92525, -1176.19517, 2364.39034, 2396.65690), 2e-5
  )
  expect_within(coef(f), c(0.44813, 0.41563, 0.50209, 0.25263, 0.25431, 0.15793), 2e-5)
  expect_within(tidy(f)$std.error, c(0.06124, 0.08733, 0.07298, 0.06107, 0.02021, 0.01738), 2e-5)
  expect_within(unlist(anova(fit(model("r2 = r1"), data), f)[2, c("Chisq", "Pr(>Chisq)")]), c(3.76626, 0.05230), 2e-5)
})

test_that("named columns are matched by name, and chained orders report the parameter itself", {
  arnold <- utils::read.csv(mpt_file("arnold2013.csv"))
  source <- mpt_model(mpt_file("2htsm.eqn"), restrictions = mpt_file("2htsm.restr"))
  f <- fit(source, colSums(arnold[arnold$group == "encoding", -(1:3)]))
  expect_within(c(coef(f)[["d2"]], glance(f)$G2), c(0.692, 2.37), c(5e-4, 5e-3))

  chained <- mpt_model(mpt_file("5points.2htm.model"), restrictions = list("G1<G2", "G2<G3"))
  expect_within(coef(fit(chained, utils::read.csv(mpt_file("broeder.csv")), pooled = TRUE))[["G1"]], 0.141, 5e-4)
  expect_refusal(mpt_model(mpt_file("2htm.eqn")), "model", "cannot determine `Dn`, `Do` and `g`")
})

test_that("the default search finds the optimum of 200 starts for sparse data from large models", {
  wason <- mpt_model(mpt_file("wason.model"))
  pooled <- fit(wason, utils::read.csv(mpt_file("wason.csv")), pooled = TRUE)
  bayen <- utils::read.csv(mpt_file("bayen1990.csv"))
  cases <- list(
    list(wason, simulate(pooled, nsim = 40, seed = 1, size = 60)),
    list(
      mpt_model(mpt_file("rb.fig2.model"), restrictions = mpt_file("rb.fig2.r.equal")),
      matrix(as.matrix(bayen[c(3:6, 11:12)])[, rep(1:6, 5)], 80)[1:40, ]
    ),
    list(
      mpt_model(mpt_file("2htsm.eqn"), restrictions = c("D1 = D3", "d1 = d2")),
      utils::read.csv(mpt_file("arnold2013.csv"))
    )
  )
  for (case in cases) {
    g2 <- function(...) glance(suppressWarnings(fit(case[[1]], case[[2]], ...)))$G2
    expect_lt(max(g2(seed = 1) - g2(starts = 200, seed = 2)), 1e-5)
  }
})

test_that("the PCM written out in EQN gives the PCM's fit", {
  tree <- fit(mpt_model(shared_file("reference", "pcm", "wine.eqn"), restrictions = "new = 0.5"), wine_reconstructed$n)
  direct <- fit(wine_model(inertia ~ step * knowledge), wine_reconstructed)
  expect_within(coef(tree), coef(direct), 1e-5)
  expect_within(compare_fits(tree, direct)$delta, 0, 1e-7)
})
