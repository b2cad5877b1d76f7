crossed <- list(a = c("x", "y"), b = c("x", "z"), c = c("y", "z"), d = "z")

test_conformance(
  "elimination by aspects", eba_model(n ~ option | set, aspects = crossed, first = "first", fixed = c("weight[a]" = 1)),
  transform(all_menus(letters[1:5]), first = option == "b" & set %% 2 == 1),
  c(cells("weight", c(0.5, 2, 1.3, 3), letters[2:5]), shared_x = 1, shared_y = 0.6, shared_z = 1.5, advantage = 0.4),
  size = 1e4
)
test_conformance(
  "the overlap form", eba_model(n ~ option | set, aspects = crossed[1:2], overlap = TRUE, first = "first"),
  ordered_pairs(letters[1:4]), c(cells("weight", c(1.5, 2, 0.7), letters[2:4]), "overlap[a,b]" = 0.6, advantage = 0.4),
  size = 2000
)

tree <- fit(eba_model(n ~ option | set, aspects = celebrity_groups), celebrities, seed = 1)
luce <- fit(luce_model(n ~ option | set), celebrities)

test_that("probabilities match screening by exponential clocks", {
  withr::local_seed(1)
  for (case in 1:10) {
    owners <- cbind(diag(6), matrix(stats::runif(30) < 0.5, 6)) > 0
    weights <- stats::rexp(11) * (stats::runif(11) < 0.9)
    aspects <- stats::setNames(lapply(asplit(owners[, 7:11], 1), which), 1:6)
    params <- c(
      cells("weight", weights[1:6]), stats::setNames(weights[7:11], paste0("shared_", 1:5))[colSums(owners)[7:11] > 0]
    )
    clocks <- matrix(stats::rexp(11 * 20000) / weights, 11)
    # Screening in the clocks' order picks the option whose aspects are first in that lexical order.
    scores <- owners %*% (2^-apply(clocks, 2, rank) * is.finite(clocks))
    shares <- tabulate(max.col(t(scores) + stats::runif(length(scores), 0, 1e-6), "first"), 6) / 20000
    p <- predict(eba_model(n ~ option | set, aspects = aspects), menus(list(1:6)), params)
    expect_within(shares, p, 4.5 * sqrt(p * (1 - p) / 20000) + 1e-12)
  }
})

test_that("a tree never fits worse than the models nested in it", {
  data <- simulate(luce, 100, seed = 1)
  g2 <- function(f, ...) glance(update(f, ..., data = data, by = ".sim", seed = 1))$G2
  whole <- expect_no_warning(g2(tree))
  expect_lte(max(whole - g2(luce)), 1e-7)
  expect_lte(max(g2(tree, starts = 1) - g2(luce)), 1e-7)
  expect_lte(max(whole - g2(tree, fixed = c(shared_athlete = 0))), 1e-6)
  # The overlap of two options of equal weight has no effect, and is reported.
  expect_lte(max(unchecked(quietly(g2(tree, overlap = TRUE))) - whole), 1e-6)
})

test_that("the overlap form can approach a corner at which the data are impossible", {
  # Against c, b does better than a, but a beats b. Equal weights with full overlap come nearest to both.
  data <- menus(list(c("a", "b"), c("a", "c"), c("b", "c")), c(90, 10, 30, 70, 50, 50))
  limit <- 2 * sum(c(30, 70, 50, 50) * log(c(30, 70, 50, 50) / c(40, 60, 40, 60)))
  model <- eba_model(n ~ option | set, aspects = list(a = "x", b = "x"), overlap = TRUE)
  for (seed in 1:10) {
    expect_within(deviance(unchecked(quietly(fit(model, data, seed = seed)))), limit, 1e-4)
  }
})

test_that("one shared weight is tested against the half chi-square", {
  data <- simulate(luce, seed = 8)
  null <- update(luce, data = data)
  larger <- fit(eba_model(n ~ option | set, aspects = celebrity_groups[1:3]), data, seed = 1)
  table <- expect_no_warning(anova(null, larger, seed = 1, times = 2000))
  expect_gt(table$Chisq[2], 0.1)
  expected <- stats::pchisq(table$Chisq[2], 1, lower.tail = FALSE) / 2
  expect_within(table$`Pr(>Chisq)`[2], expected, 4 * sqrt(expected * (1 - expected) / 2000))
  expect_warning(anova(null, larger, test = "chisq"), "lies on a bound")
})

test_that("an aspect that cannot be identified is named, and changes nothing", {
  added <- list(
    "\"famous\" \\(every option has it\\)" = lapply(celebrity_groups, c, "famous"),
    "\"sport\" \\(the same options have \"athlete\"\\)" = replace(celebrity_groups, 4:6, list(c("athlete", "sport"))),
    "\"Texan\" \\(no two options" = replace(celebrity_groups, 1, list(c("politician", "Texan")))
  )
  for (text in names(added)) {
    expect_warning(
      f <- update(tree, aspects = added[[text]]), gsub(" ", "\\\\s", text), class = "cogchoice_warning_unidentified"
    )
    expect_equal(coef(f), coef(tree), tolerance = 1e-4)
    expect_identical(df.residual(f), 25)
  }
})

