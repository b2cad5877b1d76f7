model <- mpt_pair_clustering()
people <- rbind(zoe = pair_counts, adam = pair_counts + c(9, 0, -9, 0, 5, -5), mia = rev(pair_counts))
each <- fit(model, people, seed = 1)

test_that("every shape of data gives the same fits, in the order of the rows", {
  expect_identical(glance(each)$row_name, c("zoe", "adam", "mia"))
  expect_equal(coef(each)["adam", ], coef(fit(model, people[2, ], seed = 1)))
  framed <- data.frame(Subject = c(30, 4, 10), age = 1:3, people[, 6:1], row.names = NULL)
  expect_equal(coef(fit(model, tibble::as_tibble(framed), seed = 1)), `rownames<-`(coef(each), c(30, 4, 10)))
  expect_equal(coef(fit(model, unname(people), seed = 1)), `rownames<-`(coef(each), 1:3))
  expect_equal(predict(fit(model, framed, seed = 1)), predict(each)[, 6:1], ignore_attr = TRUE)

  easy <- mpt_model(write_mpt(model, format = "easy"), restrictions = "a = u")
  renamed <- data.frame(id = 1:3, age = 1:3, `colnames<-`(people, letters[1:6]))
  expect_equal(glance(fit(easy, renamed[-2], seed = 1))$G2, glance(each)$G2)
  expect_equal(glance(fit(easy, renamed, counts = 3:8, seed = 1))$G2, glance(each)$G2)
  expect_refusal(fit(easy, renamed), "data", "The model has 6 categories, but `data` has 7 columns")
})

test_that("fits come summed and pooled", {
  summed <- glance(each, summed = TRUE)
  expect_equal(c(summed$G2, summed$df, summed$BIC), c(sum(glance(each)$G2), 3, BIC(each)))
  pooled <- fit(model, people, pooled = TRUE, seed = 1)
  expect_equal(glance(pooled), glance(fit(model, colSums(people), seed = 1)))
  expect_equal(coef(summary(each)$pooled), coef(pooled))
  grouped <- data.frame(people, group = c("b", "a", "b"))
  expect_equal(
    coef(fit(model, grouped, by = "group", pooled = TRUE))["b", ], coef(fit(model, colSums(people[-2, ]))),
    tolerance = 1e-5
  )
  expect_equal(
    coef(fit(model, grouped, by = "group")), coef(fit(model, grouped, by = "group", pooled = TRUE)), tolerance = 1e-5
  )
})

test_that("a formula by condition equals a copy by condition", {
  joint <- fit(mpt_pair_clustering(c + u ~ age), data.frame(people[1:2, ], age = c("young", "old")))
  copied <- fit(mpt_pair_clustering(conditions = c("young", "old"), shared = "r"), c(t(people[1:2, ])))
  expect_equal(glance(joint)[c("G2", "df")], glance(copied)[c("G2", "df")])
  expect_within(coef(joint)[["c[old]"]], coef(copied)[["c_old"]], 1e-5)
  expect_refusal(
    fit(mpt_pair_clustering(c ~ age), data.frame(people, age = c(1, NA, 3))), "data", "`age` is missing in row 2."
  )
})

test_that("a probit regression agrees with glm()", {
  data <- data.frame(x = 1:6, yes = c(2, 5, 9, 8, 15, 19), no = c(18, 15, 11, 12, 5, 1))
  ours <- fit(binomials("p", p ~ x), data)
  peer <- stats::glm(cbind(yes, no) ~ x, stats::binomial("probit"), data, epsilon = 1e-14)
  expect_within(c(coef(ours), deviance(ours)), c(coef(peer), deviance(peer)), 1e-5)
})

