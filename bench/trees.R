# Multinomial processing trees, beside MPTinR if it is installed. Sourced by run.R.

has_peer <- requireNamespace("MPTinR", quietly = TRUE)
message(if (has_peer) paste("MPTinR", utils::packageVersion("MPTinR")) else "MPTinR is not installed: no ratios.")
quietly <- function(call) {
  utils::capture.output(value <- suppressWarnings(suppressMessages(call())))
  value
}
set.seed(1)
rows <- list()

file <- shared_file("mpt", "5points.2htm.model")
if (!is.null(file)) {
  counts <- as.matrix(utils::read.csv(shared_file("mpt", "broeder.csv"))[-1])
  summed <- colSums(counts)
  for (order in list(NULL, "G1 < G2 < G3 < G4 < G5")) {
    name <- function(work) paste0(work, if (!is.null(order)) ", with an order")
    model <- function() mpt_model(file, restrictions = order)
    restrictions <- if (!is.null(order)) list(order)

    peer <- measure(function() quietly(function() MPTinR::fit.mpt(counts, file, restrictions)), 3 * has_peer)
    ours <- measure(function() suppressWarnings(list(fit(model(), counts), fit(model(), counts, pooled = TRUE))))
    as_good <- all(glance(ours$value[[1]])$G2 <= peer$value$goodness.of.fit$individual$G.Squared + 1e-6)
    rows <- c(rows, list(result(name("MPT, 40 people and pooled"), ours, peer, 50, as_good)))

    # MPTinR's default of 200,000 draws gives a standard error near 0.003.
    peer <- measure(function() quietly(function() MPTinR::get.mpt.fia(summed, file, restrictions)), has_peer)
    ours <- measure(function() fia(model(), summed))
    as_good <- ours$value$std.error <= 0.003 && all(abs(ours$value$penalty - peer$value$CFIA) < 0.02)
    rows <- c(rows, list(result(name("its FIA"), ours, peer, 30, as_good)))
  }

  model <- mpt_model(file)
  pooled <- fit(model, summed)
  refits <- function() {
    replicates <- MPTinR::gen.data(coef(pooled), 1000, file, data = summed)
    MPTinR::fit.mpt(replicates, file, n.optim = 1, fit.aggregated = FALSE)$goodness.of.fit$individual$G.Squared
  }
  peer <- measure(function() quietly(refits), has_peer)
  ours <- measure(function() bootstrap_fit(pooled, 1000))
  rows$bootstrap <- result(
    "1,000 bootstrap refits", ours, peer, 100, !has_peer || mean(ours$value$G2) < mean(peer$value) + 0.5
  )

  one <- measure(function() fit(model, counts[1, ]))
  rows$one <- result("one person, against a limit of 2 ms", one, list(seconds = 0.002), 1, glance(one$value)$converged)
}

do.call(rbind, rows)