test_that("the df follow the rank", {
  data <- menus(list(c("a", "c"), c("b", "c")), c(30, 20, 10, 40))
  expect_warning(f <- fit(eba_model(n ~ option | set, aspects = list(a = "x", b = "x")), data, seed = 1), "`shared_x`")
  expect_identical(c(glance(f)$npar, df.residual(f)), c(2, 0))
})

test_that("an option with an apple more always wins", {
  model <- eba_model(n ~ option | set, aspects = list(ten = "dollars", apple = "dollars"))
  data <- menus(list(c("ten", "apple"), c("ten", "book"), c("apple", "book")), c(0, 40, 20, 20, 24, 16))
  f <- fit(model, data, seed = 1)
  expect_within(predict(f), data$n / 40, 1e-5)
  expect_identical(coef(f)[["weight[ten]"]], 0)
})

test_that("the profile of a share holds the sum at 1", {
  ends <- confint(tree, "shared_athlete", type = "profile")
  rest <- setdiff(names(coef(tree)), "shared_athlete")
  for (end in ends) {
    loss <- function(x) {
      params <- c(stats::setNames((1 - end) * exp(x) / sum(exp(x)), rest), shared_athlete = end)
      logLik(tree) - logLik(tree$model, celebrities, params)
    }
    least <- stats::nlminb(log(coef(tree)[rest]), loss, control = list(rel.tol = 1e-4))$objective
    expect_within(2 * least, stats::qchisq(0.95, 1), 0.005)
  }
})

test_that("refits and recoveries keep the weights' unit", {
  expect_within(rowSums(bootstrap_fit(tree, 20, seed = 1)$estimates), 1, 1e-12)
  recovery <- recover_parameters(tree$model, celebrities, as.list(10 * coef(tree)), times = 5, size = 1e6, seed = 1)
  expect_within(recovery$estimate, recovery$truth, 0.005)
})

test_that("a posterior is relative to the first option", {
  posterior <- unchecked(posterior_of(tree$model, celebrities))
  expect_within(choice_scale(posterior)$estimate, choice_scale(tree)$estimate, 0.005)
  expect_identical(posterior$coefficients$name[!posterior$coefficients$free], "weight[LBJ]")
  overlaps <- unchecked(update(posterior, overlap = TRUE, draws = 200))
  expect_within(predict(overlaps), celebrities$n / 234, 0.08)
})

test_that("aspects are checked", {
  model <- function(aspects, ...) eba_model(n ~ option | set, aspects = aspects, ...)
  expect_refusal(model(list("x", "y")), "argument", "`aspects` must be a list that names")
  expect_refusal(model(list(a = "x", a = "y")), "argument", "names `a` twice")
  expect_refusal(fit(model(list(politician = c("LBJ", "HW"))), celebrities), "data", "The list's names are options")
  misspelt <- stats::setNames(celebrity_groups, sub("LBJ", "LJB", names(celebrity_groups)))
  expect_warning(fit(model(misspelt), celebrities, seed = 1), "\"LJB\"")
  expect_refusal(predict(model(crossed, overlap = TRUE), all_menus(letters[1:3])), "data", "is for pairs")
  ring <- lapply(stats::setNames(nm = 1:20), function(option) c(option, option %% 20 + 1))
  expect_refusal(predict(model(ring), menus(list(1:20)), c(weight = 1, shared = 1)), "limit", "at most 16")
  nested <- lapply(stats::setNames(nm = 1:100), seq_len)
  expect_within(sum(predict(model(nested), menus(list(1:100)), c(weight = 1, shared = 1))), 1, 1e-12)
  odd <- lapply(celebrity_groups, paste, "[100%]: {x}")
  expect_equal(deviance(update(fit(model(odd), celebrities, seed = 1), seed = 2)), deviance(tree))
})

test_that("a tree is drawn with its weights as lengths", {
  branches <- plot(tree, type = "tree")$data
  expect_equal(branches$end - branches$start, unname(coef(tree)[c(10:12, 1:9)]))
  expect_equal(branches$start[4:12], rep(unname(coef(tree)[10:12]), each = 3))
  expect_identical(branches$y, c(2, 5, 8, 1:9))
  deep <- quietly(update(tree, aspects = c(lapply(celebrity_groups[1:6], c, "man"), celebrity_groups[7:9])))
  branches <- plot(deep, type = "tree")$data
  expect_identical(branches$label[branches$parent[branches$label %in% c("athlete", "CY")]], c("man", "athlete"))
  crossing <- quietly(update(tree, aspects = replace(celebrity_groups, 3, list(c("politician", "athlete")))))
  expect_refusal(plot(crossing, type = "tree"), "method", "\"politician\" and \"athlete\" overlap in part")
  expect_refusal(plot(luce, type = "tree"), "method", "needs one fit of `eba_model()`")
})