test_that("trees may share names of categories, and trials are counted", {
  shared <- mpt_model(c("old yes D", "old yes (1-D)*g", "old no (1-D)*(1-g)", "new yes g", "new no 1-g"))
  trials <- data.frame(
    id = "S01", item = rep(c("old", "new"), each = 10), said = rep(rep(c("yes", "no"), 2), c(8, 2, 3, 7))
  )
  counts <- counts_from_categories(trials, shared, "said", "item", by = "id")
  expect_identical(counts, data.frame(id = "S01", new_no = 7L, new_yes = 3L, old_no = 2L, old_yes = 8L))
  expect_within(coef(fit(shared, counts)), c(5 / 7, 0.3), 1e-6)
  expect_refusal(
    counts_from_categories(trials, shared, "said"), "data", "`said` is not a category of the model in rows"
  )
})

test_that("estimates on a bound have intervals within it, and an empty tree gives no estimate", {
  perfect <- fit(binomials("p"), c(12, 0))
  expect_identical(coef(perfect), c(p = 1))
  expect_within(confint(perfect), c(exp(-stats::qchisq(0.95, 1) / 24), 1), 1e-4)
  partly <- fit(binomials(c("p", "q")), c(3, 9, 0, 0))
  expect_equal(coef(partly), c(p = 0.25, q = NA), tolerance = 1e-6)
  expect_identical(unlist(glance(partly)[c("npar", "df", "p.value")], use.names = FALSE), c(1, 0, NA))
})

test_that("bad counts are refused", {
  expect_refusal(fit(model, replace(people, 5, -1)), "data", "`E2` is negative in row 2.")
  expect_refusal(fit(model, replace(people, 6, NA)), "data", "`E2` is missing in row 3.")
  expect_refusal(fit(model, rbind(people, 0)), "data", "like every other count, in row 4")
  expect_refusal(fit(model, 1:5), "data", "6 categories, but `data` has 5 columns")
  expect_refusal(fit(model, c(pair_counts[-1], e1 = 1)), "data", "no column for the categories `E1`")
  expect_refusal(
    fit(model, utils::read.csv(text = "E1;E2;E3;E4;F1;F2\n1;2;3;4;5;6")), "data", "no column for the categories"
  )
  expect_refusal(fit(model, predict(each)), "method", "has proportions")
  expect_refusal(fit(model, list(1)), "argument", "a numeric vector or matrix of counts")
  expect_refusal(fia(model, size = c(Pairs = 1, Single = 2)), "argument", "`Pairs` and `Singletons`")
})

test_that("multiTree's data files are read, and their faults named", {
  block <- function(title, counts) {
    paste0(title, "\r\n", paste(names(counts), counts, sep = "\t", collapse = "\r\n"), "\r===\r\n")
  }
  path <- text_file(paste0("\ufeff", block("zoe", people[1, ]), "\r\n", block("adam", rev(people[2, ]))), ".MDT")
  expect_equal(read_mdt(path), data.frame(title = c("zoe", "adam"), people[1:2, ], row.names = NULL))
  expect_equal(glance(fit(model, path, seed = 1))$G2, glance(each)$G2[1:2])
  expect_refusal(read_mdt(text_file(block("x", c(a = 1, a = 2)))), "syntax", "line 3, column 1: `a` is given twice")
  expect_refusal(
    read_mdt(text_file(block("x", c(a = "1,5")))), "syntax", "line 2, column 1: expected a category and a count"
  )
  expect_refusal(
    read_mdt(text_file(paste0(block("x", c(a = 1, b = 1)), block("y", c(a = 1))))), "syntax", "no count for `b`"
  )
})

test_that("methods follow the shape of the counts", {
  expect_identical(dimnames(residuals(each)), dimnames(people))
  expect_equal(augment(each)$.fitted, c(t(predict(each))))
  expect_equal(augment(each)$n, c(t(people)))
  simulated <- simulate(each, seed = 1)
  expect_equal(rowSums(simulated[1:4]), rowSums(people[, 1:4]))
  expect_identical(nrow(plot(each)$data), 18L)
  expect_refusal(simulate(model, params = coef(each)[1, ]), "argument", "`size` must give")
  expect_snapshot(print(mpt_2ht(restrictions = c("Dn = Do", "g < Do < 0.9"))))
  expect_snapshot(print(fit(model, pair_counts, seed = 1), digits = 3))
})

