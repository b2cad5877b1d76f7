easy <- c("D + (1-D)*g", "(1-D)*(1-g)", "", "(1-D)*g", "D + (1-D)*(1-g)")
eqn <- c("1 1 D", "1 1 (1-D)*g", "1 2 (1-D)*(1-g)", "2 3 (1-D)*g", "2 4 D", "2 4 (1-D)*(1-g)")
expect_threshold_model <- function(model, ...) {
  expect_within(predict(mpt_model(model, ...), params = c(D = 0.6, g = 0.25)), c(0.7, 0.3, 0.1, 0.9), 1e-15)
}

test_that("every format and dialect gives the same model", {
  expect_threshold_model(easy)
  expect_threshold_model(paste(easy, collapse = "\n"))
  expect_threshold_model(
    c("1 - (1-D)*(1-g)", "(1-g) * ((1) - D)^1", "# the next tree", "g - g*D", "# within it", "1 - g + g*D")
  )
  expect_threshold_model("D 1 g 1 2 D 4 g 3 4")
  expect_threshold_model(c("D", "1", "g", "1", "2", "D", "4", "g", "3", "4"))
  for (header in list(NULL, "6", "# title", "My recognition model", "2HTM (Snodgrass & Corwin)")) {
    expect_threshold_model(c(header, rev(eqn)))
  }
  expect_threshold_model(c("6", eqn, "", "notes that HMMTree ignores"))
  expect_threshold_model(gsub(" ", ";", eqn))
  expect_threshold_model(gsub("*", " * ", eqn, fixed = TRUE))
})

test_that("files read alike however they were saved", {
  for (lines in list(easy, eqn)) {
    for (end in c("\n", "\r\n", "\r")) {
      expect_threshold_model(
        text_file(paste0("\ufeff", paste0("\t", gsub(" ", "\t", lines), " ", collapse = end)), ".EQN")
      )
    }
    latin1 <- c(charToRaw("# Br"), as.raw(0xf6), charToRaw(paste(c("der", lines), collapse = "\n")))
    expect_threshold_model(text_file(latin1))
  }
})

test_that("syntax errors give the file, line and column, and nothing is evaluated", {
  path <- text_file("# title\np\n1 - p)\n")
  error <- expect_refusal(mpt_model(path), "syntax", "line 3, column 6: this `)` closes nothing")
  expect_match(conditionMessage(error), basename(path), fixed = TRUE)
  expect_refusal(mpt_model(replace(eqn, 1, "1 1 D*")), "syntax", "line 1, column 7: expected a parameter")
  expect_refusal(mpt_model(c(eqn, "2 4")), "syntax", "line 7, column 1: expected a tree, a category and a product")
  expect_refusal(mpt_model(c("stop('x')", "1")), "syntax", "the functions are pnorm")
  expect_refusal(mpt_model(c("p %s %n", "1-p", "", "q", "1-q")), "syntax", "but found `%`")
  expect_refusal(mpt_model(c("2p", "1-p")), "syntax", "`2p` is neither a number nor a name")
  expect_refusal(mpt_model("p 1 q 2"), "syntax", "ends before its tree does")
  expect_refusal(mpt_model(c("# nothing", "")), "syntax", "no equations")
  expect_refusal(mpt_model("absent.eqn"), "argument", "There is no file")
  expect_refusal(mpt_model(1), "argument", "the path of a file, or text")
})

test_that("models that are too large are refused", {
  expect_refusal(mpt_model(c(strrep("(", 1e5), "p")), "syntax", "nested 100 deep")
  expect_refusal(binomials(paste0("p", 1:600)), "limit", "parameters")
  expect_refusal(mpt_model(strrep("p*", 2e6)), "limit", "characters")
})

test_that("trees must sum to 1 and be identified", {
  expect_refusal(mpt_model(easy[-5]), "model", "those of tree 2 (the text, line 4) do not")
  expect_refusal(mpt_model(easy[-3]), "model", "the first sums to 2")
  error <- expect_refusal(mpt_model(c("a*b", "1 - a*b", "", "c", "1-c", "", "c", "1-c")), "model", "not identified")
  expect_identical(error$parameters, c("a", "b"))
  loose <- mpt_model(c("a*b", "1 - a*b"), allow_unidentified = TRUE)
  expect_warning(f <- fit(loose, c(3, 7)), class = "cogchoice_warning_unidentified")
  expect_refusal(fia(f), "model", "FIA would be minus infinity")
})

test_that("signal detection needs bounds, and then has its closed form", {
  text <- c("1 - pnorm(c - d)", "pnorm(c - d)", "", "1 - pnorm(c)", "pnorm(c)")
  expect_refusal(mpt_model(text), "parameter", "State `bounds` for `c` and `d`")
  f <- fit(mpt_model(text, bounds = list(. = c(-Inf, Inf))), c(90, 10, 60, 40))
  expect_within(coef(f), c(-stats::qnorm(0.6), stats::qnorm(0.9) - stats::qnorm(0.6)), 1e-6)
  negative <- mpt_model(c("a", "b", "1 - a - b"))
  on_wall <- fit(negative, c(6, 4, 0), seed = 1)
  expect_within(coef(on_wall), c(0.6, 0.4), 1e-6)
  expect_within(confint(on_wall, "a"), confint(fit(binomials("a"), c(6, 4))), 1e-4)
  simplex <- mpt_model(c(letters[1:7], "1 - a - b - c - d - e - f - g"))
  expect_within(coef(fit(simplex, 1:8, seed = 1)), 1:7 / 36, 1e-6)
  expect_refusal(predict(negative, params = c(a = 0.8, b = 0.8)), "numerical", "make an equation negative")
})

