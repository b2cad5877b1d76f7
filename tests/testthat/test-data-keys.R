test_that("rows get the ids that vctrs gives them", {
  withr::local_seed(1)
  values <- list(
    c(0, -0, 1.5, 1e-300), 1:3, c(TRUE, FALSE), c("\u00e9", iconv("\u00e9", "UTF-8", "latin1"), "b"),
    factor(c("x", "y")), as.Date("2020-01-01") + 0:1
  )
  for (rows in c(1, 7, 200, 2e5)) {
    columns <- lapply(sample(values, 4), function(x) rep_len(rep(sample(x, rows, replace = TRUE), each = 2), rows))
    keys <- vctrs::new_data_frame(stats::setNames(columns, letters[1:4]))
    expect_identical(group_ids(keys), as.vector(vctrs::vec_group_id(keys)))
  }
  expect_identical(group_ids(list(), 3), rep(1L, 3))
})

test_that("groups sort by value, and labels match as they print", {
  sorted <- sorted_groups(data.frame(id = c(10, 2, 10, 1)))
  expect_identical(sorted, list(keys = data.frame(id = c(1, 2, 10)), of_row = c(3L, 2L, 3L, 1L)))
  known <- data.frame(id = c(1, 1, 100000), side = c("a", "a", "b"))
  keys <- data.frame(side = c("b", "a", "b"), id = c("100000", "1", "1"))
  expect_identical(match_labels(keys, known), c(3L, 1L, NA))
})
