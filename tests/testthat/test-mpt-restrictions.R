rates <- function(restrictions, successes, trials = 20) {
  f <- fit(
    binomials(letters[seq_along(successes)], restrictions = restrictions), c(rbind(successes, trials - successes))
  )
  unname(f$estimates[1, parameter_of_symbol(f$model)[letters[seq_along(successes)]]])
}

test_that("equalities, constants and bounds hold in any order and form", {
  expect_within(rates(c("b = c", "a = b"), c(2, 6, 10)), 0.3, 1e-7)
  expect_within(rates(list("a = b", "0.25 = b", "c = 1/3"), c(2, 6, 10)), c(0.25, 0.25, 1 / 3), 1e-15)
  expect_within(rates(c("a < 0.3", "b >= .9 # note"), c(12, 6)), c(0.3, 0.9), 1e-15)
  expect_within(rates("a = b < c = 0.4", c(12, 10, 1)), 0.4, 1e-15)
  expect_within(rates(text_file("\ufeff# orders\r\n\r\nb > a\r\n"), c(12, 6)), 0.45, 1e-7)
  expect_named(coef(fit(binomials(c("a", "b"), restrictions = "a = b"), 1:4)), "b")
})

test_that("chains give the isotonic regression, with counts of 0 and N", {
  withr::local_seed(1)
  for (i in 1:40) {
    successes <- sample(c(0:20, 0, 0, 20, 20), 6, replace = TRUE)
    links <- sample(paste(letters[1:5], "<", letters[2:6]))
    expect_within(rates(links, successes), stats::isoreg(successes / 20)$yf, 1e-5)
  }
})

test_that("partial orders are kept", {
  diamond <- c("a < b < d", "a < c < d")
  expect_within(rates(diamond, c(10, 4, 16, 12)), c(0.35, 0.35, 0.7, 0.7), 1e-6)
  expect_within(rates(c(diamond, "a < d"), c(18, 12, 8, 2)), 0.5, 1e-6)
})

test_that("bad restrictions are errors that name the cause", {
  refusal <- function(restrictions, kind, text) {
    expect_refusal(binomials(c("a", "b", "gg"), restrictions = restrictions), kind, text)
  }
  refusal(c("a = b", "GG = a"), "parameter", "line 2, names `GG`, which is not a parameter")
  refusal(c("a = 0.2", "b = 0.3", "a = b"), "parameter", "`a` and `b` must be at least 0.3 and at most 0.2")
  refusal(c("a < b", "b < 0.2", "a > 0.5"), "parameter", "contradict")
  refusal("a = 1.5", "parameter", "contradict each other or the bounds")
  refusal(c("a < b", "b < gg", "gg < a"), "parameter", "`a`, `b` and `gg` lead in a circle")
  refusal(c("a = b", "a < b"), "parameter", "lead in a circle")
  refusal("a = 2*b", "syntax", "line 1, column 6: expected `=`, `<` or `>`, but found `*`")
  refusal(c("a = b", "a <"), "syntax", "line 2, column 4: expected a parameter or a number")
  refusal("a", "syntax", "but found the end of the line")
  expect_refusal(mpt_2ht(g ~ x, restrictions = "g = 0.5"), "parameter", "also has a formula")
})

test_that("equal parameters answer to each of their names", {
  model <- mpt_2ht()
  expect_identical(
    predict(model, params = c(Dn = 0.5, g = 0.4)), predict(model, params = c(Do = 0.5, Dn = 0.5, g = 0.4))
  )
  expect_refusal(
    predict(model, params = c(Do = 0.5, Dn = 0.6, g = 0.4)), "parameter", "are equal, but are given different"
  )
  expect_refusal(predict(model, params = c(Do = 0.5, G = 0.4)), "parameter", "Did you mean `g`?")
  expect_refusal(predict(model, params = c(Do = 1.5, g = 0.4)), "parameter", "outside its range [0, 1]")
  expect_named(update(model, Dn ~ x)$formulas, "Do")
})