test_that("a model is copied over conditions", {
  model <- mpt_pair_clustering(
    conditions = c("young", "old"), shared = "r", restrictions = c("a = u", "c_old < c_young")
  )
  one <- function(c, u) predict(mpt_pair_clustering(), params = c(c = c, r = 0.5, u = u))
  p <- predict(model, params = c(r = 0.5, c_young = 0.6, c_old = 0.3, u_young = 0.2, a_old = 0.1))
  expect_equal(
    p, stats::setNames(c(one(0.6, 0.2), one(0.3, 0.1)), outer(names(pair_counts), c("young", "old"), paste, sep = "_"))
  )
  expect_identical(mpt_model(c("1e-1*e", "1 - 1e-1*e"), conditions = "x")$settings$equations[1], "1e-1*e_x")
  expect_refusal(mpt_2ht(conditions = "a b"), "argument", "only letters, digits")
  expect_refusal(mpt_2ht(conditions = "a", shared = "G"), "parameter", "Did you mean `g`?")
})

test_that("written models read back with the same probabilities and restrictions", {
  models <- list(
    mpt_source_monitoring(), mpt_process_dissociation(restrictions = "A < C < 0.9"), mpt_1ht(),
    mpt_model(c("u^2", "2*u*(1-u)", "(1-u)^2", "", "1 - u*v/2", "u*v/2"))
  )
  for (model in models) {
    free <- model$parameters$name
    params <- stats::setNames(seq(0.2, 0.8, length.out = length(free)), free)
    for (extension in c(".eqn", ".model")) {
      paths <- c(text_file("", extension), text_file(""))
      write_mpt(model, paths[1], restrictions = paths[2])
      again <- mpt_model(paths[1], restrictions = paths[2])
      expect_within(sort(predict(again, params = params)), sort(predict(model, params = params)), 1e-15)
      expect_identical(again[c("orders", "aliases")], model[c("orders", "aliases")])
      expect_identical(again$parameters$upper, model$parameters$upper)
    }
  }
  expect_refusal(write_mpt(mpt_model(c("a", "b", "1-a-b"))), "model", "cannot be written as the branches")
})

test_that("common models have their textbook estimates", {
  rates <- c(Hit = 80, Miss = 20, FA = 30, CR = 70)
  expect_within(coef(fit(mpt_2ht(), rates)), c(Do = 0.5, g = 0.6), 1e-6)
  expect_within(coef(fit(mpt_1ht(), rates)), c(Do = 0.5 / 0.7, g = 0.3), 1e-6)
  process <- c(inclusion_old = 80, inclusion_new = 20, exclusion_old = 30, exclusion_new = 70)
  expect_within(coef(fit(mpt_process_dissociation(), process)), c(A = 0.6, C = 0.5), 1e-6)
  p <- predict(mpt_source_monitoring(), params = c(DN = 0.5, dA = 0.6, b = 0.4, g = 0.3))
  expect_within(p[c("Aa", "Ba", "Nb", "Nn")], c(0.3 + 0.06 + 0.06, 0.06 + 0.06, 0.14, 0.8), 1e-15)
})

test_that("a drawing has a leaf for each branch, whatever the order of its factors", {
  edges <- plot(mpt_model(c("D + g*(1-D)", "(1-D)*(1-g)", "", "g", "1-g")), trees = 1)$data
  expect_identical(edges$factor, c("D", "1-D", "g", "1-g"))
  expect_identical(edges$category, c("c1", "", "c1", "c2"))
  expect_identical(edges$x, c(1, 1, 2, 2))
  expect_identical(sum(nzchar(ggplot2::layer_data(plot(mpt_source_monitoring()), 3)$label)), 16L)
})

test_that("powers, sums and bare complements in EQN give the same fit as plain branches", {
  loose <- c(
    "Pairs E1 c*r", "Pairs E2 (1-c)*u^2", "Pairs E3 2*(1-c)*u*(1-u)", "Pairs E4 c*(1-r) + (1-c)*(1-u)^2",
    "Singletons F1 1-(1-u)", "Singletons F2 1-u"
  )
  estimates <- function(model) tidy(fit(model, pair_counts, seed = 1))[c("term", "estimate", "std.error")]
  expect_equal(estimates(mpt_model(loose)), estimates(mpt_pair_clustering()), tolerance = 1e-6)
})

test_that("the counts of a string's trees come in the order of their categories' numbers", {
  expect_within(coef(fit(mpt_model("b 3 4 a 1 2"), c(9, 1, 2, 8)))[c("a", "b")], c(0.9, 0.2), 1e-6)
  expect_within(coef(fit(mpt_model("b 1 2 a 1 2"), c(9, 1, 2, 8)))[c("a", "b")], c(0.2, 0.9), 1e-6)
  expect_refusal(mpt_model("a 1 3 b 2 4"), "syntax", "number all of one tree's categories before the next tree's")
})
