wins <- matrix(c(0, 3, 5, 7, 0, 4, 5, 6, 0), 3, dimnames = rep(list(c("b c", "a", "1st")), 2))

test_that("a win matrix is matched by its names", {
  long <- choices_from_matrix(wins)
  expect_identical(as.character(long$option), c("b c", "a", "b c", "1st", "a", "1st"))
  expect_identical(long$n, c(7, 3, 5, 5, 6, 4))
  expect_identical(choices_from_matrix(wins[, 3:1]), long)
  expect_identical(choices_from_matrix(data.frame(`diag<-`(wins, NA))), long)
  ties <- matrix(c(0, 1, 2, 1, 0, 3, 2, 3, 0), 3, dimnames = dimnames(wins))
  expect_identical(choices_from_matrix(wins, ties[3:1, c(2, 1, 3)])$n, c(7, 3, 1, 5, 5, 2, 6, 4, 3))
})

test_that("a faulty matrix is refused", {
  expect_refusal(choices_from_matrix(`colnames<-`(wins, c("a", "b c", "2nd"))), "data", "no column is \"1st\"")
  expect_refusal(choices_from_matrix(replace(wins, 2, NA)), "data", "\"b c\" and \"a\" has one count missing")
  expect_refusal(choices_from_matrix(replace(wins, 5, 2)), "data", "has 2 for \"a\" against \"a\"")
  expect_refusal(choices_from_matrix(replace(wins, 2, -1)), "data", "has -1")
  expect_refusal(choices_from_matrix(data.frame(name = rownames(wins), wins)), "argument", "row.names = 1")
  expect_refusal(choices_from_matrix(wins, ties = wins), "data", "must be symmetric")
  expect_refusal(choices_from_matrix(0 * wins), "data", "no comparisons")
})

test_that("winners and losers become trials, or merged counts", {
  games <- data.frame(
    winner = factor(c("a", "b", "a", "c")), loser = c("b", "a", "b", "a"), day = c(1, 1, 1, 2), draw = c(0, 0, 1, 0),
    k = 2:5
  )
  long <- choices_from_winners(games)
  expect_identical(long$option[long$chosen], c("a", "b", "a", "c"))
  expect_identical(long$k, rep(2:5, each = 2))
  long <- choices_from_winners(games, tied = "draw")
  expect_identical(long$option[long$chosen], c("a", "b", "tie", "c"))
  expect_equal(
    choices_from_winners(games, tied = "draw", counts = "k"),
    data.frame(
      day = rep(1:2, each = 3), set_id = rep(1:2, each = 3), option = c("a", "b", "tie", "c", "a", "tie"),
      n = c(2:5, 0, 0)
    )
  )
  expect_refusal(choices_from_winners(transform(games, loser = "a")), "data", "is the same as `winner` in rows 1 and 3")
  expect_refusal(
    choices_from_winners(transform(games, loser = c("b", "", NA, "a"))), "data", "is missing in rows 2 and 3"
  )
  expect_refusal(choices_from_winners(games, tied = "k"), "data", "must be TRUE for a tie")
  expect_refusal(choices_from_winners(transform(games, loser = "tie"), tied = "draw"), "data", "is called \"tie\"")
})

test_that("a row for each pair keeps which came first", {
  pairs <- data.frame(home = c(10, 2), away = c(2, 10), won = c(4, 1.5), lost = c(0, 2.5))
  expect_equal(
    choices_from_pairs(pairs, "home", "away", c("won", "lost")),
    data.frame(set_id = c(1, 1, 2, 2), option = c(10, 2, 2, 10), first = c(TRUE, FALSE), n = c(4, 0, 1.5, 2.5))
  )
  expect_refusal(
    choices_from_pairs(transform(pairs, won = -1), "home", "away", c("won", "lost")), "data", "is negative"
  )
})

test_that("paircomp data give the fits of psychotools", {
  skip_if_not_installed("psychotools")
  answers <- matrix(withr::with_seed(1, sample(c(-1, 0, 1, 1, NA), 240, replace = TRUE)), 40)
  x <- psychotools::paircomp(answers, labels = c("d", "a", "c", "b"))
  long <- choices_from_paircomp(x, data.frame(age = 41:80))
  expect_identical(c(sum(long$chosen), range(long$age - long$subject)), c(sum(!is.na(answers)), 40L, 40L))
  f <- fit(luce_model(chosen ~ option | set_id, ties = "davidson"), long)
  peer <- psychotools::btmodel(x, ref = "d")
  expect_within(c(log(coef(f)), logLik(f)), c(coef(peer), logLik(peer)), 1e-5)

  ordered <- psychotools::paircomp(rbind(c(1, -1, 1, 1, -1, NA)), ordered = TRUE)
  long <- choices_from_paircomp(ordered)
  expect_identical(
    paste(long$option[long$first], long$option[!long$first], sep = ":"), colnames(as.matrix(ordered))[1:5]
  )
  expect_identical(long$chosen[long$first], c(TRUE, FALSE, TRUE, TRUE, FALSE))
  expect_refusal(choices_from_paircomp(psychotools::paircomp(2 * answers)), "data", "graded")
})