test_that("counts never land in the wrong category", {
  counts <- c(80, 20, 30, 70)
  expect_right <- function(...) expect_within(coef(fit(...)), c(0.5, 0.6), 1e-6)
  expect_right(mpt_2ht(), counts)
  expect_right(mpt_2ht(), data.frame(h = 80, m = 20, f = 30, c = 70), counts = c("h", "m", "f", "c"))

  words <- write_mpt(mpt_2ht())
  expect_refusal(
    fit(mpt_model(words, restrictions = "Dn = Do"), counts), "data", "the order of the model's file or sorted"
  )
  expect_right(mpt_model(words, restrictions = "Dn = Do", order = "file"), counts)
  expect_right(mpt_model(words, restrictions = "Dn = Do", order = "sorted"), counts[c(4, 3, 1, 2)])
  numbered <- mpt_model(c("old 1 D", "old 1 (1-D)*g", "old 2 (1-D)*(1-g)", "new 3 (1-D)*g", "new 4 1-(1-D)*g"))
  expect_refusal(fit(numbered, counts), "data", "or sorted")
  expect_right(numbered, data.frame(X1 = 80, X2 = 20, X3 = 30, X4 = 70))

  easy <- mpt_model(write_mpt(mpt_2ht(), format = "easy"), restrictions = "Dn = Do")
  expect_right(easy, text_file("3 30\n4 70\n1 80\n2 20\n===", ".mdt"))
  expect_right(easy, data.frame(X2 = 80, X3 = 20, X4 = 30, X5 = 70))
  expect_refusal(fit(easy, data.frame(rbind(c(1, counts)))), "data", "has 5 columns")
  expect_refusal(fit(easy, data.frame(c2 = 20, c1 = 80, x = 30, y = 70)), "data", "out of place")
  by_name <- simulate(mpt_2ht(), params = c(Do = 1, g = 0), size = c(Lure = 2, Target = 9))
  expect_identical(unlist(by_name), c(Hit = 9L, Miss = 0L, FA = 0L, CR = 2L))
})

test_that("joint and pooled fits stay so when updated, and can be tested against each other", {
  grouped <- data.frame(people, group = c("b", "a", "b"))
  by_group <- fit(mpt_pair_clustering(u ~ group), grouped, pooled = TRUE)
  pooled <- fit(model, grouped, pooled = TRUE)
  expect_equal(coef(update(by_group, u ~ 1)), coef(pooled), tolerance = 1e-6)
  expect_equal(coef(update(pooled, u ~ group)), coef(by_group), tolerance = 1e-6)
  expect_identical(glance(update(by_group, fixed = c(u = 0.5), pooled = FALSE))$npar, 2)
  expect_identical(anova(pooled, by_group)$Df[2], 1)
  expect_identical(anova(pooled, update(pooled, pooled = FALSE), test = "bootstrap", times = 20)$Df[2], 6)
})

test_that("estimates that tie with others are flagged, wherever the search ends", {
  # Without false alarms, only Do + (1 - Do) * g is known for each base rate.
  rates <- mpt_2ht(conditions = 1:2, shared = c("Do", "Dn"), restrictions = NULL)
  for (seed in 1:10) {
    expect_warning(
      fit(rates, c(20, 10, 0, 30, 25, 5, 0, 30), seed = seed), "`Do`", class = "cogchoice_warning_unidentified"
    )
  }
  mirrored <- mpt_model(c("2*p*(1-p)", "p^2 + (1-p)^2"))
  expect_warning(fit(mirrored, c(32, 68), seed = 1), class = "cogchoice_warning_unidentified")
})
