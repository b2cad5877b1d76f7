wide <- data.frame(id = c("x", "y"), p1 = c(1, 2), p2 = 3:4, p3 = c(5, NA), choice = c(3, 2))
columns <- list(p = c("p1", "p2", "p3"))

test_that("each option offered gets a row", {
  expect_identical(choices_from_wide(wide, columns, ragged = TRUE), data.frame(
    id = c("x", "x", "x", "y", "y"), set_id = c(1L, 1L, 1L, 2L, 2L), option = c(1:3, 1:2), p = c(1, 3, 5, 2, 4),
    chosen = c(FALSE, FALSE, TRUE, FALSE, TRUE)
  ))
  keys <- choices_from_wide(data.frame(key = c("right", "left")), choice = "key")
  expect_identical(keys$option[keys$chosen], c("right", "left"))
  expect_identical(choices_from_wide(wide, counts = c("p1", "p2"))$n, c(1, 3, 2, 4))
  expect_named(choices_from_wide(wide[1, 1:4], columns, choice = NULL), c("id", "set_id", "option", "p"))
})

test_that("nothing is dropped or guessed", {
  convert <- function(..., ragged = TRUE) choices_from_wide(transform(wide, ...), columns, ragged = ragged)
  expect_refusal(convert(id = id, ragged = FALSE), "data", "`p3` is missing in row 2.")
  expect_refusal(convert(choice = c(1, NA)), "data", "`choice` is missing in row 2.")
  expect_refusal(convert(choice = c("1", "")), "data", "`choice` is missing in row 2.")
  expect_refusal(convert(choice = 0:1), "data", "`choice` is not one of the options in row 1.")
  expect_refusal(convert(choice = 3), "data", "an option that was not offered in row 2.")
  expect_refusal(convert(p2 = c(1, NA)), "data", "fewer than two options")
  expect_refusal(convert(p2 = c("1", "n/a")), "data", "`p2` must be a numeric column")
  expect_refusal(convert(option = 1), "data", "two columns named `option`")
  expect_refusal(choices_from_wide(wide, c(columns, q = "p1")), "argument", "`q` has 1 column, but there are 3 options")
  expect_refusal(choices_from_wide(wide, "p1"), "argument", "a named list of column names")
  expect_refusal(
    choices_from_wide(wide, columns, counts = c("p1", "p2", "choice"), ragged = TRUE), "data", "not offered"
  )
})
